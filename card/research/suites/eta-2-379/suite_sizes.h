#ifndef SUITE_SIZES_H
#define SUITE_SIZES_H

#define SUITE_KEY_BYTES    96 /* x || y */
#define SUITE_POINT_BYTES  96
#define SUITE_VALUE_BYTES  192 /* an element of Fq4 */
#define SUITE_SCALAR_BYTES 48

/* Every number of 379 bits is below r. */
#define SUITE_H3_BITS   379
#define SUITE_H3_ROUNDS 1

/* One chord and 190 tangents, each two elements of Fq. */
#define SUITE_LINES_WORDS (191 * 2 * 12)

#define SUITE_LINES_FORMAT 1

#endif

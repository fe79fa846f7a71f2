#ifndef SUITE_SIZES_H
#define SUITE_SIZES_H

#define SUITE_EMBEDDING_DEGREE 2

#define SUITE_KEY_BYTES    128
#define SUITE_POINT_BYTES  128
#define SUITE_VALUE_BYTES  128
#define SUITE_SCALAR_BYTES 20

#define SUITE_H3_BITS   159
#define SUITE_H3_ROUNDS 1

/* 159 tangents and one chord, each two elements of Fp. */
#define SUITE_STORED_LINES 160
#define SUITE_LINES_WORDS  (SUITE_STORED_LINES * 2 * 16)
#define SUITE_LINES_FORMAT 1

#endif

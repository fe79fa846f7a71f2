#ifndef SUITE_SIZES_H
#define SUITE_SIZES_H

#define SUITE_EMBEDDING_DEGREE 2
#define SUITE_HAS_LADDER
#define SUITE_HAS_BASE_TABLE

#define SUITE_KEY_BYTES    257
#define SUITE_POINT_BYTES  257
#define SUITE_VALUE_BYTES  128
#define SUITE_SCALAR_BYTES 128

#define IBE_MAX_MESSAGE_BYTES    16
#define IBE_MAX_CIPHERTEXT_BYTES (SUITE_POINT_BYTES + IBE_MAX_MESSAGE_BYTES)

/*
 * All 1,373 lines would take 343 KB. A table is 45 KB, so that two fit: the first lines, the point
 * at which they stop, and the comb of base.c, which saves far more for its size. Each of these
 * entries is two elements of Fp.
 */
#define SUITE_STORED_LINES 115
#define SUITE_LINES_WORDS  ((SUITE_STORED_LINES + 1 + 64) * 2 * 32)
#define SUITE_LINES_FORMAT 1

#endif

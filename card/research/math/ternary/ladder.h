/*
 * Multiples in a group where tripling is nearly free, by signed digits in base 3^width.
 * No branch or address depends on a scalar: each digit reads the whole table.
 */
#ifndef RESEARCH_MATH_TERNARY_LADDER_H
#define RESEARCH_MATH_TERNARY_LADDER_H

#include "math/group.h"

#define LADDER_MAX_SCALAR_BYTES 64

/* Enough signed trits for so many bits: 162 / 256 > 1 / log2(3). */
#define LADDER_TRITS(bits) ((((bits) + 1) * 162 >> 8) + 1)
#define LADDER_MAX_DIGITS  (LADDER_TRITS(8 * LADDER_MAX_SCALAR_BYTES) / 2 + 6)

/* A table holds 1, 2, ..., (3^width - 1) / 2 times the base. The width is 2, 3 or 4. */
#define LADDER_ENTRIES(width) ((width) == 2 ? 4U : (width) == 3 ? 13U : 40U)

/* A law on elements of at most six field elements, with its tripling. */
typedef struct {
    const group *law;
    void (*thrice)(void *out, const void *a);
    unsigned width;
} ladder;

/* Writes a big-endian scalar's digits, lowest first, into LADDER_MAX_DIGITS; returns their number.
 */
size_t ladder_recode(int8_t *digits, unsigned width, const uint8_t *scalar, size_t scalar_bytes);

void ladder_fill(const ladder *l, void *table, const void *base);

/* out = scalar * the table's base, for a big-endian scalar. */
void ladder_multiply(const ladder *l, void *out, const void *table, const uint8_t *scalar,
                     size_t scalar_bytes);

#endif

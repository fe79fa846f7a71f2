/*
 * GF(q), q = 3^m: all that the tower, the curve and the pairings ask of a field.
 *
 * The generated ternary_parameters.h gives FQ_DEGREE = m. linear.c and a basis provide the first
 * group of declarations; field.c builds the second on it. Elements are always reduced, results may
 * be operands, and no branch, address or cycle count depends on an element.
 */
#ifndef RESEARCH_MATH_TERNARY_FIELD_H
#define RESEARCH_MATH_TERNARY_FIELD_H

#include <stdint.h>

#include "base/bytes.h"
#include "ternary_parameters.h"

#define FQ_WORDS ((FQ_DEGREE + 31) / 32)
#define FQ_BYTES ((FQ_DEGREE + 3) / 4)

/* 32 elements of GF(3) in two bit planes: a 1 sets its bit of `plus`, a 2 its bit of `minus`. */
typedef struct {
    uint32_t plus, minus;
} trits;

/* Coordinate i is bit i % 32 of word i / 32. Bits from m up are clear. */
typedef struct {
    trits word[FQ_WORDS];
} fq;

extern const fq fq_one;

void fq_copy(fq *r, const fq *a);
void fq_negate(fq *r, const fq *a);
void fq_add(fq *r, const fq *a, const fq *b);
void fq_sub(fq *r, const fq *a, const fq *b);
void fq_mul(fq *r, const fq *a, const fq *b);
void fq_cube(fq *r, const fq *a);
void fq_cube_root(fq *r, const fq *a);

extern const fq fq_zero;

/* r = a + sign * b, for a public sign of 1 or -1. */
void fq_add_signed(fq *r, const fq *a, int sign, const fq *b);

/* r = a^(3^times), for a public count of at least 1. */
void fq_cube_often(fq *r, const fq *a, int times);

/* r = 1 / a, or 0 for a = 0. */
void fq_invert(fq *r, const fq *a);

mask fq_equal(const fq *a, const fq *b);

/* The coordinates are the base-4 digits of a big-endian number. A digit 3 is not canonical. */
mask fq_decode(fq *r, const uint8_t in[FQ_BYTES]);
void fq_encode(uint8_t out[FQ_BYTES], const fq *a);

#endif

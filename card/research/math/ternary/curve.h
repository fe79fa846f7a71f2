/*
 * The supersingular curve y^2 = x^3 - x + 1 over GF(q). Its order is odd, so the projective
 * formulas hold for all points, infinity too. Results may be operands.
 */
#ifndef RESEARCH_MATH_TERNARY_CURVE_H
#define RESEARCH_MATH_TERNARY_CURVE_H

#include "research/math/ternary/field.h"

#define POINT_BYTES (2 * FQ_BYTES)

typedef struct {
    fq x, y;
} affine;

/* (x / z, y / z); infinity is (0 : y : 0). */
typedef struct {
    fq x, y, z;
} projective;

void point_set_infinity(projective *r);
void point_negate(projective *r, const projective *a);
mask point_equal(const projective *a, const projective *b);

/* 12 multiplications; 5 and 2 cubings; and 6 cubings alone. */
void point_add(projective *r, const projective *a, const projective *b);
void point_twice(projective *r, const projective *a);
void point_thrice(projective *r, const projective *a);

/* x || y. Decoding gives z = 1, and refuses what is not on the curve. */
mask affine_decode(affine *r, const uint8_t in[POINT_BYTES]);
mask point_decode(projective *r, const uint8_t in[POINT_BYTES]);
void point_encode(uint8_t out[POINT_BYTES], const projective *a);

#endif

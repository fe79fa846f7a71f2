/*
 * GF(q^6) = GF(q^2)[rho] / (rho^3 - rho - 1), over GF(q^2) = GF(q)[sigma] / (sigma^2 + 1).
 *
 * Results may be operands. M counts multiplications in GF(q).
 */
#ifndef RESEARCH_MATH_TERNARY_TOWER_H
#define RESEARCH_MATH_TERNARY_TOWER_H

#include "research/math/ternary/field.h"

/* rho^q = rho + EPSILON */
#define EPSILON (FQ_DEGREE % 3 == 1 ? 1 : -1)

#define FQ6_BYTES (6 * FQ_BYTES)

/* re + im sigma */
typedef struct {
    fq re, im;
} fq2;

/* c[0] + c[1] rho + c[2] rho^2 */
typedef struct {
    fq2 c[3];
} fq6;

void fq6_set_one(fq6 *r);
void fq6_copy(fq6 *r, const fq6 *a);
mask fq6_equal(const fq6 *a, const fq6 *b);

/* 15M */
void fq6_mul(fq6 *r, const fq6 *a, const fq6 *b);
void fq6_cube(fq6 *r, const fq6 *a);

/* r = a^(3^times), for a public count of at least 1. */
void fq6_cube_often(fq6 *r, const fq6 *a, int times);

/* r = a^q */
void fq6_frobenius(fq6 *r, const fq6 *a);

/* r = a^(q^3). An element is unitary if this is its inverse. */
void fq6_conjugate(fq6 *r, const fq6 *a);

/* The coefficients of sigma rho^2, sigma rho, sigma, rho^2, rho and 1, in that order. */
mask fq6_decode(fq6 *r, const uint8_t in[FQ6_BYTES]);
void fq6_encode(uint8_t out[FQ6_BYTES], const fq6 *a);

#endif

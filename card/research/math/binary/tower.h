/*
 * Fq2 = Fq[s] / (s^2 + s + 1) and Fq4 = Fq2[t] / (t^2 + t + s), on the same terms as fq.h.
 */
#ifndef RESEARCH_MATH_BINARY_TOWER_H
#define RESEARCH_MATH_BINARY_TOWER_H

#include "research/math/binary/fq.h"

typedef struct {
    fq low, high; /* low + high s */
} fq2;

typedef struct {
    fq2 low, high; /* low + high t */
} fq4;

void fq2_mul(fq2 *out, const fq2 *a, const fq2 *b);

/* out = a^q */
void fq2_conjugate(fq2 *out, const fq2 *a);

void fq4_mul(fq4 *out, const fq4 *a, const fq4 *b);
void fq4_square(fq4 *out, const fq4 *a);

/* out = a^q */
void fq4_frobenius(fq4 *out, const fq4 *a);

/* out = a^(q^2), which inverts an element of norm 1. */
void fq4_conjugate(fq4 *out, const fq4 *a);

/* out = a^(q^2 - 1), which has norm 1 and is the same for all multiples of a by Fq2. */
void fq4_conjugate_over_self(fq4 *out, const fq4 *a);

mask fq4_equal(const fq4 *a, const fq4 *b);

/* The coefficients of 1, X, X^2 and X^3, where t = X and s = X + X^2. */
mask fq4_decode(fq4 *out, const uint8_t in[4 * FQ_BYTES]);
void fq4_encode(uint8_t out[4 * FQ_BYTES], const fq4 *a);

#endif

/*
 * The pairings on the curve. Each is symmetric, and takes any two points but infinity.
 */
#ifndef RESEARCH_MATH_TERNARY_PAIRING_H
#define RESEARCH_MATH_TERNARY_PAIRING_H

#include "research/math/ternary/curve.h"
#include "research/math/ternary/powering.h"

/*
 * f = (eta_T(p, q)^S)^(3^h), in h steps. Step i needs the i-th cube root of p: `roots` is NULL or
 * holds those HALF_DEGREE points, p first.
 */
void pairing_eta_t(fq6 *f, const affine *p, const affine *roots, const affine *q);

void affine_cube_root(affine *r, const affine *a);

/* f = the reduced Tate pairing, in m steps: with cube roots, or in Kwon's way without. */
void pairing_duursma_lee(fq6 *f, const affine *p, const affine *q);
void pairing_kwon(fq6 *f, const affine *p, const affine *q);

#endif

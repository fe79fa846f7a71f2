/*
 * Points in the registers: the programs of card/research/gen/coprocessor/curve.py update (x1 : y1 :
 * z1).
 */
#ifndef RESEARCH_COPROCESSOR_FIRMWARE_POINTS_H
#define RESEARCH_COPROCESSOR_FIRMWARE_POINTS_H

#include "research/math/ternary/curve.h"

/* `x` is REGISTER_X1 or REGISTER_X2. */
void load_point(uint32_t x, const projective *a);

/* r = (x1 : y1 : z1) */
void store_point(projective *r);

#endif

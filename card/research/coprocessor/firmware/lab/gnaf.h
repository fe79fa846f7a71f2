#ifndef RESEARCH_COPROCESSOR_FIRMWARE_LAB_GNAF_H
#define RESEARCH_COPROCESSOR_FIRMWARE_LAB_GNAF_H

#include "research/math/ternary/curve.h"

/*
 * The paper's multiplication: r = scalar * base, for a base with z = 1 and a big-endian scalar.
 * It skips the zeros of the generalised non-adjacent form, so its time gives the scalar away.
 */
void gnaf_multiply(projective *r, const projective *base, const uint8_t *scalar,
                   size_t scalar_bytes);

#endif

/*
 * Pairings that stay in the registers. A loop takes the points (x1, y1) and (x2, y2), spoils them,
 * and leaves in f0 to f5 what its powering turns into the value.
 */
#ifndef RESEARCH_COPROCESSOR_FIRMWARE_PAIRINGS_H
#define RESEARCH_COPROCESSOR_FIRMWARE_PAIRINGS_H

#include "research/math/ternary/curve.h"
#include "research/math/ternary/tower.h"

void load_pairing_points(const affine *p, const projective *q); /* q has z = 1 */
void store_pairing_value(fq6 *f);

void duursma_lee_loop(void);
void kwon_loop(void);
void tate_powering(void);

void eta_t_loop(void);
void eta_t_powering(void);

#endif

/*
 * A multiplication on secp160r1, to set beside the pairings.
 */
#ifndef RESEARCH_LAB_YARDSTICKS_SECP160R1_H
#define RESEARCH_LAB_YARDSTICKS_SECP160R1_H

#include "research/lab/lab.h"

#define SECP160R1_POINT_BYTES 40

/* scalar || x || y -> x || y, with zeros for infinity. The point is taken to be on the curve. */
bool secp160r1_multiply(const lab_call *call);

#endif

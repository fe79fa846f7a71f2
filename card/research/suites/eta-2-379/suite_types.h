#ifndef SUITE_TYPES_H
#define SUITE_TYPES_H

#include "research/math/binary/tower.h"

/* (x/z, y/z) on y^2 + y = x^3 + x + 1, or infinity if z = 0. Decoding gives z = 1. */
typedef struct {
    fq x, y, z;
} suite_point;

typedef suite_point suite_key; /* the pairing is symmetric */
typedef fq4 suite_value;

/* The curve has the prime order r = q + 2^HALF_BITS + 1. */
#define HALF_BITS ((FQ_BITS + 1) / 2)

#endif

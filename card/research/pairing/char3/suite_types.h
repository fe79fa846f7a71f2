#ifndef SUITE_TYPES_H
#define SUITE_TYPES_H

#include "research/math/ternary/curve.h"
#include "research/math/ternary/tower.h"

typedef projective suite_key;
typedef projective suite_point;
typedef fq6 suite_value;

#endif

/*
 * Both fields are held in normal bases (card/research/gen/cyclic.py), where 1 has all entries 1.
 */
#ifndef SUITE_TYPES_H
#define SUITE_TYPES_H

#include "math/prime/fp.h"

typedef struct {
    fp c[5];
} fp5;

typedef struct {
    fp5 c[2];
} fp10;

/* Homogeneous coordinates. Decoding gives z = 1. */
typedef struct {
    fp x, y, z;
} g1;

typedef struct {
    fp5 x, y, z;
} g2;

typedef struct {
    fp x, y;
} g1_affine;

/* The line y = m x + c on the twist. */
typedef struct {
    fp5 m, c;
} stored_line;

/* Four products on their way into the group law, and four factors on their way out. */
typedef struct {
    fp5 c[4];
} law_terms;

typedef g2 suite_key;
typedef g1 suite_point;
typedef fp10 suite_value;

#endif

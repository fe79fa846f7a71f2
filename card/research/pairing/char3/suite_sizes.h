#ifndef SUITE_SIZES_H
#define SUITE_SIZES_H

/* SUITE_SCALAR_BYTES and SUITE_H3_BITS are generated with the field's degree. */
#include "ternary_parameters.h"

#define SUITE_TRIPLES /* for next to nothing, where other suites double */

#define SUITE_KEY_BYTES   (2 * ((FQ_DEGREE + 3) / 4))
#define SUITE_POINT_BYTES SUITE_KEY_BYTES
#define SUITE_VALUE_BYTES (3 * SUITE_KEY_BYTES)

#define SUITE_H3_ROUNDS 1

/* The key and its successive cube roots: (m + 1) / 2 points, of two elements in two planes. */
#ifndef SUITE_LINES_WORDS
#define SUITE_LINES_WORDS ((FQ_DEGREE + 1) / 2 * 2 * 2 * ((FQ_DEGREE + 31) / 32))
#endif
#define SUITE_LINES_FORMAT 1

#endif

#include "research/math/ternary/ladder.h"
#include "research/pairing/char3/groups.h"

#define POINT_WIDTH     3
#define GENERATOR_WIDTH 4

static const projective multiples[LADDER_ENTRIES(GENERATOR_WIDTH)] = {
#include "generator_multiples.inc"
};

void suite_generator_multiply(suite_point *out, const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    static const ladder generator = {&suite_points, points_thrice, GENERATOR_WIDTH};
    ladder_multiply(&generator, out, multiples, scalar, SUITE_SCALAR_BYTES);
}

void points_multiply(void *out, const void *base, const uint8_t *scalar, size_t scalar_bytes)
{
    static const ladder points = {&suite_points, points_thrice, POINT_WIDTH};
    projective table[LADDER_ENTRIES(POINT_WIDTH)];
    ladder_fill(&points, table, base);
    ladder_multiply(&points, out, table, scalar, scalar_bytes);
}

/*
 * The groups of every suite of characteristic three. Keys and points share one.
 */
#include "research/pairing/char3/groups.h"
#include "research/math/ternary/ladder.h"

/* Wider digits save additions, but a value's table must leave room in RAM at m = 313. */
#define VALUE_WIDTH 2

static void points_identity(void *out)
{
    point_set_infinity(out);
}

static void points_add(void *out, const void *a, const void *b)
{
    point_add(out, a, b);
}

static void points_twice(void *out, const void *a)
{
    point_twice(out, a);
}

void points_thrice(void *out, const void *a)
{
    point_thrice(out, a);
}

static void points_negate(void *out, const void *a)
{
    point_negate(out, a);
}

static mask points_equal(const void *a, const void *b)
{
    return point_equal(a, b);
}

#define POINTS                                                                                     \
    {.words = sizeof(projective) / sizeof(uint32_t),                                               \
     .identity = points_identity,                                                                  \
     .add = points_add,                                                                            \
     .twice = points_twice,                                                                        \
     .negate = points_negate,                                                                      \
     .equal = points_equal,                                                                        \
     .multiply = points_multiply}

const group suite_keys = POINTS, suite_points = POINTS;

static void values_identity(void *out)
{
    fq6_set_one(out);
}

static void values_add(void *out, const void *a, const void *b)
{
    fq6_mul(out, a, b);
}

static void values_thrice(void *out, const void *a)
{
    fq6_cube(out, a);
}

static void values_twice(void *out, const void *a)
{
    fq6_mul(out, a, a);
}

static void values_negate(void *out, const void *a)
{
    fq6_conjugate(out, a);
}

static mask values_equal(const void *a, const void *b)
{
    return fq6_equal(a, b);
}

static void values_multiply(void *out, const void *base, const uint8_t *scalar, size_t scalar_bytes)
{
    static const ladder values = {&suite_values, values_thrice, VALUE_WIDTH};
    fq6 table[LADDER_ENTRIES(VALUE_WIDTH)];
    ladder_fill(&values, table, base);
    ladder_multiply(&values, out, table, scalar, scalar_bytes);
}

const group suite_values = {
    .words = sizeof(fq6) / sizeof(uint32_t),
    .identity = values_identity,
    .add = values_add,
    .twice = values_twice,
    .negate = values_negate,
    .equal = values_equal,
    .multiply = values_multiply,
};

mask suite_key_decode(suite_key *key, const uint8_t in[SUITE_KEY_BYTES])
{
    return point_decode(key, in);
}

mask suite_point_decode(suite_point *point, const uint8_t in[SUITE_POINT_BYTES])
{
    return point_decode(point, in);
}

mask suite_value_decode(suite_value *value, const uint8_t in[SUITE_VALUE_BYTES])
{
    return fq6_decode(value, in);
}

void suite_key_encode(uint8_t out[SUITE_KEY_BYTES], const suite_key *key)
{
    point_encode(out, key);
}

void suite_point_encode(uint8_t out[SUITE_POINT_BYTES], const suite_point *point)
{
    point_encode(out, point);
}

void suite_value_encode(uint8_t out[SUITE_VALUE_BYTES], const suite_value *value)
{
    fq6_encode(out, value);
}

mask suite_key_has_order_r(const suite_key *key)
{
    return suite_point_has_order_r(key);
}

mask suite_point_has_order_r(const suite_point *point)
{
    projective multiple;
    points_multiply(&multiple, point, suite_order, SUITE_SCALAR_BYTES);
    return fq_equal(&multiple.z, &fq_zero);
}

/* The ladder inverts by conjugating, so its power means something only for a unitary value. */
mask suite_value_has_order_r(const suite_value *value)
{
    fq6 one, t;
    fq6_set_one(&one);
    fq6_conjugate(&t, value);
    fq6_mul(&t, &t, value);
    mask unitary = fq6_equal(&t, &one);
    values_multiply(&t, value, suite_order, SUITE_SCALAR_BYTES);
    return unitary & fq6_equal(&t, &one) & ~fq6_equal(value, &one);
}

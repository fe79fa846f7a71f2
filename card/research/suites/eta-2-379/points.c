/*
 * The group of the supersingular curve y^2 + y = x^3 + x + 1, for keys and points alike.
 */
#include "pairing/suite.h"

#define POINT_WORDS (sizeof(suite_point) / sizeof(uint32_t))

/* 2^379 + 2^190 + 1 */
const uint8_t suite_order[SUITE_SCALAR_BYTES] = {[0] = 0x08, [24] = 0x40, [47] = 0x01};

static void identity(void *out)
{
    *(suite_point *)out = (suite_point){.y = fq_one};
}

/* 2 (x, y) = (x^4 + 1, x^4 + y^4): no multiplication, and right for infinity too. */
static void twice(void *result, const void *point)
{
    suite_point *out = result;
    const suite_point *a = point;
    fq_add(&out->y, &a->x, &a->y);
    fq_add(&out->x, &a->x, &a->z);
    fq_square_times(&out->x, &out->x, 2);
    fq_square_times(&out->y, &out->y, 2);
    fq_square_times(&out->z, &a->z, 2);
}

static void negate(void *result, const void *point)
{
    suite_point *out = result;
    *out = *(const suite_point *)point;
    fq_add(&out->y, &out->y, &out->z);
}

/* The slope rise / run between two points, and the first one's coordinates times the other's z. */
typedef struct {
    fq rise, run, x, y;
} chord;

/* Tells whether the points are equal, so that they have no chord. */
static mask chord_through(chord *out, const suite_point *a, const suite_point *b)
{
    fq_mul(&out->x, &a->x, &b->z);
    fq_mul(&out->y, &a->y, &b->z);
    fq_mul_add(&out->run, &b->x, &a->z, &out->x);
    fq_mul_add(&out->rise, &b->y, &a->z, &out->y);
    return fq_is_zero(&out->run) & fq_is_zero(&out->rise);
}

static mask equal(const void *a, const void *b)
{
    chord unused;
    return chord_through(&unused, a, b);
}

/* x3 = slope^2 + x1 + x2 and y3 = slope (x1 + x3) + y1 + 1, over the denominator run^3 z1 z2. */
static void add(void *out, const void *first, const void *second)
{
    const suite_point *a = first, *b = second;
    chord line;
    mask same = chord_through(&line, a, b);

    suite_point sum, doubled;
    fq z, run_squared, run_cubed, x;
    fq_mul(&z, &a->z, &b->z);
    fq_square(&run_squared, &line.run);
    fq_mul(&run_cubed, &run_squared, &line.run);
    fq_square(&x, &line.rise);
    fq_mul_add(&x, &x, &z, &run_cubed); /* x3 run^2 z */
    fq_mul(&sum.x, &x, &line.run);
    fq_mul(&sum.z, &run_cubed, &z);
    fq_mul_add(&x, &line.x, &run_squared, &x);
    fq_mul_add(&sum.y, &line.y, &run_cubed, &sum.z);
    fq_mul_add(&sum.y, &line.rise, &x, &sum.y);

    /* Opposite points come out right as they are. */
    twice(&doubled, a);
    words_select(&sum, &doubled, POINT_WORDS, same);
    words_select(&sum, a, POINT_WORDS, fq_is_zero(&b->z));
    words_select(&sum, b, POINT_WORDS, fq_is_zero(&a->z));
    *(suite_point *)out = sum;
}

#define CURVE_LAW                                                                                  \
    {.words = POINT_WORDS,                                                                         \
     .identity = identity,                                                                         \
     .add = add,                                                                                   \
     .twice = twice,                                                                               \
     .negate = negate,                                                                             \
     .equal = equal}

const group suite_points = CURVE_LAW, suite_keys = CURVE_LAW;

mask suite_point_decode(suite_point *point, const uint8_t in[SUITE_POINT_BYTES])
{
    mask canonical = fq_decode(&point->x, in);
    canonical &= fq_decode(&point->y, in + FQ_BYTES);
    point->z = fq_one;

    fq left, right;
    fq_mul_add(&left, &point->y, &point->y, &point->y);
    fq_square(&right, &point->x);
    fq_mul_add(&right, &right, &point->x, &point->x);
    fq_add_one(&right);
    return canonical & fq_equal(&left, &right);
}

void suite_point_encode(uint8_t out[SUITE_POINT_BYTES], const suite_point *point)
{
    fq scale, coordinate;
    fq_invert(&scale, &point->z);
    fq_mul(&coordinate, &point->x, &scale);
    fq_encode(out, &coordinate);
    fq_mul(&coordinate, &point->y, &scale);
    fq_encode(out + FQ_BYTES, &coordinate);
}

/* The cofactor is 1. */
mask suite_point_has_order_r(const suite_point *point)
{
    return ~fq_is_zero(&point->z);
}

mask suite_key_decode(suite_key *key, const uint8_t in[SUITE_KEY_BYTES])
{
    return suite_point_decode(key, in);
}

void suite_key_encode(uint8_t out[SUITE_KEY_BYTES], const suite_key *key)
{
    suite_point_encode(out, key);
}

mask suite_key_has_order_r(const suite_key *key)
{
    return suite_point_has_order_r(key);
}

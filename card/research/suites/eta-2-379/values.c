/*
 * The pairing's values: the subgroup of order r in Fq4.
 */
#include "pairing/suite.h"

static void one(void *out)
{
    *(fq4 *)out = (fq4){.low.low = fq_one};
}

static void multiply(void *out, const void *a, const void *b)
{
    fq4_mul(out, a, b);
}

static void square(void *out, const void *a)
{
    fq4_square(out, a);
}

static void invert(void *out, const void *a)
{
    fq4_conjugate(out, a);
}

static mask equal(const void *a, const void *b)
{
    return fq4_equal(a, b);
}

const group suite_values = {
    .words = sizeof(fq4) / sizeof(uint32_t),
    .identity = one,
    .add = multiply,
    .twice = square,
    .negate = invert,
    .equal = equal,
};

mask suite_value_decode(suite_value *value, const uint8_t in[SUITE_VALUE_BYTES])
{
    return fq4_decode(value, in);
}

void suite_value_encode(uint8_t out[SUITE_VALUE_BYTES], const suite_value *value)
{
    fq4_encode(out, value);
}

/* value^r = value^q value^(2^190) value, in the whole of Fq4. */
mask suite_value_has_order_r(const suite_value *value)
{
    fq4 power = *value, other;
    for (unsigned i = 0; i < HALF_BITS; i++) {
        fq4_square(&power, &power);
    }
    fq4_frobenius(&other, value);
    fq4_mul(&power, &power, &other);
    fq4_mul(&power, &power, value);
    one(&other);
    return fq4_equal(&power, &other) & ~fq4_equal(value, &other);
}

#include "research/math/binary/tower.h"

_Static_assert(FQ_BITS % 4 == 3, "the Frobenius map takes s to s + 1, and t to t + s + 1");

static void fq2_add(fq2 *out, const fq2 *a, const fq2 *b)
{
    fq_add(&out->low, &a->low, &b->low);
    fq_add(&out->high, &a->high, &b->high);
}

/* Karatsuba: a b = (a0 b0 + a1 b1) + (a0 b0 + (a0 + a1)(b0 + b1)) s. */
void fq2_mul(fq2 *out, const fq2 *a, const fq2 *b)
{
    fq a_sum, b_sum, lows;
    fq_add(&a_sum, &a->low, &a->high);
    fq_add(&b_sum, &b->low, &b->high);
    fq_mul(&lows, &a->low, &b->low);
    fq_mul_add(&out->low, &a->high, &b->high, &lows);
    fq_mul_add(&out->high, &a_sum, &b_sum, &lows);
}

void fq2_conjugate(fq2 *out, const fq2 *a)
{
    fq_add(&out->low, &a->low, &a->high);
    out->high = a->high;
}

static void fq2_invert(fq2 *out, const fq2 *a)
{
    fq2 conjugate, norm;
    fq2_conjugate(&conjugate, a);
    fq2_mul(&norm, a, &conjugate);
    fq_invert(&norm.low, &norm.low);
    fq2_mul(out, &conjugate, &norm);
}

/* Karatsuba: a b = (a0 b0 + a1 b1 s) + (a0 b0 + (a0 + a1)(b0 + b1)) t. */
void fq4_mul(fq4 *out, const fq4 *a, const fq4 *b)
{
    fq2 a_sum, b_sum, lows, highs;
    fq2_add(&a_sum, &a->low, &a->high);
    fq2_add(&b_sum, &b->low, &b->high);
    fq2_mul(&lows, &a->low, &b->low);
    fq2_mul(&highs, &a->high, &b->high);
    fq2_mul(&out->high, &a_sum, &b_sum);
    fq2_add(&out->high, &out->high, &lows);

    fq_add(&out->low.low, &lows.low, &highs.high);
    fq_add(&highs.low, &highs.low, &highs.high);
    fq_add(&out->low.high, &lows.high, &highs.low);
}

/* Squaring is linear: it takes s to s + 1, t to s + t, and s t to 1 + t + s t. */
void fq4_square(fq4 *out, const fq4 *a)
{
    fq_add(&out->low.low, &a->low.low, &a->low.high);
    fq_add(&out->low.low, &out->low.low, &a->high.high);
    fq_add(&out->low.high, &a->low.high, &a->high.low);
    fq_add(&out->high.low, &a->high.low, &a->high.high);
    fq_square(&out->low.low, &out->low.low);
    fq_square(&out->low.high, &out->low.high);
    fq_square(&out->high.low, &out->high.low);
    fq_square(&out->high.high, &a->high.high);
}

void fq4_frobenius(fq4 *out, const fq4 *a)
{
    fq2_conjugate(&out->low, &a->low);
    fq_add(&out->low.low, &out->low.low, &a->high.low);
    fq2_conjugate(&out->high, &a->high);
    fq_add(&out->low.high, &out->low.high, &out->high.low);
}

void fq4_conjugate(fq4 *out, const fq4 *a)
{
    fq2_add(&out->low, &a->low, &a->high);
    out->high = a->high;
}

void fq4_conjugate_over_self(fq4 *out, const fq4 *a)
{
    fq4 conjugate, norm;
    fq4_conjugate(&conjugate, a);
    fq4_mul(&norm, a, &conjugate);
    fq2_invert(&norm.low, &norm.low);
    fq4_square(out, &conjugate);
    fq4_mul(out, out, &norm);
}

mask fq4_equal(const fq4 *a, const fq4 *b)
{
    return fq_equal(&a->low.low, &b->low.low) & fq_equal(&a->low.high, &b->low.high) &
           fq_equal(&a->high.low, &b->high.low) & fq_equal(&a->high.high, &b->high.high);
}

mask fq4_decode(fq4 *out, const uint8_t in[4 * FQ_BYTES])
{
    mask canonical = fq_decode(&out->low.low, in);
    canonical &= fq_decode(&out->high.low, in + FQ_BYTES);
    canonical &= fq_decode(&out->low.high, in + 2 * FQ_BYTES);
    canonical &= fq_decode(&out->high.high, in + 3 * FQ_BYTES);
    fq_add(&out->low.high, &out->low.high, &out->high.high);
    fq_add(&out->high.low, &out->high.low, &out->low.high);
    return canonical;
}

void fq4_encode(uint8_t out[4 * FQ_BYTES], const fq4 *a)
{
    fq sum;
    fq_encode(out, &a->low.low);
    fq_add(&sum, &a->low.high, &a->high.low);
    fq_encode(out + FQ_BYTES, &sum);
    fq_add(&sum, &a->low.high, &a->high.high);
    fq_encode(out + 2 * FQ_BYTES, &sum);
    fq_encode(out + 3 * FQ_BYTES, &a->high.high);
}

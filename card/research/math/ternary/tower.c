#include "research/math/ternary/tower.h"

static void fq2_add(fq2 *r, const fq2 *a, const fq2 *b)
{
    fq_add(&r->re, &a->re, &b->re);
    fq_add(&r->im, &a->im, &b->im);
}

static void fq2_sub(fq2 *r, const fq2 *a, const fq2 *b)
{
    fq_sub(&r->re, &a->re, &b->re);
    fq_sub(&r->im, &a->im, &b->im);
}

/* r = a + b sigma; r may not be b. */
static void fq2_add_sigma(fq2 *r, const fq2 *a, const fq2 *b)
{
    fq_sub(&r->re, &a->re, &b->im);
    fq_add(&r->im, &a->im, &b->re);
}

static void fq2_mul(fq2 *r, const fq2 *a, const fq2 *b)
{
    fq cross, high;
    fq_add(&cross, &a->re, &a->im);
    fq_add(&high, &b->re, &b->im);
    fq_mul(&cross, &cross, &high);
    fq_mul(&high, &a->im, &b->im);
    fq_mul(&r->re, &a->re, &b->re);
    fq_sub(&cross, &cross, &r->re);
    fq_sub(&r->im, &cross, &high);
    fq_sub(&r->re, &r->re, &high);
}

void fq6_set_one(fq6 *r)
{
    for (int i = 0; i < 3; i++) {
        fq_copy(&r->c[i].re, i == 0 ? &fq_one : &fq_zero);
        fq_copy(&r->c[i].im, &fq_zero);
    }
}

void fq6_copy(fq6 *r, const fq6 *a)
{
    for (int i = 0; i < 3; i++) {
        fq_copy(&r->c[i].re, &a->c[i].re);
        fq_copy(&r->c[i].im, &a->c[i].im);
    }
}

mask fq6_equal(const fq6 *a, const fq6 *b)
{
    return bytes_equal(a, b, sizeof *a);
}

/* A polynomial in rho at 1, -1 and sigma. */
typedef struct {
    fq2 one, minus_one, sigma;
} samples;

static void sample(samples *at, const fq6 *a)
{
    fq2_add(&at->sigma, &a->c[0], &a->c[2]);
    fq2_add(&at->one, &at->sigma, &a->c[1]);
    fq2_sub(&at->minus_one, &at->sigma, &a->c[1]);
    fq2_sub(&at->sigma, &a->c[0], &a->c[2]);
    fq2_add_sigma(&at->sigma, &at->sigma, &a->c[1]);
}

/*
 * The product p0 + ... + p4 rho^4 is interpolated from 0, 1, -1, sigma and infinity: five
 * multiplications in GF(q^2), against Karatsuba's six.
 */
void fq6_mul(fq6 *r, const fq6 *a, const fq6 *b)
{
    samples at, b_at;
    sample(&at, a);
    sample(&b_at, b);
    fq2_mul(&at.one, &at.one, &b_at.one);
    fq2_mul(&at.minus_one, &at.minus_one, &b_at.minus_one);
    fq2_mul(&at.sigma, &at.sigma, &b_at.sigma); /* p0 - p2 + p4 + (p1 - p3) sigma */

    fq2 *p0 = &b_at.one, *p4 = &b_at.minus_one, *odd = &b_at.sigma, *t = &at.one;
    fq2_mul(p0, &a->c[0], &b->c[0]);
    fq2_mul(p4, &a->c[2], &b->c[2]);
    fq2_sub(odd, &at.minus_one, &at.one); /* p1 + p3 */
    fq2_add(t, &at.minus_one, &at.one);   /* -p0 - p2 - p4 */

    fq2_add(&r->c[1], odd, p4);
    fq2_add(&r->c[2], t, p0);
    fq_negate(&r->c[2].re, &r->c[2].re);
    fq_negate(&r->c[2].im, &r->c[2].im); /* p2 + p4 */
    fq2_sub(t, t, p0);
    fq2_sub(t, t, p4);
    fq2_sub(t, t, &at.sigma); /* (p3 - p1) sigma */
    fq2_sub(&r->c[0], p0, odd);
    fq2_add_sigma(&r->c[0], &r->c[0], t); /* p0 + p3 */
}

/* Replaces rho by rho + step, for a step of 1 or -1. */
static void shift_rho(fq6 *r, int step)
{
    void (*add_step)(fq2 *, const fq2 *, const fq2 *) = step > 0 ? fq2_add : fq2_sub;
    add_step(&r->c[1], &r->c[1], &r->c[2]);
    add_step(&r->c[0], &r->c[0], &r->c[1]);
    add_step(&r->c[1], &r->c[1], &r->c[2]);
}

void fq6_cube(fq6 *r, const fq6 *a)
{
    fq6_cube_often(r, a, 1);
}

/* Each cubing adds 1 to rho and negates sigma, which is made up for once, at the end. */
void fq6_cube_often(fq6 *r, const fq6 *a, int times)
{
    for (int i = 0; i < 3; i++) {
        fq_cube_often(&r->c[i].re, &a->c[i].re, times);
        fq_cube_often(&r->c[i].im, &a->c[i].im, times);
        if (times % 2 == 1) {
            fq_negate(&r->c[i].im, &r->c[i].im);
        }
    }
    if (times % 3 != 0) {
        shift_rho(r, times % 3 == 1 ? 1 : -1);
    }
}

void fq6_frobenius(fq6 *r, const fq6 *a)
{
    fq6_conjugate(r, a);
    shift_rho(r, EPSILON);
}

void fq6_conjugate(fq6 *r, const fq6 *a)
{
    for (int i = 0; i < 3; i++) {
        fq_copy(&r->c[i].re, &a->c[i].re);
        fq_negate(&r->c[i].im, &a->c[i].im);
    }
}

mask fq6_decode(fq6 *r, const uint8_t in[FQ6_BYTES])
{
    mask canonical = ~0U;
    for (int i = 0; i < 3; i++) {
        canonical &= fq_decode(&r->c[i].im, in + (2 - i) * FQ_BYTES);
        canonical &= fq_decode(&r->c[i].re, in + (5 - i) * FQ_BYTES);
    }
    return canonical;
}

void fq6_encode(uint8_t out[FQ6_BYTES], const fq6 *a)
{
    for (int i = 0; i < 3; i++) {
        fq_encode(out + (2 - i) * FQ_BYTES, &a->c[i].im);
        fq_encode(out + (5 - i) * FQ_BYTES, &a->c[i].re);
    }
}

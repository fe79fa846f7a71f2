#include "research/math/ternary/powering.h"

/* c[0] + c[1] rho + c[2] rho^2 in GF(q^3) */
typedef struct {
    fq c[3];
} fq3;

/* r = (a_i - a_j)(b_i - b_j) */
static void mul_differences(fq *r, const fq3 *a, const fq3 *b, int i, int j)
{
    fq t;
    fq_sub(r, &a->c[i], &a->c[j]);
    fq_sub(&t, &b->c[i], &b->c[j]);
    fq_mul(r, r, &t);
}

/* Karatsuba, 6M. With d_i = a_i b_i, a_i b_j + a_j b_i = d_i + d_j - m_ij. */
static void fq3_mul(fq3 *r, const fq3 *a, const fq3 *b)
{
    fq m01, m02, m12;
    mul_differences(&m01, a, b, 0, 1);
    mul_differences(&m02, a, b, 0, 2);
    mul_differences(&m12, a, b, 1, 2);
    for (int i = 0; i < 3; i++) {
        fq_mul(&r->c[i], &a->c[i], &b->c[i]);
    }
    fq_sub(&m12, &r->c[2], &m12);
    fq_add(&m12, &m12, &r->c[1]); /* the coefficient of rho^3 = rho + 1 */
    fq_add(&r->c[1], &r->c[1], &r->c[0]);
    fq_add(&r->c[0], &r->c[0], &m12);
    fq_add(&m12, &m12, &r->c[2]);
    fq_sub(&r->c[2], &r->c[1], &r->c[2]);
    fq_sub(&r->c[2], &r->c[2], &m02);
    fq_add(&r->c[1], &r->c[1], &m12);
    fq_sub(&r->c[1], &r->c[1], &m01);
}

/* r = a b - c d */
static void determinant(fq *r, const fq *a, const fq *b, const fq *c, const fq *d)
{
    fq t;
    fq_mul(&t, c, d);
    fq_mul(r, a, b);
    fq_sub(r, r, &t);
}

/*
 * Cramer's rule, 12M and an inversion. Multiplying by a is the matrix with the rows (a0, a2, a1),
 * (a1, s, t) and (a2, a1, s), for s = a0 + a2 and t = a1 + a2. r may not be a.
 */
static void fq3_invert(fq3 *r, const fq3 *a)
{
    const fq *a0 = &a->c[0], *a1 = &a->c[1], *a2 = &a->c[2];
    fq s, t;
    fq_add(&s, a0, a2);
    fq_add(&t, a1, a2);
    determinant(&r->c[0], &s, &s, &t, a1);
    determinant(&r->c[1], &t, a2, a1, &s);
    determinant(&r->c[2], a1, a1, &s, a2);

    fq_mul(&s, a0, &r->c[0]);
    fq_mul(&t, a2, &r->c[1]);
    fq_add(&s, &s, &t);
    fq_mul(&t, a1, &r->c[2]);
    fq_add(&s, &s, &t);
    fq_invert(&s, &s);
    for (int i = 0; i < 3; i++) {
        fq_mul(&r->c[i], &r->c[i], &s);
    }
}

/* For f = A + B sigma and n = A^2 + B^2, conj(f) / f = 1 + B^2 / n + (A B / n) sigma. */
void power_to_unitary(fq6 *f)
{
    fq3 a, b, norm, t;
    for (int i = 0; i < 3; i++) {
        fq_copy(&a.c[i], &f->c[i].re);
        fq_copy(&b.c[i], &f->c[i].im);
    }
    fq3_mul(&norm, &a, &a);
    fq3_mul(&t, &b, &b);
    for (int i = 0; i < 3; i++) {
        fq_add(&norm.c[i], &norm.c[i], &t.c[i]);
    }
    fq3_invert(&t, &norm);
    fq3_mul(&t, &t, &b);
    fq3_mul(&a, &a, &t);
    fq3_mul(&b, &b, &t);
    fq_add(&b.c[0], &b.c[0], &fq_one);
    for (int i = 0; i < 3; i++) {
        fq_copy(&f->c[i].re, &b.c[i]);
        fq_copy(&f->c[i].im, &a.c[i]);
    }
}

/* r = a conj(b), in 3M; r may not be an operand. */
static void mul_conjugate(fq2 *r, const fq2 *a, const fq2 *b)
{
    fq high;
    fq_add(&r->im, &a->re, &a->im);
    fq_sub(&high, &b->re, &b->im);
    fq_mul(&r->im, &r->im, &high);
    fq_mul(&r->re, &a->re, &b->re);
    fq_mul(&high, &a->im, &b->im);
    fq_sub(&r->im, &r->im, &r->re);
    fq_add(&r->im, &r->im, &high);
    fq_add(&r->re, &r->re, &high);
}

/*
 * r = a^(q + 1) for a unitary a, in 9M (Shirase, Takagi and Okamoto). Given a conj(a) = 1, it
 * depends only on the three products a_i conj(a_j) with i < j.
 */
static void power_q_plus_1(fq6 *r, const fq6 *a)
{
    fq2 p01, p02, p12;
    mul_conjugate(&p01, &a->c[0], &a->c[1]);
    mul_conjugate(&p02, &a->c[0], &a->c[2]);
    mul_conjugate(&p12, &a->c[1], &a->c[2]);

    fq_add(&r->c[0].re, &fq_one, &p02.re);
    fq_add_signed(&r->c[0].re, &r->c[0].re, -EPSILON, &p12.re);
    fq_add(&r->c[2].re, &p01.re, &p12.re);
    if (EPSILON > 0) {
        fq_sub(&r->c[1].re, &p01.re, &p12.re);
        fq_copy(&r->c[2].im, &p12.im);
    } else {
        fq_negate(&r->c[1].re, &p01.re);
        fq_negate(&r->c[2].im, &p12.im);
    }
    fq_add_signed(&r->c[0].im, &p02.im, EPSILON, &p01.im);
    fq_add_signed(&r->c[1].im, &p12.im, -EPSILON, &p02.im);
}

/* With g = f^((q^3 - 1)(q + 1)), the result is (g^(q + 1))^(3^h) / (g^(3q))^MU, as 3^2h = 3q. */
void power_eta_t(fq6 *f)
{
    power_to_unitary(f);
    fq6 g;
    power_q_plus_1(&g, f);
    power_q_plus_1(f, &g);
    fq6_cube_often(f, f, HALF_DEGREE);
    fq6_frobenius(&g, &g);
    fq6_cube(&g, &g);
    if (MU > 0) {
        fq6_conjugate(&g, &g);
    }
    fq6_mul(f, f, &g);
}

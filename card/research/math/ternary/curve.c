#include "research/math/ternary/curve.h"

void point_set_infinity(projective *r)
{
    fq_copy(&r->x, &fq_zero);
    fq_copy(&r->y, &fq_one);
    fq_copy(&r->z, &fq_zero);
}

void point_negate(projective *r, const projective *a)
{
    fq_copy(&r->x, &a->x);
    fq_negate(&r->y, &a->y);
    fq_copy(&r->z, &a->z);
}

static mask same_ratio(const fq *a, const fq *a_z, const fq *b, const fq *b_z)
{
    fq left, right;
    fq_mul(&left, a, b_z);
    fq_mul(&right, b, a_z);
    return fq_equal(&left, &right);
}

mask point_equal(const projective *a, const projective *b)
{
    return same_ratio(&a->x, &a->z, &b->x, &b->z) & same_ratio(&a->y, &a->z, &b->y, &b->z);
}

/* r = a1 b2 + a2 b1, given a1 b1 and a2 b2. */
static void cross(fq *r, const fq *a1, const fq *a2, const fq *b1, const fq *b2, const fq *first,
                  const fq *second)
{
    fq t;
    fq_add(r, a1, a2);
    fq_add(&t, b1, b2);
    fq_mul(r, r, &t);
    fq_sub(r, r, first);
    fq_sub(r, r, second);
}

/* The complete law of Bosma and Lenstra, of which characteristic three leaves few terms. */
void point_add(projective *r, const projective *a, const projective *b)
{
    fq xx, yy, zz, xy, yz, xz, t;
    fq_mul(&xx, &a->x, &b->x);
    fq_mul(&yy, &a->y, &b->y);
    fq_mul(&zz, &a->z, &b->z);
    cross(&xy, &a->x, &a->y, &b->x, &b->y, &xx, &yy);
    cross(&yz, &a->y, &a->z, &b->y, &b->z, &yy, &zz);
    cross(&xz, &a->x, &a->z, &b->x, &b->z, &xx, &zz);

    fq *xx_plus_zz = &xx, *yy_plus_xz = &t, *yy_minus_xz = &yy, *term = &xz;
    fq_add(xx_plus_zz, &xx, &zz);
    fq_add(yy_plus_xz, &yy, &xz);
    fq_sub(yy_minus_xz, &yy, &xz);

    fq_mul(&r->x, &xy, yy_plus_xz);
    fq_mul(term, &yz, xx_plus_zz);
    fq_add(&r->x, &r->x, term);
    fq_mul(&r->y, yy_plus_xz, yy_minus_xz);
    fq_mul(term, &zz, xx_plus_zz);
    fq_add(&r->y, &r->y, term);
    fq_mul(&r->z, &yz, yy_minus_xz);
    fq_mul(term, &xy, &zz);
    fq_sub(&r->z, &r->z, term);
}

/* The tangent's slope is 1 / y, which gives (x y^3 + y z^3 : -y^4 - z^4 : y^3 z). */
void point_twice(projective *r, const projective *a)
{
    fq y3, z3, t;
    fq_cube(&y3, &a->y);
    fq_cube(&z3, &a->z);
    fq_mul(&r->x, &a->x, &y3);
    fq_mul(&t, &a->y, &z3);
    fq_add(&r->x, &r->x, &t);
    fq_mul(&r->y, &a->y, &y3);
    fq_mul(&t, &a->z, &z3);
    fq_add(&r->y, &r->y, &t);
    fq_negate(&r->y, &r->y);
    fq_mul(&r->z, &a->z, &y3);
}

/* 3 (x, y) = (x^9 - 1, -y^9) */
void point_thrice(projective *r, const projective *a)
{
    fq_cube_often(&r->x, &a->x, 2);
    fq_cube_often(&r->y, &a->y, 2);
    fq_cube_often(&r->z, &a->z, 2);
    fq_sub(&r->x, &r->x, &r->z);
    fq_negate(&r->y, &r->y);
}

mask affine_decode(affine *r, const uint8_t in[POINT_BYTES])
{
    mask canonical = fq_decode(&r->x, in) & fq_decode(&r->y, in + FQ_BYTES);
    fq left, right;
    fq_mul(&left, &r->y, &r->y);
    fq_cube(&right, &r->x);
    fq_sub(&right, &right, &r->x);
    fq_add(&right, &right, &fq_one);
    return canonical & fq_equal(&left, &right);
}

mask point_decode(projective *r, const uint8_t in[POINT_BYTES])
{
    affine point;
    mask valid = affine_decode(&point, in);
    fq_copy(&r->x, &point.x);
    fq_copy(&r->y, &point.y);
    fq_copy(&r->z, &fq_one);
    return valid;
}

void point_encode(uint8_t out[POINT_BYTES], const projective *a)
{
    fq inverse, t;
    fq_invert(&inverse, &a->z);
    fq_mul(&t, &a->x, &inverse);
    fq_encode(out, &t);
    fq_mul(&t, &a->y, &inverse);
    fq_encode(out + FQ_BYTES, &t);
}

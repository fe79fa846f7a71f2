/*
 * The keys and the values of pairing/suite.h, from the generated formulas.
 */
#include "formulas.h"
#include "pairing/degree12/encoding.h"
#include "pairing/degree12/tower.h"
#include "pairing/suite.h"

static void key_identity(void *out)
{
    *(g2 *)out = (g2){.y.re = fp_one};
}

static void key_add(void *out, const void *a, const void *b)
{
    g2_add(out, a, b);
}

static void key_twice(void *out, const void *a)
{
    g2_twice(out, a);
}

static void key_negate_if(void *a, mask condition)
{
    fp_negate_if(&((g2 *)a)->y.re, condition);
    fp_negate_if(&((g2 *)a)->y.im, condition);
}

static void key_negate(void *out, const void *a)
{
    words_copy(out, a, WORDS_IN(g2));
    key_negate_if(out, UINT32_MAX);
}

static mask key_equal(const void *a, const void *b)
{
    g2_affine difference;
    g2_difference(&difference, a, b);
    return fp_all_zero(&difference, ELEMENTS_IN(difference));
}

static void key_map(void *out, const void *a)
{
    g2_frobenius(out, a);
}

static void key_pack(uint32_t *out, const void *a)
{
    g2_affine affine;
    g2_make_affine(&affine, a);
    fp_pack(out, &affine, ELEMENTS_IN(affine));
}

static void key_unpack(void *out, const uint32_t *in)
{
    fp_unpack(out, in, ELEMENTS_IN(g2_affine));
    ((g2 *)out)->z = (fp2){.re = fp_one};
}

const group suite_keys = {
    .words = WORDS_IN(g2),
    .identity = key_identity,
    .add = key_add,
    .twice = key_twice,
    .negate = key_negate,
    .equal = key_equal,
    .endomorphism = &(const endomorphism){.apply = key_map, FROBENIUS},
    .packing = &(const packing){SUITE_PACKED_KEY_WORDS, key_pack, key_unpack},
    .negate_if = key_negate_if,
};

static void value_identity(void *out)
{
    fp12_set_one(out);
}

static void value_add(void *out, const void *a, const void *b)
{
    fp12_mul(out, a, b);
}

static void value_twice(void *out, const void *a)
{
    fp12_cyclotomic_square(out, a);
}

static void value_negate(void *out, const void *a)
{
    fp12_conjugate(out, a);
}

static void value_negate_if(void *a, mask condition)
{
    fp12_conjugate_if(a, condition);
}

static mask value_equal(const void *a, const void *b)
{
    return fp_all_equal(a, b, ELEMENTS_IN(fp12));
}

static void value_map(void *out, const void *a)
{
    fp12_frobenius(out, a);
}

const group suite_values = {
    .words = WORDS_IN(fp12),
    .identity = value_identity,
    .add = value_add,
    .twice = value_twice,
    .negate = value_negate,
    .equal = value_equal,
    .endomorphism = &(const endomorphism){.apply = value_map, FROBENIUS},
    .negate_if = value_negate_if,
};

/*
 * The group of points of every suite over a prime field, by the Renes-Costello-Batina law.
 */
#include "formulas.h"
#include "pairing/g1/ladder.h"
#include "pairing/suite.h"

static void identity(void *out)
{
    *(g1 *)out = (g1){.y = fp_one};
}

static void add(void *out, const void *a, const void *b)
{
    g1_add(out, a, b);
}

static void twice(void *out, const void *a)
{
    g1_twice(out, a);
}

static void negate_if(void *a, mask condition)
{
    fp_negate_if(&((g1 *)a)->y, condition);
}

static void negate(void *out, const void *a)
{
    words_copy(out, a, WORDS_IN(g1));
    negate_if(out, UINT32_MAX);
}

/*
 * No point of order r has y = 0. A fault, or a point of even order, could make (0, 0, 0), which
 * would equal every point.
 */
static mask equal(const void *a, const void *b)
{
    g1_affine difference;
    g1_difference(&difference, a, b);
    return fp_all_zero(&difference, ELEMENTS_IN(difference)) &
           ~fp_all_zero(&((const g1 *)a)->y, 1) & ~fp_all_zero(&((const g1 *)b)->y, 1);
}

#ifdef G1_ENDOMORPHISM
static void map(void *out, const void *a)
{
    g1_endomorphism(out, a);
}
#endif

const group suite_points = {
    .words = WORDS_IN(g1),
    .identity = identity,
    .add = add,
    .twice = twice,
    .negate = negate,
    .equal = equal,
    .negate_if = negate_if,
#ifdef G1_ENDOMORPHISM
    .endomorphism = &(const endomorphism){.apply = map, G1_ENDOMORPHISM},
#endif
#ifdef SUITE_HAS_LADDER
    .multiply = ladder_multiply,
#endif
};

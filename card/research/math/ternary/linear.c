/*
 * The operations that work coordinate by coordinate, and so are the same in every basis.
 */
#include "base/counters.h"
#include "research/math/ternary/trits.h"

void fq_copy(fq *r, const fq *a)
{
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        r->word[i] = a->word[i];
    }
}

void fq_negate(fq *r, const fq *a)
{
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        r->word[i] = trits_negate(a->word[i]);
    }
}

void fq_add(fq *r, const fq *a, const fq *b)
{
    LAB_COUNT(LAB_ADDITIONS);
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        r->word[i] = trits_add(a->word[i], b->word[i]);
    }
}

void fq_sub(fq *r, const fq *a, const fq *b)
{
    LAB_COUNT(LAB_ADDITIONS);
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        r->word[i] = trits_sub(a->word[i], b->word[i]);
    }
}

#include "research/math/ternary/trinomial/reduce.h"

void reduce_long(trits r[FQ_WORDS], const trits a[2 * FQ_WORDS])
{
    reduce(r, a, FQ_DEGREE + 32 * FQ_WORDS);
}

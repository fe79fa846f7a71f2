/*
 * Remainders of products and of cubes.
 *
 * At m = 97 everything is unrolled and inlined. Larger degrees would overflow the registers and
 * the instruction cache that way, so they loop over words and share one reduction.
 */
#ifndef RESEARCH_MATH_TERNARY_TRINOMIAL_REDUCE_H
#define RESEARCH_MATH_TERNARY_TRINOMIAL_REDUCE_H

#include "research/math/ternary/trinomial/polynomial.h"

#define SMALL_DEGREE (FQ_WORDS <= 4)
#if SMALL_DEGREE
#define EACH_WORD UNROLLED
#else
#define EACH_WORD ROLLED
#endif

_Static_assert(FQ_DEGREE - FQ_MIDDLE >= 32, "the quotient is found a word at a time");

/*
 * r = a mod x^m + x^k - 1, for a length of at most 3m. The remainder is a + Q - Q x^k - Q x^m,
 * and making that vanish from x^m up gives the quotient Q from the top down. r may be a.
 */
INLINE void reduce(trits r[FQ_WORDS], const trits *a, int length)
{
    const int excess = length - FQ_DEGREE;
    trits quotient[WORDS(2 * FQ_DEGREE)];
    UNROLLED
    for (int i = WORDS(excess) - 1; i >= 0; i--) {
        int from = FQ_DEGREE + 32 * i;
        trits sum = add_window(window(a, length, from), 1, quotient, excess, from);
        quotient[i] = add_window(sum, -1, quotient, excess, from - FQ_MIDDLE);
    }
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        trits sum = add_window(a[i], 1, quotient, excess, 32 * i);
        sum = add_window(sum, -1, quotient, excess, 32 * i - FQ_MIDDLE);
        r[i] = trits_keep(sum, used_bits(FQ_DEGREE, i));
    }
}

/* The same for a length of m + 32 FQ_WORDS. */
void reduce_long(trits r[FQ_WORDS], const trits a[2 * FQ_WORDS]);

/* Leaves `cube` in any state. */
INLINE void reduce_cube(fq *r, trits cube[3 * FQ_WORDS])
{
    if (SMALL_DEGREE) {
        reduce(r->word, cube, 3 * FQ_DEGREE - 2);
    } else {
        reduce_long(cube + FQ_WORDS, cube + FQ_WORDS);
        reduce_long(r->word, cube);
    }
}

#endif

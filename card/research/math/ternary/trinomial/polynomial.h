/*
 * Polynomials over GF(3). The field is theirs modulo x^m + x^k - 1, with k = FQ_MIDDLE.
 *
 * Lengths and shifts count coefficients and must be constants: each call unrolls into just the
 * operations that it needs. Bits past a polynomial's length are clear.
 */
#ifndef RESEARCH_MATH_TERNARY_TRINOMIAL_POLYNOMIAL_H
#define RESEARCH_MATH_TERNARY_TRINOMIAL_POLYNOMIAL_H

#include "research/math/ternary/trits.h"

#define WORDS(length) (((length) + 31) / 32)

/* The bits that word i of a polynomial of this length may use. */
INLINE uint32_t used_bits(int length, int i)
{
    int left = length - 32 * i;
    return left >= 32 ? ~0U : left > 0 ? (1U << left) - 1 : 0;
}

INLINE trits word_at(const trits *a, int length, int i)
{
    return i >= 0 && i < WORDS(length) ? a[i] : (trits){0, 0};
}

/* The 32 coefficients from x^from up; `from` may be negative. */
INLINE trits window(const trits *a, int length, int from)
{
    trits low = word_at(a, length, from >> 5), high = word_at(a, length, (from >> 5) + 1);
    int shift = from & 31;
    if (shift == 0) {
        return low;
    }
    return (trits){low.plus >> shift | high.plus << (32 - shift),
                   low.minus >> shift | high.minus << (32 - shift)};
}

/* sum + sign * window(a, length, from) */
INLINE trits add_window(trits sum, int sign, const trits *a, int length, int from)
{
    if (from <= -32 || from >= length) {
        return sum;
    }
    return sign > 0 ? trits_add(sum, window(a, length, from))
                    : trits_sub(sum, window(a, length, from));
}

#endif

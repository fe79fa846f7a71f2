/*
 * Products of polynomials of 96 coefficients, on the integer multiplier.
 *
 * Every eighth coefficient of a word, as -1, 0 or 1 in a byte of its own, makes a signed integer.
 * Multiplying two of those adds up 16 products of coefficients. A sum of 96 stays inside its byte,
 * so nothing is reduced modulo 3 until the end.
 */
#ifndef RESEARCH_MATH_TERNARY_TRINOMIAL_BLOCK_H
#define RESEARCH_MATH_TERNARY_TRINOMIAL_BLOCK_H

#include "research/math/ternary/field.h"

#define BLOCK_WORDS 3

/* r = a * b; r may not overlap them. */
void block_product(trits r[2 * BLOCK_WORDS], const trits a[BLOCK_WORDS],
                   const trits b[BLOCK_WORDS]);

/* In each byte of a sum: a multiple of 3 that keeps it between 33 and 225. */
#define BLOCK_BIAS 0x81818181U

/*
 * Class i of a polynomial is its coefficients i, i + 8, and so on. A product of classes i and j
 * lands in class i + j, or from 8 on in class i + j - 8 and one byte higher. Each factor then
 * brings a 16 for that byte.
 */
typedef struct {
    int32_t a[8][BLOCK_WORDS];
    int32_t b[15][BLOCK_WORDS]; /* classes 1 to 7 times 16, then classes 0 to 7 */
    uint32_t sum[8][2 * BLOCK_WORDS];
} block_work;

/*
 * For k = 7 down to 0: sum[k] = the bias + the sum of a[i] * b[7 + k - i], and then a[k] *= 16.
 * Rows are numbers in base 2^32, lowest word first. `a` is left in any state.
 */
void block_convolve(block_work *work);

#endif

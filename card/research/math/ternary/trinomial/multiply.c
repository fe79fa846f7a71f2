#include "base/counters.h"
#include "research/math/ternary/trinomial/block.h"
#include "research/math/ternary/trinomial/reduce.h"

#ifdef LAB_IMAGE
#include "research/math/ternary/trinomial/lab/paper.h"
#endif

/* At m = 97 and 193 one coefficient is left over, which is not worth a block. */
#define LONE_TOP (FQ_DEGREE % 96 == 1)
#define BLOCKS   ((FQ_DEGREE - LONE_TOP + 95) / 96)

#define PRODUCT_WORDS (2 * BLOCKS * BLOCK_WORDS + LONE_TOP)

const fq fq_one = {.word[0].plus = 1};

/* The block that starts at word `from`, less that at word `minus`, with zeros past the end. */
INLINE void block_difference(trits r[BLOCK_WORDS], const fq *a, int from, int minus)
{
    UNROLLED
    for (int i = 0; i < BLOCK_WORDS; i++) {
        r[i] = trits_sub(word_at(a->word, FQ_DEGREE, from + i),
                         word_at(a->word, FQ_DEGREE, minus + i));
    }
}

static void add_block_product(trits *sum, const trits product[2 * BLOCK_WORDS])
{
    UNROLLED
    for (int i = 0; i < 2 * BLOCK_WORDS; i++) {
        sum[i] = trits_add(sum[i], product[i]);
    }
}

/*
 * Karatsuba on n blocks, in n (n + 1) / 2 products, as
 * a_i b_j + a_j b_i = a_i b_i + a_j b_j + (a_j - a_i)(b_i - b_j).
 */
static void karatsuba(trits sum[PRODUCT_WORDS], const fq *a, const fq *b)
{
    const int end = BLOCKS * BLOCK_WORDS;
    trits left[BLOCK_WORDS], right[BLOCK_WORDS], product[2 * BLOCK_WORDS];
    UNROLLED
    for (int i = 0; i < 2 * end; i++) {
        sum[i] = (trits){0, 0};
    }
    ROLLED
    for (int i = 0; i < end; i += BLOCK_WORDS) {
        UNROLLED
        for (int w = 0; w < BLOCK_WORDS; w++) {
            left[w] = word_at(a->word, FQ_DEGREE, i + w);
            right[w] = word_at(b->word, FQ_DEGREE, i + w);
        }
        block_product(product, left, right);
        ROLLED
        for (int j = 0; j < end; j += BLOCK_WORDS) {
            add_block_product(sum + i + j, product);
        }
        ROLLED
        for (int j = 0; j < i; j += BLOCK_WORDS) {
            block_difference(left, a, j, i);
            block_difference(right, b, i, j);
            block_product(product, left, right);
            add_block_product(sum + i + j, product);
        }
    }
}

/* Adds the terms that have the lone top coefficient of a or of b. */
INLINE void add_top_terms(trits sum[PRODUCT_WORDS], const fq *a, const fq *b)
{
    const int top = FQ_WORDS - 1;
    trits a_top = {opaque(0U - a->word[top].plus), opaque(0U - a->word[top].minus)};
    trits b_top = {opaque(0U - b->word[top].plus), opaque(0U - b->word[top].minus)};
    UNROLLED
    for (int i = 0; i < top; i++) {
        trits terms = trits_add(trits_mul(a->word[i], b_top), trits_mul(b->word[i], a_top));
        sum[top + i] = trits_add(sum[top + i], terms);
    }
    sum[2 * top] = trits_mul(a->word[top], b_top);
}

void fq_mul(fq *r, const fq *a, const fq *b)
{
    LAB_COUNT(LAB_MULTIPLICATIONS);
#ifdef LAB_IMAGE
    if (paper_multiplier != NULL) {
        paper_multiplier(r, a, b);
        return;
    }
#endif
    trits product[PRODUCT_WORDS];
    if (BLOCKS == 1) {
        block_product(product, a->word, b->word);
    } else {
        karatsuba(product, a, b);
    }
    if (LONE_TOP) {
        add_top_terms(product, a, b);
    }
    reduce(r->word, product, 2 * FQ_DEGREE - 1);
}

/*
 * Cubes and cube roots without tables. Cubing moves coefficient i to 3i, so within a word to
 * 3i mod 32: one permutation of the bits serves all three words that come from it.
 */
#include "base/counters.h"
#include "research/math/ternary/trinomial/reduce.h"

_Static_assert(FQ_MIDDLE % 3 == 0, "fq_cube_root needs x^m = (1 - x^(k/3))^3");

/* Bits 0, 3, ..., 30. Word j of a word's cube uses these, shifted up by j. */
#define EVERY_THIRD 0x49249249U

INLINE uint32_t rotate_some(uint32_t x, uint32_t which, int left)
{
    uint32_t moved = x & which;
    return (x ^ moved) | moved << left | moved >> (32 - left);
}

/* Bit i goes left by 2i, one binary digit of i at a time. A step keeps the lower digits. */
INLINE uint32_t triple_positions(uint32_t x)
{
    x = rotate_some(x, 0xff00ff00, 16);
    x = rotate_some(x, 0xf0f0f0f0, 8);
    x = rotate_some(x, 0xcccccccc, 4);
    return rotate_some(x, 0xaaaaaaaa, 2);
}

INLINE uint32_t third_positions(uint32_t x)
{
    x = rotate_some(x, 0xaaaaaaaa, 32 - 2);
    x = rotate_some(x, 0xcccccccc, 32 - 4);
    x = rotate_some(x, 0xf0f0f0f0, 32 - 8);
    return rotate_some(x, 0xff00ff00, 32 - 16);
}

void fq_cube(fq *r, const fq *a)
{
    LAB_COUNT(LAB_CUBINGS);
    trits cube[3 * FQ_WORDS];
    EACH_WORD
    for (int i = 0; i < FQ_WORDS; i++) {
        /* The mask changes nothing, but lets the compiler drop most work on the top word. */
        trits word = trits_keep(a->word[i], SMALL_DEGREE ? used_bits(FQ_DEGREE, i) : ~0U);
        word = (trits){triple_positions(word.plus), triple_positions(word.minus)};
        UNROLLED
        for (int j = 0; j < 3; j++) {
            cube[3 * i + j] = trits_keep(word, EVERY_THIRD << j);
        }
    }
    reduce_cube(r, cube);
}

/* r += the sum of a[3i + residue] x^i */
INLINE void add_third(fq *r, const fq *a, int residue)
{
    UNROLLED
    for (int i = 0; i < WORDS((FQ_DEGREE + 2 - residue) / 3); i++) {
        trits word = {0, 0};
        UNROLLED
        for (int j = 0; j < 3; j++) {
            trits part = window(a->word, FQ_DEGREE, 96 * i + 32 * j + residue);
            word = trits_merge(word, trits_keep(part, EVERY_THIRD << j));
        }
        word = (trits){third_positions(word.plus), third_positions(word.minus)};
        r->word[i] = trits_add(r->word[i], word);
    }
}

/*
 * r = r (1 - x^(k/3)) / x^shift, for a shift between k/3 and m. As in Montgomery's reduction, a
 * multiple of the modulus clears the low coefficients of the product p: that by p / (1 - x^k).
 */
INLINE void mul_by_root(fq *r, int shift)
{
    enum { LENGTH = FQ_DEGREE + FQ_MIDDLE / 3 };
    trits p[WORDS(LENGTH)], multiple[FQ_WORDS];
    UNROLLED
    for (int i = 0; i < WORDS(LENGTH); i++) {
        p[i] = add_window(word_at(r->word, FQ_DEGREE, i), -1, r->word, FQ_DEGREE,
                          32 * i - FQ_MIDDLE / 3);
    }
    UNROLLED
    for (int i = 0; i < WORDS(shift); i++) {
        multiple[i] = trits_keep(p[i], used_bits(shift, i));
    }
    /* 1 / (1 - x^k) = (1 + x^k)(1 + x^2k)(1 + x^4k)... */
    UNROLLED
    for (int doublings = 0; doublings < 5; doublings++) {
        UNROLLED
        for (int i = WORDS(shift) - 1; i >= 0; i--) {
            int gap = FQ_MIDDLE << doublings;
            if (gap < shift) {
                trits sum = add_window(multiple[i], 1, multiple, shift, 32 * i - gap);
                multiple[i] = trits_keep(sum, used_bits(shift, i));
            }
        }
    }
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        int from = 32 * i + shift;
        trits sum = add_window(window(p, LENGTH, from), 1, multiple, shift, from - FQ_MIDDLE);
        r->word[i] = add_window(sum, 1, multiple, shift, from - FQ_DEGREE);
    }
}

/*
 * The root of t0(x^3) + x t1(x^3) + x^2 t2(x^3) is t0 + x^(1/3) t1 + x^(2/3) t2. For m = 3u + e,
 * x^(e/3) = (1 - x^(k/3)) / x^u. For e = 2, x^(1/3) is that squared, over x.
 */
void fq_cube_root(fq *r, const fq *a)
{
    LAB_COUNT(LAB_ROOTS);
    const int u = FQ_DEGREE / 3, e = FQ_DEGREE % 3;
    fq root;
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        root.word[i] = (trits){0, 0};
    }
    add_third(&root, a, 3 - e);
    mul_by_root(&root, u + e - 1);
    add_third(&root, a, e);
    mul_by_root(&root, u);
    add_third(&root, a, 0);
    UNROLLED
    for (int i = 0; i < FQ_WORDS; i++) {
        r->word[i] = root.word[i];
    }
}

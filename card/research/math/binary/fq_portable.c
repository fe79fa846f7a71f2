/*
 * The kernels of fq.h for chips without a carry-less multiplier.
 */
#include "base/counters.h"
#include "research/math/binary/fq.h"

#ifndef KERNELS_SMARTMIPS

_Static_assert(FQ_WORDS == 12, "the product splits 12 words into 6, then into 3");

#define EVERY_FOURTH_BIT 0x11111111U

static inline uint64_t integer_product(uint32_t a, uint32_t b)
{
#ifdef KERNELS_MIPS32R2
    /* The multiplier finishes a cycle early on a short operand; the nop hides that cycle. */
    uint32_t low, high;
    __asm__("multu %2, %3; nop; mflo %0; mfhi %1"
            : "=r"(low), "=r"(high)
            : "r"(a), "r"(b)
            : "hi", "lo");
    return (uint64_t)high << 32 | low;
#else
    return (uint64_t)a * b;
#endif
}

/*
 * The carry-less product, from integer products of every fourth bit. A position sums at most
 * 8 ones, so its carries stay in the three positions above it, which are masked off.
 */
static uint64_t word_product(uint32_t a, uint32_t b)
{
    uint64_t product = 0;
#pragma GCC unroll 4
    for (unsigned position = 0; position < 4; position++) {
        uint64_t sum = 0;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            unsigned j = (position - i) % 4;
            sum ^= integer_product(a & EVERY_FOURTH_BIT << i, b & EVERY_FOURTH_BIT << j);
        }
        product |= sum & (uint64_t)0x1111111111111111 << position;
    }
    return product;
}

/* Karatsuba, in six word products: ai bj + aj bi = (ai + aj)(bi + bj) + ai bi + aj bj. */
static void product_of_3(uint32_t *out, const uint32_t *a, const uint32_t *b)
{
    uint64_t low = word_product(a[0], b[0]);
    uint64_t middle = word_product(a[1], b[1]);
    uint64_t high = word_product(a[2], b[2]);
    const uint64_t columns[] = {
        low,
        word_product(a[0] ^ a[1], b[0] ^ b[1]) ^ low ^ middle,
        word_product(a[0] ^ a[2], b[0] ^ b[2]) ^ low ^ middle ^ high,
        word_product(a[1] ^ a[2], b[1] ^ b[2]) ^ middle ^ high,
        high,
    };
    uint32_t above = 0;
    for (size_t i = 0; i < 5; i++) {
        out[i] = (uint32_t)columns[i] ^ above;
        above = (uint32_t)(columns[i] >> 32);
    }
    out[5] = above;
}

typedef void half_product(uint32_t *out, const uint32_t *a, const uint32_t *b);

static inline void karatsuba(uint32_t *out, const uint32_t *a, const uint32_t *b, size_t half,
                             half_product *multiply)
{
    uint32_t a_sum[FQ_WORDS / 2], b_sum[FQ_WORDS / 2], cross[FQ_WORDS];
    for (size_t i = 0; i < half; i++) {
        a_sum[i] = a[i] ^ a[half + i];
        b_sum[i] = b[i] ^ b[half + i];
    }
    multiply(out, a, b);
    multiply(out + 2 * half, a + half, b + half);
    multiply(cross, a_sum, b_sum);
    for (size_t i = 0; i < half; i++) {
        uint32_t shared = out[half + i] ^ out[2 * half + i];
        out[half + i] = shared ^ cross[i] ^ out[i];
        out[2 * half + i] = shared ^ cross[half + i] ^ out[3 * half + i];
    }
}

static void product_of_6(uint32_t *out, const uint32_t *a, const uint32_t *b)
{
    karatsuba(out, a, b, 3, product_of_3);
}

/* out = wide / R + addend. Clears the low words one by one with multiples of f. */
static void reduce(fq *out, uint32_t wide[2 * FQ_WORDS], const fq *addend)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < FQ_WORDS; i++) {
        words_add_multiple_of_f(wide + i, FQ_WORDS + 1, wide[i]);
    }
    for (size_t i = 0; i < FQ_WORDS; i++) {
        out->word[i] = wide[FQ_WORDS + i] ^ addend->word[i];
    }
}

/* Puts a zero above each of the 16 bits. */
static uint32_t spread(uint32_t half)
{
    half = (half | half << 8) & 0x00ff00ff;
    half = (half | half << 4) & 0x0f0f0f0f;
    half = (half | half << 2) & 0x33333333;
    return (half | half << 1) & 0x55555555;
}

void fq_add(fq *out, const fq *a, const fq *b)
{
    LAB_COUNT(LAB_ADDITIONS);
    for (size_t i = 0; i < FQ_WORDS; i++) {
        out->word[i] = a->word[i] ^ b->word[i];
    }
}

void fq_mul_add(fq *out, const fq *a, const fq *b, const fq *addend)
{
    LAB_COUNT(LAB_MULTIPLICATIONS);
    uint32_t wide[2 * FQ_WORDS];
    karatsuba(wide, a->word, b->word, 6, product_of_6);
    reduce(out, wide, addend);
}

void fq_square(fq *out, const fq *a)
{
    LAB_COUNT(LAB_SQUARINGS);
    uint32_t wide[2 * FQ_WORDS];
    for (size_t i = 0; i < FQ_WORDS; i++) {
        wide[2 * i] = spread(a->word[i] & 0xffff);
        wide[2 * i + 1] = spread(a->word[i] >> 16);
    }
    reduce(out, wide, &fq_zero);
}

#endif

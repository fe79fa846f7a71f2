/*
 * Fq = GF(2)[z] / f, with f = z^379 + z^315 + z^301 + z^287 + 1.
 *
 * An element a is held as the remainder of a * R, with R = z^384, low word first. Montgomery's
 * form suits this f: it is 1 modulo z^32, so each quotient digit is a word of the product itself.
 *
 * Any result may be one of the operands. No branch, address or cycle count depends on an element.
 */
#ifndef RESEARCH_MATH_BINARY_FQ_H
#define RESEARCH_MATH_BINARY_FQ_H

#include <stddef.h>
#include <stdint.h>

#include "base/bytes.h"
#include "fq_constants.h"

#define FQ_BYTES (4 * FQ_WORDS)

typedef struct {
    uint32_t word[FQ_WORDS];
} fq;

extern const fq fq_zero, fq_one;

/* The kernels: generated for SmartMIPS, and in fq_portable.c for other chips. */
void fq_add(fq *out, const fq *a, const fq *b);
void fq_square(fq *out, const fq *a);
#ifdef KERNELS_SMARTMIPS
#include "research/math/binary/fq_smartmips.h"
#else
void fq_mul_add(fq *out, const fq *a, const fq *b, const fq *addend);
#endif

static inline void fq_mul(fq *out, const fq *a, const fq *b)
{
    fq_mul_add(out, a, b, &fq_zero);
}

/* a += 1. All but three words of R mod f are zero, which the compiler sees. */
static inline void fq_add_one(fq *a)
{
    static const fq one = FQ_ONE;
#pragma GCC unroll 16
    for (size_t i = 0; i < FQ_WORDS; i++) {
        a->word[i] ^= one.word[i];
    }
}

/* out = a^(2^count), for count >= 1. */
void fq_square_times(fq *out, const fq *a, unsigned count);

void fq_square_root(fq *out, const fq *a);

/* The inverse of zero is zero. */
void fq_invert(fq *out, const fq *a);

mask fq_is_zero(const fq *a);
mask fq_equal(const fq *a, const fq *b);

/* Big-endian, with bit j for z^j. Decoding tells whether the degree is below that of f. */
mask fq_decode(fq *out, const uint8_t in[FQ_BYTES]);
void fq_encode(uint8_t out[FQ_BYTES], const fq *a);

/* words += digit * f, cut to `count` words. Unrolled, it is a shift and an addition a term. */
static inline void words_add_multiple_of_f(uint32_t *words, size_t count, uint32_t digit)
{
    static const unsigned exponents[] = FQ_EXPONENTS;
#pragma GCC unroll 16
    for (size_t i = 0; i < sizeof exponents / sizeof *exponents; i++) {
        size_t word = exponents[i] / 32;
        uint64_t term = (uint64_t)digit << exponents[i] % 32;
        words[word] ^= (uint32_t)term;
        if (word + 1 < count) {
            words[word + 1] ^= (uint32_t)(term >> 32);
        }
    }
}

#endif

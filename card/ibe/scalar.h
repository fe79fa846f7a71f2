/*
 * Secret numbers modulo the groups' order r.
 *
 * No branch or address depends on a number. Only the division uses the multiplier on one, and it
 * hides the early-out.
 */
#ifndef IBE_SCALAR_H
#define IBE_SCALAR_H

#include "pairing/suite.h"

/* At least eight bits to spare, for carries and a sign. */
#define SCALAR_WORDS (SUITE_SCALAR_BYTES / 4 + 1)

/* So many random bytes give a scalar with a bias below 2^-128. */
#define SCALAR_SEED_BYTES (SUITE_SCALAR_BYTES + 16)

/* Lowest word first. */
typedef struct {
    uint32_t word[SCALAR_WORDS];
} ibe_scalar;

/* Big-endian. Decoding tells whether the number lies in 1 .. r - 1. */
mask scalar_decode(ibe_scalar *out, const uint8_t in[SUITE_SCALAR_BYTES]);
void scalar_encode(uint8_t out[SUITE_SCALAR_BYTES], const ibe_scalar *a);

/* Reduces the seed modulo r, and tells whether that left anything but zero. */
mask scalar_from_seed(ibe_scalar *out, const uint8_t seed[SCALAR_SEED_BYTES]);

/* out = a / b modulo r. It may work in place. */
void scalar_divide(ibe_scalar *out, const ibe_scalar *a, const ibe_scalar *b);

/*
 * Writes k as a digit for each part of `map`, or as one digit if that is NULL. Bit i of a digit
 * counts 2^i if it is set and -2^i if it is clear, for i below `bits`, which must cover the radix.
 */
void scalar_recode(ibe_scalar *digits, const ibe_scalar *k, const endomorphism *map, size_t bits);

static inline uint32_t scalar_bit(const ibe_scalar *a, size_t position)
{
    return a->word[position / 32] >> (position % 32) & 1U;
}

#endif

#include "research/math/binary/fq.h"

#include "base/counters.h"

#define TOP_BITS (FQ_BITS % 32)

const fq fq_zero = {{0}};
const fq fq_one = FQ_ONE;

void fq_square_times(fq *out, const fq *a, unsigned count)
{
    fq_square(out, a);
    while (--count > 0) {
        fq_square(out, out);
    }
}

static uint32_t swap_bits(uint32_t word, uint32_t chosen, unsigned distance)
{
    uint32_t difference = (word ^ word >> distance) & chosen;
    return word ^ difference ^ difference << distance;
}

/* Moves the even bits to the low half of the word, and the odd bits to the high half. */
static uint32_t unshuffle(uint32_t word)
{
    word = swap_bits(word, 0x22222222, 1);
    word = swap_bits(word, 0x0c0c0c0c, 2);
    word = swap_bits(word, 0x00f000f0, 4);
    return swap_bits(word, 0x0000ff00, 8);
}

/*
 * With a R = E(z^2) + z O(z^2), the root's form is sqrt(R) (E + sqrt(z) O). As sqrt(R) is half an
 * element's words, E needs only to be written into the upper half.
 */
void fq_square_root(fq *out, const fq *a)
{
    static const fq root_of_z_r = FQ_ROOT_OF_Z_R;
    LAB_COUNT(LAB_ROOTS);

    fq even, odd;
    for (size_t i = 0; i < FQ_WORDS / 2; i++) {
        uint32_t low = unshuffle(a->word[2 * i]), high = unshuffle(a->word[2 * i + 1]);
        even.word[i] = 0;
        even.word[FQ_WORDS / 2 + i] = (low & 0xffff) | high << 16;
        odd.word[i] = low >> 16 | (high & 0xffff0000);
        odd.word[FQ_WORDS / 2 + i] = 0;
    }

    /* The shifted E is up to three bits too long. */
    words_add_multiple_of_f(even.word, FQ_WORDS, even.word[FQ_WORDS - 1] >> TOP_BITS);
    fq_mul_add(out, &odd, &root_of_z_r, &even);
}

/* Itoh and Tsujii: 1/a = a^(2^m - 2), through powers a^(2^n - 1) as n takes the bits of m - 1. */
void fq_invert(fq *out, const fq *a)
{
    LAB_COUNT(LAB_INVERSIONS);
    fq power = *a, shifted;
    for (int bit = 30 - __builtin_clz(FQ_BITS - 1); bit >= 0; bit--) {
        fq_square_times(&shifted, &power, (FQ_BITS - 1) >> (bit + 1));
        fq_mul(&power, &power, &shifted);
        if ((FQ_BITS - 1) >> bit & 1) {
            fq_square(&power, &power);
            fq_mul(&power, &power, a);
        }
    }
    fq_square(out, &power);
}

mask fq_equal(const fq *a, const fq *b)
{
    uint32_t difference = 0;
    for (size_t i = 0; i < FQ_WORDS; i++) {
        difference |= a->word[i] ^ b->word[i];
    }
    return mask_if_zero(difference);
}

mask fq_is_zero(const fq *a)
{
    return fq_equal(a, &fq_zero);
}

mask fq_decode(fq *out, const uint8_t in[FQ_BYTES])
{
    static const fq r = FQ_R;
    for (size_t i = 0; i < FQ_WORDS; i++) {
        out->word[FQ_WORDS - 1 - i] = load_be32(in + 4 * i);
    }
    mask canonical = mask_if_zero(out->word[FQ_WORDS - 1] >> TOP_BITS);
    fq_mul(out, out, &r);
    return canonical;
}

void fq_encode(uint8_t out[FQ_BYTES], const fq *a)
{
    static const fq inverse_of_r = {{1}};
    fq plain;
    fq_mul(&plain, a, &inverse_of_r);
    for (size_t i = 0; i < FQ_WORDS; i++) {
        store_be32(out + 4 * i, plain.word[FQ_WORDS - 1 - i]);
    }
}

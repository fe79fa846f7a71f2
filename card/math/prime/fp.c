#include "math/prime/fp.h"

#include <stdbool.h>

#include "fp_formulas.h"
#include "math/group.h"

static const fp modulus = {FP_MODULUS};

/* out = a - b modulo R; tells whether a < b. */
static mask subtract(fp *out, const fp *a, const fp *b)
{
    uint32_t borrow = 0;
    for (size_t i = 0; i < FP_LIMBS; i++) {
        const uint64_t column = (uint64_t)a->limb[i] - b->limb[i] - borrow;
        out->limb[i] = (uint32_t)column & FP_LIMB_MASK;
        borrow = (uint32_t)(column >> 63);
    }
    return opaque(0U - borrow);
}

mask fp_trim(fp *a)
{
    fp smaller;
    const mask too_large = ~subtract(&smaller, a, &modulus);
    words_select(a, &smaller, FP_LIMBS, too_large);
    return too_large;
}

void limbs_recut(uint32_t *out, size_t out_count, unsigned out_bits, const uint32_t *in,
                 size_t in_count, unsigned in_bits)
{
    size_t from = 0;
    unsigned used = 0; /* bits of in[from] */
    for (size_t i = 0; i < out_count; i++) {
        uint32_t limb = 0;
        for (unsigned filled = 0; filled < out_bits && from < in_count;) {
            limb |= in[from] >> used << filled;
            if (in_bits - used > out_bits - filled) {
                used += out_bits - filled;
                break;
            }
            filled += in_bits - used;
            used = 0;
            from++;
        }
        out[i] = limb & UINT32_MAX >> (32 - out_bits);
    }
}

void fp_pack(uint32_t *out, const void *elements, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fp least = ((const fp *)elements)[i];
        fp_trim(&least);
        limbs_recut(out + i * FP_WORDS, FP_WORDS, 32, least.limb, FP_LIMBS, FP_RADIX);
    }
}

void fp_unpack(void *elements, const uint32_t *in, size_t count)
{
#if FP_RADIX == 32 && FP_LIMBS == FP_WORDS
    words_copy(elements, in, count * FP_WORDS);
#else
    for (size_t i = 0; i < count; i++) {
        limbs_recut(((fp *)elements)[i].limb, FP_LIMBS, FP_RADIX, in + i * FP_WORDS, FP_WORDS, 32);
    }
#endif
}

mask fp_decode(fp *out, const uint8_t in[FP_BYTES])
{
    uint32_t words[FP_WORDS] = {0};
    for (size_t i = 0; i < FP_BYTES; i++) {
        words[i / 4] |= (uint32_t)in[FP_BYTES - 1 - i] << (8 * (i % 4));
    }
    fp_unpack(out, words, 1);
    const mask canonical = ~fp_trim(out);
    for (size_t i = 0; i < FP_LIMBS; i++) {
        out->limb[i] &= canonical;
    }
    fp_from_integer(out, out);
    return canonical;
}

void fp_encode(uint8_t out[FP_BYTES], const fp *a)
{
    fp integer;
    uint32_t words[FP_WORDS];
    fp_to_integer(&integer, a);
    fp_pack(words, &integer, 1);
    for (size_t i = 0; i < FP_BYTES; i++) {
        out[FP_BYTES - 1 - i] = (uint8_t)(words[i / 4] >> (8 * (i % 4)));
    }
}

mask fp_all_zero(const void *elements, size_t count)
{
    mask all = UINT32_MAX;
    for (const fp *a = elements; count > 0; count--, a++) {
        uint32_t from_zero = 0;
        uint32_t from_p = 0;
        for (size_t i = 0; i < FP_LIMBS; i++) {
            from_zero |= a->limb[i];
            from_p |= a->limb[i] ^ modulus.limb[i];
        }
        all &= mask_if_zero(from_zero) | mask_if_zero(from_p);
    }
    return all;
}

mask fp_all_equal(const void *a, const void *b, size_t count)
{
    mask all = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        fp left = ((const fp *)a)[i];
        fp right = ((const fp *)b)[i];
        fp_trim(&left);
        fp_trim(&right);
        all &= bytes_equal(&left, &right, sizeof left);
    }
    return all;
}

mask fp_is_large(const fp *a)
{
    fp integer;
    fp negated;
    fp_to_integer(&integer, a);
    fp_trim(&integer);
    subtract(&negated, &modulus, &integer);
    return subtract(&negated, &negated, &integer);
}

void fp_negate_if(fp *a, mask condition)
{
    fp negated;
    fp_trim(a);
    subtract(&negated, &modulus, a);
    words_select(a, &negated, FP_LIMBS, condition);
}

static void square_repeatedly(fp *a, size_t times)
{
    for (; times >= 3; times -= 3) {
        fp_square_thrice(a, a);
    }
    for (; times > 0; times--) {
        fp_square(a, a);
    }
}

#define POWER_WINDOW 5

void fp_power(fp *out, const fp *a, const uint8_t *exponent, size_t exponent_bytes)
{
    fp odd_powers[1 << (POWER_WINDOW - 1)];
    odd_powers[0] = *a;
    fp_square(out, a);
    for (size_t i = 1; i < ELEMENTS_IN(odd_powers); i++) {
        fp_mul(&odd_powers[i], &odd_powers[i - 1], out);
    }

    bool started = false;
    size_t squarings = 0;
    for (size_t left = 8 * exponent_bytes; left > 0;) {
        /* Take a zero bit, or else the longest window that ends in a one. */
        size_t length = left < POWER_WINDOW ? left : POWER_WINDOW;
        uint32_t window = scalar_bits(exponent, exponent_bytes, left - length, 1, length);
        if (window >> (length - 1) == 0) {
            window = 0;
            length = 1;
        }
        for (; window != 0 && window % 2 == 0; window /= 2) {
            length--;
        }
        left -= length;

        squarings += length;
        if (window != 0) {
            if (started) {
                square_repeatedly(out, squarings);
                fp_mul(out, out, &odd_powers[window / 2]);
            } else {
                *out = odd_powers[window / 2];
            }
            started = true;
            squarings = 0;
        }
    }
    square_repeatedly(out, squarings);
}

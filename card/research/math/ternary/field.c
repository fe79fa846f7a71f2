#include "research/math/ternary/field.h"

#include "base/counters.h"

const fq fq_zero;

void fq_add_signed(fq *r, const fq *a, int sign, const fq *b)
{
    if (sign > 0) {
        fq_add(r, a, b);
    } else {
        fq_sub(r, a, b);
    }
}

void fq_cube_often(fq *r, const fq *a, int times)
{
    for (fq_cube(r, a); times > 1; times--) {
        fq_cube(r, r);
    }
}

/*
 * Itoh-Tsujii. With a_n = a^(1 + 3 + ... + 3^(n-1)), a_2n = a_n * a_n^(3^n) and
 * a_(n+1) = a * a_n^3. The norm a_m is 1 or -1 and so its own inverse: 1/a = a_(m-1)^3 * a_m.
 */
void fq_invert(fq *r, const fq *a)
{
    LAB_COUNT(LAB_INVERSIONS);
    fq chain, t;
    fq_copy(&chain, a);
    for (int bit = 30 - __builtin_clz(FQ_DEGREE - 1); bit >= 0; bit--) {
        fq_cube_often(&t, &chain, (FQ_DEGREE - 1) >> (bit + 1));
        fq_mul(&chain, &chain, &t);
        if ((FQ_DEGREE - 1) >> bit & 1) {
            fq_cube(&chain, &chain);
            fq_mul(&chain, &chain, a);
        }
    }
    fq_cube(&chain, &chain);
    fq_mul(&t, &chain, a);
    fq_mul(r, &chain, &t);
}

mask fq_equal(const fq *a, const fq *b)
{
    return bytes_equal(a, b, sizeof *a);
}

/* abcd -> 0a0b0c0d */
static uint32_t spread(uint32_t nibble)
{
    nibble = (nibble | nibble << 2) & 0x33;
    return (nibble | nibble << 1) & 0x55;
}

/* ?a?b?c?d -> abcd */
static uint32_t squeeze(uint32_t byte)
{
    byte &= 0x55;
    byte = (byte | byte >> 1) & 0x33;
    return (byte | byte >> 2) & 0x0f;
}

mask fq_decode(fq *r, const uint8_t in[FQ_BYTES])
{
    uint32_t stray = in[0] >> (2 * (FQ_DEGREE - 4 * (FQ_BYTES - 1)));
    bytes_wipe(r, sizeof *r);
    for (unsigned i = 0; i < FQ_BYTES; i++) {
        uint32_t byte = in[FQ_BYTES - 1 - i];
        uint32_t plus = squeeze(byte), minus = squeeze(byte >> 1);
        stray |= plus & minus;
        r->word[i / 8].plus |= plus << 4 * (i % 8);
        r->word[i / 8].minus |= minus << 4 * (i % 8);
    }
    return mask_if_zero(stray);
}

void fq_encode(uint8_t out[FQ_BYTES], const fq *a)
{
    for (unsigned i = 0; i < FQ_BYTES; i++) {
        uint32_t plus = a->word[i / 8].plus >> 4 * (i % 8) & 0x0f;
        uint32_t minus = a->word[i / 8].minus >> 4 * (i % 8) & 0x0f;
        out[FQ_BYTES - 1 - i] = (uint8_t)(spread(plus) | spread(minus) << 1);
    }
}

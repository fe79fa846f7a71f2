#include "sym/aes.h"

#include "base/compiler.h"

/* Byte j of a block lies in row j % 4 and column j / 4, so a plane has a nibble for each column. */
#define ALL_BYTES 0xffffU
#define FIRST_ROW 0x1111U

static void to_planes(aes_planes *out, const uint8_t block[AES_BLOCK_BYTES])
{
    for (unsigned bit = 0; bit < 8; bit++) {
        uint32_t plane = 0;
        for (unsigned byte = 0; byte < AES_BLOCK_BYTES; byte++) {
            plane |= (block[byte] >> bit & 1U) << byte;
        }
        out->plane[bit] = plane;
    }
}

static void from_planes(uint8_t block[AES_BLOCK_BYTES], const aes_planes *in)
{
    for (unsigned byte = 0; byte < AES_BLOCK_BYTES; byte++) {
        uint32_t value = 0;
        for (unsigned bit = 0; bit < 8; bit++) {
            value |= (in->plane[bit] >> byte & 1U) << bit;
        }
        block[byte] = (uint8_t)value;
    }
}

/* Sixteen elements of GF(2^8) at once, modulo x^8 + x^4 + x^3 + x + 1. Operands may alias. */

static void add(aes_planes *out, const aes_planes *in)
{
    for (unsigned i = 0; i < 8; i++) {
        out->plane[i] ^= in->plane[i];
    }
}

static inline aes_planes times_x(aes_planes in)
{
    const uint32_t *a = in.plane;
    return (aes_planes){{a[7], a[0] ^ a[7], a[1], a[2] ^ a[7], a[3] ^ a[7], a[4], a[5], a[6]}};
}

__attribute__((noinline)) static void multiply(aes_planes *out, const aes_planes *a,
                                               const aes_planes *b)
{
    aes_planes sum = {{0}};
    for (unsigned i = 8; i-- > 0;) {
        sum = times_x(sum);
        LOOP(unroll(full)) /* keeps the sum in registers */
        for (unsigned j = 0; j < 8; j++) {
            sum.plane[j] ^= a->plane[j] & b->plane[i];
        }
    }
    *out = sum;
}

/* x^8, x^10, x^12 and x^14 reduce to 1b, 6c, ab and 9a. */
__attribute__((noinline)) static void square(aes_planes *out, const aes_planes *in)
{
    const uint32_t *a = in->plane;
    *out = (aes_planes){{a[0] ^ a[4] ^ a[6], a[4] ^ a[6] ^ a[7], a[1] ^ a[5],
                         a[4] ^ a[5] ^ a[6] ^ a[7], a[2] ^ a[4] ^ a[7], a[5] ^ a[6], a[3] ^ a[5],
                         a[6] ^ a[7]}};
}

/* a^254, through the powers 2, 3, 12, 15, 240 and 252. */
static void invert(aes_planes *a)
{
    aes_planes second, twelfth;
    square(&second, a);
    multiply(a, a, &second);
    square(&twelfth, a);
    square(&twelfth, &twelfth);
    multiply(a, a, &twelfth);
    for (unsigned i = 0; i < 4; i++) {
        square(a, a);
    }
    multiply(a, a, &twelfth);
    multiply(a, a, &second);
}

/* Each byte becomes `constant` plus its left rotations by the positions of the bits in `taps`. */
static inline void affine(aes_planes *state, unsigned taps, unsigned constant)
{
    const aes_planes in = *state;
    LOOP(unroll(full))
    for (unsigned i = 0; i < 8; i++) {
        uint32_t sum = (constant >> i & 1U) * ALL_BYTES;
        LOOP(unroll(full))
        for (unsigned rotation = 0; rotation < 8; rotation++) {
            sum ^= taps >> rotation & 1U ? in.plane[(i - rotation) % 8] : 0;
        }
        state->plane[i] = sum;
    }
}

static void sub_bytes(aes_planes *state)
{
    invert(state);
    affine(state, 0x1f, 0x63);
}

static void undo_sub_bytes(aes_planes *state)
{
    affine(state, 0x4a, 0x05);
    invert(state);
}

/* Rotates row r left by r * `step` columns: 1 is ShiftRows, and 3 its inverse. */
static void shift_rows(aes_planes *state, unsigned step)
{
    for (unsigned i = 0; i < 8; i++) {
        uint32_t twice = state->plane[i] << 16 | state->plane[i];
        uint32_t shifted = 0;
        for (unsigned row = 0; row < 4; row++) {
            shifted |= twice >> 4 * (row * step % 4) & FIRST_ROW << row;
        }
        state->plane[i] = shifted;
    }
}

/* Moves each byte up one row within its column, and the first to the bottom. */
static uint32_t next_row(uint32_t plane)
{
    return (plane >> 1 & 7 * FIRST_ROW) | (plane & FIRST_ROW) << 3;
}

/* 2a + 3b + c + d = 2(a + b) + b + (c + d). This map has order 4. */
static void mix_columns(aes_planes *state)
{
    aes_planes pairs;
    for (unsigned i = 0; i < 8; i++) {
        uint32_t below = next_row(state->plane[i]);
        pairs.plane[i] = state->plane[i] ^ below;
        state->plane[i] = below ^ next_row(next_row(pairs.plane[i]));
    }
    pairs = times_x(pairs);
    add(state, &pairs);
}

void aes_init(aes *cipher, const uint8_t key[AES_KEY_BYTES])
{
    aes_planes round_constant = {{1}};
    to_planes(&cipher->round_key[0], key);
    for (unsigned round = 1; round <= AES_ROUNDS; round++) {
        const aes_planes *previous = &cipher->round_key[round - 1];
        aes_planes substituted = *previous;
        sub_bytes(&substituted);
        for (unsigned i = 0; i < 8; i++) {
            uint32_t last_column = next_row(substituted.plane[i]) >> 12;
            uint32_t sums = previous->plane[i] ^ last_column ^ round_constant.plane[i];
            sums ^= sums << 4; /* each column is added to all that follow */
            sums ^= sums << 8;
            cipher->round_key[round].plane[i] = sums & ALL_BYTES;
        }
        round_constant = times_x(round_constant);
    }
}

void aes_encrypt(const aes *cipher, uint8_t block[AES_BLOCK_BYTES])
{
    aes_planes state;
    to_planes(&state, block);
    add(&state, &cipher->round_key[0]);
    for (unsigned round = 1; round <= AES_ROUNDS; round++) {
        sub_bytes(&state);
        shift_rows(&state, 1);
        if (round < AES_ROUNDS) {
            mix_columns(&state);
        }
        add(&state, &cipher->round_key[round]);
    }
    from_planes(block, &state);
}

void aes_decrypt(const aes *cipher, uint8_t block[AES_BLOCK_BYTES])
{
    aes_planes state;
    to_planes(&state, block);
    for (unsigned round = AES_ROUNDS; round >= 1; round--) {
        add(&state, &cipher->round_key[round]);
        for (unsigned i = 0; i < 3 && round < AES_ROUNDS; i++) {
            mix_columns(&state);
        }
        shift_rows(&state, 3);
        undo_sub_bytes(&state);
    }
    add(&state, &cipher->round_key[0]);
    from_planes(block, &state);
}

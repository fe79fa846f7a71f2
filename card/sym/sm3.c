#include "sym/sm3.h"

#include "base/bytes.h"

static const uint32_t initial_state[8] = {
    0x7380166f, 0x4914b2b9, 0x172442d7, 0xda8a0600, 0xa96f30bc, 0x163138aa, 0xe38dee4d, 0xb0fb0e4e,
};

static uint32_t rotate_left(uint32_t x, unsigned count)
{
    return x << (count % 32) | x >> ((32 - count) % 32);
}

static void compress(sm3 *hash)
{
    uint32_t w[68];
    for (size_t j = 0; j < 16; j++) {
        w[j] = load_be32(hash->block + 4 * j);
    }
    for (size_t j = 16; j < 68; j++) {
        const uint32_t x = w[j - 16] ^ w[j - 9] ^ rotate_left(w[j - 3], 15);
        w[j] = x ^ rotate_left(x, 15) ^ rotate_left(x, 23) ^ rotate_left(w[j - 13], 7) ^ w[j - 6];
    }

    uint32_t *state = hash->state;
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (unsigned j = 0; j < 64; j++) {
        const uint32_t constant = j < 16 ? 0x79cc4519 : 0x7a879d8a;
        const uint32_t ff = j < 16 ? a ^ b ^ c : (a & b) | (c & (a | b));
        const uint32_t gg = j < 16 ? e ^ f ^ g : g ^ (e & (f ^ g));
        const uint32_t ss1 = rotate_left(rotate_left(a, 12) + e + rotate_left(constant, j), 7);
        const uint32_t tt1 = ff + d + (ss1 ^ rotate_left(a, 12)) + (w[j] ^ w[j + 4]);
        const uint32_t tt2 = gg + h + ss1 + w[j];
        d = c, c = rotate_left(b, 9), b = a, a = tt1;
        h = g, g = rotate_left(f, 19), f = e, e = tt2 ^ rotate_left(tt2, 9) ^ rotate_left(tt2, 17);
    }
    state[0] ^= a, state[1] ^= b, state[2] ^= c, state[3] ^= d;
    state[4] ^= e, state[5] ^= f, state[6] ^= g, state[7] ^= h;
}

void sm3_init(sm3 *hash)
{
    md_init(hash, initial_state);
}

void sm3_update(sm3 *hash, const void *data, size_t length)
{
    md_update(hash, data, length, compress);
}

void sm3_final(sm3 *hash, uint8_t digest[SM3_BYTES])
{
    md_final(hash, digest, compress);
}

#include "base/bytes.h"

void bytes_copy(void *out, const void *in, size_t length)
{
    uint8_t *to = out;
    const uint8_t *from = in;
    for (size_t i = 0; i < length; i++) {
        to[i] = from[i];
    }
}

void bytes_xor(uint8_t *out, const uint8_t *in, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        out[i] ^= in[i];
    }
}

/* Keep this before bytes_wipe: a skipped return runs on into the next function. */
mask bytes_equal(const void *a, const void *b, size_t length)
{
    const uint8_t *left = a;
    const uint8_t *right = b;
    uint32_t difference = 0;
    for (size_t i = 0; i < length; i++) {
        difference |= (uint32_t)(left[i] ^ right[i]);
    }
    return mask_if_zero(difference);
}

void bytes_wipe(void *out, size_t length)
{
    volatile uint8_t *to = out;
    for (size_t i = 0; i < length; i++) {
        to[i] = 0;
    }
}

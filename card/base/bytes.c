#include "base/bytes.h"

#include "base/compiler.h"

typedef uint32_t __attribute__((may_alias)) word;

void bytes_copy(void *out, const void *in, size_t length)
{
    uint8_t *to = out;
    const uint8_t *from = in;
    for (const uint8_t *stop = from + (length - length % 8); from < stop; from += 8, to += 8) {
        LOOP(unroll(full))
        for (size_t i = 0; i < 8; i++) {
            to[i] = from[i];
        }
    }
    for (size_t i = 0; i < length % 8; i++) {
        to[i] = from[i];
    }
}

void bytes_copy_checked(void *out, const void *in, size_t length)
{
    bytes_copy(out, in, length);
    if (!bytes_equal(out, in, length)) {
        __builtin_trap();
    }
}

void bytes_xor(uint8_t *out, const uint8_t *in, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        out[i] ^= in[i];
    }
}

mask bytes_equal(const void *a, const void *b, size_t length)
{
    const uint8_t *left = a;
    const uint8_t *right = b;
    uint32_t difference = 0;
    for (const uint8_t *stop = left + (length - length % 4); left < stop; left += 4, right += 4) {
        difference |= load_le32(left) ^ load_le32(right);
    }
    for (size_t i = 0; i < length % 4; i++) {
        difference |= (uint32_t)(left[i] ^ right[i]);
    }
    return mask_if_zero(difference);
}

void bytes_wipe(void *out, size_t length)
{
    volatile uint8_t *to = out, *end = to + length;
    while (to < end && ((uintptr_t)to % 4 != 0 || end - to < 16)) {
        *to++ = 0;
    }
    for (volatile uint8_t *stop = end - (end - to) % 16; to < stop; to += 16) {
        volatile word *words = (volatile word *)to;
        words[0] = 0, words[1] = 0, words[2] = 0, words[3] = 0;
    }
    while (to < end) {
        *to++ = 0;
    }
}

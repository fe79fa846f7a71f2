/*
 * The two library functions that the compiler calls on its own, for copies and initialisers.
 * Their time depends on the length and the alignment alone.
 */
#include <stddef.h>
#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;

void *memcpy(void *restrict destination, const void *restrict source, size_t length)
{
    uint8_t *to = destination, *end = to + length;
    const uint8_t *from = source;
    if (((uintptr_t)to | (uintptr_t)from) % 4 == 0) {
        for (const uint8_t *stop = end - length % 16; to != stop; to += 16, from += 16) {
            const word *in = (const word *)from;
            word a = in[0], b = in[1], c = in[2], d = in[3], *out = (word *)to;
            out[0] = a, out[1] = b, out[2] = c, out[3] = d;
        }
        for (const uint8_t *stop = end - length % 4; to != stop; to += 4, from += 4) {
            *(word *)to = *(const word *)from;
        }
    }
    while (to != end) {
        *to++ = *from++;
    }
    return destination;
}

void *memset(void *destination, int byte, size_t length)
{
    uint8_t *to = destination, *end = to + length;
    if ((uintptr_t)to % 4 == 0) {
        word fill = (uint8_t)byte;
        fill |= fill << 8;
        __asm__("" : "+r"(fill)); /* or the shifts become a multiplication */
        fill |= fill << 16;
        for (const uint8_t *stop = end - length % 16; to != stop; to += 16) {
            word *out = (word *)to;
            out[0] = out[1] = out[2] = out[3] = fill;
        }
        for (const uint8_t *stop = end - length % 4; to != stop; to += 4) {
            *(word *)to = fill;
        }
    }
    while (to != end) {
        *to++ = (uint8_t)byte;
    }
    return destination;
}

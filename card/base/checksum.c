#include "base/checksum.h"

#include "base/compiler.h"

typedef uint32_t __attribute__((may_alias)) word;

/* Not inlined, or hardening would take its sums for arguments of the comparison. */
__attribute__((noinline)) void checksum_of(checksum *out, uint32_t place, const void *data,
                                           size_t length)
{
    uint64_t sum = place, weighted = 0;
    for (const word *next = data, *end = next + length / 4; next < end; next += 4) {
        LOOP(unroll(full))
        for (size_t i = 0; i < 4; i++) {
            sum += next[i];
            weighted += sum;
        }
    }
    *out = (checksum){
        {(uint32_t)sum, (uint32_t)(sum >> 32), (uint32_t)weighted, (uint32_t)(weighted >> 32)}};
}

mask checksum_matches(const checksum *expected, uint32_t place, const void *data, size_t length)
{
    checksum found;
    checksum_of(&found, place, data, length);
    return bytes_equal(&found, expected, sizeof found);
}

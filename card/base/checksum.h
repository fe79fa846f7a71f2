/*
 * Fletcher's checksum over 32-bit words, in two sums of 64 bits that never wrap.
 *
 * It finds every change to one or two words, and any change of `place`. It is for what flash does
 * by itself: whoever can write there could forge any digest whose key lies beside it. Its time
 * depends on the length alone.
 */
#ifndef BASE_CHECKSUM_H
#define BASE_CHECKSUM_H

#include "base/bytes.h"

/* The plain sum and then the weighted one, each with its low word first. */
typedef struct {
    uint32_t word[4];
} checksum;

/* The data are aligned, and under 256 KB in a multiple of 16 bytes. `place` is the first sum. */
void checksum_of(checksum *out, uint32_t place, const void *data, size_t length);

mask checksum_matches(const checksum *expected, uint32_t place, const void *data, size_t length);

#endif

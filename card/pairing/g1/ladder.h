#ifndef PAIRING_G1_LADDER_H
#define PAIRING_G1_LADDER_H

#include <stddef.h>
#include <stdint.h>

/* The `multiply` of both curve groups, which a suite defines if it sets SUITE_HAS_LADDER. */
void ladder_multiply(void *out, const void *base, const uint8_t *scalar, size_t scalar_bytes);

#endif

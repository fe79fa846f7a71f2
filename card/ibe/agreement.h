/*
 * The card's side of ephemeral Diffie-Hellman, in the group of the ciphertexts' points.
 */
#ifndef IBE_AGREEMENT_H
#define IBE_AGREEMENT_H

#include "pairing/suite.h"

typedef enum { AGREED, BAD_POINT, NO_NOISE } agreement;

/* Takes the host's point or its witness, and gives the card's point and the shared one. */
agreement agreement_reach(uint8_t own[SUITE_POINT_BYTES], uint8_t shared[SUITE_POINT_BYTES],
                          const uint8_t *theirs, size_t length, bool witnessed);

#endif

/*
 * In Sakai-Kasahara, a ciphertext's point is a multiple of the identity's public point, which the
 * card keeps after the private key.
 */
#ifndef IBE_PUBLIC_POINT_H
#define IBE_PUBLIC_POINT_H

#include "ibe/ibe.h"
#include "pairing/suite.h"

void public_point_multiply(suite_point *out, const ibe_key *key,
                           const uint8_t scalar[SUITE_SCALAR_BYTES]);

#endif

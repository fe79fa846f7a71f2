/*
 * A key A in two halves: the card has a scalar x, and the host has A/x. The card turns the
 * ciphertext's point B into x B, and the host finds e(A/x, x B) = e(A, B) and does the rest.
 */
#ifndef IBE_SPLIT_KEY_H
#define IBE_SPLIT_KEY_H

#include "pairing/suite.h"

/* Whether x lies in 1 .. r - 1. Never on a symmetric pairing, where B = A/x would get A back. */
bool split_key_is_valid(const uint8_t x[SUITE_SCALAR_BYTES]);

/* Replaces B, or its witness, by x B. False unless B has order r. */
bool split_key_multiply(uint8_t *point, size_t length, bool witnessed,
                        const uint8_t x[SUITE_SCALAR_BYTES]);

#endif

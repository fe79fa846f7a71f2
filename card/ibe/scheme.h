/*
 * What a scheme does around the pairing. An image has one file of schemes/, named by its suite.
 */
#ifndef IBE_SCHEME_H
#define IBE_SCHEME_H

#include "ibe/ibe.h"
#include "pairing/suite.h"

/* Checks all of a ciphertext that is public but its point's order, and decodes that point. */
bool scheme_read(suite_point *u, const uint8_t *ciphertext, size_t length);

/* All that scheme_read checks besides the point. */
bool scheme_takes_length(size_t length);

/*
 * Finishes a decryption that scheme_read accepted, given value = e(key, u). Returns as
 * ibe_decrypt does. It refuses every u of the wrong order, so the caller need not test that.
 */
size_t scheme_finish(uint8_t message[IBE_MAX_MESSAGE_BYTES], const ibe_key *key,
                     const uint8_t *ciphertext, size_t length, const suite_point *u,
                     const suite_value *value);

#endif

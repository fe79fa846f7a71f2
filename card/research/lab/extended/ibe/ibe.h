/*
 * What a lab image adds to ibe/. Each file of extended/ includes its namesake, to reach that file's
 * static functions, and is linked in its place.
 */
#ifndef RESEARCH_LAB_EXTENDED_IBE_IBE_H
#define RESEARCH_LAB_EXTENDED_IBE_IBE_H

#include "ibe/ibe.h"
#include "pairing/suite.h"

/* The raw pairing of a key with an encoded point; false for a bad point. The two may overlap. */
bool ibe_lab_pair(uint8_t value[SUITE_VALUE_BYTES], const ibe_key *key,
                  const uint8_t point[SUITE_POINT_BYTES]);

/* Only in fujisaki_okamoto.c, for measurement. The ciphertext may overlap no input. */
void boneh_franklin_encrypt(uint8_t *ciphertext, const uint8_t hashed_identity[SUITE_KEY_BYTES],
                            const suite_point *master_public, const uint8_t *sigma_and_message,
                            size_t message_bytes);

#endif

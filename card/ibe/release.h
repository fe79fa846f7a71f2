/*
 * The last step of every decryption, which must survive any one skipped instruction.
 */
#ifndef IBE_RELEASE_H
#define IBE_RELEASE_H

#include "base/bytes.h"

/*
 * If both verdicts are true, copies the plaintext to `message` and returns its length. If not,
 * writes zeros and returns 0. The caller works the two verdicts out separately.
 */
size_t ibe_release(uint8_t *message, const uint8_t *plain, size_t length, mask first, mask second);

#endif

/*
 * A point from the host that a secret multiplies before anything re-encrypts: a ciphertext's in the
 * modes, or the private link's. Unlike in ibe_decrypt, its order must be tested.
 */
#ifndef IBE_OUTSIDE_POINT_H
#define IBE_OUTSIDE_POINT_H

#include "pairing/suite.h"

/* Takes an encoding or a witness. False unless the point has order r. */
bool outside_point_read(suite_point *b, const uint8_t *in, size_t length, bool witnessed);

#endif

/*
 * The ciphertext's point B, as the modes take it. They multiply it by a secret before anything
 * re-encrypts, so unlike ibe_decrypt they must test its order.
 */
#ifndef IBE_OUTSIDE_POINT_H
#define IBE_OUTSIDE_POINT_H

#include "pairing/suite.h"

/* Takes an encoding or a witness. False unless the point has order r. */
bool outside_point_read(suite_point *b, const uint8_t *in, size_t length, bool witnessed);

#endif

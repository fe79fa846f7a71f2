#ifndef RESEARCH_PAIRING_CHAR3_GROUPS_H
#define RESEARCH_PAIRING_CHAR3_GROUPS_H

#include "pairing/suite.h"

/* The tripling of suite_points, for a ladder. */
void points_thrice(void *out, const void *a);

/* The `multiply` of suite_points, right for every point of the curve. */
void points_multiply(void *out, const void *base, const uint8_t *scalar, size_t scalar_bytes);

#endif

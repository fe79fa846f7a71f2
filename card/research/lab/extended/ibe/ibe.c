/*
 * The raw pairing.
 */
#include "ibe/ibe.c" // NOLINT(bugprone-suspicious-include)

#include "research/lab/extended/ibe/ibe.h"

bool ibe_lab_pair(uint8_t value[SUITE_VALUE_BYTES], const ibe_key *key,
                  const uint8_t point[SUITE_POINT_BYTES])
{
    suite_point decoded;
    if (!suite_point_decode(&decoded, point)) {
        return false;
    }
    suite_value paired;
    suite_pair(&paired, key->material, key->lines, &decoded);
    suite_value_encode(value, &paired);
    return true;
}

#include "ibe/ibe.h"

#include "ibe/scheme.h"
#include "pairing/suite.h"

bool ibe_key_is_valid(const ibe_key *key)
{
    suite_key secret;
    mask valid = suite_key_decode(&secret, key->material);
    valid &= suite_key_has_order_r(&secret);
    if (ibe_material_bytes(key->scheme) > SUITE_KEY_BYTES) {
        suite_point public_point;
        valid &= suite_point_decode(&public_point, key->material + SUITE_KEY_BYTES);
        valid &= suite_point_has_order_r(&public_point);
    }
    return valid != 0;
}

void ibe_write_lines(const ibe_key *key, ibe_line_sink *sink, void *context)
{
    suite_write_lines(key->material, sink, context);
#ifdef SUITE_HAS_BASE_TABLE
    suite_write_base(key->material + SUITE_KEY_BYTES, sink, context);
#endif
}

size_t ibe_decrypt(uint8_t message[IBE_MAX_MESSAGE_BYTES], const ibe_key *key,
                   const uint8_t *ciphertext, size_t length)
{
    suite_point u;
    if (!scheme_read(&u, ciphertext, length)) {
        return 0;
    }
    suite_value value;
    suite_pair(&value, key->material, key->lines, &u);
    return scheme_finish(message, key, ciphertext, length, &u, &value);
}

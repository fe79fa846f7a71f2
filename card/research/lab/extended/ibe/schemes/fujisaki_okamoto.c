/*
 * Encryption on the card, with the hashes that decryption uses.
 */
#include "ibe/schemes/fujisaki_okamoto.c" // NOLINT(bugprone-suspicious-include)

#include "research/lab/extended/ibe/ibe.h"

void boneh_franklin_encrypt(uint8_t *ciphertext, const uint8_t hashed_identity[SUITE_KEY_BYTES],
                            const suite_point *master_public, const uint8_t *sigma_and_message,
                            size_t message_bytes)
{
    uint8_t *v = ciphertext + SUITE_POINT_BYTES, *w = v + message_bytes;
    uint8_t scalar[SUITE_SCALAR_BYTES], pad[SHA256_BYTES];
    suite_point point, work[GROUP_WORK(2)];
    suite_value value;
    h3(scalar, sigma_and_message, 2 * message_bytes);

    /* e(identity, master)^r = e(identity, r * master), and the pairing wants a decoded point. */
    group_multiply(&suite_points, &point, master_public, scalar, sizeof scalar, work, 2);
    suite_point_encode(ciphertext, &point);
    (void)suite_point_decode(&point, ciphertext);
    suite_pair(&value, hashed_identity, NULL, &point);

    suite_generator_multiply(&point, scalar);
    suite_point_encode(ciphertext, &point);
    bytes_copy(v, sigma_and_message, 2 * message_bytes);
    h2(pad, &value);
    bytes_xor(v, pad, message_bytes);
    tagged_hash(pad, "IBE-H4", sigma_and_message, message_bytes);
    bytes_xor(w, pad, message_bytes);
}

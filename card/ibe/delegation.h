/*
 * Decryption with a terminal that computes the pairings and is trusted with nothing
 * (docs/research/delegation.md). A is the key, and B the ciphertext's point.
 *
 *              the card sends                  the terminal answers
 *   blinded    A/x                             a1 = e(A/x, B)
 *   delegated  A/x and y A, then z (B + S)     a1, and a2 = e(y A, z (B + S))
 *
 * The card goes on with a1^x = e(A, B). The second is section 7 of Scott, Costigan and Abdulwahab.
 */
#ifndef IBE_DELEGATION_H
#define IBE_DELEGATION_H

#include "ibe/ibe.h"
#include "ibe/scalar.h"
#include "sym/sha256.h"

/* Only re-encryption stands between a wrong answer and the plaintext in the blinded mode. */
#define IBE_HAS_BLINDED SUITE_REENCRYPTS

#ifndef SUITE_PACKED_KEY_WORDS
#define SUITE_PACKED_KEY_WORDS (sizeof(suite_key) / sizeof(uint32_t))
#endif

/* The widest comb in 3.5 KB, but at least four teeth. Where tripling is free, no comb pays. */
#ifdef SUITE_TRIPLES
#define KEY_TEETH 1
#else
#define KEY_TEETH (SUITE_PACKED_KEY_WORDS <= 56 ? 5 : 4)
#endif

/* The secret point S, and sigma = e(A, S). */
typedef struct {
    suite_point point;
    suite_value value;
} delegation_anchor;

/* What follows the lines in the table of a key that may use either mode. */
typedef struct {
    uint32_t multiples[SUITE_PACKED_KEY_WORDS << (KEY_TEETH - 1)]; /* of A/t, the masked key */
    delegation_anchor anchor;                                      /* only for the delegated mode */
} delegation_table;

/* Both parts of a table take whole units of any flash. */
#define IN_FOURS(words) (((words) + 3) / 4 * 4)
#define IBE_LINES_WORDS IN_FOURS(SUITE_LINES_WORDS)
#define IBE_TABLE_WORDS (IBE_LINES_WORDS + IN_FOURS(sizeof(delegation_table) / sizeof(uint32_t)))

/*
 * One exchange, all secret. It serves one ciphertext and one answer: the caller keeps the steps
 * below in order, and wipes it after the last of them or after any failure.
 */
typedef struct {
    bool checked; /* delegated, not blinded */
    ibe_scalar x, z, yz;
    delegation_anchor anchor; /* B takes the place of S, once the query is made */
    uint8_t second_answer[SHA256_BYTES];
    uint8_t encoded[IBE_POINT_BYTES]; /* B, as a ciphertext has it */
} delegation;

/* Streams a delegation_table. The key's lines must be readable already. */
void delegation_write_table(const ibe_key *key, bool checked, ibe_line_sink *sink, void *context);

/*
 * All that needs no ciphertext. Writes A/x, and y A if checked, and returns their length, or 0 if
 * the noise source fails. A key without a table costs one more multiplication here, and a pairing
 * if checked.
 */
size_t delegation_prepare(delegation *exchange, uint8_t out[2 * SUITE_KEY_BYTES],
                          const ibe_key *key, bool checked);

/* Takes B or its witness, unless it is bad. If checked, replaces it by z (B + S). */
bool delegation_query(delegation *exchange, uint8_t *point, size_t length, bool witnessed);

/* Takes a2. It comes before a1, because then its hash is all that the card has to keep. */
void delegation_take_second(delegation *exchange, const uint8_t answer[SUITE_VALUE_BYTES]);

/*
 * Takes the rest of the ciphertext and then a1, in a buffer that any ciphertext fits. Leaves the
 * message there, and returns as ibe_decrypt does.
 */
size_t delegation_finish(const delegation *exchange, const ibe_key *key, uint8_t *data,
                         size_t length);

#endif

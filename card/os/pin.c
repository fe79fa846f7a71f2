#include "os/pin.h"

#include "os/channel.h"
#include "os/journal.h"
#include "os/tries.h"
#include "os/verdict.h"
#include "sym/sha256.h"

#define PIN_PADDING 0xff
#define P1_FORGET   0xff

static verdict verified; /* outside the private link */

static verdict *verdict_in_use(void)
{
    return channel_is_link() ? channel_link_pin() : &verified;
}

mask pin_is_verified(void)
{
    return verdict_holds(&verified) | (verdict_holds(channel_link_pin()) & channel_is_link());
}

void pin_forget(void)
{
    verdict_clear(&verified);
    verdict_clear(channel_link_pin());
}

mask pin_and_puk_are_gone(void)
{
    return mask_if_zero(tries_left(journal_state(), PIN) | tries_left(journal_state(), PUK));
}

void pin_choose_salt(card_state *next)
{
    uint8_t digest[SHA256_BYTES];
    sha256_of(digest, &next->secrets, sizeof next->secrets);
    bytes_copy(next->pin_salt, digest, sizeof next->pin_salt);
}

/*
 * The hash keeps the PIN itself out of the flash, but cannot stop a search by someone who reads it.
 * The salt keeps a guess off the stack, where a fault could make it a return address.
 */
static void hash_secret(uint8_t digest[SHA256_BYTES], const card_state *state,
                        const uint8_t value[PIN_BYTES])
{
    uint8_t salted[PIN_BYTES];
    /* Not bytes_xor: with its pointer skipped, that adds the guess to the saved registers. */
    for (size_t i = 0; i < PIN_BYTES; i++) {
        salted[i] = state->pin_salt[i] ^ value[i];
    }
    sha256_of(digest, salted, sizeof salted);
}

static bool is_long_enough(const uint8_t value[PIN_BYTES])
{
    return value[PIN_MIN_BYTES - 1] != PIN_PADDING;
}

bool pin_set(card_state *next, secret which, const uint8_t value[PIN_BYTES])
{
    uint8_t digest[SHA256_BYTES];
    hash_secret(digest, next, value);
    bytes_copy(next->digest[which], digest, PIN_DIGEST_BYTES);
    next->tries[which] = which == PIN ? PIN_TRIES : PUK_TRIES;
    return is_long_enough(value);
}

/* Whether the value is right, and the flash shows that a try was paid for it. */
SEPARATE static mask matches(secret which, const uint8_t value[PIN_BYTES], uint32_t tries_before)
{
    const card_state *state = journal_state();
    uint8_t digest[SHA256_BYTES];
    hash_secret(digest, state, value);
    return bytes_equal(digest, state->digest[which], PIN_DIGEST_BYTES) &
           mask_if_zero(tries_left(state, which) + 1 - tries_before);
}

static status report_tries(secret which)
{
    if (journal_state()->life != LIFE_ISSUED) {
        return SW_WRONG_STATE;
    }
    uint32_t left = tries_left(journal_state(), which);
    return left > 0 ? SW_TRIES_LEFT | left : SW_BLOCKED;
}

/* Spends a try, and only then compares. The try stays spent until the caller gives it back. */
SEPARATE static status present(verdict *right, secret which, const uint8_t value[PIN_BYTES])
{
    const card_state *state = journal_state();
    uint32_t before = tries_left(state, which);
    uint32_t before_again = tries_left(state, which);
    if (before == 0) {
        return report_tries(which);
    }
    tries_spend(state, which);
    uint32_t after = tries_left(state, which);
    if (after + 1 != before || after + 1 != before_again) {
        return SW_MEMORY_FAILURE;
    }
    right->first = matches(which, value, before);
    right->second = matches(which, value, before_again);
    return verdict_holds(right) ? SW_OK : SW_TRIES_LEFT | after;
}

/* Commits all tries back to `proven`, and the new value of `target` if there is one. */
SEPARATE static status renew_secret(const verdict *right, secret proven, secret target,
                                    const uint8_t *value)
{
    if (!verdict_holds(right)) {
        return SW_FAULT;
    }
    card_state next;
    journal_edit(&next);
    next.tries[proven] = proven == PIN ? PIN_TRIES : PUK_TRIES;
    if (value != NULL) {
        pin_set(&next, target, value);
    }
    return journal_commit(&next);
}

SEPARATE static status restore_pin_tries(void)
{
    if (!pin_is_verified()) {
        return SW_FAULT;
    }
    return tries_restore_pin(journal_state()) ? SW_OK
                                              : renew_secret(verdict_in_use(), PIN, PIN, NULL);
}

status pin_verify(command *request)
{
    if (request->p2 != SECRET_PIN || (request->p1 != 0 && request->p1 != P1_FORGET)) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->p1 == 0 && request->length == 0) {
        return pin_is_verified() ? SW_OK : report_tries(PIN);
    }
    if (request->length != (request->p1 == 0 ? PIN_BYTES : 0)) {
        return SW_WRONG_LENGTH;
    }
    pin_forget();
    if (request->p1 == P1_FORGET) {
        return SW_OK;
    }
    status outcome = present(verdict_in_use(), PIN, request->data);
    return outcome == SW_OK ? restore_pin_tries() : outcome;
}

/* The data are the value of `proven`, then the new value of `target`. */
static status replace(const command *request, secret proven, secret target)
{
    const uint8_t *value = request->data + PIN_BYTES;
    if (request->length != 2 * PIN_BYTES) {
        return SW_WRONG_LENGTH;
    }
    if (!is_long_enough(value)) {
        return SW_WRONG_DATA;
    }
    pin_forget();
    verdict right = {0};
    status outcome = present(&right, proven, request->data);
    return outcome == SW_OK ? renew_secret(&right, proven, target, value) : outcome;
}

status pin_change(command *request)
{
    if (request->p1 != 0 || (request->p2 != SECRET_PIN && request->p2 != SECRET_PUK)) {
        return SW_WRONG_PARAMETERS;
    }
    secret which = request->p2 == SECRET_PIN ? PIN : PUK;
    return replace(request, which, which);
}

status pin_unblock(command *request)
{
    if (request->p1 != 0 || request->p2 != SECRET_PIN) {
        return SW_WRONG_PARAMETERS;
    }
    return replace(request, PUK, PIN);
}

/*
 * The PIN and the PUK.
 */
#ifndef OS_PIN_H
#define OS_PIN_H

#include <stdbool.h>

#include "base/bytes.h"
#include "os/command.h"

mask pin_is_verified(void);
void pin_forget(void);

/* Whether both are blocked, or the card has none. */
mask pin_and_puk_are_gone(void);

/* Derives the salt from the secrets of `next`. It then outlasts any change to them. */
void pin_choose_salt(card_state *next);

/* Gives `next`, which has its salt, this padded value with all tries. False if it is too short. */
bool pin_set(card_state *next, secret which, const uint8_t value[PIN_BYTES]);

handler pin_verify, pin_change, pin_unblock;

#endif

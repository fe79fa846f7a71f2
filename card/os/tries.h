/*
 * The log of PIN and PUK tries, in a page of its own. An entry costs no erase.
 *
 * An entry is two units of flash. Two or more marks in the first spend a try, so a write that was
 * cut short can only cost one. The second gives all tries back, and is written only after a right
 * PIN, so a cut can forge nothing there either. No one bad bit changes what an entry says.
 */
#ifndef OS_TRIES_H
#define OS_TRIES_H

#include <stdbool.h>
#include <stdint.h>

#include "os/layout.h"

/* Zero on a card that is blank or damaged. */
uint32_t tries_left(const card_state *state, secret which);

void tries_spend(const card_state *state, secret which);

/* Marks the last PIN try as right. False if the log is too full: commit a new state instead. */
bool tries_restore_pin(const card_state *state);

#endif

/*
 * The card's state, and the one way to change it. It lies in flash twice, and its successor is
 * written over one copy and then over the other.
 *
 * The intact copy with the higher sequence number counts, so the first copy's last word commits.
 * Keys and tables go to free pages before that. After each commit and at power-up, the other copy
 * is made the same, and whatever the state does not mention is erased. That is how keys are
 * deleted, and how the card recovers from a power cut or a bad bit in its state.
 */
#ifndef OS_JOURNAL_H
#define OS_JOURNAL_H

#include "os/command.h"
#include "os/layout.h"

/* At power-up, before anything else. */
void journal_recover(void);

/* Whether the state is still as it was at the last recovery or commit. */
bool journal_is_intact(void);

/* In flash, until the next commit. A damaged card has an empty state with LIFE_DAMAGED. */
const card_state *journal_state(void);

/* Starts a successor: a copy of the state with the tries that are left now, or a blank card. */
void journal_edit(card_state *next);
void journal_edit_blank(card_state *next);

status journal_commit(card_state *next);

/* Erases every page that the state does not mention. */
void journal_sweep(void);

#endif

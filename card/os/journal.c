#include "os/journal.h"

#include "os/flash.h"
#include "os/pool.h"
#include "os/tries.h"

#define BLANK_KEY_VERSION 0xff
#define CHECKED_BYTES     (sizeof(card_state) - sizeof(checksum))

static const card_state damaged = {.life = LIFE_DAMAGED};
static const card_state *current;

const card_state *journal_state(void)
{
    return current;
}

static bool is_intact(const card_state *state)
{
    return checksum_matches(&state->check, PLACE_STATE, &state->check + 1, CHECKED_BYTES) &&
           state->layout_tag == LAYOUT_TAG;
}

bool journal_is_intact(void)
{
    return current == &damaged || is_intact(current);
}

static const card_state *newest_state(void)
{
    const card_state *newest = &damaged;
    for (size_t which = 0; which < 2; which++) {
        const card_state *state = state_copy(which);
        if (is_intact(state) && state->sequence > newest->sequence) {
            newest = state;
        }
    }
    return newest;
}

static const card_state *other_copy(void)
{
    return state_copy(current == state_copy(0));
}

static bool overwrite_other_copy(const card_state *state)
{
    flash_clear((const uint32_t *)other_copy(), STATE_PAGES);
    return flash_write(other_copy(), state, sizeof *state);
}

void journal_sweep(void)
{
    if (current == &damaged) {
        return;
    }
    if (!is_intact(other_copy()) || other_copy()->sequence != current->sequence) {
        overwrite_other_copy(current);
    }
    flash_clear(log_page(current->sequence + 1), 1);
    pool_sweep(&current->keys);
}

static void drop_tables(card_state *next)
{
    bytes_wipe(next->table_checks, sizeof next->table_checks);
    for (size_t table = 0; table < MAX_TABLES; table++) {
        next->keys.table_owner[table] = NO_OWNER;
    }
}

void journal_edit(card_state *next)
{
    bytes_copy(next, current, sizeof *next);
    next->tries[PIN] = (uint8_t)tries_left(current, PIN);
    next->tries[PUK] = (uint8_t)tries_left(current, PUK);
}

void journal_edit_blank(card_state *next)
{
    bytes_wipe(next, sizeof *next);
    drop_tables(next);
    next->life = LIFE_BLANK;
    channel_keys *keys = &next->secrets.channel;
    keys->version = BLANK_KEY_VERSION;
    for (size_t i = 0; i < AES_KEY_BYTES; i++) {
        keys->enc[i] = keys->mac[i] = keys->dek[i] = (uint8_t)(0x40 + i);
    }
}

status journal_commit(card_state *next)
{
    next->layout_tag = LAYOUT_TAG;
    next->lines_tag = LINES_TAG;
    next->sequence = current->sequence + 1;
    checksum_of(&next->check, PLACE_STATE, &next->check + 1, CHECKED_BYTES);

    flash_clear(log_page(next->sequence), 1);
    const bool written = overwrite_other_copy(next);
    if (written) {
        current = other_copy();
    }
    journal_sweep();
    return written ? SW_OK : SW_MEMORY_FAILURE;
}

/* Until the first commit of a new chip is done, it touches only the first copy. */
static bool is_new_chip(void)
{
    return flash_is_erased((const uint32_t *)state_copy(1), FLASH_DATA_PAGES - STATE_PAGES);
}

void journal_recover(void)
{
    card_state next;
    current = newest_state();
    if (current == &damaged) {
        if (is_new_chip()) {
            journal_edit_blank(&next);
            journal_commit(&next);
        }
    } else if (current->lines_tag != LINES_TAG) {
        journal_edit(&next);
        drop_tables(&next);
        if (journal_commit(&next) != SW_OK) {
            current = &damaged;
        }
    } else {
        journal_sweep();
    }
}

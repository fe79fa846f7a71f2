#include "os/journal.h"

#include "base/bytes.h"
#include "os/flash.h"
#include "os/tries.h"
#include "sym/sha256.h"

#define BLANK_KEY_VERSION 0xff

static const card_state damaged = {.life = LIFE_DAMAGED};
static const card_state *current;

const card_state *journal_state(void)
{
    return current;
}

static const card_state *bank_state(size_t bank)
{
    return (const card_state *)bank_pages(bank);
}

static void checksum(uint8_t digest[SHA256_BYTES], const card_state *state)
{
    sha256_of(digest, state, offsetof(card_state, check));
}

static bool is_intact(const card_state *state)
{
    uint8_t digest[SHA256_BYTES];
    checksum(digest, state);
    return state->layout_tag == LAYOUT_TAG && bytes_equal(digest, state->check, STATE_CHECK_BYTES);
}

static const card_state *newest_state(void)
{
    const card_state *newest = &damaged;
    for (size_t bank = 0; bank < 2; bank++) {
        const card_state *state = bank_state(bank);
        if (is_intact(state) && state->sequence > newest->sequence) {
            newest = state;
        }
    }
    return newest;
}

bool journal_table_is_used(size_t table)
{
    for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
        if (current->slots[slot] == SLOT_KEY_WITH_LINES + table) {
            return true;
        }
    }
    return false;
}

static const uint32_t *other_bank(void)
{
    return bank_pages(current == bank_state(0));
}

void journal_sweep(void)
{
    if (current == &damaged) {
        return;
    }
    flash_clear(other_bank(), BANK_PAGES);
    for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
        if (current->slots[slot] == SLOT_EMPTY) {
            flash_clear(slot_page(slot), 1);
        }
    }
    for (size_t table = 0; table < TABLES; table++) {
        if (!journal_table_is_used(table)) {
            flash_clear(table_pages(table), TABLE_PAGES);
        }
    }
    /* Earlier firmware may have had a table in the pages that are now left over. */
    flash_clear(table_pages(TABLES), STORE_PAGES - KEY_SLOTS - TABLES * TABLE_PAGES);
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
    next->life = LIFE_BLANK;
    channel_keys *keys = &next->secrets.channel;
    keys->version = BLANK_KEY_VERSION;
    for (size_t i = 0; i < AES_KEY_BYTES; i++) {
        keys->enc[i] = keys->mac[i] = keys->dek[i] = (uint8_t)(0x40 + i);
    }
}

status journal_commit(card_state *next)
{
    uint8_t digest[SHA256_BYTES];
    next->layout_tag = LAYOUT_TAG;
    next->lines_tag = LINES_TAG;
    next->sequence = current->sequence + 1;
    checksum(digest, next);
    bytes_copy(next->check, digest, STATE_CHECK_BYTES);

    const uint32_t *bank = other_bank();
    flash_clear(bank, BANK_PAGES);
    bool written = flash_write(bank, 0, next, offsetof(card_state, check) + STATE_CHECK_BYTES);
    if (written) {
        current = (const card_state *)bank;
    }
    journal_sweep();
    return written ? SW_OK : SW_MEMORY_FAILURE;
}

/* The first commit of a new chip touches only the first page. */
static bool is_new_chip(void)
{
    return flash_is_erased(chip_flash() + FLASH_PAGE_WORDS, FLASH_DATA_PAGES - 1);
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
        for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
            next.slots[slot] = LESSER(next.slots[slot], SLOT_KEY);
        }
        if (journal_commit(&next) != SW_OK) {
            current = &damaged;
        }
    } else {
        journal_sweep();
    }
}

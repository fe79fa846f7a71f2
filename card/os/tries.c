#include "os/tries.h"

#include "os/flash.h"

/* Two values, so that a fault which misdirects the first cannot write the second. */
#define SPENT 0U
#define RIGHT 0x5aa5c33cU

typedef struct {
    uint32_t spent[FLASH_UNIT_WORDS];
    uint32_t right[FLASH_UNIT_WORDS];
} entry;

/* For entries that a bad bit has made void. */
#define SPARE_ENTRIES 2

/* A right PUK always leads to a new state, and so to an empty log. */
#define PUK_ENTRIES (PUK_TRIES + SPARE_ENTRIES)
#define PIN_ENTRIES (FLASH_PAGE_BYTES / sizeof(entry) - PUK_ENTRIES)

typedef struct {
    const entry *next;
    size_t room;
    uint32_t left;
    const entry *last_spent;
} position;

static bool is_nearly(uint32_t word, uint32_t value)
{
    const uint32_t difference = word ^ value;
    return (difference & (difference - 1)) == 0;
}

static position read_log(const card_state *state, secret which)
{
    const entry *page = (const entry *)log_page(state->sequence);
    position log = {which == PIN ? page + PUK_ENTRIES : page,
                    which == PIN ? PIN_ENTRIES : PUK_ENTRIES, state->tries[which], NULL};
    for (; log.room > 0 && *log.next->spent != FLASH_ERASED; log.next++, log.room--) {
        if (is_nearly(*log.next->spent, FLASH_ERASED)) {
            continue;
        }
        log.last_spent = log.next;
        if (is_nearly(*log.next->right, RIGHT)) {
            log.left = PIN_TRIES;
        } else if (log.left > 0) {
            log.left--;
        }
    }
    return log;
}

static void mark(const uint32_t unit[FLASH_UNIT_WORDS], uint32_t value)
{
    for (size_t i = 0; i < FLASH_UNIT_WORDS; i++) {
        chip_flash_program(unit + i, value);
    }
}

uint32_t tries_left(const card_state *state, secret which)
{
    const position log = read_log(state, which);
    return state->life == LIFE_ISSUED ? LESSER(log.left, (uint32_t)log.room) : 0;
}

void tries_spend(const card_state *state, secret which)
{
    position log = read_log(state, which);
    if (log.room > 0) {
        mark(log.next->spent, SPENT);
    }
}

bool tries_restore_pin(const card_state *state)
{
    position log = read_log(state, PIN);
    if (log.room < PIN_TRIES + SPARE_ENTRIES || log.last_spent == NULL) {
        return false;
    }
    mark(log.last_spent->right, RIGHT);
    return true;
}

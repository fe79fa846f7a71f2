/*
 * What lies where in the data pages (docs/reference/card.md):
 *
 *   two banks     each a page for a card_state and a page for its log of PIN and PUK tries
 *   KEY_SLOTS     pages of one key_record each
 *   TABLES        runs of TABLE_PAGES for one key's lines each, and its delegation_table
 *
 * Any change to this file's structures needs a new LAYOUT_VERSION.
 */
#ifndef OS_LAYOUT_H
#define OS_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#include "chips/chip.h"
#include "ibe/delegation.h"
#include "os/apdu_spec.h"
#include "sym/aes.h"

#define LESSER(a, b) ((a) < (b) ? (a) : (b))

#define BANK_PAGES  2
#define STORE_PAGES (FLASH_DATA_PAGES - 2 * BANK_PAGES)
#define TABLE_PAGES ((IBE_TABLE_WORDS - 1) / FLASH_PAGE_WORDS + 1)

/* Keys leave room for at least one table. One slot stays free to receive a record. */
#define MAX_KEY_SLOTS 49
#define KEY_SLOTS     LESSER(MAX_KEY_SLOTS, STORE_PAGES - TABLE_PAGES)
#define KEY_CAPACITY  (KEY_SLOTS - 1)
#define TABLES        LESSER(KEY_CAPACITY, (STORE_PAGES - KEY_SLOTS) / TABLE_PAGES)

/* Firmware leaves a flash of another layout alone, and drops tables with another tag. */
#define LAYOUT_TAG (LAYOUT_VERSION << 8 | KEY_SLOTS)
#define LINES_TAG  ((uint32_t)SUITE_LINES_FORMAT << 16 | (uint32_t)IBE_TABLE_WORDS)

#define PIN_DIGEST_BYTES      16
#define RENEWAL_COUNTER_BYTES 8
#define STATE_CHECK_BYTES     16

/* Scheme, epoch setting, fingerprint, and a master public key in either group. */
#define AUTHORITY_MAX_BYTES (2 + 32 + SUITE_KEY_BYTES + SUITE_POINT_BYTES)

typedef enum { PIN, PUK } secret;

typedef struct {
    uint8_t version;
    uint8_t enc[AES_KEY_BYTES];
    uint8_t mac[AES_KEY_BYTES];
    uint8_t dek[AES_KEY_BYTES];
} channel_keys;

/* What a card shares with its authority, as the SET_UP record has it. */
typedef struct {
    uint8_t card_id[CARD_ID_BYTES];
    channel_keys channel;
    uint8_t renewal_enc[AES_KEY_BYTES];
    uint8_t renewal_mac[AES_KEY_BYTES];
} card_secrets;

/* The root of all that the card remembers. A page that it does not mention is erased. */
typedef struct {
    uint32_t layout_tag;
    uint32_t sequence;
    uint32_t lines_tag;
    uint32_t authority_length;
    uint8_t life;
    uint8_t tries[2]; /* by secret, at the start of this bank's log */
    uint8_t pin_salt[PIN_BYTES];
    uint8_t digest[2][PIN_DIGEST_BYTES];
    card_secrets secrets;
    uint8_t renewal_counter[RENEWAL_COUNTER_BYTES];
    uint8_t slots[MAX_KEY_SLOTS]; /* SLOT_EMPTY, SLOT_KEY, or SLOT_KEY_WITH_LINES + its table */
    uint8_t authority[AUTHORITY_MAX_BYTES];
    uint8_t check[STATE_CHECK_BYTES]; /* SHA-256 of all the above */
} card_state;

/* The KEY record, stored as it arrived. */
typedef struct {
    uint8_t kind;
    uint8_t policy;
    uint8_t label_length[2];
    uint8_t identity_length[2];
    uint8_t label_identity_material[];
} key_record;

_Static_assert(sizeof(card_state) <= FLASH_PAGE_BYTES, "the state must fit a page");
_Static_assert(KEY_CAPACITY >= 2, "a card must hold this epoch's key and the next");

static inline const uint32_t *bank_pages(size_t bank)
{
    return chip_flash() + bank * BANK_PAGES * FLASH_PAGE_WORDS;
}

static inline const uint32_t *slot_page(size_t slot)
{
    return bank_pages(2) + slot * FLASH_PAGE_WORDS;
}

static inline const uint32_t *table_pages(size_t table)
{
    return slot_page(KEY_SLOTS) + table * TABLE_PAGES * FLASH_PAGE_WORDS;
}

#endif

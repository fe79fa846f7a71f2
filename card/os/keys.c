#include "os/keys.h"

#include "os/flash.h"
#include "os/journal.h"

static size_t load_be16(const uint8_t in[2])
{
    return (size_t)in[0] << 8 | in[1];
}

bool keys_slot_is_used(size_t slot)
{
    return slot < KEY_SLOTS && journal_state()->slots[slot] != SLOT_EMPTY;
}

size_t keys_public_length(const key_record *record)
{
    return sizeof *record + load_be16(record->label_length) + load_be16(record->identity_length);
}

void keys_read(ibe_key *key, size_t slot)
{
    const key_record *record = keys_record(slot);
    key->scheme = (ibe_scheme)journal_state()->authority[0];
    key->identity = record->label_identity_material + load_be16(record->label_length);
    key->identity_length = load_be16(record->identity_length);
    key->material = key->identity + key->identity_length;
    key->lines = NULL;
}

status keys_open(ibe_key *key, size_t slot, uint8_t forbidding)
{
    if (!keys_slot_is_used(slot)) {
        return SW_NOT_FOUND;
    }
    if (keys_public_length(keys_record(slot)) > sizeof(key_record) + IDENTITY_MAX_BYTES) {
        return SW_MEMORY_FAILURE;
    }
    if (keys_record(slot)->policy & forbidding) {
        return SW_FORBIDDEN_BY_POLICY;
    }
    keys_read(key, slot);
    uint8_t held = journal_state()->slots[slot];
    if (held >= SLOT_KEY_WITH_LINES) {
        key->lines = table_pages(held - SLOT_KEY_WITH_LINES);
    }
    return SW_OK;
}

/* Not inlined, so that the copy of the state is off the stack while lines are computed. */
__attribute__((noinline)) static status commit_slot(size_t slot, size_t held)
{
    card_state next;
    journal_edit(&next);
    next.slots[slot] = (uint8_t)held;
    return journal_commit(&next);
}

typedef struct {
    const uint32_t *table;
    size_t written;
    bool failed;
} table_writer;

static void write_words(void *context, const uint32_t *words, size_t count)
{
    table_writer *writer = context;
    if (count > IBE_TABLE_WORDS - writer->written) {
        writer->failed = true;
        return;
    }
    chip_keep_alive();
    writer->failed |= !flash_write(writer->table, 4 * writer->written, words, 4 * count);
    writer->written += count;
}

static status add_lines(ibe_key *key, size_t slot)
{
    size_t table = 0;
    while (table < TABLES && journal_table_is_used(table)) {
        table++;
    }
    if (table == TABLES) {
        return SW_FULL;
    }
    table_writer writer = {.table = table_pages(table)};
    ibe_write_lines(key, write_words, &writer);
    const uint8_t policy = keys_record(slot)->policy;
    if (policy & (POLICY_DELEGATED | POLICY_BLINDED)) {
#ifdef WITHOUT_DELEGATION
        /* Other firmware stored this key, and would trust a table that lacks its second part. */
        journal_sweep();
        return SW_FORBIDDEN_BY_POLICY;
#else
        key->lines = writer.table;
        delegation_write_table(key, policy & POLICY_DELEGATED, write_words, &writer);
#endif
    }
    if (writer.failed) {
        journal_sweep();
        return SW_MEMORY_FAILURE;
    }
    return commit_slot(slot, SLOT_KEY_WITH_LINES + table);
}

status keys_set_lines(command *request)
{
    if (request->p1 > 1) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->length > 0) {
        return SW_WRONG_LENGTH;
    }
    ibe_key key;
    bool wanted = request->p1 == 1;
    status outcome = keys_open(&key, request->p2, POLICY_SPLIT_KEY);
    if (outcome != SW_OK || wanted == (key.lines != NULL)) {
        return outcome;
    }
    return wanted ? add_lines(&key, request->p2) : commit_slot(request->p2, SLOT_KEY);
}

status keys_delete(command *request)
{
    status outcome = command_expect_no_data(request);
    if (outcome != SW_OK) {
        return outcome;
    }
    return keys_slot_is_used(request->p2) ? commit_slot(request->p2, SLOT_EMPTY) : SW_NOT_FOUND;
}

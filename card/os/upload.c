#include "os/upload.h"

#include "ibe/split_key.h"
#include "os/flash.h"
#include "os/journal.h"
#include "os/keys.h"

#define NO_SLOT KEY_SLOTS

_Static_assert(KEY_RECORD_MAX_BYTES <= FLASH_PAGE_BYTES, "a record must fit a page");

static struct {
    bool active;
    uint8_t ins;
    uint8_t slot;
    uint16_t length;
    size_t parts;
} upload;

void upload_drop(void)
{
    if (upload.active) {
        journal_sweep();
    }
    bytes_wipe(&upload, sizeof upload);
}

void upload_begin(uint8_t ins)
{
    upload_drop();
    upload.active = true;
    upload.ins = ins;
}

bool upload_is_for(uint8_t ins)
{
    return upload.active && upload.ins == ins;
}

size_t upload_parts(void)
{
    return upload.parts;
}

/* Free pages are erased before an upload begins, so whatever is in one belongs to it. */
static bool holds_new_key(size_t slot)
{
    return !keys_slot_is_used(slot) && keys_record(slot)->kind == RECORD_KEY;
}

status upload_append(const uint8_t *data, size_t length)
{
    if (upload.length == 0) {
        upload.slot = 0;
        while (upload.slot < KEY_SLOTS &&
               (keys_slot_is_used(upload.slot) || holds_new_key(upload.slot))) {
            upload.slot++;
        }
    }
    if (upload.slot == NO_SLOT) {
        return SW_FULL;
    }
    if (length > KEY_RECORD_MAX_BYTES - upload.length) {
        return SW_WRONG_DATA;
    }
    bool written = flash_write(slot_page(upload.slot), upload.length, data, length);
    upload.length += (uint16_t)length;
    upload.parts++;
    return written ? SW_OK : SW_MEMORY_FAILURE;
}

const uint8_t *upload_record(size_t *length)
{
    *length = upload.length;
    return (const uint8_t *)slot_page(upload.slot);
}

static bool is_policy(uint8_t policy)
{
#ifdef WITHOUT_DELEGATION
    return policy == 0 || policy == POLICY_DECAPSULATE;
#else
    const uint8_t further = POLICY_DELEGATED | (IBE_HAS_BLINDED ? POLICY_BLINDED : 0);
    return (policy & ~further) == 0 || policy == POLICY_SPLIT_KEY || policy == POLICY_DECAPSULATE;
#endif
}

static bool is_valid_key(size_t slot, size_t length)
{
    const key_record *record = keys_record(slot);
    size_t public_length = keys_public_length(record);
    if (record->kind != RECORD_KEY || !is_policy(record->policy) ||
        public_length > sizeof *record + IDENTITY_MAX_BYTES) {
        return false;
    }
    ibe_key key;
    keys_read(&key, slot);
#ifndef WITHOUT_DELEGATION
    if (record->policy == POLICY_SPLIT_KEY) {
        return length == public_length + SUITE_SCALAR_BYTES && split_key_is_valid(key.material);
    }
#endif
    return length == public_length + ibe_material_bytes(key.scheme) && ibe_key_is_valid(&key);
}

/* The slot in which `state` has the identity of the record in `slot`, or NO_SLOT. */
static size_t find_namesake(const card_state *state, size_t slot)
{
    ibe_key wanted, other;
    keys_read(&wanted, slot);
    for (size_t i = 0; i < KEY_SLOTS; i++) {
        if (state->slots[i] != SLOT_EMPTY) {
            keys_read(&other, i);
            if (other.identity_length == wanted.identity_length &&
                bytes_equal(other.identity, wanted.identity, wanted.identity_length)) {
                return i;
            }
        }
    }
    return NO_SLOT;
}

status upload_accept_key(uint8_t *slot)
{
    if (journal_state()->life != LIFE_ISSUED) {
        return SW_WRONG_STATE;
    }
    if (!is_valid_key(upload.slot, upload.length)) {
        return SW_WRONG_DATA;
    }
    /* A key that the card has already keeps its slot and its lines, and needs no room. */
    *slot = upload.slot;
    size_t namesake = find_namesake(journal_state(), upload.slot);
    if (namesake != NO_SLOT &&
        bytes_equal(slot_page(namesake), slot_page(upload.slot), upload.length)) {
        flash_clear(slot_page(upload.slot), 1);
        *slot = (uint8_t)namesake;
    }
    upload.length = 0;
    return SW_OK;
}

status upload_commit_keys(const uint8_t *renewal_counter)
{
    card_state next;
    journal_edit(&next);
    if (renewal_counter != NULL) {
        bytes_copy(next.renewal_counter, renewal_counter, RENEWAL_COUNTER_BYTES);
    }
    for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
        if (holds_new_key(slot)) {
            size_t namesake = find_namesake(&next, slot);
            if (namesake != NO_SLOT) {
                next.slots[namesake] = SLOT_EMPTY;
            }
            next.slots[slot] = SLOT_KEY;
        }
    }
    size_t count = 0;
    for (size_t slot = 0; slot < KEY_SLOTS; slot++) {
        count += next.slots[slot] != SLOT_EMPTY;
    }
    if (count > KEY_CAPACITY) {
        return SW_FULL;
    }
    upload.active = false;
    return journal_commit(&next);
}

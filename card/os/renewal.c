#include "os/renewal.h"

#include "os/journal.h"
#include "os/pending.h"
#include "os/verdict.h"
#include "sym/modes.h"

#define TAG_BYTES AES_BLOCK_BYTES

enum { P1_HEADER, P1_KEY };

typedef struct {
    uint8_t version;
    uint8_t card_id[CARD_ID_BYTES];
    uint8_t counter[RENEWAL_COUNTER_BYTES];
    uint8_t keys;
    uint8_t nonce[AES_BLOCK_BYTES];
    uint8_t tag[TAG_BYTES];
} renewal_header;

static renewal_work *const renewal = &pending.renewal;

SEPARATE static mask tag_matches(const command *request)
{
    size_t length = request->length - TAG_BYTES;
    uint8_t tag[TAG_BYTES];
    cmac mac;
    cmac_init(&mac, journal_state()->secrets.renewal_mac);
    cmac_update(&mac, renewal->previous_tag, TAG_BYTES);
    cmac_update(&mac, request->data, length);
    cmac_final(&mac, tag);
    return bytes_equal(tag, request->data + length, TAG_BYTES);
}

static mask check_tag(verdict *genuine, const command *request)
{
    genuine->first = tag_matches(request);
    genuine->second = tag_matches(request);
    return verdict_holds(genuine);
}

SEPARATE static bool is_new(const uint8_t counter[RENEWAL_COUNTER_BYTES])
{
    const uint8_t *last = journal_state()->renewal_counter;
    size_t i = 0;
    while (i + 1 < RENEWAL_COUNTER_BYTES && counter[i] == last[i]) {
        i++;
    }
    return counter[i] > last[i];
}

SEPARATE static status begin(const verdict *genuine, const command *request)
{
    const renewal_header *header = (const renewal_header *)request->data;
    if (!verdict_holds(genuine) || request->length != sizeof *header ||
        header->version != RENEWAL_VERSION || header->keys == 0 ||
        !bytes_equal(header->card_id, journal_state()->secrets.card_id, CARD_ID_BYTES)) {
        return SW_FORGED_RENEWAL;
    }
    if (!is_new(header->counter)) {
        return SW_OLD_RENEWAL;
    }
    store_begin(&renewal->draft);
    bytes_copy(renewal->previous_tag, header->tag, TAG_BYTES);
    bytes_copy(renewal->counter, header->counter, RENEWAL_COUNTER_BYTES);
    renewal->keys_left = header->keys;
    return SW_OK;
}

SEPARATE static status add_key(const verdict *genuine, command *request)
{
    size_t sealed_length = request->length - TAG_BYTES;
    request->length = sealed_length;
    if (!verdict_holds(genuine) || renewal->keys_left == 0 || !is_new(renewal->counter) ||
        !cbc_decrypt(journal_state()->secrets.renewal_enc, renewal->previous_tag, request->data,
                     &request->length)) {
        return SW_FORGED_RENEWAL;
    }
    bytes_copy(renewal->previous_tag, request->data + sealed_length, TAG_BYTES);

    uint8_t slot;
    status outcome = store_add(&renewal->draft, request, &slot);
    if (outcome == SW_OK && --renewal->keys_left == 0) {
        outcome = store_commit(&renewal->draft, renewal->counter);
        pending_end();
    }
    return outcome;
}

status renewal_load(command *request)
{
    if (request->p1 > P1_KEY || request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->p1 == P1_HEADER) {
        pending_begin(RENEWAL);
    } else if (pending.kind != RENEWAL) {
        return SW_WRONG_STATE;
    }
    verdict genuine = {0};
    if (request->length < TAG_BYTES || !check_tag(&genuine, request)) {
        return SW_FORGED_RENEWAL;
    }
    return request->p1 == P1_HEADER ? begin(&genuine, request) : add_key(&genuine, request);
}

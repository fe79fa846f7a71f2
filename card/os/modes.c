#include "os/modes.h"

#include "ibe/delegation.h"
#include "ibe/split_key.h"
#include "os/keys.h"
#include "os/pending.h"

static exchange_work *const exchange = &pending.exchange;

/* Handlers ask before their work, and again after it in case a fault passed the first test. */
static mask allows(size_t slot, uint8_t mode)
{
    return ~mask_if_zero(keys_record(slot)->policy & mode);
}

static status open_key(ibe_key *key, size_t slot, uint8_t mode)
{
    const status outcome = keys_open(key, slot, 0);
    return outcome != SW_OK || allows(slot, mode) ? outcome : SW_FORBIDDEN_BY_POLICY;
}

status modes_prepare(command *request)
{
    pending_begin(EXCHANGE);
    if (request->p1 != POLICY_DELEGATED && request->p1 != POLICY_BLINDED) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->length > 0) {
        return SW_WRONG_LENGTH;
    }
    ibe_key key;
    const status outcome = open_key(&key, request->p2, request->p1);
    if (outcome != SW_OK) {
        return outcome;
    }
    exchange->next = POINT;
    exchange->slot = request->p2;
    exchange->mode = request->p1;
    const size_t length = delegation_prepare(&exchange->secrets, request->data, &key,
                                             request->p1 == POLICY_DELEGATED);
    request->response_length = length & allows(request->p2, request->p1);
    return request->response_length > 0 ? SW_OK : SW_NO_ENTROPY;
}

status modes_query(command *request)
{
    if (request->p1 > FORM_WITNESS || request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    if (pending.kind != EXCHANGE || exchange->next != POINT) {
        return SW_WRONG_STATE;
    }
    const bool checked = exchange->secrets.checked;
    exchange->next = checked ? SECOND_ANSWER : FIRST_ANSWER;
    if (!delegation_query(&exchange->secrets, request->data, request->length,
                          request->p1 == FORM_WITNESS)) {
        return SW_WRONG_DATA;
    }
    request->response_length = checked ? SUITE_POINT_BYTES : 0;
    return SW_OK;
}

status modes_answer(command *request)
{
    if ((request->p1 != 1 && request->p1 != 2) || request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    if (pending.kind != EXCHANGE ||
        exchange->next != (request->p1 == 1 ? FIRST_ANSWER : SECOND_ANSWER)) {
        return SW_WRONG_STATE;
    }
    if (exchange->next == SECOND_ANSWER) {
        if (request->length != SUITE_VALUE_BYTES) {
            return SW_WRONG_DATA;
        }
        exchange->next = FIRST_ANSWER;
        delegation_take_second(&exchange->secrets, request->data);
        return SW_OK;
    }

    ibe_key key;
    const status outcome = open_key(&key, exchange->slot, exchange->mode);
    if (outcome != SW_OK) {
        return outcome;
    }
    request->response_length =
        delegation_finish(&exchange->secrets, &key, request->data, request->length);
    pending_end();
    return request->response_length > 0 ? SW_OK : SW_WRONG_DATA;
}

status modes_multiply(command *request)
{
    ibe_key key;
    const status outcome = request->p1 <= FORM_WITNESS
                               ? open_key(&key, request->p2, POLICY_SPLIT_KEY)
                               : SW_WRONG_PARAMETERS;
    if (outcome != SW_OK) {
        return outcome;
    }
    if (!split_key_multiply(request->data, request->length, request->p1 == FORM_WITNESS,
                            key.material)) {
        return SW_WRONG_DATA;
    }
    request->response_length = SUITE_POINT_BYTES & allows(request->p2, POLICY_SPLIT_KEY);
    return SW_OK;
}

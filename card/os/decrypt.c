#include "os/decrypt.h"

#include "os/keys.h"
#include "os/pin.h"
#include "os/verdict.h"

static status open_key(ibe_key *key, const command *request, uint8_t forbidding)
{
    return request->p1 == 0 ? keys_open(key, request->p2, forbidding) : SW_WRONG_PARAMETERS;
}

#ifdef IBE_DECAPSULATES

#define P1_DECAPSULATE 0x01

SEPARATE static mask may_decapsulate(size_t slot)
{
    return mask_if_zero(keys_record(slot)->policy ^ POLICY_DECAPSULATE);
}

static status decapsulate(command *request)
{
    ibe_key key;
    status outcome = keys_open(&key, request->p2, 0);
    if (outcome != SW_OK) {
        return outcome;
    }
    if (!may_decapsulate(request->p2)) {
        return SW_FORBIDDEN_BY_POLICY;
    }
    if (request->length < 2) {
        return SW_WRONG_DATA;
    }
    size_t wanted = (size_t)request->data[0] << 8 | request->data[1];
    size_t length =
        ibe_decapsulate(request->data, wanted, &key, request->data + 2, request->length - 2);
    request->response_length = length & may_decapsulate(request->p2);
    return request->response_length > 0 ? SW_OK : SW_WRONG_DATA;
}

#endif

status decrypt_on_card(command *request)
{
#ifdef IBE_DECAPSULATES
    if (request->p1 == P1_DECAPSULATE) {
        return decapsulate(request);
    }
#endif
    ibe_key key;
    status outcome = open_key(&key, request, POLICY_EXCLUSIVE);
    if (outcome != SW_OK) {
        return outcome;
    }
    size_t length = ibe_decrypt(request->data, &key, request->data, request->length);
    /* The policy once more, in case a fault passed the first test. */
    length &= mask_if_zero(keys_record(request->p2)->policy & POLICY_EXCLUSIVE);
    request->response_length = length;
    return length > 0 ? SW_OK : SW_WRONG_DATA;
}

#include "os/private_link.h"

#include "ibe/agreement.h"
#include "os/channel.h"
#include "os/pin.h"
#include "sym/sha256.h"

#define LABEL "ibecard-v1 link"

status private_link_open(command *request)
{
    if (request->p1 > FORM_WITNESS || request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    pin_forget();
    uint8_t points[2][SUITE_POINT_BYTES];
    const agreement outcome = agreement_reach(points[0], points[1], request->data, request->length,
                                              request->p1 == FORM_WITNESS);
    if (outcome != AGREED) {
        return outcome == BAD_POINT ? SW_WRONG_DATA : SW_NO_ENTROPY;
    }
    uint8_t keys[2][SHA256_BYTES];
    for (uint8_t i = 0; i < 2; i++) {
        sha256 hash;
        sha256_init(&hash);
        sha256_update(&hash, LABEL, sizeof LABEL - 1);
        sha256_update(&hash, &i, 1);
        sha256_update(&hash, request->data, request->length);
        sha256_update(&hash, points, sizeof points);
        sha256_final(&hash, keys[i]);
    }
    channel_open_link((const uint8_t *)keys);
    command_respond(request, points[0], SUITE_POINT_BYTES);
    return SW_OK;
}

/*
 * Short APDUs in and out: chained commands are put together, and long responses handed out in
 * parts.
 */
#include "os/card.h"

#include <stdbool.h>

#include "base/bytes.h"
#include "os/channel.h"
#include "os/dispatch.h"
#include "os/verdict.h"

#define HEADER_BYTES  4
#define MAX_DATA      255
#define MAX_RESPONSE  256
#define P1_MORE_PARTS 0x80

static struct {
    command request;
    bool incomplete; /* more parts of the command are to come */
    size_t sent;     /* of the response */
    status outcome;
} link;

typedef struct {
    uint8_t cla, ins, p1, p2;
    const uint8_t *data;
    size_t length;
    size_t expected;
} apdu_fields;

static void forget_command(void)
{
    bytes_wipe(&link, sizeof link);
}

void card_reset(void)
{
    forget_command();
    dispatch_power_up();
}

static bool parse(apdu_fields *out, const uint8_t *apdu, size_t length)
{
    if (length < HEADER_BYTES || length > CARD_APDU_BYTES) {
        return false;
    }
    size_t body = length - HEADER_BYTES;
    size_t data_length = body > 1 ? apdu[HEADER_BYTES] : 0;
    size_t before_le = data_length > 0 ? 1 + data_length : 0;
    size_t le = body == before_le + 1 ? apdu[length - 1] : 0;
    *out = (apdu_fields){.cla = apdu[0],
                         .ins = apdu[1],
                         .p1 = apdu[2],
                         .p2 = apdu[3],
                         .data = apdu + HEADER_BYTES + 1,
                         .length = data_length,
                         .expected = le > 0 ? le : MAX_RESPONSE};
    return body == before_le || body == before_le + 1;
}

/* gp marks parts in P1. No whole encrypted command has 255 bytes, so this takes none for a part. */
static bool is_part(const apdu_fields *apdu)
{
    bool in_gp_form = (apdu->cla & CLA_SECURE) && channel_decrypts() &&
                      (apdu->p1 & P1_MORE_PARTS) && apdu->length == MAX_DATA;
    return (apdu->cla & CLA_CHAINED) || in_gp_form;
}

static bool continues_command(const apdu_fields *apdu)
{
    const command *begun = &link.request;
    return link.incomplete && (apdu->cla & ~CLA_CHAINED) == begun->cla && apdu->ins == begun->ins &&
           (apdu->p1 | P1_MORE_PARTS) == (begun->p1 | P1_MORE_PARTS) && apdu->p2 == begun->p2;
}

/* `length`, or 0 if the buffer lacks the room. The PIN's verdict lies not far behind it. */
SEPARATE static size_t fitting(size_t length)
{
    return opaque(length <= sizeof link.request.data - link.request.length ? (uint32_t)length : 0);
}

/* Adds to link.request, unless it refuses the APDU. */
static status receive(const apdu_fields *apdu)
{
    command *request = &link.request;
    if (apdu->cla & ~(CLA_PROPRIETARY | CLA_CHAINED | CLA_SECURE)) {
        return SW_UNKNOWN_CLASS;
    }
    if (apdu->ins == INS_GET_RESPONSE) {
        if (apdu->p1 != 0 || apdu->p2 != 0) {
            return SW_WRONG_PARAMETERS;
        }
        if (apdu->length > 0) {
            return SW_WRONG_LENGTH;
        }
        return request->response_length > 0 ? SW_OK : SW_WRONG_STATE;
    }

    if (!continues_command(apdu)) {
        forget_command();
    }
    if (fitting(apdu->length) != apdu->length) {
        return SW_WRONG_DATA;
    }
    request->cla = apdu->cla & ~CLA_CHAINED;
    request->ins = apdu->ins;
    request->p1 = apdu->p1;
    request->p2 = apdu->p2;
    size_t length = fitting(apdu->length); /* again, in case a fault passed the first test */
    bytes_copy(request->data + request->length, apdu->data, length);
    request->length += length;
    link.incomplete = is_part(apdu);
    link.outcome = SW_OK;
    return SW_OK;
}

static void execute(command *request)
{
    link.outcome = dispatch(request);
    bytes_wipe(request->data + request->response_length,
               sizeof request->data - request->response_length);
}

static size_t send(uint8_t apdu[CARD_APDU_BYTES], size_t expected)
{
    size_t left = link.request.response_length - link.sent;
    size_t count = LESSER(left, expected);
    bytes_copy_checked(apdu, link.request.data + link.sent, count);
    link.sent += count;
    left -= count;

    status word = left > 0 ? SW_MORE | (left < MAX_RESPONSE ? left : 0) : link.outcome;
    apdu[count] = (uint8_t)(word >> 8);
    apdu[count + 1] = (uint8_t)word;
    if (left == 0 && !link.incomplete) {
        forget_command();
    }
    return count + 2;
}

size_t card_process(uint8_t apdu[CARD_APDU_BYTES], size_t length)
{
    apdu_fields fields = {0};
    status refusal = parse(&fields, apdu, length) ? receive(&fields) : SW_WRONG_LENGTH;
    /* Early, since a fault that shifts the stack would find its return address in the APDU. */
    bytes_wipe(apdu, CARD_APDU_BYTES);
    if (refusal != SW_OK) {
        dispatch_interrupt();
        forget_command();
        link.outcome = refusal;
    } else if (fields.ins != INS_GET_RESPONSE && !link.incomplete) {
        execute(&link.request);
    }
    return send(apdu, fields.expected);
}

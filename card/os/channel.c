#include "os/channel.h"

#include "os/journal.h"
#include "os/verdict.h"
#include "sym/modes.h"
#include "sym/random.h"

#define CHALLENGE_BYTES 8
#define MAC_BYTES       8
#define SCP03           0x03
#define OPTIONS         0x60 /* R-MAC and R-ENCRYPTION are supported */

/* Bits of the security level. */
enum { C_MAC = 0x01, C_DECRYPTION = 0x02, R_MAC = 0x10, R_ENCRYPTION = 0x20 };

/* Derivation constants. */
enum { CARD_CRYPTOGRAM = 0, HOST_CRYPTOGRAM = 1, S_ENC = 4, S_MAC = 6, S_RMAC = 7 };

static struct {
    enum { CLOSED, CHALLENGED, OPEN, CLOSING } phase;
    uint8_t level;
    uint32_t counter;
    verdict authenticated; /* the host proved the keys */
    verdict linked;        /* or instead agreed on new ones */
    verdict genuine;       /* and MACed the command under way */
    verdict pin;
    uint8_t enc[AES_KEY_BYTES];
    uint8_t mac[AES_KEY_BYTES];
    uint8_t response_mac[AES_KEY_BYTES];
    union {
        uint8_t challenges[2 * CHALLENGE_BYTES]; /* the host's and the card's, while CHALLENGED */
        uint8_t chain[AES_BLOCK_BYTES];
    };
} channel;

void channel_close(void)
{
    bytes_wipe(&channel, sizeof channel);
}

void channel_close_after_response(void)
{
    if (channel.phase == OPEN) {
        channel.phase = CLOSING;
    }
}

bool channel_decrypts(void)
{
    return channel.level & C_DECRYPTION;
}

uint32_t channel_rights(void)
{
    const mask encrypted = ~mask_if_zero(channel.level & C_DECRYPTION);
    const mask blank = mask_if_zero(journal_state()->life ^ LIFE_BLANK);
    uint32_t rights = RIGHT_CHANNEL | (RIGHT_AUTHORITY & encrypted);
    rights = (rights & verdict_holds(&channel.authenticated)) | (RIGHT_SET_UP & encrypted & blank);
    return rights & verdict_holds(&channel.genuine);
}

verdict *channel_link_pin(void)
{
    return &channel.pin;
}

mask channel_is_link(void)
{
    return verdict_holds(&channel.linked) & verdict_holds(&channel.genuine);
}

void channel_open_link(const uint8_t keys[3 * AES_KEY_BYTES])
{
    channel_close(); /* again, or one fault would hand this link the last channel's rights */
    bytes_copy(channel.enc, keys, AES_KEY_BYTES);
    bytes_copy(channel.mac, keys + AES_KEY_BYTES, AES_KEY_BYTES);
    bytes_copy(channel.response_mac, keys + 2 * AES_KEY_BYTES, AES_KEY_BYTES);
    channel.linked = (verdict){~0U, ~0U};
    channel.level = C_MAC | C_DECRYPTION | R_MAC | R_ENCRYPTION;
    channel.phase = OPEN;
}

/* A cryptogram is the first half of `out`. */
static void derive(uint8_t out[AES_BLOCK_BYTES], const uint8_t key[AES_KEY_BYTES], uint8_t constant)
{
    uint8_t bits = 8 * (constant <= HOST_CRYPTOGRAM ? MAC_BYTES : AES_KEY_BYTES);
    const uint8_t label[AES_BLOCK_BYTES] = {[11] = constant, [14] = bits, [15] = 1};
    cmac mac;
    cmac_init(&mac, key);
    cmac_update(&mac, label, sizeof label);
    cmac_update(&mac, channel.challenges, sizeof channel.challenges);
    cmac_final(&mac, out);
}

/* Starts from the static key each time, so a fault that left a known session key gains nothing. */
static void cryptogram(uint8_t out[AES_BLOCK_BYTES], uint8_t constant)
{
    uint8_t session_key[AES_KEY_BYTES];
    derive(session_key, journal_state()->secrets.channel.mac, S_MAC);
    derive(out, session_key, constant);
}

SEPARATE static mask cryptogram_matches(const command *request)
{
    uint8_t expected[AES_BLOCK_BYTES];
    cryptogram(expected, HOST_CRYPTOGRAM);
    return bytes_equal(expected, request->data, MAC_BYTES);
}

/* Whether the command ends in its MAC, whose whole value goes to `next_chain`. */
SEPARATE static mask mac_matches(uint8_t next_chain[AES_BLOCK_BYTES], const command *request)
{
    size_t length = request->length;
    const uint8_t header[] = {request->cla, request->ins, request->p1, request->p2};
    const uint8_t lc[] = {0, (uint8_t)(length >> 8), (uint8_t)length};
    size_t lc_bytes = length > 0xff ? 3 : 1;
    cmac mac;
    cmac_init(&mac, channel.mac);
    cmac_update(&mac, channel.chain, sizeof channel.chain);
    cmac_update(&mac, header, sizeof header);
    cmac_update(&mac, lc + sizeof lc - lc_bytes, lc_bytes);
    cmac_update(&mac, request->data, length - MAC_BYTES);
    cmac_final(&mac, next_chain);
    return bytes_equal(next_chain, request->data + length - MAC_BYTES, MAC_BYTES);
}

/* Sets `genuine`, strips the MAC and advances the chain. */
static void check_mac(command *request)
{
    uint8_t next_chain[2][AES_BLOCK_BYTES];
    channel.genuine.first =
        mac_matches(next_chain[0], request) & (channel.authenticated.first | channel.linked.first);
    channel.genuine.second = mac_matches(next_chain[1], request) &
                             (channel.authenticated.second | channel.linked.second);
    bytes_copy(channel.chain, next_chain[0], sizeof channel.chain);
    request->length -= MAC_BYTES;
}

static void counter_block(uint8_t block[AES_BLOCK_BYTES], uint8_t first_byte)
{
    bytes_wipe(block, AES_BLOCK_BYTES);
    block[0] = first_byte;
    store_be32(block + AES_BLOCK_BYTES - 4, channel.counter);
}

static bool unwrap(command *request)
{
    if (channel.phase != OPEN || request->length < MAC_BYTES || ++channel.counter == 0) {
        return false;
    }
    check_mac(request);
    if (!verdict_holds(&channel.genuine)) {
        return false;
    }
    uint8_t nonce[AES_BLOCK_BYTES];
    counter_block(nonce, 0x00);
    return !channel_decrypts() || request->length == 0 ||
           cbc_decrypt(channel.enc, nonce, request->data, &request->length);
}

status channel_unwrap(command *request)
{
    bool secure = request->cla & CLA_SECURE;
    bool restarts = request->ins == INS_SELECT || request->ins == INS_INITIALIZE_UPDATE ||
                    request->ins == INS_OPEN_LINK;
    verdict_clear(&channel.genuine);
    if (secure && request->ins == INS_EXTERNAL_AUTHENTICATE && channel.phase != OPEN) {
        return SW_OK;
    }
    if (secure && !restarts && unwrap(request)) {
        return SW_OK;
    }
    bool acceptable =
        !secure && (restarts || channel.phase != OPEN || verdict_holds(&channel.linked));
    channel_close();
    return acceptable ? SW_OK : SW_DENIED;
}

static void protect_response(command *request, status outcome)
{
    if ((channel.level & R_ENCRYPTION) && request->response_length > 0) {
        uint8_t nonce[AES_BLOCK_BYTES];
        counter_block(nonce, 0x80);
        cbc_encrypt(channel.enc, nonce, request->data, &request->response_length);
    }
    const uint8_t word[] = {(uint8_t)(outcome >> 8), (uint8_t)outcome};
    uint8_t tag[AES_BLOCK_BYTES];
    cmac mac;
    cmac_init(&mac, channel.response_mac);
    cmac_update(&mac, channel.chain, sizeof channel.chain);
    cmac_update(&mac, request->data, request->response_length);
    cmac_update(&mac, word, sizeof word);
    cmac_final(&mac, tag);
    bytes_copy(request->data + request->response_length, tag, MAC_BYTES);
    request->response_length += MAC_BYTES;
}

void channel_wrap(command *request, status outcome)
{
    bool is_error = outcome != SW_OK && outcome >> 8 != 0x63;
    if (verdict_holds(&channel.genuine) && (channel.level & R_MAC) && !is_error) {
        protect_response(request, outcome);
    }
    verdict_clear(&channel.genuine);
    if (channel.phase == CLOSING) {
        channel_close();
    }
}

status channel_initialize(command *request)
{
    const card_state *state = journal_state();
    const channel_keys *keys = &state->secrets.channel;
    if (request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->length != CHALLENGE_BYTES) {
        return SW_WRONG_LENGTH;
    }
    if (state->life == LIFE_DAMAGED) {
        return SW_MEMORY_FAILURE;
    }
    if (request->p1 != 0 && request->p1 != keys->version) {
        return SW_NOT_FOUND;
    }
    uint8_t *card_challenge = channel.challenges + CHALLENGE_BYTES;
    bytes_copy(channel.challenges, request->data, CHALLENGE_BYTES);
    if (!random_bytes(card_challenge, CHALLENGE_BYTES)) {
        return SW_NO_ENTROPY;
    }
    channel.phase = CHALLENGED;

    uint8_t proof[AES_BLOCK_BYTES];
    cryptogram(proof, CARD_CRYPTOGRAM);
    const uint8_t key_information[] = {keys->version, SCP03, OPTIONS};
    command_respond(request, state->secrets.card_id, DIVERSIFICATION_BYTES);
    command_respond(request, key_information, sizeof key_information);
    command_respond(request, card_challenge, CHALLENGE_BYTES);
    command_respond(request, proof, MAC_BYTES);
    return SW_OK;
}

static bool is_level(uint8_t level)
{
    uint8_t all = C_MAC | C_DECRYPTION | R_MAC | R_ENCRYPTION;
    return level == all || (level & ~(C_DECRYPTION | R_MAC)) == C_MAC;
}

static status authenticate(command *request)
{
    if (channel.phase != CHALLENGED) {
        return SW_WRONG_STATE;
    }
    if (!is_level(request->p1) || request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->length != 2 * MAC_BYTES) {
        return SW_WRONG_LENGTH;
    }
    channel.authenticated.first = cryptogram_matches(request);
    channel.authenticated.second = cryptogram_matches(request);
    if (!verdict_holds(&channel.authenticated)) {
        return SW_WRONG_CRYPTOGRAM;
    }
    const channel_keys *keys = &journal_state()->secrets.channel;
    derive(channel.enc, keys->enc, S_ENC);
    derive(channel.mac, keys->mac, S_MAC);
    derive(channel.response_mac, keys->mac, S_RMAC);
    bytes_wipe(channel.chain, sizeof channel.chain);
    check_mac(request);
    channel.authenticated.first = channel.genuine.first;
    channel.authenticated.second = channel.genuine.second;
    return verdict_holds(&channel.authenticated) ? SW_OK : SW_DENIED;
}

status channel_authenticate(command *request)
{
    status outcome = authenticate(request);
    verdict_clear(&channel.genuine); /* so the answer goes unprotected */
    channel.level = request->p1;
    channel.phase = OPEN;
    if (outcome != SW_OK) {
        channel_close();
    }
    return outcome;
}

#include "os/manage.h"

#include "os/channel.h"
#include "os/journal.h"
#include "os/pending.h"
#include "os/pin.h"
#include "sym/aes.h"

#define P1_LAST_BLOCK        0x80
#define P1_ENCRYPTED_DATA    0x60
#define P1_FOR_PERSONALIZING 0x20
#define P2_ALL_KEYS          0x81
#define KEY_TYPE_AES         0x88
#define KEY_CHECK_BYTES      3
#define HIGHEST_KEY_VERSION  0x7f

typedef struct {
    uint8_t kind;
    card_secrets secrets;
    uint8_t pin[PIN_BYTES];
    uint8_t puk[PIN_BYTES];
    uint8_t authority[];
} set_up_record;

_Static_assert(sizeof(set_up_record) + AUTHORITY_MAX_BYTES <= KEY_RECORD_MAX_BYTES,
               "the upload and the command buffer are sized for keys");

/* Not inlined, so that the copy of the state is off the stack while a key is checked. */
__attribute__((noinline)) static status set_up(const set_up_record *record, size_t length)
{
    if (journal_state()->life != LIFE_BLANK) {
        return SW_WRONG_STATE;
    }
    if (length <= sizeof *record || length > sizeof *record + AUTHORITY_MAX_BYTES ||
        ibe_material_bytes((ibe_scheme)record->authority[0]) == 0) {
        return SW_WRONG_DATA;
    }
    card_state next;
    journal_edit_blank(&next);
    next.life = LIFE_ISSUED;
    bytes_copy(&next.secrets, &record->secrets, sizeof next.secrets);
    next.authority_length = (uint32_t)(length - sizeof *record);
    bytes_copy(next.authority, record->authority, next.authority_length);
    pin_choose_salt(&next);
    if (!pin_set(&next, PIN, record->pin) || !pin_set(&next, PUK, record->puk)) {
        return SW_WRONG_DATA;
    }
    /* Anyone can know a blank card's keys, so no private key may follow under them. */
    channel_close_after_response();
    return journal_commit(&next);
}

__attribute__((noinline)) static status load_key(command *request)
{
    uint8_t slot = 0;
    pending_begin(RENEWAL); /* of one key, for the draft's sake */
    store_begin(&pending.renewal.draft);
    status outcome = store_add(&pending.renewal.draft, request, &slot);
    command_respond(request, &slot, 1);
    return outcome == SW_OK ? store_commit(&pending.renewal.draft, NULL) : outcome;
}

status manage_store_data(command *request)
{
    upload_work *upload = &pending.upload;
    if (request->p2 == 0) {
        pending_begin(UPLOAD);
    }
    if (pending.kind != UPLOAD || request->p2 != upload->parts ||
        (request->p1 & P1_ENCRYPTED_DATA)) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->length > sizeof upload->record - upload->length) {
        return SW_WRONG_DATA;
    }
    bytes_copy(upload->record + upload->length, request->data, request->length);
    upload->length += request->length;
    upload->parts++;
    if (!(request->p1 & P1_LAST_BLOCK)) {
        return SW_OK;
    }

    request->length = upload->length;
    bytes_copy(request->data, upload->record, sizeof upload->record);
    const status outcome = request->data[0] == RECORD_SET_UP
                               ? set_up((const set_up_record *)request->data, request->length)
                               : load_key(request);
    pending_end();
    return outcome;
}

/* Decrypts one key of PUT KEY. `block` starts at its length byte, and is followed by its check. */
static bool take_key(uint8_t key[AES_KEY_BYTES], const uint8_t *block)
{
    aes cipher;
    aes_init(&cipher, journal_state()->secrets.channel.dek);
    bytes_copy(key, block + 1, AES_KEY_BYTES);
    aes_decrypt(&cipher, key);

    uint8_t check[AES_BLOCK_BYTES];
    for (size_t i = 0; i < sizeof check; i++) {
        check[i] = 1;
    }
    aes_init(&cipher, key);
    aes_encrypt(&cipher, check);
    return block[0] == AES_KEY_BYTES && block[1 + AES_KEY_BYTES] == KEY_CHECK_BYTES &&
           bytes_equal(check, block + 2 + AES_KEY_BYTES, KEY_CHECK_BYTES);
}

status manage_put_key(command *request)
{
    card_state next;
    journal_edit(&next);
    channel_keys *keys = &next.secrets.channel;
    if (request->p2 != P2_ALL_KEYS) {
        return SW_WRONG_PARAMETERS;
    }
    if (request->p1 != 0 && request->p1 != keys->version) {
        return SW_NOT_FOUND;
    }
    /* A block is 88 10 key 03 check from yubikit; gp puts an outer length, 11, behind the 88. */
    size_t outer = request->data[2] == AES_KEY_BYTES + 1;
    size_t block_bytes = outer + 3 + AES_KEY_BYTES + KEY_CHECK_BYTES;
    if (request->length != 1 + 3 * block_bytes) {
        return SW_WRONG_LENGTH;
    }
    keys->version = request->data[0];
    if (keys->version == 0 || keys->version > HIGHEST_KEY_VERSION) {
        return SW_WRONG_DATA;
    }
    request->response_length = 1; /* the version, and then each check value */
    uint8_t *const targets[] = {keys->enc, keys->mac, keys->dek};
    for (size_t i = 0; i < 3; i++) {
        const uint8_t *block = request->data + 1 + i * block_bytes;
        if (block[0] != KEY_TYPE_AES || block[1] != AES_KEY_BYTES + outer ||
            !take_key(targets[i], block + 1 + outer)) {
            return SW_WRONG_DATA;
        }
        command_respond(request, block + block_bytes - KEY_CHECK_BYTES, KEY_CHECK_BYTES);
    }
    return journal_commit(&next);
}

status manage_install(command *request)
{
    static const uint8_t ours[] = {0, 0, AID_BYTES, AID, 0, 0, 0};
    if (request->p1 != P1_FOR_PERSONALIZING || request->p2 != 0) {
        return SW_WRONG_PARAMETERS;
    }
    bool is_ours = request->length == sizeof ours && bytes_equal(request->data, ours, sizeof ours);
    return is_ours ? SW_OK : SW_WRONG_APPLICATION;
}

status manage_reset(command *request)
{
    status outcome = request->p2 == 0 ? command_expect_no_data(request) : SW_WRONG_PARAMETERS;
    if (outcome != SW_OK) {
        return outcome;
    }
    pin_forget();
    channel_close_after_response();
    card_state next;
    journal_edit_blank(&next);
    return journal_commit(&next);
}

#include "sym/modes.h"

#include "base/bytes.h"

#define PADDING 0x80

void cmac_init(cmac *mac, const uint8_t key[AES_KEY_BYTES])
{
    aes_init(&mac->cipher, key);
    bytes_wipe(mac->block, AES_BLOCK_BYTES);
    mac->used = 0;
}

void cmac_update(cmac *mac, const uint8_t *data, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (mac->used == AES_BLOCK_BYTES) {
            aes_encrypt(&mac->cipher, mac->block);
            mac->used = 0;
        }
        mac->block[mac->used++] ^= data[i];
    }
}

/* Multiplies by x, modulo x^128 + x^7 + x^2 + x + 1. */
static void double_block(uint8_t block[AES_BLOCK_BYTES])
{
    uint32_t carry = 0x87 & opaque(0U - (block[0] >> 7));
    for (size_t i = AES_BLOCK_BYTES; i-- > 0;) {
        uint32_t shifted = (uint32_t)block[i] << 1;
        block[i] = (uint8_t)(shifted ^ carry);
        carry = shifted >> 8;
    }
}

void cmac_final(cmac *mac, uint8_t tag[AES_BLOCK_BYTES])
{
    uint8_t subkey[AES_BLOCK_BYTES] = {0};
    aes_encrypt(&mac->cipher, subkey);
    double_block(subkey);
    if (mac->used < AES_BLOCK_BYTES) {
        mac->block[mac->used] ^= PADDING;
        double_block(subkey);
    }
    bytes_xor(mac->block, subkey, AES_BLOCK_BYTES);
    aes_encrypt(&mac->cipher, mac->block);
    bytes_copy(tag, mac->block, AES_BLOCK_BYTES);
}

static void cbc_start(aes *cipher, uint8_t iv[AES_BLOCK_BYTES], const uint8_t key[AES_KEY_BYTES],
                      const uint8_t nonce[AES_BLOCK_BYTES])
{
    aes_init(cipher, key);
    bytes_copy(iv, nonce, AES_BLOCK_BYTES);
    aes_encrypt(cipher, iv);
}

void cbc_encrypt(const uint8_t key[AES_KEY_BYTES], const uint8_t nonce[AES_BLOCK_BYTES],
                 uint8_t *data, size_t *length)
{
    size_t padding = AES_BLOCK_BYTES - *length % AES_BLOCK_BYTES;
    bytes_wipe(data + *length, padding);
    data[*length] = PADDING;
    *length += padding;

    aes cipher;
    uint8_t iv[AES_BLOCK_BYTES];
    cbc_start(&cipher, iv, key, nonce);
    for (size_t at = 0; at < *length; at += AES_BLOCK_BYTES) {
        bytes_xor(data + at, at > 0 ? data + at - AES_BLOCK_BYTES : iv, AES_BLOCK_BYTES);
        aes_encrypt(&cipher, data + at);
    }
}

bool cbc_decrypt(const uint8_t key[AES_KEY_BYTES], const uint8_t nonce[AES_BLOCK_BYTES],
                 uint8_t *data, size_t *length)
{
    if (*length == 0 || *length % AES_BLOCK_BYTES != 0) {
        return false;
    }
    aes cipher;
    uint8_t iv[AES_BLOCK_BYTES];
    cbc_start(&cipher, iv, key, nonce);
    for (size_t at = *length; at > 0;) {
        at -= AES_BLOCK_BYTES;
        aes_decrypt(&cipher, data + at);
        bytes_xor(data + at, at > 0 ? data + at - AES_BLOCK_BYTES : iv, AES_BLOCK_BYTES);
    }

    /* This reads good padding and nothing before it. */
    size_t last_block = *length - AES_BLOCK_BYTES;
    do {
        --*length;
    } while (*length > last_block && data[*length] == 0);
    return data[*length] == PADDING;
}

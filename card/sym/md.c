#include "sym/md.h"

#include "base/bytes.h"

void md_init(md_hash *hash, const uint32_t initial_state[8])
{
    for (size_t i = 0; i < 8; i++) {
        hash->state[i] = initial_state[i];
    }
    hash->length = 0;
}

void md_update(md_hash *hash, const void *data, size_t length, md_compress *compress)
{
    const uint8_t *next = data;
    while (length > 0) {
        size_t used = hash->length % MD_BLOCK_BYTES;
        size_t room = MD_BLOCK_BYTES - used;
        size_t taken = length < room ? length : room;
        bytes_copy(hash->block + used, next, taken);
        hash->length += (uint32_t)taken;
        next += taken;
        length -= taken;
        if (taken == room) {
            compress(hash);
        }
    }
}

void md_final(md_hash *hash, uint8_t digest[MD_DIGEST_BYTES], md_compress *compress)
{
    size_t used = hash->length % MD_BLOCK_BYTES;
    hash->block[used++] = 0x80;
    bytes_wipe(hash->block + used, MD_BLOCK_BYTES - used);
    if (used > MD_BLOCK_BYTES - 8) {
        compress(hash);
        bytes_wipe(hash->block, MD_BLOCK_BYTES);
    }
    store_be32(hash->block + MD_BLOCK_BYTES - 8, hash->length >> 29);
    store_be32(hash->block + MD_BLOCK_BYTES - 4, hash->length << 3);
    compress(hash);
    for (size_t i = 0; i < 8; i++) {
        store_be32(digest + 4 * i, hash->state[i]);
    }
}

#include "sym/drbg.h"

#include "base/bytes.h"

#define INNER_PAD 0x36
#define OUTER_PAD 0x5c

static void hash_key(sha256 *hash, const drbg *generator, uint8_t pad)
{
    uint8_t block[SHA256_BLOCK_BYTES];
    for (size_t i = 0; i < sizeof block; i++) {
        block[i] = pad;
    }
    bytes_xor(block, generator->key, SHA256_BYTES);
    sha256_init(hash);
    sha256_update(hash, block, sizeof block);
}

/* Every HMAC of this generator is under its key, and begins with its value. */
static void hmac_begin(sha256 *hash, const drbg *generator)
{
    hash_key(hash, generator, INNER_PAD);
    sha256_update(hash, generator->value, SHA256_BYTES);
}

static void hmac_end(sha256 *hash, const drbg *generator, uint8_t out[SHA256_BYTES])
{
    uint8_t inner[SHA256_BYTES];
    sha256_final(hash, inner);
    hash_key(hash, generator, OUTER_PAD);
    sha256_update(hash, inner, sizeof inner);
    sha256_final(hash, out);
}

static void next_value(drbg *generator)
{
    sha256 hash;
    hmac_begin(&hash, generator);
    hmac_end(&hash, generator, generator->value);
}

static void next_key(drbg *generator, uint8_t pass, const uint8_t *seed, size_t length)
{
    sha256 hash;
    hmac_begin(&hash, generator);
    sha256_update(&hash, &pass, 1);
    sha256_update(&hash, seed, length);
    hmac_end(&hash, generator, generator->key);
    next_value(generator);
}

void drbg_init(drbg *generator, const uint8_t *seed, size_t length)
{
    for (size_t i = 0; i < SHA256_BYTES; i++) {
        generator->key[i] = 0;
        generator->value[i] = 1;
    }
    next_key(generator, 0, seed, length);
    next_key(generator, 1, seed, length);
}

void drbg_generate(drbg *generator, uint8_t *out, size_t length)
{
    for (size_t done = 0; done < length; done += SHA256_BYTES) {
        next_value(generator);
        size_t left = length - done;
        bytes_copy(out + done, generator->value, left < SHA256_BYTES ? left : SHA256_BYTES);
    }
    next_key(generator, 0, NULL, 0);
}

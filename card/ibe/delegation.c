#include "ibe/delegation.h"

#include "chips/chip.h"
#include "ibe/multiples.h"
#include "ibe/outside_point.h"
#include "ibe/scheme.h"
#include "sym/drbg.h"
#include "sym/random.h"

/* These have large frames, which must not add up in their callers. */
#define OWN_FRAME __attribute__((noinline))

static const delegation_table *table_of(const ibe_key *key)
{
    return (const delegation_table *)(key->lines + IBE_LINES_WORDS);
}

typedef enum { MASK, ANCHOR_LOGARITHM } derived_scalar;

/* The key seeds the generator, so these are the same with and without a table. */
OWN_FRAME static void derive(ibe_scalar *out, const ibe_key *key, derived_scalar which)
{
    drbg generator;
    uint8_t seeds[2][SCALAR_SEED_BYTES];
    drbg_init(&generator, key->material, SUITE_KEY_BYTES);
    drbg_generate(&generator, (uint8_t *)seeds, (which + 1) * sizeof seeds[0]);
    scalar_from_seed(out, seeds[which]);
}

OWN_FRAME static void find_anchor(delegation_anchor *anchor, const ibe_key *key)
{
    ibe_scalar logarithm;
    uint8_t bytes[SUITE_SCALAR_BYTES], encoded[SUITE_POINT_BYTES];
    derive(&logarithm, key, ANCHOR_LOGARITHM);
    scalar_encode(bytes, &logarithm);
    suite_generator_multiply(&anchor->point, bytes);

    suite_point_encode(encoded, &anchor->point); /* the pairing wants it fresh from decoding */
    suite_point_decode(&anchor->point, encoded);
    chip_keep_alive();
    suite_pair(&anchor->value, key->material, key->lines, &anchor->point);
}

/*
 * What the card sends are multiples of A/t, for a secret mask t. A fault that makes the multiplier
 * known then gives away A/t, which is no more use than any A/x.
 */
OWN_FRAME static void mask_key(suite_key *masked, const ibe_key *key)
{
    ibe_scalar inverse_t;
    derive(&inverse_t, key, MASK);
    scalar_divide(&inverse_t, &(const ibe_scalar){{1}}, &inverse_t);
    suite_key_decode(masked, key->material);
    multiple_of(&suite_keys, masked, masked, &inverse_t);
}

OWN_FRAME static void write_multiples(const suite_key *masked, ibe_line_sink *sink, void *context)
{
    suite_key multiples[1U << (KEY_TEETH - 1)];
    multiples_tabulate(&suite_keys, multiples, KEY_TEETH, masked);
    sink(context, (const uint32_t *)multiples, SUITE_PACKED_KEY_WORDS << (KEY_TEETH - 1));
}

void delegation_write_table(const ibe_key *key, bool checked, ibe_line_sink *sink, void *context)
{
    suite_key masked;
    mask_key(&masked, key);
    write_multiples(&masked, sink, context);
    if (checked) {
        delegation_anchor anchor;
        find_anchor(&anchor, key);
        sink(context, (const uint32_t *)&anchor, sizeof anchor / sizeof(uint32_t));
    }
}

/* Writes k[i] A/t for each of `count` multipliers. */
OWN_FRAME static void blind_key(uint8_t *out, const ibe_key *key, const ibe_scalar *k, size_t count)
{
    suite_key masked, blinded;
    if (!key->lines) {
        mask_key(&masked, key);
    }
    for (size_t i = 0; i < count; i++) {
        const void *multiples = key->lines ? (const void *)table_of(key)->multiples : &masked;
        if (key->lines && KEY_TEETH > 1) {
            multiple_from_table(&suite_keys, &blinded, multiples, KEY_TEETH, &k[i]);
        } else {
            multiple_of(&suite_keys, &blinded, multiples, &k[i]);
        }
        suite_key_encode(out + i * SUITE_KEY_BYTES, &blinded);
    }
}

/* Drawing t/x, ty and yz gives x, y and z their even odds, and leaves only divisions to do. */
OWN_FRAME static bool draw(delegation *exchange, ibe_scalar k[2], const ibe_key *key)
{
    uint8_t seeds[3][SCALAR_SEED_BYTES] = {0};
    ibe_scalar t, y;
    if (!random_bytes((uint8_t *)seeds, exchange->checked ? sizeof seeds : sizeof seeds[0]) ||
        !scalar_from_seed(&k[0], seeds[0])) {
        return false;
    }
    derive(&t, key, MASK);
    scalar_divide(&exchange->x, &t, &k[0]);
    if (!exchange->checked) {
        return true;
    }
    if (!scalar_from_seed(&k[1], seeds[1]) || !scalar_from_seed(&exchange->yz, seeds[2])) {
        return false;
    }
    scalar_divide(&y, &k[1], &t);
    scalar_divide(&exchange->z, &exchange->yz, &y);
    return true;
}

size_t delegation_prepare(delegation *exchange, uint8_t out[2 * SUITE_KEY_BYTES],
                          const ibe_key *key, bool checked)
{
    ibe_scalar k[2];
    exchange->checked = checked;
    if (!draw(exchange, k, key)) {
        return 0;
    }
    blind_key(out, key, k, checked ? 2 : 1);
    if (!checked) {
        return SUITE_KEY_BYTES;
    }
    if (key->lines) {
        exchange->anchor = table_of(key)->anchor;
    } else {
        find_anchor(&exchange->anchor, key);
    }
    return 2 * SUITE_KEY_BYTES;
}

bool delegation_query(delegation *exchange, uint8_t *point, size_t length, bool witnessed)
{
    suite_point b;
    if (!outside_point_read(&b, point, length, witnessed)) {
        return false;
    }
    if (witnessed) {
        suite_point_encode(point, &b);
    }
    bytes_copy(exchange->encoded, point + SUITE_POINT_BYTES - IBE_POINT_BYTES, IBE_POINT_BYTES);

    if (exchange->checked) {
        suite_point sum, query;
        suite_points.add(&sum, &b, &exchange->anchor.point);
        suite_points.identity(&query);
        if (suite_points.equal(&sum, &query)) {
            return false;
        }
        multiple_of(&suite_points, &query, &sum, &exchange->z);
        suite_point_encode(point, &query);
        bytes_wipe(&exchange->z, sizeof exchange->z);
    }
    exchange->anchor.point = b;
    return true;
}

void delegation_take_second(delegation *exchange, const uint8_t answer[SUITE_VALUE_BYTES])
{
    sha256_of(exchange->second_answer, answer, SUITE_VALUE_BYTES);
}

/* An a2 with this hash is canonical and has order r, so it needs no test of its own. */
OWN_FRAME static mask is_second_answer(const delegation *exchange, const suite_value *expected)
{
    suite_value one;
    uint8_t encoded[SUITE_VALUE_BYTES], digest[SHA256_BYTES];
    suite_values.identity(&one);
    suite_value_encode(encoded, expected);
    sha256_of(digest, encoded, sizeof encoded);
    return bytes_equal(digest, exchange->second_answer, sizeof digest) &
           ~suite_values.equal(expected, &one);
}

/*
 * The paper's check is a1^(xyz) sigma^(yz) = a2. With value = a1^x at hand, the double power is
 * (value sigma)^(yz): its two halves share every squaring, and every product too.
 */
OWN_FRAME static mask answers_agree(const delegation *exchange, const suite_value *value)
{
    suite_value expected;
    suite_values.add(&expected, value, &exchange->anchor.value);
    multiple_of(&suite_values, &expected, &expected, &exchange->yz);
    return is_second_answer(exchange, &expected);
}

size_t delegation_finish(const delegation *exchange, const ibe_key *key, uint8_t *data,
                         size_t length)
{
    const size_t rest = length - SUITE_VALUE_BYTES;
    const size_t ciphertext_length = IBE_POINT_BYTES + rest;
    suite_value value;
    if (length < SUITE_VALUE_BYTES || !scheme_takes_length(ciphertext_length) ||
        !suite_value_decode(&value, data + rest) || !suite_value_has_order_r(&value)) {
        return 0;
    }
    multiple_of(&suite_values, &value, &value, &exchange->x);
    if (exchange->checked && !answers_agree(exchange, &value)) {
        return 0;
    }
    for (size_t i = rest; i-- > 0;) {
        data[IBE_POINT_BYTES + i] = data[i];
    }
    bytes_copy(data, exchange->encoded, IBE_POINT_BYTES);
    return scheme_finish(data, key, data, ciphertext_length, &exchange->anchor.point, &value);
}

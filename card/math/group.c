#include "math/group.h"

#include "base/compiler.h"

#include <stdbool.h>

static uint32_t bit_at(const uint8_t *scalar, size_t bytes, size_t position)
{
    return position < 8 * bytes ? (scalar[bytes - 1 - position / 8] >> (position % 8)) & 1U : 0;
}

uint32_t scalar_bits(const uint8_t *scalar, size_t bytes, size_t first, size_t step, size_t count)
{
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++) {
        bits |= bit_at(scalar, bytes, first + i * step) << i;
    }
    return bits;
}

void group_multiply(const group *law, void *out, const void *base, const uint8_t *scalar,
                    size_t scalar_bytes, void *work, unsigned window)
{
    if (law->multiply != NULL) {
        law->multiply(out, base, scalar, scalar_bytes);
        return;
    }
    const size_t words = law->words;
    const size_t entries = (size_t)1 << (window - 1);
    uint32_t *table = work; /* 1, 2, ... times the base */
    uint32_t *term = table + entries * words;
    uint32_t *other = term + words;

    words_copy(table, base, words);
    for (size_t i = 2; i <= entries; i++) {
        uint32_t *entry = table + (i - 1) * words;
        if (i % 2 == 0) {
            law->twice(entry, table + (i / 2 - 1) * words);
        } else {
            law->add(entry, entry - words, table);
        }
    }

    /* Booth's digits: a window's top bit counts negative, and is made up for in the next one. */
    const size_t digits = 8 * scalar_bytes / window + 1;
    for (size_t i = digits; i-- > 0;) {
        const uint32_t bits = scalar_bits(scalar, scalar_bytes, i * window - 1, 1, window + 1);
        const mask negative = opaque(0U - (bits >> window));
        const uint32_t size = (((bits ^ negative) & (2 * entries - 1)) + 1) >> 1;

        words_lookup(term, table, words, entries, size - 1);
        law->identity(other);
        words_select(term, other, words, mask_if_zero(size));
        law->negate(other, term);
        words_select(term, other, words, negative);
        if (i + 1 == digits) {
            words_copy(out, term, words);
            continue;
        }
        for (unsigned j = 0; j < window; j++) {
            law->twice(out, out);
        }
        law->add(out, out, term);
    }
}

void group_multiply_public(const group *law, void *out, const void *base, const uint8_t *scalar,
                           size_t scalar_bytes)
{
    bool started = false;
    law->identity(out);
    for (size_t i = 8 * scalar_bytes; i-- > 0;) {
        if (started) {
            law->twice(out, out);
        }
        if (!bit_at(scalar, scalar_bytes, i)) {
            continue;
        }
        if (started) {
            law->add(out, out, base);
        } else {
            words_copy(out, base, law->words);
        }
        started = true;
    }
}

void group_comb(const comb *table, void *out, const uint8_t *scalar, size_t scalar_bytes,
                void *entry)
{
    const size_t entries = (size_t)1 << (table->teeth - 1);
    words_copy(out, table->start, table->law->words);
    for (size_t row = table->spacing; row-- > 0;) {
        for (size_t i = 0; i < table->tables; i++) {
            const size_t first = row + i * table->teeth * table->spacing;
            const uint32_t bits =
                scalar_bits(scalar, scalar_bytes, first, table->spacing, table->teeth);
            const mask subtract = opaque(bits >> (table->teeth - 1)) - 1U;
            words_lookup(entry, (const uint32_t *)table->entries + i * entries * table->entry_words,
                         table->entry_words, entries, (bits ^ subtract) & (entries - 1));
            table->add_entry(out, entry, subtract);
        }
        if (row > 0) {
            table->law->twice(out, out);
        }
    }
}

void words_lookup(void *out, const void *table, size_t words, size_t count, uint32_t index)
{
    uint32_t *to = out;
    const uint32_t *column = table;
    size_t done = 0;
    /* Eight words at a time stay in registers, at three instructions for each word read. */
    for (; done + 8 <= words; done += 8) {
        uint32_t found[8] = {0};
        const uint32_t *from = column + done;
        for (uint32_t i = 0; i < count; i++, from += words) {
            const mask wanted = mask_if_zero(i ^ index);
            LOOP(unroll(full))
            for (size_t j = 0; j < 8; j++) {
                found[j] |= from[j] & wanted;
            }
        }
        LOOP(unroll(full))
        for (size_t j = 0; j < 8; j++) {
            to[done + j] = found[j];
        }
    }
    for (; done < words; done++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++) {
            found |= column[i * words + done] & mask_if_zero(i ^ index);
        }
        to[done] = found;
    }
}

void words_copy(void *out, const void *in, size_t words)
{
    uint32_t *to = out;
    const uint32_t *from = in;
    for (size_t i = 0; i < words; i++) {
        to[i] = from[i];
    }
}

void words_select(void *out, const void *in, size_t words, mask condition)
{
    uint32_t *to = out;
    const uint32_t *from = in;
    for (size_t i = 0; i < words; i++) {
        to[i] ^= (to[i] ^ from[i]) & condition;
    }
}

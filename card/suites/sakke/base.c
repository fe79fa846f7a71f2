/*
 * A Lim-Lee comb for an identity's public point, which the card computes for itself. It makes the
 * check of a ciphertext three times as fast.
 */
#include "ladder.h"

#define ENTRIES     (1U << (COMB_TEETH - 1)) /* to a table */
#define ENTRY_WORDS (ELEMENTS_IN(g1_affine) * FP_WORDS)

_Static_assert(MILLER_WORDS + COMB_TABLES * ENTRIES * ENTRY_WORDS == SUITE_LINES_WORDS,
               "the comb must fill the table");

/* The last tooth, plus or minus each of the others as the bits of `index` say. */
static void write_entry(const g1 teeth[COMB_TEETH], size_t index, suite_line_sink *sink,
                        void *context)
{
    g1 sum = teeth[COMB_TEETH - 1];
    for (size_t i = 0; i + 1 < COMB_TEETH; i++) {
        g1 term = teeth[i];
        fp_negate_if(&term.y, (index >> i & 1U) - 1U);
        g1_add(&sum, &sum, &term);
    }
    g1_affine affine;
    uint32_t words[ENTRY_WORDS];
    g1_to_affine(&affine, &sum);
    fp_pack(words, &affine, ELEMENTS_IN(affine));
    sink(context, words, ENTRY_WORDS);
}

void suite_write_base(const uint8_t base[SUITE_POINT_BYTES], suite_line_sink *sink, void *context)
{
    g1 teeth[COMB_TEETH];
    suite_point_decode(&teeth[COMB_TEETH - 1], base);
    for (size_t table = 0; table < COMB_TABLES; table++) {
        for (size_t i = 0; i < COMB_TEETH; i++) {
            teeth[i] = teeth[(i + COMB_TEETH - 1) % COMB_TEETH];
            for (size_t j = table + i > 0 ? COMB_SPACING : 0; j > 0; j--) {
                g1_twice(&teeth[i], &teeth[i]);
            }
            chip_keep_alive();
        }
        for (size_t index = 0; index < ENTRIES; index++) {
            write_entry(teeth, index, sink, context);
        }
    }
}

/*
 * The entries are twice those of card/gen/comb.py and the sum starts at infinity, so the comb takes
 * k to 2k - comb_offset. This finds the k that gives `scalar` modulo r.
 */
static void recode(uint8_t k[1 + SUITE_SCALAR_BYTES], const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    const size_t last = SUITE_SCALAR_BYTES - 1;
    const mask odd = opaque(0U - ((scalar[last] ^ comb_offset[last]) & 1U));
    uint32_t column = 0;
    for (size_t i = SUITE_SCALAR_BYTES; i-- > 0;) {
        column = (column >> 8) + scalar[i] + comb_offset[i] + (suite_order[i] & odd);
        k[i + 1] = (uint8_t)column;
    }
    k[0] = (uint8_t)(column >> 8); /* 0 or 1, so the half fits the other bytes */
    for (size_t i = SUITE_SCALAR_BYTES; i > 0; i--) {
        k[i] = (uint8_t)(k[i - 1] << 7 | k[i] >> 1);
    }
}

static void add_entry(void *sum, void *words, mask subtract)
{
    g1_affine entry;
    fp_unpack(&entry, words, ELEMENTS_IN(entry));
    fp_negate_if(&entry.y, subtract);
    g1_add_affine(sum, sum, &entry);
}

static void twice_and_keep_alive(void *out, const void *a)
{
    chip_keep_alive();
    g1_twice(out, a);
}

static void multiply_by_comb(g1 *out, const uint32_t *lines,
                             const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    static const group law = {.words = WORDS_IN(g1), .twice = twice_and_keep_alive};
    const comb base = {
        .law = &law,
        .teeth = COMB_TEETH,
        .tables = COMB_TABLES,
        .spacing = COMB_SPACING,
        .entry_words = ENTRY_WORDS,
        .start = out,
        .entries = lines + MILLER_WORDS,
        .add_entry = add_entry,
    };
    uint8_t recoded[1 + SUITE_SCALAR_BYTES];
    uint32_t entry[ENTRY_WORDS];
    recode(recoded, scalar);
    suite_points.identity(out);
    group_comb(&base, out, recoded + 1, SUITE_SCALAR_BYTES, entry);
}

void suite_base_multiply(g1 *out, const uint8_t base[SUITE_POINT_BYTES], const uint32_t *lines,
                         const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    if (lines) {
        multiply_by_comb(out, lines, scalar);
        return;
    }
    chip_keep_alive();
    suite_point_decode(out, base);
    ladder_multiply_affine(out, &(const g1_affine){out->x, out->y}, scalar, SUITE_SCALAR_BYTES);
}

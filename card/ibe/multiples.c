/*
 * GLV/GLS decomposition and a signed Lim-Lee comb, in one loop.
 *
 * The scalar is cut into digits, which an endomorphism weighs, so they
 * share their doublings. Each bit stands for +1 or -1. A few bits at a time, the teeth, pick one of
 * the signed sums of as many multiples of the base, and a table holds the half of those sums in
 * which the last tooth is positive.
 */
#include "ibe/multiples.h"

#include "chips/chip.h"

#define TEETH 4 /* for a table that serves once */

typedef union {
    suite_key key;
    suite_point point;
    suite_value value;
} element;

typedef struct {
    const group *law;
    size_t teeth;
    size_t tooth_step; /* bits from tooth to tooth in a digit, or 0 for one tooth in each digit */
    size_t rows;
    size_t row_step; /* bits, and so doublings, from row to row */
    const packing *packing;
} plan;

static size_t parts_of(const group *law)
{
    return law->endomorphism ? law->endomorphism->parts : 1;
}

/* The rows that so many teeth in one digit need to cover it. */
static size_t rows_for(const group *law, size_t teeth)
{
    const size_t bytes = law->endomorphism ? law->endomorphism->radix_bytes : SUITE_SCALAR_BYTES;
    size_t rows = 0;
    for (size_t covered = 0; covered < 8 * bytes; covered += teeth) {
        rows++;
    }
    return rows;
}

static plan plan_for_one_use(const group *law)
{
    if (parts_of(law) == TEETH) {
        return (plan){law, TEETH, .tooth_step = 0, rows_for(law, 1), .row_step = 1};
    }
    return (plan){law, TEETH, .tooth_step = 1, rows_for(law, TEETH), .row_step = TEETH};
}

static plan plan_for_many_uses(const group *law, size_t teeth)
{
    const size_t rows = rows_for(law, teeth);
    return (plan){law, teeth, .tooth_step = rows, rows, .row_step = 1, law->packing};
}

__attribute__((noinline)) static void fill(const plan *how, uint32_t *table, const void *base)
{
    const group *law = how->law;
    const size_t words = law->words;
    element tooth;
    words_copy(&tooth, base, words);

    /* Entry 0 has all other teeth negative. Entry 2^i gets what turns tooth i positive. */
    words_copy(table, base, words);
    for (size_t i = 0; i + 1 < how->teeth; i++) {
        uint32_t *doubled = table + (words << i);
        law->twice(doubled, &tooth);
        if (how->tooth_step == 0) {
            law->endomorphism->apply(&tooth, &tooth);
        } else {
            words_copy(&tooth, doubled, words);
        }
        for (size_t j = 1; j < how->tooth_step; j++) {
            law->twice(&tooth, &tooth);
        }
        if (i + 2 == how->teeth) {
            law->negate(table, table);
        }
        law->add(table, table, &tooth);
        chip_keep_alive();
    }
    for (size_t half = words; half < words << (how->teeth - 1); half *= 2) {
        for (size_t at = half; at > 0;) {
            at -= words;
            law->add(table + half + at, table + half, table + at);
        }
    }
}

__attribute__((noinline)) static void look_up(const plan *how, element *out, const void *table,
                                              const ibe_scalar *digit, size_t row)
{
    uint32_t signs = 0;
    for (size_t i = 0; i < how->teeth; i++) {
        const ibe_scalar *from = how->tooth_step == 0 ? digit + i : digit;
        signs |= scalar_bit(from, row * how->row_step + i * how->tooth_step) << i;
    }
    const size_t entries = (size_t)1 << (how->teeth - 1);
    const mask negative = opaque(signs >> (how->teeth - 1)) - 1U;
    const uint32_t index = (signs ^ negative) & (entries - 1);
    const group *law = how->law;
    element other;
    if (how->packing) {
        words_lookup(&other, table, how->packing->words, entries, index);
        how->packing->unpack(out, (const uint32_t *)&other);
    } else {
        words_lookup(out, table, law->words, entries, index);
    }
    if (law->negate_if) {
        law->negate_if(out, negative);
    } else {
        law->negate(&other, out);
        words_select(out, &other, law->words, negative);
    }
}

__attribute__((noinline)) static void sum_rows(const plan *how, void *out, const void *table,
                                               const ibe_scalar *k)
{
    const group *law = how->law;
    ibe_scalar digits[ENDOMORPHISM_MAX_PARTS];
    scalar_recode(digits, k, law->endomorphism, how->rows * (how->tooth_step ? how->teeth : 1));

    volatile size_t rows_done = 0;
    for (size_t row = how->rows; row-- > 0; rows_done++) {
        element sum, term;
        size_t part = how->tooth_step == 0 ? 0 : parts_of(law) - 1;
        look_up(how, &sum, table, &digits[part], row);
        while (part-- > 0) {
            look_up(how, &term, table, &digits[part], row);
            law->endomorphism->apply(&sum, &sum);
            law->add(&sum, &sum, &term);
        }
        if (row + 1 == how->rows) {
            words_copy(out, &sum, law->words);
            continue;
        }
        for (size_t i = 0; i < how->row_step; i++) {
            law->twice(out, out);
        }
        law->add(out, out, &sum);
        if (row % 16 == 15) {
            chip_keep_alive();
        }
    }
    if (rows_done != how->rows) {
        __builtin_trap(); /* a fault cut the loop short, and left a multiple that can be guessed */
    }
}

/* Kept apart, so that a group with a way of its own has the stack to itself. */
__attribute__((noinline)) static void tabulate_and_sum(const group *law, void *out,
                                                       const void *base, const ibe_scalar *k)
{
    const plan how = plan_for_one_use(law);
    element table[1U << (TEETH - 1)];
    fill(&how, (uint32_t *)table, base);
    sum_rows(&how, out, table, k);
}

void multiple_of(const group *law, void *out, const void *base, const ibe_scalar *k)
{
    if (law->multiply == NULL) {
        tabulate_and_sum(law, out, base, k);
        return;
    }
    uint8_t encoded[SUITE_SCALAR_BYTES];
    scalar_encode(encoded, k);
    law->multiply(out, base, encoded, sizeof encoded);
}

void multiples_tabulate(const group *law, void *table, unsigned teeth, const void *base)
{
    const plan how = plan_for_many_uses(law, teeth);
    uint32_t *entries = table;
    fill(&how, entries, base);
    for (size_t i = 0; law->packing && i >> (teeth - 1) == 0; i++) {
        law->packing->pack(entries + i * law->packing->words, entries + i * law->words);
    }
}

void multiple_from_table(const group *law, void *out, const void *table, unsigned teeth,
                         const ibe_scalar *k)
{
    const plan how = plan_for_many_uses(law, teeth);
    sum_rows(&how, out, table, k);
}

/*
 * Multiples of the generator, from a comb of affine points in flash.
 */
#include "generator_comb.h"
#include "pairing/suite.h"

typedef struct {
    fq x, y;
} affine_point;

/* -(x, y) = (x, y + 1) */
static void add_entry(void *sum, void *entry, mask subtract)
{
    const affine_point *affine = entry;
    suite_point term = {affine->x, affine->y, fq_one};
    fq_add_one(&term.y);
    words_select(&term.y, &affine->y, FQ_WORDS, ~subtract);
    suite_points.add(sum, sum, &term);
}

void suite_generator_multiply(suite_point *out, const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    static const suite_point start = COMB_START;
    static const affine_point entries[] = COMB_ENTRIES;
    static const comb table = {
        .law = &suite_points,
        COMB_SHAPE,
        .entry_words = 2 * FQ_WORDS,
        .start = &start,
        .entries = entries,
        .add_entry = add_entry,
    };
    affine_point entry;
    group_comb(&table, out, scalar, SUITE_SCALAR_BYTES, &entry);
}

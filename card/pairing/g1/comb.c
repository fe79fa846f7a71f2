/*
 * Multiples of the points' generator by a Lim-Lee comb, for a suite that has g1_add_affine.
 */
#include "formulas.h"
#include "pairing/suite.h"

static void add_entry(void *sum, void *entry, mask subtract)
{
    fp_negate_if(&((g1_affine *)entry)->y, subtract);
    g1_add_affine(sum, sum, entry);
}

void suite_generator_multiply(g1 *out, const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    static const comb generator = {
        .law = &suite_points,
        G1_COMB_SHAPE,
        .entry_words = WORDS_IN(g1_affine),
        .start = &g1_comb_start,
        .entries = g1_comb_entries,
        .add_entry = add_entry,
    };
    g1_affine entry;
    group_comb(&generator, out, scalar, SUITE_SCALAR_BYTES, &entry);
}

/*
 * Multiples by secret scalars, in signed base 9. The sum stays in the registers. The table is in
 * RAM, where all of it can be read for each digit: a register's number must not be a secret.
 */
#include "research/coprocessor/firmware/points.h"

#include "research/coprocessor/firmware/driver.h"
#include "research/math/ternary/ladder.h"
#include "research/pairing/char3/groups.h"

#define WIDTH   2
#define ENTRIES (LADDER_ENTRIES(WIDTH) + 1) /* from 0 times the base */

void load_point(uint32_t x, const projective *a)
{
    coprocessor_load(x, &a->x);
    coprocessor_load(x + 1, &a->y);
    coprocessor_load(x + 2, &a->z);
}

void store_point(projective *r)
{
    coprocessor_store(&r->x, REGISTER_X1);
    coprocessor_store(&r->y, REGISTER_Y1);
    coprocessor_store(&r->z, REGISTER_Z1);
}

static void load_multiple(uint32_t x, const projective table[ENTRIES], int32_t digit)
{
    const mask negative = opaque((uint32_t)(digit >> 31));
    projective multiple;
    words_lookup(&multiple, table, suite_points.words, ENTRIES,
                 ((uint32_t)digit ^ negative) - negative);
    for (trits *y = multiple.y.word; y != multiple.y.word + FQ_WORDS; y++) {
        const uint32_t swap = (y->plus ^ y->minus) & negative;
        *y = (trits){y->plus ^ swap, y->minus ^ swap};
    }
    load_point(x, &multiple);
}

void points_multiply(void *out, const void *base, const uint8_t *scalar, size_t scalar_bytes)
{
    projective table[ENTRIES];
    point_set_infinity(&table[0]);
    load_point(REGISTER_X1, &table[0]);
    load_point(REGISTER_X2, base);
    for (size_t i = 1; i < ENTRIES; i++) {
        coprocessor_run(&program_point_add);
        store_point(&table[i]);
    }

    int8_t digits[LADDER_MAX_DIGITS];
    size_t count = ladder_recode(digits, WIDTH, scalar, scalar_bytes);
    load_multiple(REGISTER_X1, table, count > 0 ? digits[--count] : 0);
    while (count > 0) {
        coprocessor_run(&program_point_times_nine);
        load_multiple(REGISTER_X2, table, digits[--count]);
        coprocessor_run(&program_point_add);
    }
    store_point(out);
}

void suite_generator_multiply(suite_point *out, const uint8_t scalar[SUITE_SCALAR_BYTES])
{
    static const affine generator = SUITE_GENERATOR;
    *out = (projective){generator.x, generator.y, fq_one};
    points_multiply(out, out, scalar, SUITE_SCALAR_BYTES);
}

/*
 * The eta-T pairing of Barreto, Galbraith, O hEigeartaigh and Scott, raised to the Tate pairing.
 *
 * Miller's loop multiplies the lines (slope x + intercept + y) + (slope + x) s + t. From one to
 * the next, the point (x, y) is squared and the key's coordinates give way to their square roots.
 */
#include "pairing/suite.h"

#ifdef KERNELS_SMARTMIPS
/* Directly behind the kernels, the loop shares the fewest sets of the cache with them. */
#define BESIDE_KERNELS __attribute__((section(".text.kernels.loop"), noinline))
#else
#define BESIDE_KERNELS
#endif

typedef struct {
    fq slope, intercept;
} line;

#define LINE_WORDS (sizeof(line) / sizeof(uint32_t))
#define LINES      (1 + HALF_BITS)

_Static_assert(SUITE_LINES_WORDS == LINES * LINE_WORDS, "a table is all the lines in order");

/* Derives the lines from the key, one at a time. */
typedef struct {
    line current;
    suite_key root;
} line_source;

static void first_line(line_source *source, const uint8_t key[SUITE_KEY_BYTES])
{
    line *out = &source->current;
    suite_key_decode(&source->root, key);
    fq_add(&out->slope, &source->root.x, &fq_one);
    fq_mul_add(&out->intercept, &out->slope, &out->slope, &source->root.y);
}

__attribute__((noinline)) static const line *next_line(line_source *source)
{
    line *out = &source->current;
    suite_key *root = &source->root;
    out->slope = root->x;
    fq_square_root(&root->x, &root->x);
    fq_square_root(&root->y, &root->y);
    fq_add(&out->intercept, &root->x, &root->y);
    fq_mul_add(&out->intercept, &out->slope, &root->x, &out->intercept);
    return out;
}

void suite_write_lines(const uint8_t key[SUITE_KEY_BYTES], suite_line_sink *sink, void *context)
{
    line_source source;
    first_line(&source, key);
    sink(context, (const uint32_t *)&source.current, LINE_WORDS);
    for (size_t i = 1; i < LINES; i++) {
        sink(context, (const uint32_t *)next_line(&source), LINE_WORDS);
    }
}

/* The line at the point is out + t. */
static inline void evaluate(fq2 *out, const line *at, const suite_point *point)
{
    fq_add(&out->low, &at->intercept, &point->y);
    fq_mul_add(&out->low, &at->slope, &point->x, &out->low);
    fq_add(&out->high, &at->slope, &point->x);
}

/*
 * (A + B t)(G + t) = (A G + B s) + (B (G + 1) + A) t, with G = c + d s. Each product in Fq2 is
 * (x0 + x1 s) G = (m + x0 (c + d)) + (m + x1 c) s with m = (x0 + x1) d, and most of the additions
 * ride on the six multiplications. Spoils G.
 */
static inline void multiply_by_line(fq4 *f, fq2 *g)
{
    fq2 *a = &f->low, *b = &f->high;
    fq *c = &g->low, *d = &g->high;
    fq2 for_a, for_b; /* what the last four products are added to */

    fq_add(&for_b.high, &a->low, &a->high);
    fq_add(&for_a.high, &b->low, &b->high);
    fq_mul_add(&for_a.low, &for_b.high, d, &b->high);
    fq_mul_add(&for_b.low, &for_a.high, d, &a->low);
    fq_add(&for_a.high, &for_a.low, &b->low);
    fq_add(&for_b.high, &for_b.high, &for_b.low);

    fq_add(d, d, c);
    fq_mul_add(&a->low, &a->low, d, &for_a.low);
    fq_mul_add(&a->high, &a->high, c, &for_a.high);
    fq_add_one(c);
    fq_add_one(d);
    fq_mul_add(&b->low, &b->low, d, &for_b.low);
    fq_mul_add(&b->high, &b->high, c, &for_b.high);
}

/* Multiplies f by the tangents, taken from `table` unless it is NULL. Spoils the point. */
BESIDE_KERNELS static void miller_loop(fq4 *f, suite_point *point, const line *table,
                                       line_source *source)
{
    for (size_t i = 1; i < LINES; i++) {
        fq2 g;
        evaluate(&g, table != NULL ? &table[i] : next_line(source), point);
        multiply_by_line(f, &g);
        fq_square(&point->x, &point->x);
        fq_square(&point->y, &point->y);
    }
}

/* f = f^((2^190 q + q^3 + 1)(q^2 - 1)), which is the Tate pairing. */
static void final_power(fq4 *f)
{
    /* A factor from Fq2 changes nothing, and this one clears a quarter of the squarings. */
    fq2 factor;
    fq2_conjugate(&factor, &f->high);
    fq2_mul(&f->low, &f->low, &factor);
    fq2_mul(&f->high, &f->high, &factor);

    /* On 1, s and t the power 2^190 acts as the power q^2 does, so this is f^(2^190 q^2). */
    fq4 power = *f;
    fq_square_times(&power.low.low, &f->low.low, HALF_BITS);
    fq_square_times(&power.low.high, &f->low.high, HALF_BITS);
    fq_square_times(&power.high.low, &f->high.low, HALF_BITS);

    fq4_mul(&power, &power, f);
    fq4_conjugate(&power, &power);
    fq4_frobenius(&power, &power);
    fq4_mul(f, f, &power);
    fq4_conjugate_over_self(f, f);
}

void suite_pair(suite_value *value, const uint8_t key[SUITE_KEY_BYTES], const uint32_t *lines,
                const suite_point *point)
{
    const line *table = (const line *)lines;
    line_source source;
    suite_point squared = *point;
    if (table == NULL) {
        first_line(&source, key);
    }
    evaluate(&value->low, table != NULL ? table : &source.current, point);
    value->high = (fq2){.low = fq_one};
    miller_loop(value, &squared, table, &source);
    final_power(value);
}

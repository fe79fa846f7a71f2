#include "pairing/suite.h"
#include "research/math/ternary/pairing.h"

_Static_assert(SUITE_LINES_WORDS * sizeof(uint32_t) == HALF_DEGREE * sizeof(affine), "lines");

static void decode_valid(affine *r, const uint8_t in[SUITE_KEY_BYTES])
{
    (void)fq_decode(&r->x, in);
    (void)fq_decode(&r->y, in + FQ_BYTES);
}

void suite_write_lines(const uint8_t key[SUITE_KEY_BYTES], suite_line_sink *sink, void *context)
{
    affine root;
    decode_valid(&root, key);
    for (int i = 0; i < HALF_DEGREE; i++) {
        sink(context, (const uint32_t *)&root, sizeof root / sizeof(uint32_t));
        affine_cube_root(&root, &root);
    }
}

void suite_pair(suite_value *value, const uint8_t key[SUITE_KEY_BYTES], const uint32_t *lines,
                const suite_point *point)
{
    affine p, q;
    decode_valid(&p, key);
    fq_copy(&q.x, &point->x);
    fq_copy(&q.y, &point->y);
    pairing_eta_t(value, &p, (const affine *)lines, &q);
}

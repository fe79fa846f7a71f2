/*
 * The steps are the formulas of card/research/gen/coprocessor/pairings.py.
 */
#include "research/coprocessor/firmware/pairings.h"

#include "pairing/suite.h"
#include "research/coprocessor/firmware/driver.h"
#include "research/math/ternary/powering.h"

void load_pairing_points(const affine *p, const projective *q)
{
    coprocessor_load(REGISTER_ONE, &fq_one);
    coprocessor_load(REGISTER_X1, &p->x);
    coprocessor_load(REGISTER_Y1, &p->y);
    coprocessor_load(REGISTER_X2, &q->x);
    coprocessor_load(REGISTER_Y2, &q->y);
}

void store_pairing_value(fq6 *f)
{
    for (uint32_t i = 0; i < 3; i++) {
        coprocessor_store(&f->c[i].re, REGISTER_F0 + i);
        coprocessor_store(&f->c[i].im, REGISTER_F3 + i);
    }
}

static void loop(const coprocessor_program *first, const coprocessor_program *step, int lines)
{
    coprocessor_run(first);
    for (int i = 1; i < lines; i++) {
        coprocessor_run(step);
    }
}

void duursma_lee_loop(void)
{
    loop(&program_duursma_lee_first, &program_duursma_lee_step, FQ_DEGREE);
}

void kwon_loop(void)
{
    loop(&program_kwon_first, &program_kwon_step, FQ_DEGREE);
}

void tate_powering(void)
{
    coprocessor_run(&program_tate_powering);
}

void eta_t_loop(void)
{
    loop(&program_eta_t_first, &program_duursma_lee_step, HALF_DEGREE);
    coprocessor_run(&program_eta_t_last);
}

void eta_t_powering(void)
{
    tate_powering();
    coprocessor_run(&program_eta_t_powering);
}

void suite_write_lines(const uint8_t key[SUITE_KEY_BYTES], suite_line_sink *sink, void *context)
{
    affine decoded;
    (void)affine_decode(&decoded, key);
    sink(context, (const uint32_t *)&decoded, SUITE_LINES_WORDS);
}

void suite_pair(suite_value *value, const uint8_t key[SUITE_KEY_BYTES], const uint32_t *lines,
                const suite_point *point)
{
    affine decoded;
    if (lines == NULL) {
        (void)affine_decode(&decoded, key);
    }
    load_pairing_points(lines == NULL ? &decoded : (const affine *)lines, point);
    eta_t_loop();
    eta_t_powering();
    store_pairing_value(value);
}

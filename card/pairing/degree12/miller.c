#include "pairing/degree12/miller.h"

#include "formulas.h"
#include "pairing/degree12/tower.h"
#include "pairing/suite.h"

#define LINE_WORDS (ELEMENTS_IN(stored_line) * FP_WORDS)
#define BATCH      6 /* lines that share an inversion */

_Static_assert(SUITE_LINES_WORDS == sizeof miller_lines * LINE_WORDS, "one entry for each line");

typedef struct {
    g2 key, multiple;
} walk;

static void start_walk(walk *state, const uint8_t key[SUITE_KEY_BYTES])
{
    suite_key_decode(&state->key, key);
    state->multiple = state->key;
}

static void next_line(projective_line *line, walk *state, uint8_t kind)
{
    if (kind == TANGENT) {
        g2_tangent(line, &state->multiple);
        g2_twice(&state->multiple, &state->multiple);
        return;
    }
    if (kind != CHORD) {
        g2_frobenius(&state->key, &state->key);
    }
    if (kind == CHORD_TO_NEGATED_FROBENIUS) {
        suite_keys.negate(&state->key, &state->key);
    }
    g2_chord(line, &state->multiple, &state->key);
    g2_add(&state->multiple, &state->multiple, &state->key);
}

void suite_write_lines(const uint8_t key[SUITE_KEY_BYTES], suite_line_sink *sink, void *context)
{
    walk state;
    start_walk(&state, key);
    for (size_t done = 0; done < sizeof miller_lines; done += BATCH) {
        const size_t left = sizeof miller_lines - done;
        const size_t count = left < BATCH ? left : BATCH;
        stored_line lines[BATCH];
        fp2 divisors[BATCH];
        fp2 inverses[BATCH];
        for (size_t i = 0; i < count; i++) {
            projective_line line;
            next_line(&line, &state, miller_lines[done + i]);
            lines[i] = (stored_line){line.c, line.m};
            divisors[i] = line.d;
        }
        fp2_invert_all(inverses, divisors, count);
        for (size_t i = 0; i < count; i++) {
            uint32_t words[LINE_WORDS];
            fp2_mul(&lines[i].c, &lines[i].c, &inverses[i]);
            fp2_mul(&lines[i].m, &lines[i].m, &inverses[i]);
            fp_pack(words, &lines[i], ELEMENTS_IN(stored_line));
            sink(context, words, LINE_WORDS);
        }
    }
}

/* Kept apart so that its frame is gone before the final exponentiation needs the stack. */
__attribute__((noinline)) static void miller_loop(fp12 *f, const uint8_t key[SUITE_KEY_BYTES],
                                                  const uint32_t *lines, const g1 *point)
{
    walk state;
    if (!lines) {
        start_walk(&state, key);
    }
    fp12_set_one(f);
    for (size_t i = 0; i < sizeof miller_lines; i++) {
        if (i > 0 && miller_lines[i] == TANGENT) {
            fp12_square(f, f);
        }
        if (lines) {
            stored_line line;
            fp_unpack(&line, lines + i * LINE_WORDS, ELEMENTS_IN(line));
            fp12_times_stored_line(f, &line, point);
        } else {
            projective_line line;
            next_line(&line, &state, miller_lines[i]);
            fp12_times_line(f, &line, point);
        }
    }
}

void suite_pair(fp12 *value, const uint8_t key[SUITE_KEY_BYTES], const uint32_t *lines,
                const g1 *point)
{
    miller_loop(value, key, lines, point);
    final_exponentiation(value);
}

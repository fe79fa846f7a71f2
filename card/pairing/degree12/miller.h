/*
 * The optimal ate pairing. Its Miller loop walks the key, so the lines depend on the key alone.
 *
 * A suite decodes a key as (x, y, 1), and a point as (x/y, 1, 1/y), which is what lines need.
 */
#ifndef PAIRING_DEGREE12_MILLER_H
#define PAIRING_DEGREE12_MILLER_H

#include "pairing/degree12/types.h"

/* The entries of a suite's generated miller_lines. A Frobenius replaces the key from there on. */
enum { TANGENT, CHORD, CHORD_TO_FROBENIUS, CHORD_TO_NEGATED_FROBENIUS };

/* The suite's final exponentiation: takes the loop's result to the pairing's value. */
void final_exponentiation(fp12 *f);

#endif

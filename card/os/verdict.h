/*
 * Decisions that must survive a skipped instruction.
 *
 * Each is computed twice from its inputs, so one fault can falsify only one half. It is then tested
 * twice, in two functions, so one fault cannot pass both tests.
 */
#ifndef OS_VERDICT_H
#define OS_VERDICT_H

#include "base/bytes.h"

/* Keeps the compiler from merging a function's work with its caller's, or two calls of it. */
#define SEPARATE __attribute__((noinline))

/* Zeroed memory says no. */
typedef struct {
    volatile mask first;
    volatile mask second;
} verdict;

static inline mask verdict_holds(const verdict *decision)
{
    return mask_if_zero(~(decision->first & decision->second));
}

static inline void verdict_clear(verdict *decision)
{
    decision->first = 0;
    decision->second = 0;
}

#endif

/*
 * Marks on base-field operations, which compile to nothing. Only a lab image that runs as a library
 * counts them, and it defines the counters.
 */
#ifndef BASE_COUNTERS_H
#define BASE_COUNTERS_H

#include <stdint.h>

/* The operation "counters" returns them in this order, and clears them. */
typedef enum {
    LAB_MULTIPLICATIONS,
    LAB_SQUARINGS,
    LAB_CUBINGS,
    LAB_ROOTS,
    LAB_ADDITIONS,
    LAB_DOUBLINGS,
    LAB_INVERSIONS,
    LAB_COUNTERS
} lab_counter;

extern uint32_t lab_counters[LAB_COUNTERS];

#ifdef LAB_COUNTS
#define LAB_COUNT(counter) ((void)lab_counters[counter]++)
#else
#define LAB_COUNT(counter) ((void)0)
#endif

#endif

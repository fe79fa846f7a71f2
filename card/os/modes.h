/*
 * The commands of the modes in which the host computes the pairing.
 */
#ifndef OS_MODES_H
#define OS_MODES_H

#include "os/command.h"

#ifdef WITHOUT_DELEGATION

static inline bool modes_exchange_has(uint8_t ins)
{
    (void)ins;
    return false;
}

static inline void modes_end_exchange(void)
{
}

#else

/* Whether the instruction belongs to an exchange. Any other must end it, and so must any error. */
bool modes_exchange_has(uint8_t ins);
void modes_end_exchange(void);

handler modes_prepare, modes_query, modes_answer, modes_multiply;

#endif

#endif

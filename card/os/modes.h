/*
 * The commands of the modes in which the host computes the pairing.
 */
#ifndef OS_MODES_H
#define OS_MODES_H

#include "os/command.h"

handler modes_prepare, modes_query, modes_answer, modes_multiply;

#endif

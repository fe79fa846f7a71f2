/*
 * Tables of lines, for the keys that the host chooses.
 */
#ifndef OS_TABLES_H
#define OS_TABLES_H

#include "os/command.h"

handler tables_set_lines;

#endif

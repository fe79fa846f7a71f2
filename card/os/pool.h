/*
 * Which pages of the pool a directory uses.
 */
#ifndef OS_POOL_H
#define OS_POOL_H

#include <stdbool.h>

#include "os/layout.h"

/* For each block, the grains that keys take. One that a table lies in counts as BLOCK_OF_TABLE. */
typedef struct {
    uint16_t grains[BLOCKS];
} census;

#define BLOCK_OF_TABLE 0xffff

void pool_count(census *out, const key_directory *keys);

/* The first so many tables would leave every key alone, and a block free beside them. */
size_t pool_room_for_tables(const key_directory *keys);

/* The table that a slot has, or TABLES. With NO_OWNER, the first that no slot has. */
size_t pool_table_of(const key_directory *keys, size_t slot);

/* Erases every page that the directory does not use. */
void pool_sweep(const key_directory *keys);

#endif

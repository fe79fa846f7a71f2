/*
 * Bytes and runs of pages, over the chip's units and pages.
 */
#ifndef OS_FLASH_H
#define OS_FLASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "chips/chip.h"

#define FLASH_ERASED 0xffffffffU

bool flash_is_erased(const uint32_t *first_page, size_t pages);

/* Erases those of the pages that need it. */
void flash_clear(const uint32_t *first_page, size_t pages);

/* Programs erased flash in whole units. Only `next` needs a first value, at the start of a unit. */
typedef struct {
    const uint32_t *next;
    size_t held;
    bool failed;
    uint32_t unit[FLASH_UNIT_WORDS];
} flash_stream;

void flash_put(flash_stream *stream, const void *data, size_t length);

/* Fills the last unit with ones. False if any unit read back otherwise. */
bool flash_finish(flash_stream *stream);

/* Both in one. */
bool flash_write(const void *start, const void *data, size_t length);

#endif

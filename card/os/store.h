/*
 * Changes to the set of keys.
 *
 * No block is ever written to once it counts. New keys go to free blocks, and so do the neighbours
 * of a key that is to be erased. A draft of the directory keeps track until the commit.
 */
#ifndef OS_STORE_H
#define OS_STORE_H

#include <stdbool.h>

#include "os/command.h"

typedef struct {
    key_directory keys;
    uint16_t next, room;  /* in grains, of the block that is being filled */
    uint16_t last_grains; /* of the key that was added last */
    bool spoilt[BLOCKS];  /* whether the block holds a key that is to be erased */
} store_draft;

void store_begin(store_draft *draft);

/*
 * Checks and adds the KEY record in the command's data, in place of any key of the same identity.
 * `slot` is where it will be.
 */
status store_add(store_draft *draft, command *request, uint8_t *slot);

/* Takes a new renewal counter, or NULL. After any failure, the caller sweeps. */
status store_commit(store_draft *draft, const uint8_t *renewal_counter);

handler store_delete;

#endif

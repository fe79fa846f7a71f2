/*
 * Work that spans several commands: a record on its way in, a renewal, or an exchange of a mode.
 *
 * There is one at a time, so they share their memory. An error, a command of other work or a reset
 * ends it, and erases all that it had in RAM and in flash.
 */
#ifndef OS_PENDING_H
#define OS_PENDING_H

#include <stdbool.h>

#include "ibe/delegation.h"
#include "os/store.h"

typedef enum { NO_WORK, UPLOAD, RENEWAL, EXCHANGE } work_kind;

typedef struct {
    size_t parts, length;
    uint8_t record[KEY_RECORD_MAX_BYTES];
} upload_work;

typedef struct {
    store_draft draft;
    uint8_t previous_tag[AES_BLOCK_BYTES];
    uint8_t counter[RENEWAL_COUNTER_BYTES];
    uint8_t keys_left;
} renewal_work;

typedef struct {
    enum { POINT, SECOND_ANSWER, FIRST_ANSWER } next;
    uint8_t slot;
    uint8_t mode;
    delegation secrets;
} exchange_work;

typedef struct {
    work_kind kind;
    union {
        upload_work upload;
        renewal_work renewal;
#ifndef WITHOUT_DELEGATION
        exchange_work exchange;
#endif
    };
} pending_work;

extern pending_work pending;

/* Ends the work under way, if any. The new one starts from zeros. */
void pending_begin(work_kind kind);
void pending_end(void);

/* Ends the work under way, unless this instruction belongs to it. */
void pending_admit(uint8_t ins);

#endif

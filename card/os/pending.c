#include "os/pending.h"

#include "os/journal.h"

pending_work pending;

void pending_end(void)
{
    if (pending.kind == RENEWAL) {
        journal_sweep();
    }
    if (pending.kind != NO_WORK) {
        bytes_wipe(&pending, sizeof pending);
    }
}

void pending_begin(work_kind kind)
{
    pending_end();
    pending.kind = kind;
}

static work_kind work_of(uint8_t ins)
{
    if (ins == INS_PREPARE || ins == INS_QUERY || ins == INS_ANSWER) {
        return EXCHANGE;
    }
    if (ins == INS_RENEW) {
        return RENEWAL;
    }
    return ins == INS_STORE_DATA ? UPLOAD : NO_WORK;
}

void pending_admit(uint8_t ins)
{
    if (work_of(ins) != pending.kind) {
        pending_end();
    }
}

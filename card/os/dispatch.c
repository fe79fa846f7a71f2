#include "os/dispatch.h"

#include "os/channel.h"
#include "os/decrypt.h"
#include "os/info.h"
#include "os/journal.h"
#include "os/manage.h"
#include "os/modes.h"
#include "os/pending.h"
#include "os/pin.h"
#include "os/private_link.h"
#include "os/renewal.h"
#include "os/store.h"
#include "os/tables.h"
#include "os/verdict.h"

static status deny(command *request)
{
    (void)request;
    return SW_DENIED;
}

/* A new command is a table in apdu-spec/commands.toml and a line here. */
#define SERVE(name, function) {INS_##name, RIGHTS_##name, function}

static const struct {
    uint8_t ins;
    uint8_t rights;
    handler *run;
} commands[] = {
    {.run = deny},
    SERVE(SELECT, info_select),
    SERVE(GET_DATA, info_get_data),
    SERVE(VERIFY, pin_verify),
    SERVE(CHANGE_SECRET, pin_change),
    SERVE(UNBLOCK, pin_unblock),
    SERVE(DECRYPT, decrypt_on_card),
#ifndef WITHOUT_DELEGATION
    SERVE(PREPARE, modes_prepare),
    SERVE(QUERY, modes_query),
    SERVE(ANSWER, modes_answer),
    SERVE(MULTIPLY, modes_multiply),
#endif
    SERVE(SET_LINES, tables_set_lines),
    SERVE(DELETE_KEY, store_delete),
    SERVE(RENEW, renewal_load),
    SERVE(OPEN_LINK, private_link_open),
    SERVE(INITIALIZE_UPDATE, channel_initialize),
    SERVE(EXTERNAL_AUTHENTICATE, channel_authenticate),
    SERVE(STORE_DATA, manage_store_data),
    SERVE(PUT_KEY, manage_put_key),
    SERVE(INSTALL, manage_install),
    SERVE(RESET, manage_reset),
#ifdef LAB_IMAGE
    SERVE(LAB_PAIR, decrypt_lab_pair),
    SERVE(LAB_RUN, decrypt_lab_run),
#endif
};

static size_t find(uint8_t ins)
{
    size_t index = sizeof commands / sizeof commands[0] - 1;
    while (index > 0 && commands[index].ins != ins) {
        index--;
    }
    return index;
}

/* Returns `index` if the caller may run that command, and else 0. */
SEPARATE static size_t admit(size_t index)
{
    uint32_t needed = commands[index].rights;
    uint32_t held = RIGHT_ANYONE | (RIGHT_HOLDER & pin_is_verified()) | channel_rights();
    if (needed & RIGHT_NO_OWNER) {
        held |= RIGHT_NO_OWNER & pin_and_puk_are_gone();
    }
    return index & ~mask_if_zero(held & needed);
}

static status run(command *request)
{
    size_t index = find(request->ins);
    if (index == 0) {
        return SW_UNKNOWN_INSTRUCTION;
    }
    /* No branch decides this, and either call undoes a fault in the other. */
    return commands[admit(admit(index))].run(request);
}

status dispatch(command *request)
{
    if (!journal_is_intact()) {
        dispatch_power_up();
    }
    pending_admit(request->ins);
    status outcome = channel_unwrap(request);
    if (outcome == SW_OK) {
        outcome = run(request);
    }
    if (outcome != SW_OK) {
        request->response_length = 0;
        pending_end();
    }
    channel_wrap(request, outcome);
    return outcome;
}

void dispatch_interrupt(void)
{
    channel_close();
    pending_end();
}

void dispatch_power_up(void)
{
    pin_forget();
    journal_recover();
    dispatch_interrupt();
}

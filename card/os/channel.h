/*
 * The card's end of SCP03 (GlobalPlatform, Amendment D), with AES-128 and a random challenge.
 * The private link is the same channel under other keys, and without the authority's rights.
 */
#ifndef OS_CHANNEL_H
#define OS_CHANNEL_H

#include <stdbool.h>

#include "os/command.h"
#include "os/verdict.h"

/* The first bytes of the card id serve as key diversification data. */
#define DIVERSIFICATION_BYTES 10

/* Every command passes through both, whether or not a channel is open. */
status channel_unwrap(command *request);
void channel_wrap(command *request, status outcome);

/* RIGHT_CHANNEL, RIGHT_AUTHORITY and RIGHT_SET_UP, as far as the command under way has them. */
uint32_t channel_rights(void);

/* Whether a channel is open that takes encrypted commands. */
bool channel_decrypts(void);

/* Takes the session keys ENC, MAC and RMAC. */
void channel_open_link(const uint8_t keys[3 * AES_KEY_BYTES]);

/* Where a PIN that is verified in the private link is remembered. It ends with the link. */
verdict *channel_link_pin(void);

/* Whether the command under way came through the private link. */
mask channel_is_link(void);

void channel_close(void);
void channel_close_after_response(void);

handler channel_initialize, channel_authenticate;

#endif

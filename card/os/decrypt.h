/*
 * The commands that use a key.
 */
#ifndef OS_DECRYPT_H
#define OS_DECRYPT_H

#include "os/command.h"

handler decrypt_on_card;

/* Only a lab image defines these. */
handler decrypt_lab_pair, decrypt_lab_run;

#endif

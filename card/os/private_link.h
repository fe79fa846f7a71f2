/*
 * Opens the secure channel to anyone, under keys that no listener can know.
 */
#ifndef OS_PRIVATE_LINK_H
#define OS_PRIVATE_LINK_H

#include "os/command.h"

handler private_link_open;

#endif

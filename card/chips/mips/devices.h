/*
 * The devices of both MIPS chips. They lie where QEMU's Malta board has something that behaves
 * alike, so that one image runs on the simulator and on that board.
 */
#ifndef CHIPS_MIPS_DEVICES_H
#define CHIPS_MIPS_DEVICES_H

/* The link to the reader and the noise source look like 16550 UARTs: Malta's first two. */
#define LINK_PORT  0xb80003f8U
#define NOISE_PORT 0xb80002f8U

#define PORT_DATA     0
#define PORT_STATUS   5
#define PORT_RECEIVED 0x01
#define PORT_ERROR    0x08
#define PORT_CAN_SEND 0x20

/*
 * A word stored to a data page does what this register says. To erase, the firmware stores ones
 * to the whole page, and the first store acts. On Malta, the register and the pages are RAM.
 */
#define FLASH_MODE    0xa0300000U
#define FLASH_LOCKED  0
#define FLASH_PROGRAM 1
#define FLASH_ERASE   2

/* A window of 32-bit registers, for a coprocessor if one is attached. */
#define COPROCESSOR       0xb9000000U
#define COPROCESSOR_BYTES 0x10000U

/* A coprocessor's driver defines this. It clears all that a command left in the device. */
void coprocessor_wipe(void);

#endif

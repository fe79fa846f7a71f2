/* The card's own pairing, as a program for Linux: it writes e(key, point) and exits. */
#include "pairing/suite.h"

extern const uint8_t key[], encoded_point[]; /* written by the test */

void system_call(uint32_t first, const void *second, uint32_t third, uint32_t number);
__asm__(".text; system_call: move $2, $7; syscall; jr $31; nop");

void chip_keep_alive(void)
{
}

void start(void)
{
    static uint8_t encoded_value[SUITE_VALUE_BYTES];
    suite_point point;
    suite_value value;
    suite_point_decode(&point, encoded_point);
    suite_pair(&value, key, NULL, &point);
    suite_value_encode(encoded_value, &value);
    system_call(1, encoded_value, sizeof encoded_value, 4004);
    system_call(0, NULL, 0, 4001);
}

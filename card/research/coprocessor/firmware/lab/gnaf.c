#include "research/coprocessor/firmware/lab/gnaf.h"

#include "research/coprocessor/firmware/driver.h"
#include "research/coprocessor/firmware/points.h"
#include "research/math/ternary/ladder.h"

#define MAX_DIGITS (2 * LADDER_MAX_DIGITS + 2)

/* Digit i, from -2 to 2, is trit i + 1 of 4k less that of k. Returns the length. */
static size_t recode(int8_t digits[MAX_DIGITS], const uint8_t *scalar, size_t scalar_bytes)
{
    int8_t pairs[LADDER_MAX_DIGITS];
    const size_t count = ladder_recode(pairs, 2, scalar, scalar_bytes);
    size_t length = 0;
    int rest = 0, lower = 0, carry = 0; /* of k; its last trit; and of k + 3k */
    for (size_t i = 0; i < 2 * count + 2; i++) {
        rest += i % 2 == 0 && i / 2 < count ? pairs[i / 2] : 0;
        const int trit = (rest + 6) % 3, sum = trit + lower + carry;
        rest = (rest - trit) / 3;
        lower = trit;
        carry = sum / 3;
        if (i > 0) {
            digits[i - 1] = (int8_t)(sum % 3 - trit);
            length = digits[i - 1] != 0 ? i : length;
        }
    }
    return length;
}

void gnaf_multiply(projective *r, const projective *base, const uint8_t *scalar,
                   size_t scalar_bytes)
{
    /* The base goes to (f0, f1) and its double to (f2, f3). */
    load_point(REGISTER_X1, base);
    coprocessor_run(&program_gnaf_table);
    point_set_infinity(r);
    load_point(REGISTER_X1, r);

    int8_t digits[MAX_DIGITS];
    for (size_t i = recode(digits, scalar, scalar_bytes); i-- > 0;) {
        coprocessor_run(&program_point_triple);
        if (digits[i] != 0) {
            const uint32_t x = digits[i] % 2 != 0 ? REGISTER_F0 : REGISTER_F2, y = x + 1;
            coprocessor_issue(OPERATION_COPY, REGISTER_X2, x, 0);
            coprocessor_issue(digits[i] > 0 ? OPERATION_COPY : OPERATION_ADD, REGISTER_Y2, y, y);
            coprocessor_run(&program_point_add_affine);
        }
    }
    store_point(r);
}

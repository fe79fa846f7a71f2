#include "research/math/ternary/ladder.h"

#include "chips/chip.h"
#include "research/math/ternary/tower.h"

#define MAX_WORDS (sizeof(fq6) / sizeof(uint32_t))

/* A limb holds a whole number of digits of every width. */
#define LIMB_TRITS 12
#define LIMB       531441U /* 3^12 */

#define LIMBS(bits) ((LADDER_TRITS(bits) + LIMB_TRITS - 1) / LIMB_TRITS)

/* Takes LIMB from *value if it is there, and returns that carry. */
static uint32_t carry_from(uint32_t *value)
{
    mask over = opaque((uint32_t)((int32_t)(LIMB - 1 - *value) >> 31));
    *value -= LIMB & over;
    return over & 1;
}

size_t ladder_recode(int8_t *digits, unsigned width, const uint8_t *scalar, size_t scalar_bytes)
{
    uint32_t limbs[LIMBS(8 * LADDER_MAX_SCALAR_BYTES)] = {0};
    size_t used = 0;
    for (size_t byte = 0; byte < scalar_bytes; byte++) {
        used = LIMBS(8 * byte + 8);
        for (int bit = 7; bit >= 0; bit--) {
            uint32_t carry = scalar[byte] >> bit & 1;
            for (uint32_t *limb = limbs; limb != limbs + used; limb++) {
                *limb += *limb + carry;
                carry = carry_from(limb);
            }
        }
    }

    /* Adding 11...1 and then taking 1 from each trit balances the trits. */
    uint32_t carry = 0;
    for (size_t i = 0; i < used; i++) {
        uint32_t rest = limbs[i] + LIMB / 2 + carry;
        carry = carry_from(&rest);
        for (size_t j = LIMB_TRITS / width; j-- > 0;) {
            uint32_t digit = 0;
            for (unsigned k = 0; k < width; k++) {
                rest *= 3;
                digit = 3 * digit + carry_from(&rest) - 1;
                digit += carry_from(&rest);
            }
            digits[i * (LIMB_TRITS / width) + j] = (int8_t)digit;
        }
    }
    return used == 0 ? 0 : (LADDER_TRITS(8 * scalar_bytes) + width - 1) / width;
}

/* Of each three multiples in a row, one is a triple and the others are its neighbours. */
void ladder_fill(const ladder *l, void *table, const void *base)
{
    const size_t words = l->law->words;
    uint32_t *one = table, minus_one[MAX_WORDS];
    words_copy(one, base, words);
    l->law->negate(minus_one, one);
    const uint32_t *third = one;
    uint32_t *triple = one + 2 * words;
    for (unsigned n = 3; n < LADDER_ENTRIES(l->width); n += 3) {
        l->thrice(triple, third);
        l->law->add(triple - words, triple, minus_one);
        l->law->add(triple + words, triple, one);
        third += words;
        triple += 3 * words;
    }
}

static void select_multiple(const ladder *l, void *out, const void *table, int32_t digit)
{
    const size_t words = l->law->words;
    uint32_t other[MAX_WORDS];
    mask negative = opaque((uint32_t)(digit >> 31));
    uint32_t size = ((uint32_t)digit ^ negative) - negative;
    words_lookup(out, table, words, LADDER_ENTRIES(l->width), size - 1);
    l->law->negate(other, out);
    words_select(out, other, words, negative);
    l->law->identity(other);
    words_select(out, other, words, mask_if_zero(size));
}

void ladder_multiply(const ladder *l, void *out, const void *table, const uint8_t *scalar,
                     size_t scalar_bytes)
{
    int8_t digits[LADDER_MAX_DIGITS];
    size_t count = ladder_recode(digits, l->width, scalar, scalar_bytes);
    if (count == 0) {
        l->law->identity(out);
        return;
    }
    select_multiple(l, out, table, digits[--count]);
    while (count > 0) {
        uint32_t multiple[MAX_WORDS];
        if (count % 16 == 0) {
            chip_keep_alive();
        }
        for (unsigned i = 0; i < l->width; i++) {
            l->thrice(out, out);
        }
        select_multiple(l, multiple, table, digits[--count]);
        l->law->add(out, out, multiple);
    }
}

/*
 * The values of tate-k2 and ate-k4 are written as their coefficients, lowest power of i first.
 */
#include "lucas.h"

mask suite_value_decode(fq2 *value, const uint8_t in[SUITE_VALUE_BYTES])
{
    mask valid = UINT32_MAX;
    for (size_t i = 0; i < ELEMENTS_IN(fq); i++, in += 2 * FP_BYTES) {
        valid &= fp_decode(&value->re.c[i], in);
        valid &= fp_decode(&value->im.c[i], in + FP_BYTES);
    }
    return valid;
}

void suite_value_encode(uint8_t out[SUITE_VALUE_BYTES], const fq2 *value)
{
    for (size_t i = 0; i < ELEMENTS_IN(fq); i++, out += 2 * FP_BYTES) {
        fp_encode(out, &value->re.c[i]);
        fp_encode(out + FP_BYTES, &value->im.c[i]);
    }
}

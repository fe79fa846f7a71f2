#include "freeman.h"

void fp5_frobenius(fp5 *out, const fp5 *a, size_t times)
{
    const fp5 before = *a;
    for (size_t i = 0; i < 5; i++) {
        out->c[(i + times) % 5] = before.c[i];
    }
}

void fp10_frobenius(fp10 *out, const fp10 *a, size_t times)
{
    const fp10 before = *a;
    for (size_t i = 0; i < 2; i++) {
        fp5_frobenius(&out->c[(i + times) % 2], &before.c[i], times);
    }
}

void fp5_negate(fp5 *out, const fp5 *a)
{
    fp5_subtract(out, &(fp5){0}, a);
}

/* The product of the other four conjugates, over the norm. */
void fp5_invert(fp5 *out, const fp5 *a)
{
    fp5 others;
    fp5 next;
    fp5_frobenius(&others, a, 1);
    for (size_t step = 1; step <= 2; step++) {
        fp5_frobenius(&next, &others, step);
        fp5_mul(&others, &others, &next);
    }
    fp5_mul(&next, &others, a);
    fp_invert(&next.c[0], &next.c[0]);
    fp5_scale(out, &others, &next.c[0]);
}

mask fp5_decode(fp5 *out, const uint8_t in[5 * FP_BYTES])
{
    mask valid = UINT32_MAX;
    for (size_t i = 0; i < 5; i++) {
        valid &= fp_decode(&out->c[i], in + i * FP_BYTES);
    }
    fp5_from_polynomial(out, out);
    return valid;
}

void fp5_encode(uint8_t out[5 * FP_BYTES], const fp5 *a)
{
    fp5 polynomial;
    fp5_to_polynomial(&polynomial, a);
    for (size_t i = 0; i < 5; i++) {
        fp_encode(out + i * FP_BYTES, &polynomial.c[i]);
    }
}

/*
 * The kernels in portable C: the reference for the assembly, and all that other chips have.
 */
#include "math/prime/steps.h"

#include <stdbool.h>

#include "base/compiler.h"
#include "base/counters.h"

#ifndef FP_ASSEMBLY_KERNELS

_Static_assert(FP_RADIX == 32, "the portable kernels take full limbs");

static const uint32_t modulus[FP_LIMBS] = FP_MODULUS;

/* sum += k * x over `limbs` limbs; returns the carry. */
static inline uint32_t add_multiple(uint32_t *sum, const uint32_t *x, uint32_t k, size_t limbs)
{
    uint32_t carry = 0;
    LOOP(unroll_count(FP_LIMBS))
    for (size_t i = 0; i < limbs; i++) {
        const uint64_t column = (uint64_t)x[i] * k + sum[i] + carry;
        sum[i] = (uint32_t)column;
        carry = (uint32_t)(column >> 32);
    }
    return carry;
}

/* out = ka a + kb b + c modulo R, where c may be NULL; returns what lies above R. */
static inline int32_t combine(uint32_t *out, int32_t ka, const uint32_t *a, int32_t kb,
                              const uint32_t *b, const uint32_t *c)
{
    int64_t column = 0;
    for (size_t i = 0; i < FP_LIMBS; i++) {
        column += (int64_t)a[i] * ka + (int64_t)b[i] * kb + (c ? c[i] : 0);
        out[i] = (uint32_t)column;
        column >>= 32;
    }
    return (int32_t)column;
}

void fp_kernel_add(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                   const uint32_t *c)
{
    (void)c;
    combine(out, step->ka, a, step->kb, b, NULL);
}

void fp_kernel_subtract(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                        const uint32_t *c)
{
    combine(out, step->ka, a, -step->kb, b, c);
}

/* Adds a row's carry at `limb`; the bit that this carries in turn waits for the next row. */
static inline uint32_t add_carries(uint32_t *limb, uint32_t carry, uint32_t pending)
{
    const uint64_t column = (uint64_t)*limb + carry + pending;
    *limb = (uint32_t)column;
    return (uint32_t)(column >> 32);
}

void fp_kernel_multiply_add(const fp_step *step, uint32_t *out, const uint32_t *a,
                            const uint32_t *b, const uint32_t *c)
{
    (void)step;
    uint32_t sum[2 * FP_LIMBS + 1];
    for (size_t i = 0; i < 2 * FP_LIMBS + 1; i++) {
        sum[i] = i < FP_WIDE_LIMBS ? c[i] : 0;
    }
    uint32_t pending = 0;
    for (size_t i = 0; i < FP_LIMBS; i++) {
        const uint32_t carry = add_multiple(sum + i, a, b[i], FP_LIMBS);
        pending = add_carries(&sum[i + FP_LIMBS], carry, pending);
    }
    sum[2 * FP_LIMBS] += pending;
    for (size_t i = 0; i < FP_WIDE_LIMBS; i++) {
        out[i] = sum[i];
    }
}

void fp_kernel_multiply(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                        const uint32_t *c)
{
    fp_kernel_multiply_add(step, out, a, b, c);
}

void fp_kernel_square(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                      const uint32_t *c)
{
    fp_kernel_multiply_add(step, out, a, b, c);
}

void fp_kernel_reduce_add(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                          const uint32_t *c)
{
    (void)c;
    uint32_t sum[2 * FP_LIMBS + 1] = {0};
    add_multiple(sum, a, (uint32_t)step->ka, FP_WIDE_LIMBS);
    uint32_t pending = 0;
    for (size_t i = 0; i < FP_LIMBS; i++) {
        const uint32_t carry =
            add_multiple(sum + i, modulus, sum[i] * FP_NEGATED_INVERSE, FP_LIMBS);
        pending = add_carries(&sum[i + FP_LIMBS], carry, pending);
    }
    uint32_t *upper = sum + FP_LIMBS;
    upper[FP_LIMBS] += pending + (uint32_t)combine(upper, 1, upper, step->kb, b, NULL);

    /* The top bits times a reciprocal with 47 fractional bits give the quotient by p. */
    const uint64_t top = (uint64_t)upper[FP_TOP_SHIFT / 32 + 1] << 32 | upper[FP_TOP_SHIFT / 32];
    const uint64_t quotient = (uint64_t)(uint32_t)(top >> FP_TOP_SHIFT % 32) * FP_RECIPROCAL >> 47;
    combine(out, 1, upper, -(int32_t)quotient, modulus, NULL);
}

void fp_kernel_reduce(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                      const uint32_t *c)
{
    fp_kernel_reduce_add(step, out, a, b, c); /* kb is 0 */
}

void fp_kernel_return(const fp_step *step, uint32_t *out, const uint32_t *a, const uint32_t *b,
                      const uint32_t *c)
{
    (void)step, (void)out, (void)a, (void)b, (void)c;
}

static uint32_t *resolve(const void *const bases[], uint16_t operand)
{
    return (uint32_t *)bases[operand >> FP_OFFSET_BITS] + operand % (1U << FP_OFFSET_BITS) / 4;
}

/* As papers count: a weight other than 1 is a doubling, and a reduction is part of a product. */
static void count(const fp_step *step)
{
    const bool is_sum = step->kernel == fp_kernel_add || step->kernel == fp_kernel_subtract;
    if (is_sum && step->a == step->b) {
        LAB_COUNT(LAB_DOUBLINGS);
    } else if (is_sum || step->kernel == fp_kernel_reduce_add) {
        LAB_COUNT(LAB_ADDITIONS);
        if (step->ka * step->kb != 1 && step->ka * step->kb != -1) {
            LAB_COUNT(LAB_DOUBLINGS);
        }
    } else if (step->kernel != fp_kernel_reduce) {
        LAB_COUNT(LAB_MULTIPLICATIONS);
    }
}

void fp_run(void *out, const void *a, const void *b, const fp_program *program)
{
    uint32_t scratch[program->scratch_bytes / 4 + 1]; /* a constant of each program */
    const void *const bases[] = {scratch, fp_constants, out, a, b};
    for (const fp_step *step = program->steps; step->kernel != fp_kernel_return; step++) {
        count(step);
        step->kernel(step, resolve(bases, step->out), resolve(bases, step->a),
                     resolve(bases, step->b), resolve(bases, step->c));
    }
}

#endif

/*
 * The basis of research/math/ternary/field.h, from memory to memory. It lets the common tower and
 * curve code do all that is not worth keeping in the registers.
 */
#include "research/math/ternary/field.h"

#include "research/coprocessor/firmware/driver.h"

#if FQ_NORMAL_BASIS
/* The basis sums to -1. */
const fq fq_one = {{{0, UINT32_MAX}, {0, UINT32_MAX}, {0, (1U << FQ_DEGREE % 32) - 1}}};
#else
const fq fq_one = {{{1, 0}}};
#endif

static void unary(coprocessor_operation operation, fq *r, const fq *a)
{
    coprocessor_load(REGISTER_X1, a);
    coprocessor_issue(operation, REGISTER_X1, REGISTER_X1, 0);
    coprocessor_result(r);
}

void fq_mul(fq *r, const fq *a, const fq *b)
{
    coprocessor_load(REGISTER_X1, a);
    coprocessor_load(REGISTER_X2, b);
    coprocessor_issue(OPERATION_MULTIPLY, REGISTER_X1, REGISTER_X1, REGISTER_X2);
    coprocessor_result(r);
}

void fq_cube(fq *r, const fq *a)
{
    unary(OPERATION_CUBE, r, a);
}

void fq_cube_root(fq *r, const fq *a)
{
    unary(OPERATION_CUBE_ROOT, r, a);
}

/*
 * The base field's operations, and the parts of suite.h that no common operation reaches.
 */
#include "pairing/suite.h"
#include "research/lab/field.h"
#include "research/lab/lab.h"

static bool add(const lab_call *call)
{
    return lab_binary(call, fq_add);
}

static bool multiply(const lab_call *call)
{
    return lab_binary(call, fq_mul);
}

static bool square(const lab_call *call)
{
    return lab_unary(call, fq_square);
}

static bool square_root(const lab_call *call)
{
    return lab_unary(call, fq_square_root);
}

static bool invert(const lab_call *call)
{
    return lab_unary(call, fq_invert);
}

/* For a scalar that is not a multiple of r. */
static bool multiply_generator(const lab_call *call)
{
    suite_point multiple;
    LAB_REPEAT (call) {
        suite_generator_multiply(&multiple, call->input);
    }
    suite_point_encode(call->output, &multiple);
    return true;
}

static bool value_has_order_r(const lab_call *call)
{
    suite_value value;
    mask verdict = 0;
    if (!suite_value_decode(&value, call->input)) {
        return false;
    }
    LAB_REPEAT (call) {
        verdict = suite_value_has_order_r(&value);
    }
    call->output[0] = verdict & 1;
    return true;
}

const lab_operation *suite_lab_operations(void)
{
    static const lab_operation operations[] = {
        {"field-add", 2 * FQ_BYTES, FQ_BYTES, add},
        {"field-multiply", 2 * FQ_BYTES, FQ_BYTES, multiply},
        {"field-square", FQ_BYTES, FQ_BYTES, square},
        {"field-square-root", FQ_BYTES, FQ_BYTES, square_root},
        {"field-invert", FQ_BYTES, FQ_BYTES, invert},
        {"multiply-generator", SUITE_SCALAR_BYTES, SUITE_POINT_BYTES, multiply_generator},
        {"value-has-order-r", SUITE_VALUE_BYTES, 1, value_has_order_r},
        {0},
    };
    return operations;
}

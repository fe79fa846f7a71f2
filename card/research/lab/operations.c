/*
 * The operations that every suite has, through suite.h alone.
 */
#include "base/counters.h"
#include "pairing/suite.h"
#include "research/lab/lab.h"

#define WINDOW 4

uint32_t lab_counters[LAB_COUNTERS];

static bool read_counters(const lab_call *call)
{
    for (size_t i = 0; i < LAB_COUNTERS; i++) {
        store_be32(call->output + 4 * i, lab_counters[i]);
        lab_counters[i] = 0;
    }
    return true;
}

static bool lines_bytes(const lab_call *call)
{
    store_be32(call->output, 4 * SUITE_LINES_WORDS);
    return true;
}

static bool pair_using(const lab_call *call, const uint32_t *lines)
{
    suite_point point;
    suite_value value;
    if (!suite_point_decode(&point, call->input)) {
        return false;
    }
    LAB_REPEAT (call) {
        suite_pair(&value, call->key->material, lines, &point);
    }
    suite_value_encode(call->output, &value);
    return true;
}

static bool pair(const lab_call *call)
{
    return call->key != NULL && pair_using(call, call->key->lines);
}

static bool pair_without_lines(const lab_call *call)
{
    return call->key != NULL && pair_using(call, NULL);
}

static bool multiply_point(const lab_call *call)
{
    suite_point point, multiple, work[GROUP_WORK(WINDOW)];
    if (!suite_point_decode(&point, call->input + LAB_SCALAR_BYTES)) {
        return false;
    }
    LAB_REPEAT (call) {
        group_multiply(&suite_points, &multiple, &point, call->input, LAB_SCALAR_BYTES, work,
                       WINDOW);
    }
    suite_points.identity(&point);
    if (suite_points.equal(&multiple, &point)) {
        return false; /* infinity has no encoding */
    }
    suite_point_encode(call->output, &multiple);
    return true;
}

static bool exponentiate(const lab_call *call)
{
    suite_value value, power, work[GROUP_WORK(WINDOW)];
    if (!suite_value_decode(&value, call->input + LAB_SCALAR_BYTES)) {
        return false;
    }
    LAB_REPEAT (call) {
        group_multiply(&suite_values, &power, &value, call->input, LAB_SCALAR_BYTES, work, WINDOW);
    }
    suite_value_encode(call->output, &power);
    return true;
}

const lab_operation *lab_common_operations(void)
{
    static const lab_operation operations[] = {
        {"counters", 0, sizeof lab_counters, read_counters},
        {"lines-bytes", 0, 4, lines_bytes},
        {"pair", SUITE_POINT_BYTES, SUITE_VALUE_BYTES, pair},
        {"pair-without-lines", SUITE_POINT_BYTES, SUITE_VALUE_BYTES, pair_without_lines},
        {"multiply-point", LAB_SCALAR_BYTES + SUITE_POINT_BYTES, SUITE_POINT_BYTES, multiply_point},
        {"exponentiate", LAB_SCALAR_BYTES + SUITE_VALUE_BYTES, SUITE_VALUE_BYTES, exponentiate},
        {0},
    };
    return operations;
}

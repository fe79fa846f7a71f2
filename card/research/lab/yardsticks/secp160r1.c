#include "research/lab/yardsticks/secp160r1.h"

#include "formulas.h"
#include "math/group.h"
#include "math/prime/fp.h"

#define WINDOW 4

typedef fp point[3]; /* projective */

static void identity(void *out)
{
    bytes_wipe(out, sizeof(point));
    ((fp *)out)[1] = fp_one;
}

static void add(void *out, const void *a, const void *b)
{
    secp_add(out, a, b);
}

static void twice(void *out, const void *a)
{
    secp_twice(out, a);
}

static void negate(void *out, const void *a)
{
    secp_negate(out, a);
}

bool secp160r1_multiply(const lab_call *call)
{
    static const group law = {
        .words = 3 * FP_LIMBS, .identity = identity, .add = add, .twice = twice, .negate = negate};
    const uint8_t *x = call->input + LAB_SCALAR_BYTES;
    point base, multiple, work[GROUP_WORK(WINDOW)];
    if (!fp_decode(&base[0], x) || !fp_decode(&base[1], x + FP_BYTES)) {
        return false;
    }
    base[2] = fp_one;
    LAB_REPEAT (call) {
        group_multiply(&law, multiple, base, call->input, LAB_SCALAR_BYTES, work, WINDOW);
        fp_invert(&multiple[2], &multiple[2]);
        fp_mul(&multiple[0], &multiple[0], &multiple[2]);
        fp_mul(&multiple[1], &multiple[1], &multiple[2]);
    }
    fp_encode(call->output, &multiple[0]);
    fp_encode(call->output + FP_BYTES, &multiple[1]);
    return true;
}

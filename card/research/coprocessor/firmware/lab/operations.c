/*
 * The rows of the paper's table. As there, only work in the registers is repeated and so measured,
 * except in a whole pairing, multiplication or encryption, which goes from memory to memory.
 */
#include "ibe/scheme.h"
#include "research/coprocessor/firmware/driver.h"
#include "research/coprocessor/firmware/lab/gnaf.h"
#include "research/coprocessor/firmware/pairings.h"
#include "research/coprocessor/firmware/points.h"
#include "research/lab/extended/ibe/ibe.h"
#include "research/lab/lab.h"

#define MESSAGE_BYTES    16
#define CIPHERTEXT_BYTES (POINT_BYTES + 2 * MESSAGE_BYTES)

static inline bool field(const lab_call *call, coprocessor_operation operation)
{
    fq a, b;
    const bool unary = operation == OPERATION_CUBE || operation == OPERATION_CUBE_ROOT;
    if (!fq_decode(&a, call->input) || !fq_decode(&b, call->input + (unary ? 0 : FQ_BYTES))) {
        return false;
    }
    coprocessor_load(REGISTER_X1, &a);
    coprocessor_load(REGISTER_X2, &b);
    LAB_REPEAT (call) {
        coprocessor_issue(operation, REGISTER_F0, REGISTER_X1, REGISTER_X2);
    }
    coprocessor_result(&a);
    fq_encode(call->output, &a);
    return true;
}

static bool encode_unless_infinity(const lab_call *call, const projective *a)
{
    point_encode(call->output, a);
    return !fq_equal(&a->z, &fq_zero);
}

/* Takes two points; doubling and tripling ignore the first. */
static bool curve(const lab_call *call, const coprocessor_program *program)
{
    projective a, b;
    if (!point_decode(&a, call->input) || !point_decode(&b, call->input + POINT_BYTES)) {
        return false;
    }
    load_point(REGISTER_X2, &a);
    load_point(REGISTER_X1, &b);
    LAB_REPEAT (call) {
        coprocessor_run(program);
    }
    store_point(&a);
    return encode_unless_infinity(call, &a);
}

static bool powering(const lab_call *call, void (*power)(void))
{
    fq6 f;
    if (!fq6_decode(&f, call->input)) {
        return false;
    }
    coprocessor_load(REGISTER_ONE, &fq_one);
    for (uint32_t i = 0; i < 3; i++) {
        coprocessor_load(REGISTER_F0 + i, &f.c[i].re);
        coprocessor_load(REGISTER_F3 + i, &f.c[i].im);
    }
    LAB_REPEAT (call) {
        power();
    }
    store_pairing_value(&f);
    fq6_encode(call->output, &f);
    return true;
}

static bool tate(const lab_call *call, void (*loop)(void))
{
    affine key;
    projective point;
    fq6 value;
    if (call->key == NULL || !affine_decode(&key, call->key->material) ||
        !point_decode(&point, call->input)) {
        return false;
    }
    LAB_REPEAT (call) {
        load_pairing_points(&key, &point);
        loop();
        tate_powering();
        store_pairing_value(&value);
    }
    fq6_encode(call->output, &value);
    return true;
}

static bool multiply_by_gnaf(const lab_call *call)
{
    projective base, multiple;
    if (!point_decode(&base, call->input + LAB_SCALAR_BYTES)) {
        return false;
    }
    LAB_REPEAT (call) {
        gnaf_multiply(&multiple, &base, call->input, LAB_SCALAR_BYTES);
    }
    return encode_unless_infinity(call, &multiple);
}

/* H1(identity) || master public key || sigma || message */
static bool encrypt(const lab_call *call)
{
    projective identity, master_public;
    uint8_t ciphertext[CIPHERTEXT_BYTES];
    if (!point_decode(&identity, call->input) ||
        !point_decode(&master_public, call->input + POINT_BYTES)) {
        return false;
    }
    LAB_REPEAT (call) {
        boneh_franklin_encrypt(ciphertext, call->input, &master_public,
                               call->input + 2 * POINT_BYTES, MESSAGE_BYTES);
    }
    bytes_copy(call->output, ciphertext, sizeof ciphertext);
    return true;
}

#define OPERATION(name, shape, argument)                                                           \
    static bool name(const lab_call *call)                                                         \
    {                                                                                              \
        return shape(call, argument);                                                              \
    }

OPERATION(add, field, OPERATION_ADD)
OPERATION(subtract, field, OPERATION_SUBTRACT)
OPERATION(multiply, field, OPERATION_MULTIPLY)
OPERATION(cube, field, OPERATION_CUBE)
OPERATION(cube_root, field, OPERATION_CUBE_ROOT)
OPERATION(add_points, curve, &program_point_add_affine)
OPERATION(double_point, curve, &program_point_double)
OPERATION(triple_point, curve, &program_point_triple)
OPERATION(power_tate, powering, tate_powering)
OPERATION(power_eta, powering, eta_t_powering)
OPERATION(duursma_lee, tate, duursma_lee_loop)
OPERATION(kwon, tate, kwon_loop)

const lab_operation *suite_lab_operations(void)
{
    static const lab_operation operations[] = {
        {"add", 2 * FQ_BYTES, FQ_BYTES, add},
        {"subtract", 2 * FQ_BYTES, FQ_BYTES, subtract},
        {"multiply", 2 * FQ_BYTES, FQ_BYTES, multiply},
        {"cube", FQ_BYTES, FQ_BYTES, cube},
        {"cube-root", FQ_BYTES, FQ_BYTES, cube_root},
        {"point-add", 2 * POINT_BYTES, POINT_BYTES, add_points},
        {"point-double", 2 * POINT_BYTES, POINT_BYTES, double_point},
        {"point-triple", 2 * POINT_BYTES, POINT_BYTES, triple_point},
        {"power-duursma-lee", FQ6_BYTES, FQ6_BYTES, power_tate},
        {"power-eta-t", FQ6_BYTES, FQ6_BYTES, power_eta},
        {"duursma-lee", POINT_BYTES, FQ6_BYTES, duursma_lee},
        {"kwon", POINT_BYTES, FQ6_BYTES, kwon},
        {"multiply-point-by-gnaf", LAB_SCALAR_BYTES + POINT_BYTES, POINT_BYTES, multiply_by_gnaf},
        {"encrypt", 2 * POINT_BYTES + 2 * MESSAGE_BYTES, CIPHERTEXT_BYTES, encrypt},
        {0},
    };
    return operations;
}

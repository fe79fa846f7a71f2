/*
 * The processor's side of ../rtl/coprocessor.v. The generated coprocessor_programs.h names the
 * operations, the registers and the programs, which are lists of instructions.
 *
 * fq_mul, fq_cube and fq_cube_root spoil x1 and x2. Only the registers' contents are secret: no
 * instruction or register number may depend on a secret, and no timing does.
 */
#ifndef RESEARCH_COPROCESSOR_FIRMWARE_DRIVER_H
#define RESEARCH_COPROCESSOR_FIRMWARE_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#include "chips/mips/devices.h"
#include "coprocessor_programs.h"
#include "research/math/ternary/field.h"

typedef struct {
    trits result[4];
    uint32_t instruction;
} coprocessor_ports;

/* An access waits until the last instruction is done. */
static inline volatile coprocessor_ports *coprocessor(void)
{
    return (volatile coprocessor_ports *)COPROCESSOR; // NOLINT(performance-no-int-to-ptr)
}

static inline void coprocessor_issue(coprocessor_operation operation, uint32_t target, uint32_t a,
                                     uint32_t b)
{
    coprocessor()->instruction = (uint32_t)operation << 24 | target << 16 | a << 8 | b;
}

void coprocessor_load(uint32_t target, const fq *a);

/* r = the outcome of the last instruction. */
void coprocessor_result(fq *r);

void coprocessor_store(fq *r, uint32_t source);

void coprocessor_run(const coprocessor_program *program);

#endif

/*
 * Lab operations on the base field, for a suite whose field is `fq`.
 */
#ifndef RESEARCH_LAB_FIELD_H
#define RESEARCH_LAB_FIELD_H

#include "pairing/suite.h"
#include "research/lab/lab.h"

static inline bool lab_unary(const lab_call *call, void (*operation)(fq *, const fq *))
{
    fq a, r;
    if (!fq_decode(&a, call->input)) {
        return false;
    }
    LAB_REPEAT (call) {
        operation(&r, &a);
    }
    fq_encode(call->output, &r);
    return true;
}

static inline bool lab_binary(const lab_call *call, void (*operation)(fq *, const fq *, const fq *))
{
    fq a, b, r;
    if (!fq_decode(&a, call->input) || !fq_decode(&b, call->input + FQ_BYTES)) {
        return false;
    }
    LAB_REPEAT (call) {
        operation(&r, &a, &b);
    }
    fq_encode(call->output, &r);
    return true;
}

#endif

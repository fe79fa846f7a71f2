#include "research/coprocessor/firmware/driver.h"

void coprocessor_load(uint32_t target, const fq *a)
{
    for (size_t i = 0; i < FQ_WORDS; i++) {
        trits word = a->word[i];
        coprocessor()->result[i].plus = word.plus;
        coprocessor()->result[i].minus = word.minus;
    }
    coprocessor_issue(OPERATION_LOAD, target, 0, 0);
}

void coprocessor_result(fq *r)
{
    for (size_t i = 0; i < FQ_WORDS; i++) {
        r->word[i] = (trits){coprocessor()->result[i].plus, coprocessor()->result[i].minus};
    }
}

void coprocessor_store(fq *r, uint32_t source)
{
    coprocessor_issue(OPERATION_COPY, source, source, 0);
    coprocessor_result(r);
}

/* Two at a time, each fetched while the last one runs: this keeps up with three-cycle operations.
 */
void coprocessor_run(const coprocessor_program *program)
{
    const uint32_t *next = program->instructions, *last = next + program->length - 1;
    if (program->length % 2 == 0) {
        coprocessor()->instruction = *next++;
    }
    uint32_t first = *next;
    while (next != last) {
        uint32_t second = *(const volatile uint32_t *)(next + 1);
        coprocessor()->instruction = first;
        next += 2;
        first = *(const volatile uint32_t *)next;
        coprocessor()->instruction = second;
    }
    coprocessor()->instruction = first;
}

void coprocessor_wipe(void)
{
    for (uint32_t target = 0; target < COPROCESSOR_REGISTERS; target++) {
        coprocessor_issue(OPERATION_CLEAR, target, 0, 0);
    }
}

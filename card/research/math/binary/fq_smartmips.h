/*
 * The call of the SmartMIPS multiplication, for fq.h. It needs the callee-saved registers too;
 * naming them here lets a caller save them once for all its products, which saves 18 cycles each.
 */
#ifndef RESEARCH_MATH_BINARY_FQ_SMARTMIPS_H
#define RESEARCH_MATH_BINARY_FQ_SMARTMIPS_H

static inline void fq_mul_add(fq *out, const fq *a, const fq *b, const fq *addend)
{
    register fq *first __asm__("$4") = out;
    register const fq *second __asm__("$5") = a;
    register const fq *third __asm__("$6") = b;
    register const fq *fourth __asm__("$7") = addend;
    __asm__ volatile("jal fq_mul_add_kernel"
                     :
                     : "r"(first), "r"(second), "r"(third), "r"(fourth)
                     : "$1", "$2", "$3", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15",
                       "$16", "$17", "$18", "$19", "$20", "$21", "$22", "$23", "$24", "$25", "$30",
                       "$31", "hi", "lo", "memory");
}

#endif

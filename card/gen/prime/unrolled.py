"""The kernels of card/math/prime/steps.h, unrolled: for fields whose product fits the cache."""

from functools import cache

from gen.kernels import Kernels
from gen.mips import PREAMBLE, ZERO, function
from gen.prime.field import FRACTION_BITS, Field
from gen.prime.threaded import (
    AT_KA,
    AT_KB,
    AT_OUT,
    STEP,
    TEMPORARIES,
    A,
    B,
    C,
    Columns,
    entry_and_return,
)


def _multiply(field: Field, addend: bool) -> list[str]:
    code, n = Columns(field), field.limbs
    out = ""
    for k in range(field.wide_limbs):
        for i in range(max(0, k - n + 1), min(k, n - 1) + 1):
            code.add(code.limb(A, i), code.limb(B, k - i), "secret")
        out = out or code.address(AT_OUT)
        if addend:
            code.add(code.limb(C, k))
        code.store(out, k, exact=False, last=k + 1 == field.wide_limbs)
    return code.finish()


def _square(field: Field) -> list[str]:
    """Each limb times itself, and times twice the limbs above it."""
    code, n = Columns(field), field.limbs
    out = ""

    @cache
    def doubled(j: int, with_carry: bool) -> str:
        limb = code.value("sll", code.limb(A, j), 1)
        if not with_carry or field.radix < 32:
            return limb
        return code.value("or", limb, code.value("srl", code.limb(A, j - 1), 31))

    for k in range(field.wide_limbs):
        for i in range(max(0, k - n + 1), min(k // 2, n - 1) + 1):
            j = k - i
            other = code.limb(A, i) if i == j else doubled(j, j > i + 1)
            code.add(code.limb(A, i), other, "secret")
        out = out or code.address(AT_OUT)
        code.store(out, k, exact=False, last=k + 1 == field.wide_limbs)
    return code.finish()


def _sum(field: Field, subtract: bool) -> list[str]:
    """Subtraction adds kb (~b + 1). SmartMIPS loops, to share the cache with the product."""
    n = field.limbs
    passes = 2 if field.kernels == Kernels.SMARTMIPS and n % 2 == 0 else 1
    out, ka, kb, one, end, *free = TEMPORARIES

    head = Columns(field)
    head.emit("lbu", kb, f"{AT_KB}({STEP})")
    head.emit("lbu", ka, f"{AT_KA}({STEP})")
    head.emit("li", one, 1)
    head.address(AT_OUT, out)
    head.add(kb if subtract else ZERO, one)

    body = Columns(field, accumulator_is_clear=False)
    for i in range(n // passes):
        body.add(body.limb(A, i), ka)
        body.add(body.complement(body.limb(B, i)) if subtract else body.limb(B, i), kb)
        if subtract:
            body.add(body.limb(C, i), one)
        body.store(out, i, last=i + 1 == n)
    if passes == 1:
        quick = [] if head.smart else _unweighted_sum(field, subtract)
        return [*quick, *head.schedule(free), *body.finish(free)]

    head.emit("addiu", end, A, 4 * n)
    for pointer in (A, B, *([C] if subtract else []), out):
        body.emit("addiu", pointer, pointer, 4 * n // passes)
    *loop, delay_slot = body.schedule(free)
    assert A not in delay_slot
    branch = f"    bne    {A}, {end}, 1b"
    return [*head.schedule(free), "1:", *loop, branch, delay_slot, *Columns(field).finish()]


def _unweighted_sum(field: Field, subtract: bool) -> list[str]:
    """With spare bits in a limb, weights of 1 need no multiplier. Falls through for others."""
    code = Columns(field)
    out, carry = code.address(AT_OUT), None
    for i in range(field.limbs):
        limb = code.value("subu" if subtract else "addu", code.limb(A, i), code.limb(B, i))
        if subtract:
            limb = code.value("addu", limb, code.limb(C, i))
        if carry:
            limb = code.value("addu", limb, carry)
        if i + 1 < field.limbs:
            carry = code.value("sra" if subtract else "srl", limb, field.radix)
            limb = code.value("ext", limb, 0, field.radix)
        code.emit("sw", limb, f"{4 * i}({out})")
    test = [f"    lhu    $1, {AT_KA}({STEP})", "    li     $2, 0x0101", "    bne    $1, $2, 2f"]
    return [*test, "    nop", *code.finish(), "2:"]


def _reduction_table(field: Field) -> dict[str, list[int]]:
    radix, p, inverse = field.radix, field.p, field.negated_inverse
    return {
        "folded": field.split((p * inverse + 1) >> radix),
        "p": field.split(p),
        "-p": field.split(field.r - p),
        "-1/p": [inverse],
        "1/p": [field.reciprocal],
        "last digit": [1 << (FRACTION_BITS - radix)],
        "digit before": [inverse >> (2 * radix - FRACTION_BITS)],
    }


def _reduce(field: Field, addend: bool) -> list[str]:
    """Montgomery reduction, which also subtracts the multiple of p that brings it near [0, p).

    With e = -1/p mod 2^radix, p e is -1 modulo the radix. So a column's low limb m is cancelled
    by adding m p e, which is m times the `folded` (p e + 1) / 2^radix one column up: the digit
    needs no multiplication. Only the last digit is an ordinary one, to keep the result small.
    """
    code, n, radix = Columns(field), field.limbs, field.radix
    table = _reduction_table(field)
    ka = code.value("lbu", f"{AT_KA}({STEP})")
    base = code.value("addiu", code.value("lui", "%hi(reduction_table)"), "%lo(reduction_table)")

    def add_times(rs: str, row: str, index: int = 0) -> None:
        size = "short" if table[row][index] < 1 << 16 else "full"
        if table[row][index]:
            code.add(rs, code.limb(base, offset(row) + index), size)

    def offset(row: str) -> int:
        return sum(len(table[name]) for name in list(table)[: list(table).index(row)])

    def column(k: int, digits: list[str]) -> None:
        code.add(code.limb(A, k), ka)
        for i in range(max(0, k - n), min(k, len(digits))):
            add_times(digits[i], "folded", k - 1 - i)

    digits: list[str] = []
    for k in range(n - 1):
        column(k, digits)
        digits.append(code.shift_out())
    column(n - 1, digits)

    # The result would be (ka a / R + kb b) + (last + digits[-1] e / 2^radix) p / 2^radix, but for
    # far less than p. The same sum of the top bits, over p, gives the quotient q.
    restore = code.park()
    add_times(code.low, "-1/p")
    last = code.shift_out(last=True)
    code.restart()
    code.add(code.top(A, field.wide_limbs, radix * n + field.top_shift), ka)
    if addend:
        signed = code.value("lb", f"{AT_KB}({STEP})")
        sign = code.value("sra", signed, 31)
        kb = code.value("subu", code.value("xor", signed, sign), sign)
        code.add(code.value("xor", code.top(B, n, field.top_shift), sign), kb)
        flip = sign if radix == 32 else code.value("srl", sign, 32 - radix)
    top = code.value("mflo")
    code.restart()
    add_times(top, "1/p")
    add_times(last, "last digit")
    add_times(digits[-1], "digit before")
    q = code.value("srl", code.value("mfhi"), FRACTION_BITS - 32)
    restore()
    add_times(last, "p")
    code.shift_out()

    out = code.address(AT_OUT)
    if addend:
        code.add(code.value("and", kb, sign))
    for j in range(n):
        column(n + j, digits)
        if j + 1 < n:
            add_times(last, "p", j + 1)
        if addend:
            code.add(code.value("xor", code.limb(B, j), flip), kb)
        code.add(code.limb(base, offset("-p") + j), q)  # q < 2^11 is always short
        code.store(out, j, last=j + 1 == n)
    return code.finish()


def assembly(field: Field) -> list[str]:
    entry, leave = entry_and_return(field)
    kernels = {
        "fp_kernel_square": _square(field),
        "fp_kernel_reduce": _reduce(field, addend=False),
        "fp_kernel_return": leave,
        "fp_run": entry,
        "fp_kernel_add": _sum(field, subtract=False),
        "fp_kernel_subtract": _sum(field, subtract=True),
        "fp_kernel_multiply_add": _multiply(field, addend=True),
        "fp_kernel_reduce_add": _reduce(field, addend=True),
    }
    lines = [PREAMBLE, '.section .text.kernels, "ax"', ".balign 16"]
    if field.kernels == Kernels.SMARTMIPS:
        # A second product kernel would cost more in misses than it saves.
        lines += [".globl fp_kernel_multiply", "fp_kernel_multiply = fp_kernel_multiply_add"]
    else:
        kernels["fp_kernel_multiply"] = _multiply(field, addend=False)
    for name, code in kernels.items():
        lines += function(name, code)
    # In RAM, since a real chip's flash may have wait states that the model lacks.
    lines += ["\n.data", ".balign 4", "reduction_table:"]
    for name, row in _reduction_table(field).items():
        lines.append(f"    .word {', '.join(map(hex, row))} /* {name} */")
    return lines

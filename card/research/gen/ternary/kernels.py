"""`block_convolve` of card/research/math/ternary/trinomial/block.h in assembly."""

from gen.mips import CALLEE_SAVED, GENERAL, PREAMBLE, function

_BIAS = 0x81818181
_ROW = 12  # bytes
# Offsets in block_work.
_B = 8 * _ROW
_SUM = _B + 15 * _ROW


def _kernel(lines: list[str]) -> str:
    code = [line if line.endswith(":") else f"    {line}" for line in lines]
    head = '.section .text.kernels, "ax"', ".balign 4"
    return "\n".join([*head, *function("block_convolve", code), ""])


def arm() -> str:
    """A class's six words stay in registers: no byte overflows, so any two make an accumulator."""
    pair_of_rows = [
        "ldmdb r12!, {r6-r8}",
        "ldmia lr!, {r9-r11}",
        *(f"smlal r{i + j}, r{i + j + 1}, r{6 + i}, r{9 + j}" for i in range(3) for j in range(3)),
    ]
    lines = ["push {r4-r11, lr}", f"add r12, r0, #{_B}", f"add lr, r0, #{_B + 7 * _ROW}"]
    lines += [f"add r1, r0, #{_SUM + 16 * _ROW}", "push {r1, r12}"]  # past sum[k] and past a[k]
    lines += ["1:", "adr r0, 2f", "ldm r0, {r0-r5}", *pair_of_rows * 8]
    lines += ["pop {r9, r10}", "stmdb r9!, {r0-r5}", "ldmdb r10, {r0-r2}"]
    lines += [f"lsl r{i}, r{i}, #4" for i in range(3)]
    lines += ["stmdb r10!, {r0-r2}", "cmp r10, r12", "popeq {r4-r11, pc}", "push {r9, r10}"]
    lines += [f"add r12, r12, #{8 * _ROW}", f"sub lr, lr, #{9 * _ROW}", "b 1b"]
    return _kernel([*lines, "2:", f".fill 6, 4, {_BIAS:#x}"])


def mips() -> str:
    """All of `a` stays in registers, and a load follows each multiplication.

    The load hides the multiplier's second cycle, and with it the early-out. The loop over the
    classes goes through a stub for each, which scales that class's registers.
    """
    b, sums = "$4", "$5"
    *a, t0, t1 = (register for register in GENERAL if register not in (b, sums))
    stub, bias = 4 * len(CALLEE_SAVED), 4 * len(CALLEE_SAVED) + 4
    frame = -(-(bias + 4) // 8) * 8

    def saved(name: str) -> list[str]:
        return [f"{name} {register}, {4 * i}($sp)" for i, register in enumerate(CALLEE_SAVED)]

    lines = [f"addiu $sp, $sp, {-frame}", *saved("sw")]
    lines += [f"li {t0}, {_BIAS:#x}", f"sw {t0}, {bias}($sp)"]
    lines += [f"la {t0}, 2f", f"sw {t0}, {stub}($sp)", f"addiu {sums}, {b}, {_SUM + 14 * _ROW}"]
    lines += [f"lw {register}, {4 * i}({b})" for i, register in enumerate(a)]

    lines += ["1:", f"lw {t1}, {bias}($sp)"]
    for word in range(5):
        terms = [(i, w) for i in range(8) for w in range(3) if 0 <= word - w < 3]
        loads = [f"{_B + (14 - i) * _ROW + 4 * (word - w)}({b})" for i, w in terms]
        lines += [f"lw {t0}, {bias}($sp)", f"mtlo {t1}", f"mthi {t0}"]
        lines += [f"lw {t0}, {loads[0]}", f"lw {t1}, {loads[1]}"]
        for n, (i, w) in enumerate(terms):
            t = (t0, t1)[n % 2]
            lines += [f"madd {a[3 * i + w]}, {t}"]
            lines += [f"lw {t}, {loads[n + 2]}" if n + 2 < len(terms) else "nop"]
        lines += [f"mflo {t0}", f"mfhi {t1}", f"sw {t0}, {4 * word}({sums})"]
    lines += [f"lw {t0}, {stub}($sp)", f"sw {t1}, 20({sums})", f"addiu {b}, {b}, {-_ROW}"]
    lines += [f"addiu {t1}, {t0}, 16", f"addiu {sums}, {sums}, {-2 * _ROW}"]
    lines += [f"jr {t0}", f"sw {t1}, {stub}($sp)", "2:"]

    for k in range(7, 0, -1):
        *first, last = (f"sll {register}, {register}, 4" for register in a[3 * k : 3 * k + 3])
        lines += [*first, "b 1b", last]
    lines += [*reversed(saved("lw")), "jr $ra", f"addiu $sp, $sp, {frame}"]
    return PREAMBLE + _kernel(lines)

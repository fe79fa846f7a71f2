"""What all MIPS kernels of card/math/prime/steps.h share, with or without SmartMIPS.

They are threaded code. Each runs one step, column by column in the multiplier's accumulator, and
jumps to the next step's kernel, having found that step's operands while it waited for the
multiplier. No register is saved on the way, and no code runs between two kernels.
"""

from collections.abc import Callable

from gen.kernels import Kernels
from gen.mips import CALLEE_SAVED, GENERAL, RA, SP, ZERO, Block
from gen.prime.field import Field

# struct fp_step. An operand holds the number of a base above OFFSET_BITS bits of offset.
_KERNEL, AT_OUT, AT_A, AT_B, AT_C, AT_KA, AT_KB, _STEP_BYTES = 0, 4, 6, 8, 10, 12, 13, 16
OFFSET_BITS = 13
_BASES = 5  # at the bottom of the stack frame
_SAVED = [(register, 4 * (_BASES + 1 + i)) for i, register in enumerate(CALLEE_SAVED)]
WORK = _SAVED[-1][1] + 4  # where the frame has room for the kernels

STEP, A, B, C = "$16", "$17", "$18", "$19"
TEMPORARIES = [register for register in GENERAL if register not in (STEP, A, B, C)]


class Columns(Block):
    """Code that sums a column at a time. Factors in rt are public unless marked secret."""

    def __init__(self, field: Field, accumulator_is_clear: bool = True) -> None:
        super().__init__()
        self.field = field
        self.smart = field.kernels == Kernels.SMARTMIPS
        self._starts = accumulator_is_clear

    def limb(self, pointer: str, index: int) -> str:
        return self.value("lw", f"{4 * index}({pointer})")

    def small(self, number: int) -> str:
        return self.value("li", number)

    def add(self, rs: str, rt: str | None = None, size: str = "short") -> None:
        """accumulator += rs * rt"""
        if size == "secret" and not self.smart:
            size = "full"  # Padding would cost a third more instructions.
        self.emit("multu" if self._starts else "maddu", rs, rt or self.small(1), rt=size)
        self._starts = False

    def restart(self) -> None:
        self._starts = True

    def shift_out(self, exact: bool = True, last: bool = False) -> str:
        """Take the low limb off the accumulator. Unless `exact`, it may overlap the next limb."""
        if self.smart:
            return self.value("mflhxu")
        radix = self.field.radix
        low = self.value("mflo")
        if not last:
            self.restart()
            self.add(self.value("mfhi"), self.small(1 << (32 - radix)))
            if exact:
                self.add(self.value("srl", low, radix))
        return self.value("ext", low, 0, radix) if exact else low

    def shift_out_to(self, register: str) -> None:
        if self.smart:
            self.emit("mflhxu", register)
        else:
            self.emit("move", register, self.shift_out())

    def store(self, pointer: str, index: int, exact: bool = True, last: bool = False) -> None:
        self.emit("sw", self.shift_out(exact, last), f"{4 * index}({pointer})")

    def park(self) -> Callable[[], None]:
        """Move the accumulator to registers. Returns the way back; `self.low` is its low word."""
        saves = ["mflhxu"] * 3 if self.smart else ["mflo", "mfhi"]
        restores = ["mtlhx"] * 3 if self.smart else ["mthi", "mtlo"]
        words = [self.value(name) for name in saves]
        self.low = words[0]
        self.restart()

        def restore() -> None:
            for name, word in zip(restores, reversed(words), strict=True):
                self.emit(name, word)
            self._starts = False

        return restore

    def complement(self, limb: str) -> str:
        flipped = self.value("nor", limb, ZERO)
        return flipped if self.smart else self.value("ext", flipped, 0, self.field.radix)

    def top(self, pointer: str, limbs: int, position: int) -> str:
        """A number's bits from `position` up, which fit a word."""
        index, shift = divmod(position, self.field.radix)
        top = self.value("srl", self.limb(pointer, index), shift)
        if index + 1 == limbs or self.field.radix - shift == 32:
            return top
        above = self.value("sll", self.limb(pointer, index + 1), self.field.radix - shift)
        return self.value("addu", top, above)

    def address(self, member: int, register: str | None = None) -> str:
        """Resolve one of a step's operands."""
        if register:
            self.emit("lhu", register, f"{member}({STEP})")
        operand = register or self.value("lhu", f"{member}({STEP})")
        index = self.value("srl", operand, OFFSET_BITS)
        if self.smart:
            base = self.value("lwxs", index, SP)
        else:
            base = self.limb(self.value("addu", self.value("sll", index, 2), SP), 0)
        if not register:
            return self.value("addu", operand, base)
        self.emit("addu", register, operand, base)
        return register

    def finish(self, registers: list[str] = TEMPORARIES, advance: int = _STEP_BYTES) -> list[str]:
        """Fetch the next step, and jump to its kernel."""
        self.emit("addiu", STEP, STEP, advance)
        kernel = self.value("lw", f"{_KERNEL}({STEP})")
        for member, register in (AT_A, A), (AT_B, B), (AT_C, C):
            self.address(member, register)
        self.emit("jr", kernel)
        return self.schedule(registers, spare=2 if self.smart else 1)


def entry_and_return(field: Field, work_limbs: int = 0) -> tuple[list[str], list[str]]:
    """fp_run(out, a, b, program) keeps the bases, the saved registers and scratch on the stack."""
    frame = (WORK + 4 * work_limbs + 7) // 8 * 8
    entry = [
        "lw     $8, 4($7)",
        f"move   $9, {SP}",
        f"lui    $10, %hi(fp_constants - {1 << OFFSET_BITS})",
        f"subu   $8, {SP}, $8",
        f"addiu  {SP}, $8, {-frame}",
        f"sw     $9, {4 * _BASES}({SP})",
        *(f"sw     {register}, {at}({SP})" for register, at in _SAVED),
        f"lw     {STEP}, 0($7)",
        # Each base is less its own number, as operands carry it.
        f"addiu  $10, $10, %lo(fp_constants - {1 << OFFSET_BITS})",
        *(f"addiu  ${4 + i}, ${4 + i}, {-(2 + i) << OFFSET_BITS}" for i in range(3)),
        *(f"sw     ${number}, {4 * i}({SP})" for i, number in enumerate((8, 10, 4, 5, 6))),
    ]
    leave = [
        *(f"lw     {register}, {at}({SP})" for register, at in reversed(_SAVED)),
        f"jr     {RA}",
        f"lw     {SP}, {4 * _BASES}({SP})",
    ]
    fetch = Columns(field).finish(advance=0)
    return [f"    {line}" for line in entry] + fetch, [f"    {line}" for line in leave]

"""Addition, multiplication and squaring with MULTP and MADDP, in under 2 KB together.

A product is scanned column by column in the accumulator. Each of the low words that leaves it is
a Montgomery quotient digit, whose multiple of f joins later columns. MADDP takes two cycles
whatever its operands, and the loads and stores run in the second.
"""

from gen.mips import PREAMBLE, RA, SP, Block, function
from research.gen.binary.field import MODULUS, WORDS, words

OUT, A, B, ADDEND = "$4", "$5", "$6", "$7"
# The card takes no interrupts and has no global pointer, so $26 to $28 are free.
SCRATCH = tuple(f"${number}" for number in (1, 2, 3, *range(8, 16), *range(24, 29)))
# fq_smartmips.h tells the compiler that a multiplication overwrites these too.
BORROWED = tuple(f"${number}" for number in (*range(16, 24), 30))

# The lowest word of f is 1: it only cancels the digit, which has left the accumulator by then.
MODULUS_WORDS = {at: word for at, word in enumerate(words(MODULUS)) if at > 0 and word != 0}

Columns = list[list[tuple[str, str]]]  # the addresses of each column's pairs of factors


def product_columns() -> Columns:
    """Odd columns run backwards, and so start on the words that the last one ended on."""
    return [
        [
            (f"{4 * i}({A})", f"{4 * (at - i)}({B})")
            for i in range(WORDS)[:: -1 if at % 2 else 1]
            if 0 <= at - i < WORDS
        ]
        for at in range(2 * WORDS)
    ]


def square_columns() -> Columns:
    return [[] if at % 2 else [(f"{2 * at}({A})",) * 2] for at in range(2 * WORDS)]


def montgomery(columns: Columns, *, addend: bool, digits_on_stack: bool) -> Block:
    """Output word i follows the last use of the inputs' word i, so they may be the same."""
    block = Block()
    digits: list[str] = []
    instruction = "multp"
    for at, column in enumerate(columns):
        if digits_on_stack and at > 0 and at % min(MODULUS_WORDS) == 0:
            block.emit("move", SP, SP)  # A load may pass a store, but not a write to their base.
        for addresses in column:
            block.emit(instruction, *(block.value("lw", address) for address in addresses))
            instruction = "maddp"
        for distance, word in MODULUS_WORDS.items():
            if 0 <= (i := at - distance) < WORDS:
                digit = block.value("lw", f"{4 * i}({SP})") if digits_on_stack else digits[i]
                block.emit("maddp", digit, block.value("li", word))

        result, offset = block.value("mflhxu"), 4 * (at % WORDS)
        if at < WORDS and digits_on_stack:
            block.emit("sw", result, f"{offset}({SP})")
        elif at < WORDS:
            digits.append(result)
        else:
            if addend:
                result = block.value("xor", result, block.value("lw", f"{offset}({ADDEND})"))
            block.emit("sw", result, f"{offset}({OUT})")
    return block


def multiplication() -> list[str]:
    block = montgomery(product_columns(), addend=True, digits_on_stack=True)
    code = block.schedule(SCRATCH + BORROWED, spare=1)
    return [f"    addiu  {SP}, {-4 * WORDS}", *code, f"    addiu  {SP}, {4 * WORDS}"]


def squaring() -> list[str]:
    block = montgomery(square_columns(), addend=False, digits_on_stack=False)
    return block.schedule((*SCRATCH, B, ADDEND))


def addition() -> list[str]:
    block = Block()
    for offset in range(0, 4 * WORDS, 4):
        a, b = (block.value("lw", f"{offset}({source})") for source in (A, B))
        block.emit("sw", block.value("xor", a, b), f"{offset}({OUT})")
    return block.schedule(SCRATCH)


def returning(code: list[str]) -> list[str]:
    """The last instruction goes into the return's delay slot."""
    return [*code[:-1], f"    jr     {RA}", code[-1]]


def assembly() -> str:
    """Miller's loop follows, and overflows the cache onto the first kernel: the least called."""
    kernels = {"fq_square": squaring, "fq_mul_add_kernel": multiplication, "fq_add": addition}
    lines = [PREAMBLE, '.section .text.kernels, "ax"']
    for name, write in kernels.items():
        lines += function(name, returning(write()))
    return "\n".join([*lines, ""])

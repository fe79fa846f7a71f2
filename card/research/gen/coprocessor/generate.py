"""generate.py BASIS KERNELS FOLDER"""

import sys
from pathlib import Path
from typing import NamedTuple

from research.gen.coprocessor import curve
from research.gen.coprocessor.assembler import NAMES, REGISTERS, Operation, Program
from research.gen.coprocessor.pairings import Pairings
from research.gen.ternary.parameters import initialiser, suite_files


class Suite(NamedTuple):
    degree: int
    normal_basis: bool
    cofactor: int
    x: str  # of the generator, highest coordinate first
    y: str


SUITES = {  # by basis
    "polynomial": Suite(
        97,
        False,
        7,
        "01200202011012221222011101100212112002011022201200"
        "02020100000101210102101100011022002022011221102",
        "20120111221000010012010002111100112012111021000020"
        "10212002120101001122012012021011211002120011102",
    ),
    "normal": Suite(
        89,
        True,
        7 * 1069 * 2137,
        "12102222012111010212212122121222101220210112221211211121100212212220200011211200102200101",
        "11011201110111021220020021210000001122021210010011120201001102020102010201000020020221100",
    ),
}


def header(suite: Suite, programs: dict[str, Program]) -> str:
    operations = ", ".join(f"OPERATION_{each.name} = {each.value}" for each in Operation)
    generator = (initialiser([int(c) for c in reversed(text)]) for text in (suite.x, suite.y))
    return f"""#include <stddef.h>
#include <stdint.h>
#define COPROCESSOR_REGISTERS {REGISTERS}
#define SUITE_GENERATOR {{{", ".join(generator)}}}
typedef enum {{{operations}}} coprocessor_operation;
enum {{{", ".join(f"REGISTER_{name.upper()}" for name in NAMES)}}};
typedef struct {{ size_t length; const uint32_t *instructions; }} coprocessor_program;
extern const coprocessor_program {", ".join(f"program_{name}" for name in programs)};
"""


def definition(name: str, program: Program) -> str:
    instructions = program.assemble()
    words = "".join(
        f"    {each.word:#010x}, /* {each.operation.name} */\n" for each in instructions
    )
    return (
        f"static const uint32_t {name}[] = {{\n{words}}};\n"
        f"const coprocessor_program program_{name} = {{{len(instructions)}, {name}}};\n"
    )


def main(basis: str, _kernels: str, folder: str) -> None:
    suite = SUITES[basis]
    programs = Pairings(suite.degree).programs() | curve.programs(suite.degree)
    files = suite_files(
        suite.degree,
        suite.cofactor,
        FQ_NORMAL_BASIS=int(suite.normal_basis),
        # The key, decoded. Loading a stored cube would take longer than computing it.
        SUITE_LINES_WORDS=2 * 2 * -(-suite.degree // 32),
    )
    files["coprocessor_programs.h"] = header(suite, programs)
    definitions = "".join(definition(*named) for named in programs.items())
    files["coprocessor_programs.c"] = f'#include "coprocessor_programs.h"\n{definitions}'
    for file, text in files.items():
        Path(folder, file).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The simulator against QEMU, on plain MIPS32: the same results and the same instruction count."""

import random
import subprocess
from pathlib import Path

import pytest

from ibecard.build.firmware import Image
from ibecard.build.toolchain import cc
from ibecard.lab.run import run
from mips_programs import CODE, DATA, SYSCALL, i_type, load_constant, r_type, write_elf
from support import require_program, vectors

HERE = Path(__file__).parent

BASE = 28  # points to the data throughout
EDGES = 0, 1, 31, 32, 0x7FFF, 0x8000, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF
SCRATCH_BYTES, DATA_BYTES = 256, 4096
# By opcode, of the loads and stores.
ALIGNMENTS = dict.fromkeys([0x20, 0x22, 0x24, 0x26, 0x28, 0x2A, 0x2E], 1)
ALIGNMENTS |= {0x21: 2, 0x25: 2, 0x29: 2, 0x23: 4, 0x2B: 4}


@pytest.fixture(scope="module")
def qemu(tmp_path_factory):
    program = require_program("qemu-mipsel")
    plugin = tmp_path_factory.mktemp("plugin") / "count.so"
    cc("-shared", "-fPIC", HERE / "count_instructions.c", "-o", plugin)

    def qemu(elf):
        command = program, "-cpu", "24Kc", "-plugin", plugin, elf
        result = subprocess.run(command, capture_output=True, check=True, timeout=60)
        return result.stdout, int(result.stderr)

    return qemu


def random_instruction(rng):
    s, t, d = (rng.randrange(12) for _ in range(3))
    k, sa = rng.choice([*EDGES, *[rng.getrandbits(16)] * 10]), rng.randrange(32)
    access, size = rng.choice(list(ALIGNMENTS.items()))
    three = 0x04, 0x06, 0x46, 0x07, 0x0A, 0x0B, 0x21, 0x23, 0x24, 0x25, 0x26, 0x27, 0x2A, 0x2B
    multiplications = 0x18, 0x19, 0x1A, 0x1B, 0x70000000, 0x70000001, 0x70000004, 0x70000005
    return rng.choice(
        [
            *[r_type(rng.choice((*three, 0x70000002)), s, t, d)] * 3,
            *[i_type(rng.randrange(0x09, 0x0F), s, t, k)] * 2,
            *[i_type(access, BASE, t, rng.randrange(0, SCRATCH_BYTES, size))] * 3,
            r_type(rng.choice([0x00, 0x02, 0x03, 0x00200002]), 0, t, d, sa),
            r_type(rng.choice(multiplications), s, t),
            rng.choice([r_type(0x10, rd=d), r_type(0x12, rd=d), r_type(0x11, s), r_type(0x13, s)]),
            rng.choice(
                [i_type(0x0F, 0, t, k), r_type(rng.choice([0x70000020, 0x70000021]), s, d, d)]
            ),
            rng.choice(
                [
                    r_type(0x7C000000, s, t, rng.randrange(32 - sa), sa),
                    r_type(0x7C000004, s, t, rng.randrange(sa, 32), sa),
                    r_type(rng.choice([0x7C0000A0, 0x7C000420, 0x7C000620]), 0, t, d),
                ]
            ),
        ]
    )


def random_branch(rng, address, likely):
    """A jump over its delay slot and two more instructions."""
    s, t = rng.randrange(12), rng.randrange(12)
    return rng.choice(
        [
            i_type(rng.choice([4, 5]) + 0x10 * likely, s, t, 3),
            i_type(rng.choice([6, 7]) + 0x10 * likely, s, 0, 3),
            i_type(1, s, rng.choice([0x00, 0x01, 0x10, 0x11]) + 2 * likely, 3),
            rng.choice([2, 3]) << 26 | (address + 16) >> 2,
        ]
    )


def random_program(rng, likely):
    """Rounds of random instructions; after each, registers and accumulator go to the output."""
    words = [*load_constant(BASE, DATA), r_type(0x19), *load_constant(31, 0)]
    for saved in range(SCRATCH_BYTES, DATA_BYTES - 64, 64):
        for register in range(1, 12):
            words += load_constant(register, rng.choice([rng.choice(EDGES), rng.getrandbits(32)]))
        for _ in range(8):
            words += [random_branch(rng, CODE + 4 * len(words), likely)]
            words += [random_instruction(rng) for _ in range(6)]
        words += [r_type(0x10, rd=12), r_type(0x12, rd=13)]
        words += [i_type(0x2B, BASE, r, saved + 4 * i) for i, r in enumerate([*range(14), 31])]
    for call, arguments in (4004, (1, DATA, DATA_BYTES)), (4001, (0,)):
        for register, value in (2, call), *enumerate(arguments, 4):
            words += load_constant(register, value)
        words += [SYSCALL]
    return words


@pytest.mark.parametrize("seed", range(16))
def test_random_programs(qemu, tmp_path, seed):
    rng, likely = random.Random(seed), seed % 2
    elf = write_elf(tmp_path / "elf", random_program(rng, likely), rng.randbytes(DATA_BYTES))
    ours = run(elf, "mips32")
    output, instructions = qemu(elf)
    assert ours.output == output
    assert len(output) == DATA_BYTES
    if not likely:  # QEMU counts an annulled delay slot as an instruction, and we as a stall
        assert ours.cost.instructions == instructions


def test_the_real_pairing(qemu, tmp_path):
    case, image = vectors("bf-bls12-381")["valid"][0], Image(chip="mips32")
    recipe, generated = image.recipe(), image.generated()
    sources = [path for path in recipe.sources(generated) if path.parent.name not in ("os", "mips")]
    (tmp_path / "case.c").write_text(
        "".join(
            f"const unsigned char {name}[] = {{{','.join(map(str, bytes.fromhex(case[field])))}}};"
            for name, field in (("key", "private_key"), ("encoded_point", "U"))
        )
    )
    cc(
        *recipe.compile_flags(generated),
        *("-nostdlib", "-Wl,-e,start", "-Wl,--gc-sections"),
        tmp_path / "case.c",
        *(HERE / "pairing_program.c", *sources),
        *("-o", tmp_path / "elf"),
    )
    ours = run(tmp_path / "elf")
    assert ours.output.hex() == case["pairing"]
    assert (ours.output, ours.cost.instructions) == qemu(tmp_path / "elf")

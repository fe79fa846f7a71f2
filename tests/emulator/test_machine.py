"""Calls, profiles, snapshots and stops, and `lab run` on programs that are not ours."""

import ctypes
import json
import random

import pytest
from click.testing import CliRunner

from ibecard.build.card_gen import SOURCES
from ibecard.cli import main
from ibecard.emulator.counts import Counts
from ibecard.emulator.library import Stop
from ibecard.emulator.machine import Machine, Stopped
from mips_programs import (
    CODE,
    DATA,
    NOP,
    RETURN,
    SYSCALL,
    compile_program,
    i_type,
    load_constant,
    r_type,
    write_elf,
)

SOURCE = """
#include <stdint.h>
#define KEEP __attribute__((noinline))

uint32_t total = 100;
const uint32_t table[4] = {1, 2, 3, 4};

KEEP uint32_t weigh(uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f)
{ return total + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f; }
KEEP uint32_t look_up(uint32_t i) { return table[i]; }
KEEP uint32_t recurse(uint32_t n)
{ volatile uint32_t pad[62]; pad[n % 62] = n; return n ? recurse(n - 1) + pad[n % 62] : 0; }
KEEP uint32_t peek(volatile uint32_t *address) { return *address; }
KEEP void poke(volatile uint32_t *address) { *address = 7; }
uint32_t start(void) { return recurse(20) + look_up(total & 3); }
"""


@pytest.fixture(scope="module")
def elf(tmp_path_factory):
    memory = SOURCES / "card/chips/memory.c"
    return compile_program(tmp_path_factory.mktemp("program"), SOURCE, "mips32", memory)


@pytest.fixture
def machine(elf):
    return Machine(elf, "mips32")


def lab_run(*arguments):
    return CliRunner().invoke(main, ["lab", "run", *map(str, arguments)])


def test_a_call_takes_arguments_in_registers_and_on_the_stack(machine):
    assert machine.call("weigh", 1, 2, 3, 4, 5, -1).value == 100 + 1 + 4 + 9 + 16 + 25 - 6


def test_memcpy_and_memset_at_every_alignment_and_length(machine):
    area, rng = machine.ram.address + 1024, random.Random(0)
    for length in range(40):
        for to, source in (0, 64), (1, 64), (4, 66), (3, 67):
            expected = bytearray(rng.randbytes(128))
            machine.write(area, expected)
            assert machine.call("memcpy", area + to, area + source, length).value == area + to
            expected[to : to + length] = expected[source : source + length]
            machine.call("memset", area + source, 0x1AB, length)
            expected[source : source + length] = b"\xab" * length
            assert machine.read(area, 128) == expected


def test_buffers_are_copied_in_and_out(machine):
    out = bytearray(5)
    machine.call("memcpy", out, b"hello", 5)
    assert out == b"hello"


def test_flash_loads_and_a_warm_cache_are_counted(machine):
    cold, warm = machine.call("look_up", 2), machine.call("look_up", 2, cold=False)
    assert (cold.value, cold.counts.flash_loads, warm.counts.misses) == (3, 1, 0)
    assert cold.counts.misses > 0


def test_the_deepest_stack_grows_by_a_frame_a_call(machine):
    one, two, ten = (machine.call("recurse", depth).stack_bytes for depth in (0, 1, 9))
    assert one >= 248
    assert (two, ten) == (2 * one, 10 * one)


def test_the_profile_adds_up(machine):
    machine.start_measurement(profile=True)
    counts = machine.call("start").counts
    assert list(machine.profile())[:1] == ["recurse"]
    assert sum(machine.profile().values(), Counts()) == counts


def test_a_snapshot_resumes_from_any_instruction(machine):
    machine.enter(machine.program.symbols["start"])
    start = machine.snapshot()
    machine.run()
    expected = machine.counts, machine.state.r[:32]
    for pause in range(expected[0].instructions):
        machine.restore(start)
        machine.run(pause)
        machine.restore(machine.snapshot())
        machine.run()
        assert (machine.counts, machine.state.r[:32]) == expected


@pytest.mark.parametrize(("skipped", "result"), [(0, 2 + 4 + 8), (1, 8)])
def test_a_skipped_branch_falls_through_and_a_skipped_slot_still_jumps(tmp_path, skipped, result):
    words = [i_type(4, 0, 0, 2), *(i_type(0x0D, 2, 2, bit) for bit in (2, 4, 8)), *RETURN]
    machine = Machine(write_elf(tmp_path / "elf", words))
    machine.run(skipped)
    machine.skip()
    machine.run()
    assert machine.state.r[2] == result


def test_a_coprocessor_sees_accesses_and_can_stall(machine):
    clock_type, seen = ctypes.POINTER(ctypes.c_uint64), []
    word, context = ctypes.c_uint32, ctypes.c_void_p

    @ctypes.CFUNCTYPE(word, context, word, clock_type)
    def read(context, offset, clock):
        clock[0] += 50
        return context + offset

    @ctypes.CFUNCTYPE(None, context, word, word, clock_type)
    def write(_context, offset, value, _clock):
        seen.append((offset, value))

    machine.attach(1000, *(ctypes.cast(function, context).value for function in (read, write)))
    call = machine.call("peek", 0xB9000008)
    machine.call("poke", 0xB900000C)
    assert (call.value, call.counts.stalls, seen) == (1008, 50, [(12, 7)])


@pytest.mark.parametrize(
    ("function", "argument", "message"),
    [
        ("peek", 4, "load from 0x00000004, outside memory, at 0x.* in peek"),
        ("peek", 0xB9000000, "load from 0xb9000000"),
        ("peek", 6, "unaligned access to 0x00000006"),
        ("poke", 0x80119400, "store to 0x80119400, outside RAM"),  # flash is locked
        ("recurse", 1000, "the stack ran into the variables at 0x.* in recurse"),
    ],
)
def test_stops_say_what_and_where(machine, function, argument, message):
    with pytest.raises(Stopped, match=message):
        machine.call(function, argument)


@pytest.mark.parametrize(
    ("word", "stop"),
    [
        (r_type(0x20, 4, 4, 2), Stop.OVERFLOW),  # add
        (r_type(0x22, 5, 4, 2), Stop.OVERFLOW),  # sub
        (i_type(0x08, 4, 2, 1), Stop.OVERFLOW),
        (i_type(0x08, 4, 2, -1), Stop.LIMIT),
        *((r_type(function, 4, 5), Stop.TRAP) for function in (0x30, 0x33, 0x36)),
        *((r_type(function, 4, 5), Stop.LIMIT) for function in (0x31, 0x32, 0x34)),
        *((i_type(1, 5, condition, -2), Stop.TRAP) for condition in (0x08, 0x09, 0x0C)),
        *((i_type(1, 5, condition, -2), Stop.LIMIT) for condition in (0x0A, 0x0B, 0x0E)),
        (0x0000000D, Stop.TRAP),
    ],
)
def test_exceptions(tmp_path, word, stop):
    machine = Machine(write_elf(tmp_path / "elf", [word, NOP]))
    machine.state.r[4:6] = 0x7FFFFFFF, 0xFFFFFFFE
    assert machine.run(1) == stop


def test_lab_run_reports_a_compiled_program(elf):
    report = json.loads(lab_run(elf, "--profile").stdout)
    assert report["exit_status"] == 211
    assert report["cycles"] > report["instructions"] > 200
    assert 21 * 248 < report["ram_bytes"] < 21 * 300
    assert next(iter(report["profile"])) == "recurse"


@pytest.mark.parametrize(("word", "chip"), [(0x00850459, "smartmips"), (0x7C041420, "mips32")])
def test_lab_run_picks_the_chip_that_has_the_instructions(tmp_path, word, chip):
    assert json.loads(lab_run(write_elf(tmp_path / "elf", [word, *RETURN])).stdout)["chip"] == chip


def test_lab_run_lifts_the_ram_limit(tmp_path):
    elf = write_elf(tmp_path / "elf", [i_type(9, 29, 29, -20000), i_type(0x2B, 29, 0, 0), *RETURN])
    assert "--ram" in lab_run(elf).stderr
    assert json.loads(lab_run(elf, "--ram", "32K").stdout)["ram_bytes"] == 20064


@pytest.mark.parametrize(("top", "ram_bytes"), [(DATA + 64, 64), (DATA + 4096, 64 + 32)])
def test_a_program_may_set_its_own_stack(tmp_path, top, ram_bytes):
    words = [*load_constant(29, top), i_type(9, 29, 29, -32), *RETURN]
    assert json.loads(lab_run(write_elf(tmp_path / "elf", words)).stdout)["ram_bytes"] == ram_bytes


def test_a_frame_of_variable_size_cannot_overflow_unseen(tmp_path):
    grow = [r_type(0x23, 29, 4, 8), i_type(9, 8, 29, -32)]  # sp = (sp - a0) - 32
    machine = Machine(write_elf(tmp_path / "elf", [*grow, *RETURN]))
    machine.state.r[4] = len(machine.ram.data) - 32
    assert machine.run() == Stop.STACK_OVERFLOW


@pytest.mark.parametrize("loop", [i_type(4, 0, 0, -1), 2 << 26 | (CODE + 4) >> 2])
def test_a_program_may_end_in_an_endless_loop(tmp_path, loop):
    result = lab_run(write_elf(tmp_path / "elf", [NOP, loop, NOP]))
    assert json.loads(result.stdout)["instructions"] == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([NOP, 0x46000000], "illegal instruction 0x46000000 for mips32 at 0x00400004"),
        ([NOP], "jump outside the code"),
        ([SYSCALL], "unknown system call 0"),
        ([NOP, i_type(4, 0, 0, -2), NOP], "limit on instructions"),
    ],
)
def test_lab_run_fails_in_one_line_and_a_hint(tmp_path, words, message):
    result = lab_run(write_elf(tmp_path / "elf", words), "--limit", 1000)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 2)
    assert message in result.stderr


def test_damaged_programs_never_give_a_traceback(tmp_path):
    good, rng = write_elf(tmp_path / "elf", RETURN).read_bytes(), random.Random(0)
    damaged = [good[:length] for length in (0, 10, 60, 0x1010, len(good) - 2)]
    for _ in range(150):
        place = rng.randrange(116)
        damaged.append(good[:place] + rng.randbytes(1) + good[place + 1 :])
    for contents in damaged:
        (tmp_path / "elf").write_bytes(contents)
        result = lab_run(tmp_path / "elf", "--limit", 1000)
        assert result.exit_code == 0 or result.stderr.startswith("ibecard: error"), result.exception

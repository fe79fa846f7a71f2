"""Runs anyone's bare-metal MIPS program on the simulated chip."""

import os
from dataclasses import dataclass
from pathlib import Path

from ibecard.build.firmware import simulated_chips
from ibecard.emulator.counts import Cost, Counts
from ibecard.emulator.library import PORT_BYTES, Stop
from ibecard.emulator.machine import A0, RETURN_ADDRESS, RUN_LIMIT, V0, Machine, Stopped
from ibecard.emulator.memory import RAM_BYTES
from ibecard.util.errors import IbecardError

MAX_OUTPUT_BYTES = 1 << 20

# Linux's o32 system calls, so that the same program runs under qemu-mipsel.
_EXIT, _WRITE, _EXIT_GROUP = 4001, 4004, 4246
_A3 = 7

_MORE_RAM = "RAM starts at the program's first variable; if it needs more, raise --ram"
_HINTS = {
    Stop.BAD_LOAD: _MORE_RAM,
    Stop.BAD_STORE: _MORE_RAM,
    Stop.STACK_OVERFLOW: _MORE_RAM,
    Stop.ILLEGAL: "smartmips is Release 1 with SmartMIPS, and --chip mips32 is Release 2; "
    "neither has floating point or coprocessor 0",
    Stop.LIMIT: "end the program by returning from its entry point, or raise --limit",
    Stop.SYSCALL: "there is no operating system: only exit (4001) and write (4004) exist",
}


@dataclass(frozen=True)
class Run:
    chip: str
    status: int
    output: bytes
    cost: Cost
    profile: dict[str, Counts]


def run(
    elf: Path,
    chip: str | None = None,
    *,
    ram_bytes: int = RAM_BYTES,
    early_out: bool = True,
    limit: int = RUN_LIMIT,
    profile: bool = False,
) -> Run:
    """Run until the entry point returns, the program exits, or it loops on the spot.

    By default the chip is the first that has all the instructions that the program executes.
    """
    chips = [chip] if chip else simulated_chips()
    for name in chips:
        machine = Machine(elf, name, ram_bytes=ram_bytes, early_out=early_out)
        machine.start_measurement(profile=profile)
        output = bytearray()
        try:
            status = _run_to_the_end(machine, limit, output)
            break
        except Stopped as stop:
            if stop.reason != Stop.ILLEGAL or name == chips[-1]:
                raise

    state, counts = machine.state, machine.counts
    stack_is_a_variable = state.lowest_sp < state.stack_floor
    stack_bytes = 0 if stack_is_a_variable else max(0, state.highest_sp - state.lowest_sp)
    cost = Cost(counts.instructions, counts, machine.static_bytes + stack_bytes)
    return Run(machine.chip, status, bytes(output), cost, machine.profile())


def _run_to_the_end(machine: Machine, limit: int, output: bytearray) -> int:
    state = machine.state
    while len(output) <= MAX_OUTPUT_BYTES:
        stop = machine.run(limit - state.instructions)
        output += state.link_out.drain()
        call = state.r[V0] if stop == Stop.SYSCALL else None
        if state.pc == RETURN_ADDRESS:
            return int(state.r[V0])
        if stop in (Stop.HALT, Stop.LINK_EMPTY):
            return 0
        if call in (_EXIT, _EXIT_GROUP):
            machine.skip()
            return int(state.r[A0])
        if call == _WRITE:
            address, length = state.r[A0 + 1 : A0 + 3]
            output += machine.read(address, length) if length else b""
            state.r[V0], state.r[_A3] = length, 0
            machine.skip()
        elif stop == Stop.NOISE_EMPTY:
            state.noise.fill(os.urandom(PORT_BYTES))
        elif stop != Stop.LINK_FULL:
            error = machine.failure(stop)
            error.hint = _HINTS.get(stop, error.hint)
            raise error
    raise IbecardError(f"the program wrote more than {MAX_OUTPUT_BYTES >> 20} MB", "print less")

"""The ARM926EJ-S: firmware on Unicorn, under the supervisor that card/chips/arm9/chip.c calls.

Instructions are counted. There is no cycle model.
"""

import os
from enum import IntEnum
from pathlib import Path

from ibecard.build.firmware import chip_manifest
from ibecard.card.transport import TransportError
from ibecard.emulator.core import Core
from ibecard.emulator.counts import Cost
from ibecard.emulator.elf import Program
from ibecard.emulator.machine import RUN_LIMIT
from ibecard.emulator.memory import RAM_BYTES, Memory, load_code
from ibecard.util.errors import IbecardError

try:
    import unicorn
    from unicorn import arm_const as arm
    from unicorn.unicorn_py3.unicorn import Uc, UcError

    from ibecard.emulator import arm9_hooks
except ImportError as error:
    raise IbecardError(
        "the arm9 chip runs on Unicorn, which is not installed",
        "install ibecard with its extra `lab`",
    ) from error

_SUPERVISOR_CALL = 2  # Unicorn's number for that exception
_PAINT = b"\xa5"  # on RAM that the firmware has not written


class _Service(IntEnum):
    RECEIVE = 0
    SEND = 1
    NOISE = 2
    ERASE = 3
    PROGRAM = 4


class Arm9Core(Core):
    def __init__(self, firmware: Path, chip: str, flash: memoryview) -> None:
        self.program = Program(firmware, "EM_ARM")
        self.limit = RUN_LIMIT  # instructions for one command
        symbols, code = self.program.symbols, load_code(self.program)
        self._flash = Memory(symbols["data_pages"], flash)
        self._page_bytes = chip_manifest(chip).flash.page_bytes
        self._stack = range(symbols["stack_floor"], symbols["stack_top"])
        self._ram_address = self._stack.stop - RAM_BYTES
        self._response = b""
        self._ram_bytes = 0
        self._waiting = False

        self.engine = engine = Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_ARM)
        engine.ctl_set_cpu_model(arm.UC_CPU_ARM_926)
        readable = unicorn.UC_PROT_READ
        code_bytes = self._flash.address - code.address
        engine.mem_map(code.address, code_bytes, readable | unicorn.UC_PROT_EXEC)
        engine.mem_map(self._flash.address, len(flash), readable)
        engine.mem_map(self._ram_address, RAM_BYTES, readable | unicorn.UC_PROT_WRITE)
        engine.mem_write(code.address, bytes(code.data))
        self._hook = engine.hook_add(unicorn.UC_HOOK_INTR, self._serve)
        self.meter = arm9_hooks.count_blocks(engine)

    def power_on(self) -> None:
        self.engine.mem_write(self._ram_address, _PAINT * RAM_BYTES)
        self._run(self.program.entry)

    def exchange(self, command: bytes) -> tuple[bytes, Cost]:
        engine, before = self.engine, self.meter.instructions
        unused = engine.reg_read(arm.UC_ARM_REG_SP) - self._stack.start
        engine.mem_write(self._stack.start, _PAINT * unused)
        buffer, room = engine.reg_read(arm.UC_ARM_REG_R1), engine.reg_read(arm.UC_ARM_REG_R2)
        engine.mem_write(buffer, bytes(command[:room]))
        engine.reg_write(arm.UC_ARM_REG_R0, len(command))
        self._run(engine.reg_read(arm.UC_ARM_REG_PC))
        return self._response, Cost(self.meter.instructions - before, None, self._ram_bytes)

    def watch_memory(self) -> None:
        """From now on, `meter.trace` covers the addresses of data as well as of code."""
        arm9_hooks.watch_memory(self.engine, self.meter)

    def close(self) -> None:
        self.engine.hook_del(self._hook)

    def _run(self, address: int) -> None:
        """Run until the card waits for a command."""
        self.engine.mem_write(self._flash.address, bytes(self._flash.data))
        self.meter.limit = self.meter.instructions + self.limit
        self._waiting = False
        try:
            self.engine.emu_start(address, 0)
        except UcError as error:
            raise self._failure(str(error)) from error
        if not self._waiting:
            raise self._failure("the limit on instructions was reached")

    def _serve(self, engine: Uc, exception: int, _: None) -> None:
        if exception != _SUPERVISOR_CALL:
            raise self._failure(f"exception {exception}")
        registers = arm.UC_ARM_REG_R0, arm.UC_ARM_REG_R1, arm.UC_ARM_REG_R2
        service, address, argument = map(engine.reg_read, registers)
        match service:
            case _Service.RECEIVE:
                self._waiting = True
                engine.emu_stop()
            case _Service.SEND if argument:
                self._response = bytes(engine.mem_read(address, argument))
                self._measure_ram()
            case _Service.NOISE:
                engine.mem_write(address, os.urandom(argument))
                engine.reg_write(arm.UC_ARM_REG_R0, 1)
            case _Service.ERASE:
                self._write_flash(address, b"\xff" * self._page_bytes)
            case _Service.PROGRAM:
                old = int.from_bytes(engine.mem_read(address, 4), "little")
                self._write_flash(address, (old & argument).to_bytes(4, "little"))

    def _write_flash(self, address: int, data: bytes) -> None:
        if address % len(data) or not self._flash.holds(address, len(data)):
            raise self._failure(f"bad flash address {address:#010x}")
        self._flash.view(address, len(data))[:] = data
        self.engine.mem_write(address, data)

    def _measure_ram(self) -> None:
        """Static data, and the stack down to the lowest word that this command wrote."""
        stack = self.engine.mem_read(self._stack.start, len(self._stack))
        untouched = (len(stack) - len(stack.lstrip(_PAINT))) & ~3
        if not untouched:
            raise self._failure("the stack ran into the variables")
        self._ram_bytes = RAM_BYTES - untouched

    def _failure(self, cause: str) -> TransportError:
        function = self.program.function_at(self.engine.reg_read(arm.UC_ARM_REG_PC))
        return TransportError(f"the processor stopped in {function}: {cause}", "reset the card")

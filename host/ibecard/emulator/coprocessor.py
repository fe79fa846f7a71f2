"""The characteristic-three coprocessor's RTL, simulated, as a device of the MIPS chips."""

import ctypes
import weakref
from ctypes import POINTER, c_uint32, c_uint64, c_void_p

from ibecard.build.coprocessor import Design
from ibecard.build.firmware import Image
from ibecard.emulator.counts import Cost
from ibecard.emulator.mips import MipsCore

_SIGNATURES = {
    "device_open": (c_void_p, []),
    "device_close": (None, [c_void_p]),
    "device_read": (c_uint32, [c_void_p, c_uint32, POINTER(c_uint64)]),
    "device_write": (None, [c_void_p, c_uint32, c_uint32, POINTER(c_uint64)]),
    "device_busy_cycles": (c_uint64, [c_void_p]),
    "device_instructions": (c_uint64, [c_void_p]),
}


class Coprocessor:
    """One instance of emulator/coprocessor.cpp."""

    def __init__(self, design: Design) -> None:
        self.library = ctypes.CDLL(str(design.device()))
        for name, (result, arguments) in _SIGNATURES.items():
            function = getattr(self.library, name)
            function.restype, function.argtypes = result, arguments
        self.handle: int = self.library.device_open()
        weakref.finalize(self, self.library.device_close, self.handle)

    @property
    def busy_cycles(self) -> int:
        """The cycles so far in which the RTL's `busy` output was high."""
        return int(self.library.device_busy_cycles(self.handle))

    @property
    def instructions(self) -> int:
        return int(self.library.device_instructions(self.handle))


class CoprocessorCore(MipsCore):
    """A snapshot of the machine leaves out the coprocessor, which is empty between commands."""

    def __init__(self, image: Image, flash: memoryview) -> None:
        coprocessor = Coprocessor(Design.of(image.suite))  # without Verilator, fail at once
        super().__init__(image.build(), image.chip, flash)
        self.attach(coprocessor)

    def attach(self, coprocessor: Coprocessor) -> None:
        """Between commands, one of another digit size may take the place of the first."""
        self.coprocessor = coprocessor
        ports = coprocessor.library.device_read, coprocessor.library.device_write
        read, write = (ctypes.cast(port, c_void_p).value or 0 for port in ports)
        self.machine.attach(coprocessor.handle, read, write)

    def exchange(self, command: bytes) -> tuple[bytes, Cost]:
        device = self.coprocessor
        cycles, instructions = device.busy_cycles, device.instructions
        response, cost = super().exchange(command)
        return response, cost + Cost(
            coprocessor_cycles=device.busy_cycles - cycles,
            coprocessor_instructions=device.instructions - instructions,
        )

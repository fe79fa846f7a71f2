"""The core `library`: the firmware as a shared library in this process."""

import _ctypes
import ctypes
import shutil
import tempfile
from pathlib import Path

from ibecard.emulator.core import Core
from ibecard.emulator.counts import Cost
from ibecard.emulator.library import address_of

_APDU_BYTES = 261


class NativeCore(Core):
    def __init__(self, firmware: Path, chip: str, flash: memoryview) -> None:
        # The loader shares a file's variables between its users, so each card loads its own copy.
        with tempfile.TemporaryDirectory() as folder:
            self._library = ctypes.CDLL(shutil.copy(firmware, folder))
        self._library.native_power_on.argtypes = (ctypes.c_void_p,)
        self._library.native_exchange.argtypes = (ctypes.c_char_p, ctypes.c_size_t)
        self._library.native_exchange.restype = ctypes.c_size_t
        self._flash = flash

    def power_on(self) -> None:
        self._library.native_power_on(address_of(self._flash))

    def exchange(self, command: bytes) -> tuple[bytes, Cost]:
        apdu = ctypes.create_string_buffer(command[:_APDU_BYTES], _APDU_BYTES)
        length = self._library.native_exchange(apdu, len(command))
        return apdu.raw[:length], Cost()

    def close(self) -> None:
        _ctypes.dlclose(self._library._handle)

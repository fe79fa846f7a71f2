"""Attaches emulator/arm9/hooks.c to Unicorn, whose own binding takes only Python callbacks."""

import ctypes
from ctypes import Structure, byref, c_size_t, c_uint64, c_void_p
from functools import cache
from pathlib import Path

from unicorn import UC_HOOK_BLOCK, UC_HOOK_MEM_READ, UC_HOOK_MEM_WRITE
from unicorn.unicorn_py3.unicorn import Uc, UcError, uclib

from ibecard.build.card_gen import SOURCES
from ibecard.build.toolchain import LIBRARY_FLAGS, cached, cc


class Meter(Structure):
    _fields_ = (
        ("instructions", c_uint64),
        ("limit", c_uint64),
        ("trace", c_uint64),
        ("stop", c_void_p),
    )


def count_blocks(engine: Uc) -> Meter:
    """Count from now on. The meter has to live as long as the engine."""
    meter = Meter(stop=ctypes.cast(uclib.uc_emu_stop, c_void_p))
    _attach(engine, UC_HOOK_BLOCK, "on_block", meter)
    return meter


def watch_memory(engine: Uc, meter: Meter) -> None:
    """Add the address of every load and store to the trace, which is several times slower."""
    _attach(engine, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, "on_access", meter)
    engine.ctl_flush_tb()


def _attach(engine: Uc, events: int, hook: str, meter: Meter) -> None:
    function = ctypes.cast(_library()[hook], c_void_p)
    everywhere = c_uint64(1), c_uint64(0)
    if status := uclib.uc_hook_add(
        engine._uch, byref(c_size_t()), events, function, byref(meter), *everywhere
    ):
        raise UcError(status)


@cache
def _library() -> ctypes.CDLL:
    def make(output: Path) -> None:
        cc(*LIBRARY_FLAGS, SOURCES / "emulator" / "arm9" / "hooks.c", "-o", output)

    return ctypes.CDLL(str(cached("arm9-hooks", ("emulator/arm9",), make)))

"""Builds the MIPS simulator."""

from pathlib import Path

from ibecard.build.card_gen import SOURCES
from ibecard.build.toolchain import LIBRARY_FLAGS, cached, cc


def build() -> Path:
    """Return the shared library."""

    def make(output: Path) -> None:
        sources = sorted(SOURCES.glob("emulator/*.c"))
        cc(*LIBRARY_FLAGS, "-fomit-frame-pointer", f"-I{SOURCES / 'card'}", *sources, "-o", output)

    return cached("simulator", ("emulator", "card/chips/mips/devices.h"), make)

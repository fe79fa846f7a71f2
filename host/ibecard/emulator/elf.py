"""A linked 32-bit little-endian program: what to load where, and its symbols."""

import io
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_bytes

if TYPE_CHECKING:
    from elftools.elf.sections import Symbol

MAX_FILE_BYTES = 256 << 20


@dataclass(frozen=True)
class Segment:
    address: int
    load_address: int  # differs for initialised data, which start-up code copies from flash
    data: bytes
    size: int  # in memory: the data, then zeros
    writable: bool
    executable: bool


class Program:
    def __init__(self, path: Path, architecture: str = "EM_MIPS") -> None:
        from elftools.common.exceptions import ELFError  # Slow to import; `--help` needs none.
        from elftools.elf.constants import P_FLAGS
        from elftools.elf.elffile import ELFFile

        hint = f"link a static 32-bit little-endian {architecture.removeprefix('EM_')} executable"
        try:
            self._elf = elf = ELFFile(io.BytesIO(read_bytes(path, "a program", MAX_FILE_BYTES)))
            self.segments = [
                Segment(
                    segment["p_vaddr"],
                    segment["p_paddr"],
                    segment.data(),
                    segment["p_memsz"],
                    bool(segment["p_flags"] & P_FLAGS.PF_W),
                    bool(segment["p_flags"] & P_FLAGS.PF_X),
                )
                for segment in elf.iter_segments("PT_LOAD")
                if segment["p_memsz"]
            ]
        except OSError as error:
            raise IbecardError(f"cannot read {path}: {error.strerror}", "check the path") from error
        except ELFError as error:
            raise IbecardError(f"{path} is not an ELF file, or is damaged", hint) from error
        if (elf["e_machine"], elf.elfclass, elf.little_endian) != (architecture, 32, True):
            raise IbecardError(f"{path} is for another processor or byte order", hint)
        if elf["e_type"] != "ET_EXEC":
            raise IbecardError(f"{path} is not linked to run at a fixed address", hint)
        if not any(segment.executable for segment in self.segments):
            raise IbecardError(f"{path} has no code", "name its entry point to the linker with -e")
        self.entry: int = elf["e_entry"]

    @cached_property
    def symbols(self) -> dict[str, int]:
        return {symbol.name: symbol["st_value"] for symbol in self._symbols}

    def function_at(self, address: int) -> str:
        """The name of the nearest symbol at or below `address`."""
        index = bisect_right(self._labels, address, key=lambda label: label[0])
        return self._labels[index - 1][1] if index else "?"

    @cached_property
    def _labels(self) -> list[tuple[int, str]]:
        kinds = "STT_FUNC", "STT_NOTYPE"
        return sorted(
            (symbol["st_value"], symbol.name)
            for symbol in self._symbols
            if symbol["st_info"]["type"] in kinds and symbol["st_shndx"] != "SHN_ABS"
        )

    @cached_property
    def _symbols(self) -> list["Symbol"]:
        from elftools.common.exceptions import ELFError
        from elftools.elf.sections import SymbolTableSection

        try:
            table = self._elf.get_section_by_name(".symtab")
            found = list(table.iter_symbols()) if isinstance(table, SymbolTableSection) else []
        except ELFError:
            return []  # The program still runs, as a stripped one would.
        return [symbol for symbol in found if symbol.name and not symbol.name.startswith("$")]

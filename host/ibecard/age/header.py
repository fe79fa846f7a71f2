"""Reads the stanzas of an age file ahead of pyrage, which does not show them."""

import codecs
import io
from dataclasses import dataclass
from typing import BinaryIO

from ibecard.age import armor
from ibecard.age.stanzas import Stanza
from ibecard.util.errors import DamagedFile, IbecardError

MAX_HEADER_BYTES = 1024 * 1024
# pyrage parses the header anew for each line. These allow 1,000 names on the largest suite.
MAX_STANZAS = 2000
MAX_LINES = 8000

_VERSION_LINE = b"age-encryption.org/v1\n"
_MAX_PREAMBLE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Header:
    stanzas: list[Stanza]
    armored: bool
    consumed: bytes
    """What was read from the file, for pyrage to read again."""
    rest: BinaryIO
    """What follows that. Neither has armour."""


def read_header(source: BinaryIO) -> Header:
    lines = _Lines(source)
    stanzas = []
    try:
        lines.start()
        while not (line := lines.next()).startswith(b"--- "):
            stanzas.append(Stanza.read(line, lines.next))
            if len(stanzas) > MAX_STANZAS or lines.count > MAX_LINES:
                raise _too_long(f"{MAX_STANZAS:,} stanzas or {MAX_LINES:,} lines")
        if not line.endswith(b"\n"):
            raise EOFError
    except EOFError:
        raise DamagedFile("the file is truncated: it ends inside its header") from None
    except ValueError:
        raise DamagedFile("the file was altered: its header is malformed") from None
    return Header(stanzas, lines.armored, bytes(lines.consumed), lines.source)


class _Lines:
    """The header's lines, with any armour taken off."""

    def __init__(self, source: BinaryIO) -> None:
        self.source = source
        self._budget = MAX_HEADER_BYTES
        self.consumed = bytearray()
        self.armored = False
        self.count = 0

    def start(self) -> None:
        """Read up to the first stanza."""
        line = self.source.readline(256).removeprefix(codecs.BOM_UTF8)
        while line and not armor.squeeze(line):  # Mail programs put blank lines before armour.
            line = self._line()
        if (text := armor.squeeze(line)).startswith(armor.BEGIN):
            self.armored = True
            inside = armor.Unarmored(text.removeprefix(armor.BEGIN), self.source)
            self.source = io.BufferedReader(inside)
            line = self._line()
        self.consumed[:] = line
        if not line:
            raise DamagedFile("the file is empty")
        if line != _VERSION_LINE:
            if _VERSION_LINE.startswith(line):
                raise EOFError
            raise _not_age(line, self.source.read(_MAX_PREAMBLE_BYTES))

    def next(self) -> bytes:
        self.count += 1
        return self._line()

    def _line(self) -> bytes:
        line = self.source.readline(self._budget + 1)
        self._budget -= len(line)
        if self._budget < 0:
            raise _too_long(f"{MAX_HEADER_BYTES // 1024:,} KB")
        self.consumed += line
        return line


def _too_long(limit: str) -> IbecardError:
    return IbecardError(
        f"the file has a header of over {limit}", "ask the sender to use fewer recipients"
    )


def _not_age(first_line: bytes, more: bytes) -> IbecardError:
    if armor.BEGIN in armor.squeeze(first_line + more):
        return armor.TextAround("before")
    plain = first_line.replace(b"\0", b"")
    if _VERSION_LINE.strip() in plain or armor.BEGIN in armor.squeeze(plain):
        return IbecardError(
            "the file was altered: it was converted as if it were text",
            "have it sent again as an attachment; in PowerShell, write it with -o and not with >",
        )
    return IbecardError(
        "the file is not an age file",
        "check that it is the encrypted file; a bare ciphertext needs decrypt --raw",
    )

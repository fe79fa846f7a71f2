"""An age file's header: its version, its stanzas, and their MAC under the file key."""

import codecs
import hmac
import io
import re
from dataclasses import dataclass
from typing import BinaryIO

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ibecard.age import armor
from ibecard.age.stanzas import FILE_KEY_BYTES, Stanza, decode_base64, encode_base64
from ibecard.age.streams import rewound
from ibecard.util.decoding import as_utf8
from ibecard.util.errors import DamagedFile, IbecardError

# These allow 1,000 names on the largest suite.
MAX_HEADER_BYTES = 1024 * 1024
MAX_STANZAS = 2000

_VERSION_LINE = b"age-encryption.org/v1\n"
_MAX_PREAMBLE_BYTES = 64 * 1024


@dataclass(frozen=True)
class Header:
    stanzas: list[Stanza]
    mac: bytes
    armored: bool
    rest: BinaryIO
    """The payload, without armour."""

    def check(self, file_key: bytes) -> None:
        if len(file_key) != FILE_KEY_BYTES:
            raise DamagedFile("the file was altered: its file key has the wrong length")
        # A stanza has one spelling, so these are the bytes that were read.
        if not hmac.compare_digest(self.mac, _mac(_text(self.stanzas), file_key)):
            raise DamagedFile("the file was altered: its header fails its check")


def header_bytes(stanzas: list[Stanza], file_key: bytes) -> bytes:
    text = _text(stanzas)
    return b"%s %s\n" % (text, encode_base64(_mac(text, file_key)).encode())


def read_header(source: BinaryIO) -> Header:
    lines = _Lines(source)
    stanzas = []
    try:
        lines.start()
        while not (line := lines.next()).startswith(b"---"):
            stanzas.append(Stanza.read(line, lines.next))
            if len(stanzas) > MAX_STANZAS:
                raise _too_long(f"{MAX_STANZAS:,} stanzas")
        mac = _read_mac(line)
        if not stanzas:
            raise ValueError("it names no recipient")
        if len(stanzas) > 1 and any(stanza.type == "scrypt" for stanza in stanzas):
            raise ValueError("a passphrase stands beside another recipient")
    except EOFError:
        raise DamagedFile("the file is truncated: it ends inside its header") from None
    except ValueError as error:
        raise DamagedFile(f"the file was altered: its header is malformed ({error})") from None
    return Header(stanzas, mac, lines.armored, lines.source)


def _text(stanzas: list[Stanza]) -> bytes:
    return b"".join((_VERSION_LINE, *map(bytes, stanzas), b"---"))


def _mac(text: bytes, file_key: bytes) -> bytes:
    return hmac.digest(HKDF(SHA256(), 32, None, b"header").derive(file_key), text, "sha256")


def _read_mac(line: bytes) -> bytes:
    if not line.endswith(b"\n"):
        raise EOFError
    if not (found := re.fullmatch(rb"--- (\S{43})\n", line)):
        raise ValueError("its last line holds no MAC of 32 bytes")
    return decode_base64(found[1], "its MAC")


class _Lines:
    """The header's lines, with any armour taken off."""

    def __init__(self, source: BinaryIO) -> None:
        self.source = source
        self._budget = MAX_HEADER_BYTES
        self.armored = False

    def start(self) -> None:
        """Read up to the first stanza."""
        line = self.source.readline(256).removeprefix(codecs.BOM_UTF8)
        if is_utf16 := line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self.source = as_utf8(rewound(line, self.source))  # As PowerShell's > leaves armour.
            line = self.source.readline(256)
        while line and not armor.squeeze(line):  # Mail programs put blank lines before armour.
            line = self.next()
        if (text := armor.squeeze(line)).startswith(armor.BEGIN):
            self.armored = True
            inside = armor.Unarmored(text.removeprefix(armor.BEGIN), self.source)
            self.source = io.BufferedReader(inside)
            line = self.next()
        if not line:
            raise DamagedFile("the file is empty")
        if line != _VERSION_LINE or (is_utf16 and not self.armored):
            if _VERSION_LINE[:-1].startswith(line):
                raise EOFError
            raise _not_age(line, self.source.read(_MAX_PREAMBLE_BYTES))

    def next(self) -> bytes:
        line = self.source.readline(self._budget + 1)
        self._budget -= len(line)
        if self._budget < 0:
            raise _too_long(f"{MAX_HEADER_BYTES // 1024:,} KB")
        return line


def _too_long(limit: str) -> IbecardError:
    return IbecardError(
        f"the file has a header of over {limit}", "ask the sender to use fewer recipients"
    )


def _not_age(first_line: bytes, more: bytes) -> IbecardError:
    if armor.BEGIN in armor.squeeze(first_line + more):
        return armor.TextAround("before")
    plain = first_line.replace(b"\0", b"")
    if plain.rstrip().endswith(_VERSION_LINE.strip()) or armor.BEGIN in armor.squeeze(plain):
        return IbecardError(
            "the file was altered: it was converted as if it were text",
            "have it sent again as an attachment; in PowerShell, write it with -o and not with >",
        )
    if version := re.fullmatch(rb"age-encryption\.org/([!-~]{1,20})\n", first_line):
        return IbecardError(
            f"the file has version {version[1].decode()} of the age format, not v1",
            "upgrade ibecard, or get a fresh copy from its sender",
        )
    armor_like = armor.squeeze(first_line).upper().startswith(b"-----BEGIN")
    return IbecardError(
        "the file is not an age file" + (": its BEGIN line is not age's" if armor_like else ""),
        "check that it is the encrypted file; a bare ciphertext needs decrypt --raw",
    )

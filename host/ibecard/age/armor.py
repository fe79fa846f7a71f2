"""age's ASCII armour. It comes off also after mail has wrapped, indented or quoted it."""

import base64
import io
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO

from ibecard.util.errors import DamagedFile, IbecardError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BEGIN = b"-----BEGINAGEENCRYPTEDFILE-----"
"""As `squeeze` leaves it."""

_END = b"-----ENDAGEENCRYPTEDFILE-----"
_LAYOUT = " \t\r\n>\N{NO-BREAK SPACE}".encode()
_BLOCK_BYTES = 64 * 1024
_LINE_BYTES = 48


class TextAround(IbecardError):
    """It is not skipped: nothing vouches for it, and it may be a second file."""

    def __init__(self, where: str) -> None:
        super().__init__(
            f"the file has other text {where} its armour",
            "keep only the lines from -----BEGIN to -----END, one such block to a file",
        )


def armored(pieces: Iterable[bytes]) -> Iterator[bytes]:
    yield b"-----BEGIN AGE ENCRYPTED FILE-----\n"
    rest = b""
    for piece in pieces:
        rest += piece
        if count := len(rest) // _LINE_BYTES:
            whole, rest = rest[: count * _LINE_BYTES], rest[count * _LINE_BYTES :]
            yield b"\n".join(struct.unpack("64s" * count, base64.b64encode(whole))) + b"\n"
    yield base64.encodebytes(rest) + b"-----END AGE ENCRYPTED FILE-----\n"


def squeeze(text: bytes) -> bytes:
    return text.translate(None, _LAYOUT)


class Unarmored(io.RawIOBase):
    """The bytes inside the armour. `start` is what has been read after BEGIN, squeezed."""

    def __init__(self, start: bytes, source: BinaryIO) -> None:
        self._text = start
        self._source = source
        self._decoded = io.BytesIO()
        self._ended = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        while not (count := self._decoded.readinto(buffer)) and not self._ended:
            self._decoded = io.BytesIO(_decode(self._next_digits()))
        return count

    def _next_digits(self) -> bytes:
        block = self._source.read(_BLOCK_BYTES)
        if not (text := squeeze(block)) and len(block) == _BLOCK_BYTES:
            raise DamagedFile("the file was altered: its armour has 64 KB of blank space")
        digits, dash, rest = (self._text + text).partition(b"-")
        if dash or not block:
            self._ended = True
            _check_end(dash + rest + squeeze(self._source.read(_BLOCK_BYTES)))
            return digits
        whole = len(digits) - len(digits) % 4
        self._text = digits[whole:]
        return digits[:whole]


def _check_end(text: bytes) -> None:
    if text == _END:
        return
    if text.startswith(_END):
        raise TextAround("after")
    if _END.startswith(text):
        raise DamagedFile("the file is truncated: its armour has no END line")
    raise _malformed()


def _decode(digits: bytes) -> bytes:
    with suppress(ValueError):
        if base64.b64encode(data := base64.b64decode(digits)) == digits:
            return data
    raise _malformed()


def _malformed() -> DamagedFile:
    return DamagedFile("the file was altered: its armour is malformed")

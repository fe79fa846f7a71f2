"""The one place where users' bytes become text.

WHATWG's "decode": UTF-8, unless a byte order mark says UTF-16. What is neither becomes U+FFFD.
"""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO, TextIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_BLOCK_BYTES = 64 * 1024


def decode(data: bytes) -> str:
    return as_text(io.BytesIO(data)).read()


def as_text(source: BinaryIO) -> TextIO:
    """Line ends stay as they are."""
    return io.TextIOWrapper(as_utf8(source), "utf-8", newline="")


def as_utf8(source: BinaryIO) -> BinaryIO:
    import webencodings  # Building a wheel imports this module, and decodes nothing.

    texts, _ = webencodings.iter_decode(iter(lambda: source.read(_BLOCK_BYTES), b""), "utf-8")
    return io.BufferedReader(Joined(map(str.encode, texts)))


class Joined(io.RawIOBase):
    """A stream of the given pieces."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces, self._piece = pieces, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        while not (count := self._piece.readinto(buffer)):
            if (piece := next(self._pieces, None)) is None:
                break
            self._piece = io.BytesIO(piece)
        return count

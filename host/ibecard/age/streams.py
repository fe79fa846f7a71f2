"""Whole reads and writes, on streams that may take or give less than they are asked."""

import io
from itertools import chain
from typing import BinaryIO, Protocol

from ibecard.util.decoding import Joined


class Writable(Protocol):
    def write(self, data: bytes, /) -> int: ...


def rewound(start: bytes, rest: BinaryIO) -> BinaryIO:
    """A stream with what was read of it put back in front, since a pipe cannot seek."""
    return io.BufferedReader(Joined(chain([start], iter(lambda: rest.read(64 * 1024), b""))))


def read_up_to(source: BinaryIO, size: int) -> bytes:
    """Less than `size` only at the end."""
    data = source.read(size)
    while 0 < len(data) < size and (more := source.read(size - len(data))):
        data += more
    return data


def write_all(target: Writable, data: bytes) -> None:
    while data:
        data = data[target.write(data) :]

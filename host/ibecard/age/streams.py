"""Whole reads and writes, on streams that may take or give less than they are asked."""

import io
from typing import TYPE_CHECKING, BinaryIO, Protocol

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class Writable(Protocol):
    def write(self, data: bytes, /) -> int: ...


class Rewound(io.RawIOBase):
    """A stream with what was read of it put back in front, since a pipe cannot seek."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        if count := self._start.readinto(buffer):
            return count
        return io.BytesIO(self._rest.read(len(memoryview(buffer)))).readinto(buffer)


def read_up_to(source: BinaryIO, size: int) -> bytes:
    """Less than `size` only at the end."""
    data = source.read(size)
    while 0 < len(data) < size and (more := source.read(size - len(data))):
        data += more
    return data


def write_all(target: Writable, data: bytes) -> None:
    while data:
        data = data[target.write(data) :]

"""Whole reads and writes, on streams that may take or give less than they are asked."""

from typing import BinaryIO, Protocol


class Writable(Protocol):
    def write(self, data: bytes, /) -> int: ...


def read_up_to(source: BinaryIO, size: int) -> bytes:
    """Less than `size` only at the end."""
    data = source.read(size)
    while 0 < len(data) < size and (more := source.read(size - len(data))):
        data += more
    return data


def write_all(target: Writable, data: bytes) -> None:
    while data:
        data = data[target.write(data) :]

"""The framing that vpcd, the serial line and the JVM share: two bytes of length, then the data."""

from collections.abc import Callable


def frame(payload: bytes) -> bytes:
    return len(payload).to_bytes(2, "big") + payload


def read_exactly(read: Callable[[int], bytes], count: int) -> bytes:
    """Raises EOFError if the other side leaves first."""
    data = b""
    while len(data) < count:
        piece = read(count - len(data))
        if not piece:
            raise EOFError
        data += piece
    return data


def read_frame(read: Callable[[int], bytes]) -> bytes:
    return read_exactly(read, int.from_bytes(read_exactly(read, 2), "big"))

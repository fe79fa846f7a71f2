"""Stanzas: the unit of both an age header and the plugin protocol."""

import base64
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Self

FILE_KEY_BYTES = 16

_COLUMNS = 64


class Stanza(NamedTuple):
    type: str
    arguments: tuple[str, ...] = ()
    body: bytes = b""

    def __bytes__(self) -> bytes:
        text = encode_base64(self.body)
        # The body ends with the first short line, which may have to be an empty one.
        lines = (text[start : start + _COLUMNS] for start in range(0, len(text) + 1, _COLUMNS))
        return "\n".join((" ".join(("->", self.type, *self.arguments)), *lines, "")).encode()

    @classmethod
    def read(cls, first_line: bytes, next_line: Callable[[], bytes]) -> Self:
        """Raises EOFError if the lines run out, and ValueError if they are no stanza."""
        if not re.fullmatch(rb"->( [!-~]+)+", _whole(first_line)):
            raise ValueError("a stanza's first line is malformed")
        kind, *arguments = first_line.decode().split()[1:]
        lines = [_whole(next_line())]
        while len(lines[-1]) == _COLUMNS:
            lines.append(_whole(next_line()))
        if len(lines[-1]) > _COLUMNS:
            raise ValueError("a stanza has an overlong line")
        return cls(kind, tuple(arguments), decode_base64(b"".join(lines), "a stanza's body"))


def encode_base64(data: bytes) -> str:
    return base64.b64encode(data).decode().rstrip("=")


def decode_base64(text: bytes, what: str) -> bytes:
    """Raises ValueError for all but the one spelling that `encode_base64` gives."""
    with suppress(ValueError):
        data = base64.b64decode(text + b"=" * (-len(text) % 4))
        if encode_base64(data).encode() == text:
            return data
    raise ValueError(f"{what} is not canonical base64")


def _whole(line: bytes) -> bytes:
    if not line.endswith(b"\n"):
        raise EOFError
    return line[:-1]

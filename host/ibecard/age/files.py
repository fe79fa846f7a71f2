"""Writes and opens whole age files, in constant memory."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import BinaryIO, Protocol

from ibecard.age import payload
from ibecard.age.armor import armored
from ibecard.age.header import Header, header_bytes, read_header
from ibecard.age.stanzas import Stanza
from ibecard.age.streams import Writable, write_all
from ibecard.age.wrapped_key import WrappedKey, wrapped_keys
from ibecard.util.errors import IbecardError

_ARMOR_EXPANSION = 65 / 48  # a line of text, and the bytes in it

Progress = Callable[[int], object]
"""Is told, roughly, how much more of the input is done."""


class Opener(Protocol):
    """Whatever has the private key: a card, or the authority."""

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        """Return the file key that one of `keys` holds, or raise the reason why not."""


def seal(
    source: BinaryIO,
    target: Writable,
    file_key: bytes,
    stanzas: list[Stanza],
    *,
    armor: bool = False,
    progress: Progress | None = None,
) -> None:
    """`stanzas` wrap `file_key`, which must be fresh."""
    pieces = chain([header_bytes(stanzas, file_key)], payload.sealed_pieces(source, file_key))
    if armor:
        _copy(armored(pieces), target, progress, 1 / _ARMOR_EXPANSION)
    else:
        _copy(pieces, target, progress, 1)


def unseal(
    header: Header, file_key: bytes, target: Writable, progress: Progress | None = None
) -> None:
    """Everything written is authentic, but `target` holds all of it only if this returns."""
    header.check(file_key)
    scale = _ARMOR_EXPANSION if header.armored else 1
    _copy(payload.opened_chunks(header.rest, file_key), target, progress, scale)


def decrypt_stream(
    source: BinaryIO, target: Writable, opener: Opener, *, progress: Progress | None = None
) -> None:
    """`unseal` a file that is for a name."""
    header = read_header(source)
    if not (keys := wrapped_keys(header.stanzas)):
        raise IbecardError(
            "the file is an age file, but not for any ibecard name", "decrypt it with age"
        )
    unseal(header, opener.unwrap(keys), target, progress)


def _copy(
    pieces: Iterable[bytes], target: Writable, progress: Progress | None, scale: float
) -> None:
    for piece in pieces:
        write_all(target, piece)
        if progress:
            progress(int(len(piece) * scale))

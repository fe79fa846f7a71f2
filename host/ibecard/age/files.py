"""Streams files through pyrage, and says exactly what went wrong."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import BinaryIO, Protocol

import pyrage

from ibecard.age.header import read_header
from ibecard.age.wrapped_key import FILE_KEY_BYTES, WrappedKey, wrapped_keys
from ibecard.sender.recipients import Recipients, identity_for, plain_text
from ibecard.util.errors import DamagedFile, IbecardError

_ARMOR_EXPANSION = 65 / 48  # a line of text, and the bytes in it

Progress = Callable[[int], object]
"""Is told the size of each piece that is read."""


class Opener(Protocol):
    """Whatever has the private key: a card, or the authority."""

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        """Return the file key that one of `keys` holds, or raise the reason why not."""


class Writable(Protocol):
    def write(self, data: bytes, /) -> int: ...


def encrypt_stream(
    source: BinaryIO,
    target: Writable,
    recipients: Recipients,
    *,
    armor: bool = False,
    progress: Progress | None = None,
) -> None:
    streams = _Streams(b"", source, target, progress)
    try:
        with recipients.for_pyrage() as plugins, streams.failures_first():
            pyrage.encrypt_io(streams, streams, plugins, armored=armor)
    except pyrage.EncryptError as error:
        raise IbecardError(f"cannot encrypt: {plain_text(error)}", "run: ibecard doctor") from None


def decrypt_stream(
    source: BinaryIO, target: Writable, opener: Opener, *, progress: Progress | None = None
) -> None:
    """Everything written is authentic, but `target` holds all of it only if this returns."""
    header = read_header(source)
    keys = wrapped_keys(header.stanzas)
    if not keys:
        raise IbecardError(
            "the file is an age file, but not for any ibecard name", "decrypt it with age"
        )
    file_key = opener.unwrap(keys)
    if len(file_key) != FILE_KEY_BYTES:
        raise DamagedFile("the file was altered: its file key has the wrong length")
    scale = _ARMOR_EXPANSION if header.armored else 1
    streams = _Streams(
        header.consumed,
        header.rest,
        target,
        progress and (lambda size: progress(int(size * scale))),
    )
    try:
        with identity_for(file_key) as identity, streams.failures_first():
            pyrage.decrypt_io(streams, streams, [identity])
    except (pyrage.DecryptError, OSError) as error:
        if error is streams.failure:
            raise
        raise _diagnose(plain_text(error), streams.exhausted) from None


def _diagnose(message: str, at_end: bool) -> IbecardError:
    if message.startswith("Header"):
        return DamagedFile("the file was altered: its header fails its check")
    if "truncated" in message or "failed to fill whole buffer" in message:
        return DamagedFile("the file is truncated")
    if message == "decryption error":
        # A last chunk that was cut and one that was changed fail the same check.
        if at_end:
            return DamagedFile("the file is truncated, or was altered in its last 64 KB")
        return DamagedFile("the file was altered: its contents fail their check")
    return IbecardError(f"cannot decrypt: {message}", "run: ibecard doctor")


class _Streams:
    """pyrage's reader and writer. It drops or rewraps their exceptions, so the first is kept."""

    def __init__(
        self, start: bytes, source: BinaryIO, target: Writable, progress: Progress | None
    ) -> None:
        self._start = io.BytesIO(start)
        self._source = source
        self._target = target
        self._progress = progress
        self.failure: BaseException | None = None
        self.exhausted = False

    def read(self, size: int) -> bytes:
        try:
            data = self._start.read(size) or self._source.read(size)
            if self._progress:
                self._progress(len(data))
        except BaseException as error:
            self.failure = self.failure or error
            raise
        self.exhausted = not data
        return data

    def write(self, data: bytes) -> int:
        try:
            return self._target.write(data)
        except BaseException as error:
            self.failure = self.failure or error
            raise

    def flush(self) -> None:
        """The target's owner flushes it, and so sees the errors."""

    @contextmanager
    def failures_first(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            # A signal that came while pyrage ran is raised on entering a method, before its `try`.
            if KeyboardInterrupt.__name__ in str(error):
                raise KeyboardInterrupt from None
            raise
        finally:
            if self.failure:
                raise self.failure from None

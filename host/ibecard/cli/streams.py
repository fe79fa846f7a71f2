"""The files and pipes that `encrypt`, `decrypt` and `recover` read and write."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO

import click

from ibecard.age.streams import Writable
from ibecard.cli.options import files_in_use
from ibecard.cli.progress import Bar
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists, atomic_output, is_an_authoritys_own
from ibecard.util.text import printable

STANDARD = Path("-")


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    if path == STANDARD:
        yield sys.stdin.buffer
    else:
        with path.open("rb") as file:
            yield file


@contextmanager
def writing(
    path: Path | None, source: BinaryIO, *, force: bool, private: bool
) -> Iterator[Writable]:
    """No path means standard output, made safe if it is a terminal; `-` means it unchanged."""
    descriptor = _descriptor(path)
    _check_output(path, source, descriptor)
    if path is None and sys.stdout.isatty():
        yield _Terminal()
    elif path is None or descriptor == 1:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif descriptor is not None:
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    elif path.exists() and not (path.is_file() or path.is_dir()):  # A device, or a named pipe.
        with path.open("wb") as device:
            yield _Terminal(device) if device.isatty() else device
    else:
        try:
            with atomic_output(path, private=private, overwrite=force) as file:
                yield file
        except FileExists as error:
            error.hint = "choose another name, or add --force to replace it"
            raise


def _descriptor(path: Path | None) -> int | None:
    """The one that a path stands for. Opening it anew would lose the shell's `>>`."""
    if path is None or path == STANDARD:
        return 1
    place = path.absolute()
    for _ in range(8):
        if found := re.fullmatch(r"/(?:dev|proc/(?:self|thread-self))/fd/([0-9]{1,9})", str(place)):
            return int(found[1])
        if not place.is_symlink():
            break
        place = Path(os.path.normpath(place.parent / place.readlink()))
    return None


def _check_output(path: Path | None, source: BinaryIO, descriptor: int | None) -> None:
    """By what is open as well as by name, since the shell may have done the opening."""
    name = "standard output" if descriptor == 1 else str(path)
    output = _status(sys.stdout if descriptor == 1 else path if descriptor is None else descriptor)
    if not output or not stat.S_ISREG(output.st_mode):
        return
    if (given := _status(source)) and os.path.samestat(given, output):
        raise IbecardError(f"{name} is both the input and the output", "choose another output")
    in_use = filter(None, map(_status, files_in_use()))
    by_shell = descriptor is not None and is_an_authoritys_own(Path(f"/dev/fd/{descriptor}"))
    if by_shell or any(os.path.samestat(output, other) for other in in_use):
        raise IbecardError(f"{name} belongs to the card or the authority", "choose another output")


def _status(what: IO[Any] | Path | int | None) -> os.stat_result | None:
    with suppress(OSError):  # No such file, or a stream in memory.
        if isinstance(what, Path):
            return what.stat()
        if what is not None:
            return os.fstat(what if isinstance(what, int) else what.fileno())
    return None


def bar_for(path: Path, source: BinaryIO, target: Writable) -> Bar:
    size = None
    if path != STANDARD and stat.S_ISREG((status := os.fstat(source.fileno())).st_mode):
        size = status.st_size
    return Bar(path.name, size, in_bytes=True, wanted=not isinstance(target, _Terminal))


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """The library has only a stream, and says "the file"; put its name there."""
    try:
        yield
    except IbecardError as error:
        name = "the input" if path == STANDARD else str(path)
        error.args = (re.sub("^the file", lambda _: name, str(error)),)
        raise


class _Terminal:
    """Shows a text without letting its sender control the terminal, and refuses what is none."""

    def __init__(self, device: BinaryIO | None = None) -> None:
        self._device = device
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def write(self, data: bytes, /) -> int:
        text = self._decoder.decode(data).replace("\r\n", "\n")
        undecodable = text.count("\\x") - data.count(b"\\x")
        if b"\0" in data or undecodable > len(data) // 8:
            raise IbecardError(
                "the output is binary, and would go to a terminal", "give -o OUT, or use a pipe"
            )
        shown = re.sub(r"[^\n\t]+", lambda run: printable(run[0]), text)
        click.echo(shown.encode() if self._device else shown, self._device, nl=False)
        return len(data)

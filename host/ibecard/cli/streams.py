"""The files and pipes that `encrypt`, `decrypt` and `recover` read and write."""

import codecs
import io
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.files import Opener, decrypt_stream
from ibecard.age.streams import Writable
from ibecard.cli.options import files_in_use
from ibecard.cli.progress import Bar
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists, atomic_output
from ibecard.util.text import printable

STANDARD = Path("-")


def await_input() -> None:
    if isinstance(sys.stdin.buffer, io.BufferedReader):
        sys.stdin.buffer.peek(1)


@contextmanager
def reading(path: Path) -> Iterator[BinaryIO]:
    if path == STANDARD:
        yield sys.stdin.buffer
    else:
        with path.open("rb") as file:
            yield file


@contextmanager
def writing(path: Path | None, source: Path, *, force: bool, private: bool) -> Iterator[Writable]:
    """No path means standard output, made safe if it is a terminal; `-` means it unchanged."""
    if path is None and sys.stdout.isatty():
        yield _Terminal()
    elif path is None or path == STANDARD:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    elif path.exists() and not (path.is_file() or path.is_dir()):  # A device, or a named pipe.
        with path.open("wb") as device:
            yield device
    elif source != STANDARD and path.exists() and path.samefile(source):
        raise IbecardError(f"{path} is both the input and the output", "choose another output")
    elif path.exists() and any(map(path.samefile, filter(Path.exists, files_in_use()))):
        raise IbecardError(f"{path} belongs to the card or the authority", "choose another output")
    else:
        try:
            with atomic_output(path, private=private, overwrite=force) as file:
                yield file
        except FileExists as error:
            error.hint = "choose another name, or add --force to replace it"
            raise


def bar_for(path: Path, source: BinaryIO, target: Writable) -> Bar:
    size = None
    if path != STANDARD and stat.S_ISREG((status := os.fstat(source.fileno())).st_mode):
        size = status.st_size
    return Bar(path.name, size, in_bytes=True, wanted=not isinstance(target, _Terminal))


def decrypt_path(path: Path, output: Path | None, opener: Opener, *, force: bool) -> None:
    with (
        reading(path) as source,
        writing(output, path, force=force, private=True) as target,
        bar_for(path, source, target) as bar,
        blaming(path),
    ):
        decrypt_stream(source, target, opener, progress=bar.advance)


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
    """Shows a plaintext without letting its sender control the terminal."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("backslashreplace")

    def write(self, data: bytes, /) -> int:
        text = self._decoder.decode(data).replace("\r\n", "\n")
        click.echo(re.sub(r"[^\n\t]+", lambda run: printable(run[0]), text), nl=False)
        return len(data)

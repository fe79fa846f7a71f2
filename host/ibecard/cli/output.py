"""Results go to standard output; everything that is only for people goes to standard error."""

import errno
import json
from collections.abc import Iterable, Sequence

import click

from ibecard.util.errors import IbecardError
from ibecard.util.text import printable

_NEXT_STEPS = {
    errno.EACCES: "check the permissions of the file and of its folder",
    errno.EBADF: "standard input or output is closed; name a file instead",
    errno.EDQUOT: "make room, or write somewhere else",
    errno.EEXIST: "choose another name",
    errno.EISDIR: "name a file, not a folder",
    errno.ENAMETOOLONG: "choose a shorter name",
    errno.ENOENT: "check the path, and that its folder exists",
    errno.ENOSPC: "make room, or write somewhere else",
    errno.ENOTDIR: "check the path: a file stands where it needs a folder",
    errno.EROFS: "write somewhere else",
}


def say(message: str) -> None:
    click.echo(printable(message), err=True)


def warn(message: str) -> None:
    say(f"ibecard: warning: {message}")


def show_error(error: IbecardError | OSError) -> None:
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        error = IbecardError(f"{where}{error.strerror or error}", _NEXT_STEPS.get(error.errno or 0))
    say(f"ibecard: error: {error}")
    if error.hint:
        say(f"ibecard: hint: {error.hint}")


def show_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2))


def show(line: str = "") -> None:
    click.echo(printable(line))


def show_table(rows: Iterable[Sequence[object]]) -> None:
    """Align columns. Nothing is wrapped or cut, so the lines suit grep."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())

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


def explained(error: Exception) -> dict[str, str | None]:
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        error = IbecardError(f"{where}{error.strerror or error}", _NEXT_STEPS.get(error.errno or 0))
    elif isinstance(error, UnicodeEncodeError):
        problem = f"{error.object[:80]!a} cannot be written in {error.encoding}"
        error = IbecardError(problem, "use a UTF-8 locale, such as LC_ALL=C.UTF-8")
    elif isinstance(error, click.ClickException):
        error = IbecardError(error.format_message(), "see the command's --help")
    return {"error": str(error) or "aborted", "hint": getattr(error, "hint", None)}


def show_error(error: Exception) -> None:
    for kind, text in explained(error).items():
        if text:
            say(f"ibecard: {kind}: {text}")


def noted(flag: str) -> bool:
    """Whether one of the flags was given that no command needs as an argument."""
    return f"ibecard.{flag}" in click.get_current_context().meta


def report(**result: object) -> None:
    """A command's result, if --json asks for it."""
    if noted("as_json"):
        show_json(result)


def show_json(value: object) -> None:
    click.get_current_context().meta["ibecard.reported"] = True
    click.echo(json.dumps(value, indent=2))


def show(line: str = "") -> None:
    """Under --json, this too is only for people."""
    click.echo(printable(line), err=noted("as_json"))


def show_table(rows: Iterable[Sequence[object]]) -> None:
    """Align columns. Nothing is wrapped or cut, so the lines suit grep."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        show("  ".join(map(str.ljust, row, widths)).rstrip())

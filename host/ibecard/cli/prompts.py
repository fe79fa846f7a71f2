"""Questions go to the terminal, whatever is redirected. No answer is ever taken from a pipe."""

import getpass
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

import click

from ibecard.util import pinentry
from ibecard.util.errors import IbecardError
from ibecard.util.text import printable

KEYBOARD, SCREEN = ("CONIN$", "CONOUT$") if sys.platform == "win32" else ("/dev/tty", "/dev/tty")


class NoTerminal(IbecardError):
    """There is something to ask, and nobody to ask."""


def ask_secret(prompt: str, variable: str, *, twice: bool = False, optional: bool = False) -> str:
    """From `variable`, the terminal or pinentry. An optional secret may be left empty."""
    if value := os.environ.get(variable):
        return value
    question = printable(prompt)
    while (answer := _hidden(question, optional)) is not None:
        if not answer and not optional:
            continue
        if not (twice and answer) or (again := _hidden("Once more", optional)) == answer:
            return answer
        if again is None:
            break
        question = f"The two differ. {printable(prompt)}"
    if optional:
        return ""
    raise NoTerminal(f"no terminal for the prompt {prompt!r}", f"set {variable}")


def confirm(question: str, option: str) -> None:
    """Return only on a yes. `option` is the way to say it in advance."""
    with _terminal() as terminal:
        if not terminal:
            raise NoTerminal(
                f"no terminal for the question {question!r}", f"to agree, add {option}"
            )
        keyboard, screen = terminal
        click.echo(f"{printable(question)} [y/N]: ", screen, nl=False)
        if keyboard.readline().strip().lower() not in ("y", "yes"):
            raise click.Abort


def _hidden(prompt: str, optional: bool) -> str | None:
    with _terminal() as terminal:
        if terminal:
            return getpass.getpass(f"{prompt}: ", terminal[1])
    return None if optional else pinentry.ask(prompt)


@contextmanager
def _terminal() -> Iterator[tuple[TextIO, TextIO] | None]:
    with ExitStack() as stack:
        try:
            keyboard = stack.enter_context(Path(KEYBOARD).open(errors="replace"))
            screen = stack.enter_context(Path(SCREEN).open("w", errors="replace"))
        except OSError:
            yield (sys.stdin, sys.stderr) if sys.stdin.isatty() else None
            return
        _wait_for_other_prompts(screen)
        yield keyboard, screen


def _wait_for_other_prompts(screen: TextIO) -> None:
    """Of two prompts at once, the first to end would turn echo on under the second."""
    with suppress(ImportError, OSError):
        import fcntl

        fcntl.lockf(screen, fcntl.LOCK_EX, 1, os.getsid(0))  # One byte for each terminal.

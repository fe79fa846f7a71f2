"""Secrets come from the environment or the terminal, and never from arguments or a pipe."""

import os
import sys
from pathlib import Path

import click

from ibecard.util.errors import IbecardError
from ibecard.util.text import printable


class NoTerminal(IbecardError):
    """There is something to ask, and nobody to ask."""


def interactive() -> bool:
    """With a pipe as its input and no /dev/tty, getpass would take the secret from the pipe."""
    if sys.stdin.isatty():
        return True
    try:
        with Path("/dev/tty").open("rb"):
            return sys.stderr.isatty()
    except OSError:
        return False


def ask_secret(prompt: str, variable: str, *, twice: bool = False, optional: bool = False) -> str:
    """An optional secret may be left empty."""
    if value := os.environ.get(variable):
        return value
    if interactive():
        while True:
            value = _hidden(prompt, optional)
            if not (twice and value) or _hidden("Once more", optional) == value:
                return value
            click.echo("The two differ.", err=True)
    if optional:
        return ""
    raise NoTerminal(f"no terminal for the prompt {prompt!r}", f"set {variable}")


def confirm(question: str, option: str) -> None:
    """Return only on a yes. `option` is the way to say it in advance."""
    if not sys.stdin.isatty():
        raise NoTerminal(f"no terminal for the question {question!r}", f"to agree, add {option}")
    click.confirm(printable(question), abort=True, err=True)


def _hidden(prompt: str, optional: bool) -> str:
    default = "" if optional else None
    return str(
        click.prompt(printable(prompt), default, hide_input=True, show_default=False, err=True)
    )

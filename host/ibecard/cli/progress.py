"""Progress bars, shown on a terminal once a job proves slow, and removed when it ends."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Self

from ibecard.util.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3


class Bar:
    """Counts bytes, or else things. The clock starts at the first step, after any prompt."""

    def __init__(
        self, title: str, total: int | None, *, in_bytes: bool = False, wanted: bool = True
    ) -> None:
        self._title = printable(title)
        self._total = total
        self._in_bytes = in_bytes
        self._done = 0
        self._due: float | None = None
        self._display: Progress | None = None
        self._wanted = wanted and sys.stderr.isatty()

    def advance(self, amount: int = 1) -> None:
        self._done += amount
        if self._display:
            self._display.update(self._display.task_ids[0], completed=self._done)
        elif self._due is None:
            self._due = time.monotonic() + _QUIET_SECONDS
        elif self._wanted and time.monotonic() > self._due:
            self._show()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Leave the terminal to a prompt."""
        if self._display:
            self._display.stop()
        yield
        if self._display:
            self._display.start()

    def _show(self) -> None:
        from rich import progress
        from rich.console import Console

        counts = [progress.DownloadColumn(), progress.TransferSpeedColumn()]
        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            *(counts if self._in_bytes else [progress.MofNCompleteColumn()]),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._display.add_task(self._title, total=self._total, completed=self._done)
        self._display.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()

"""Epochs: the periods for which keys are issued. An authority's epochs sort as text."""

import re
from datetime import UTC, datetime
from enum import StrEnum

from ibecard.util.errors import IbecardError

MAX_RANGE = 240
EPOCH_PATTERN = r"-|[0-9]{4}(?:-(?:0[1-9]|1[0-2]))?"

_FOREVER = "-"


class EpochSetting(StrEnum):
    """How long an authority's epochs are."""

    YEAR = "year"
    MONTH = "month"
    NONE = "none"

    def current(self) -> str:
        today = datetime.now(UTC)
        months = today.year * 12 + today.month - 1
        return self._spell(today.year if self is EpochSetting.YEAR else months)

    def fits(self, epoch: str) -> bool:
        return bool(re.fullmatch(EPOCH_PATTERN, epoch)) and len(epoch) == len(self._spell(0))

    def check(self, epoch: str) -> str:
        """Return an epoch as typed, trimmed, if it is of this setting's form."""
        epoch = epoch.strip()
        if self.fits(epoch):
            return epoch
        if self is EpochSetting.NONE:
            raise IbecardError("this authority has no epochs", "leave out --epoch")
        raise IbecardError(
            f"{epoch!r} is not an epoch of this authority, which counts in {self}s",
            f"write it like {self.current()}",
        )

    def expand(self, text: str | None) -> list[str]:
        """The epochs of `E` or `A..B`; by default this one and the next."""
        if text is None:
            first = self._number(self.current())
            last = first + 1
        else:
            start, dots, end = text.partition("..")
            first, last = (self._number(self.check(e)) for e in (start, end if dots else start))
        if first > last:
            raise IbecardError(f"the range {text} runs backwards", "put the earlier epoch first")
        if last - first >= MAX_RANGE:
            raise IbecardError(f"the range {text} has over {MAX_RANGE} epochs", "shorten it")
        return sorted({self._spell(number) for number in range(first, last + 1)})

    def summarize(self, epochs: list[str]) -> str:
        """Write sorted epochs briefly: `2020, 2024..2027`."""
        runs: list[list[str]] = []
        for epoch in epochs:
            if runs and self._number(epoch) == self._number(runs[-1][-1]) + 1:
                runs[-1][1:] = [epoch]
            else:
                runs.append([epoch])
        return ", ".join("..".join(run) for run in runs)

    def _number(self, epoch: str) -> int:
        if self is EpochSetting.MONTH:
            return int(epoch[:4]) * 12 + int(epoch[5:]) - 1
        return int(epoch) if self is EpochSetting.YEAR else 0

    def _spell(self, number: int) -> str:
        if self is EpochSetting.MONTH:
            return f"{number // 12:04}-{number % 12 + 1:02}"
        return f"{number:04}" if self is EpochSetting.YEAR else _FOREVER

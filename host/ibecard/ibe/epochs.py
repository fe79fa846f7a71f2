"""Epochs: the periods for which keys are issued. An authority's epochs sort as text."""

import re
from datetime import datetime, timedelta
from enum import StrEnum

from ibecard.util import clock
from ibecard.util.errors import IbecardError

MAX_RANGE = 240
MAX_YEARS_AHEAD = 10
NOTICE_DAYS = 90
EPOCH_PATTERN = r"-|[0-9]{4}(?:-(?:0[1-9]|1[0-2]))?"

_FOREVER = "-"


class EpochSetting(StrEnum):
    """How long an authority's epochs are."""

    YEAR = "year"
    MONTH = "month"
    NONE = "none"

    def current(self) -> str:
        return self.at(clock.now())

    def at(self, time: datetime) -> str:
        months = time.year * 12 + time.month - 1
        return self._spell(time.year if self is EpochSetting.YEAR else months)

    def shifted(self, epoch: str, steps: int) -> str:
        return self._spell(self._number(epoch) + steps)

    def span(self, first: str, last: str) -> list[str]:
        return list(map(self._spell, range(self._number(first), self._number(last) + 1)))

    def usual(self) -> list[str]:
        """This epoch, and the next once that is under 90 days away."""
        soon = self.at(clock.now() + timedelta(NOTICE_DAYS))
        return self.span(self.current(), soon)[:2]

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

    def expand(self, text: str) -> list[str]:
        """The epochs of `E` or `A..B`."""
        start, dots, end = text.partition("..")
        first, last = self.check(start), self.check(end if dots else start)
        if first > last:
            raise IbecardError(f"the range {text} runs backwards", "put the earlier epoch first")
        if self._number(last) - self._number(first) >= MAX_RANGE:
            raise IbecardError(f"the range {text} has over {MAX_RANGE} epochs", "shorten it")
        return self.span(first, last)

    def to_grant(self, text: str | None) -> list[str] | None:
        """`expand` for keys, which cannot be recalled. None leaves the choice to the default."""
        if text is None:
            return None
        epochs, current = self.expand(text), self.current()
        per_year = 12 if self is EpochSetting.MONTH else 1
        if sum(epoch > current for epoch in epochs) > MAX_YEARS_AHEAD * per_year:
            raise IbecardError(
                f"the range {text} spans over {MAX_YEARS_AHEAD} years of the future",
                "check it for a slip: keys cannot be recalled",
            )
        return epochs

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

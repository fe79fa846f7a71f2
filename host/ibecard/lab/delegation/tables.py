"""The verdicts as rows of text, the first of which has the headings."""

from collections.abc import Sequence

from ibecard.ibe.modes import DELEGATED, MODES
from ibecard.lab.delegation.links import speed
from ibecard.lab.delegation.verdict import Mode, Verdict

Rows = list[list[str]]

NOTE = (
    "Online is what is left once the ciphertext arrives; in all adds the work done ahead of it. "
    "A mode beats on-card on any link faster than its break-even. Instructions, bytes and RAM are "
    "counted, cycles and the link are modelled, and the terminal's time is measured unless it is "
    "given. On arm9 an instruction counts as a cycle, and native counts neither."
)

# Section 7 of Scott, Costigan and Abdulwahab, on what is here the delegated mode.
_GUESSES = {
    "eta-2-379": "unlikely to be beneficial",
    "tate-k2": "suffers badly",
    "ate-k4": "might be beneficial",
}
_NONE = "–"


def costs(verdict: Verdict) -> Rows:
    setting = verdict.setting

    def row(mode: Mode) -> dict[str, str]:
        def timed(text: str) -> str:
            return text if verdict.timed else _NONE

        ram = mode.run.total.ram_bytes
        return {
            "mode": mode.name,
            "online cycles": timed(f"{mode.online.cycles:,}"),
            "cycles ahead": timed(f"{mode.ahead.cycles:,}"),
            "link bytes": f"{mode.total.link_bytes:,}",
            "APDUs": f"{mode.total.round_trips}",
            "terminal ms": f"{1000 * mode.total.terminal_seconds:,.1f}",
            "RAM": f"{ram:,}" if ram else _NONE,
            "key's flash": f"{mode.run.key_flash_bytes:,}",
            "online ms": timed(f"{1000 * mode.online.seconds(setting):,.0f}"),
            "in all ms": timed(f"{1000 * mode.total.seconds(setting):,.0f}"),
            "break-even": timed(_break_even(verdict, mode)),
            "break-even in all": timed(_break_even(verdict, mode, in_all=True)),
        }

    rows = [row(mode) for mode in verdict.modes]
    return [list(rows[0]), *(list(each.values()) for each in rows)]


def outcome(verdict: Verdict) -> str:
    if not verdict.timed:
        return "no winner: this chip is not timed"
    online, in_all = verdict.winner.name, verdict.winner_in_all.name
    wins = f"{online} wins" if online == in_all else f"{online} wins online, {in_all} in all"
    return f"{wins}; {verdict.survey.code_bytes:,} bytes of code"


def overview(verdicts: Sequence[Verdict]) -> Rows:
    """A row for each suite of one timed chip."""
    rows = [["suite", "winner", "winner in all", *(f"{mode} breaks even" for mode in MODES[1:])]]
    for verdict in verdicts:
        rates = {mode.name: _break_even(verdict, mode) for mode in verdict.modes}
        winners = verdict.winner.name, verdict.winner_in_all.name
        rows.append([verdict.survey.suite, *winners, *(rates.get(m, _NONE) for m in MODES[1:])])
    return rows


def guesses(verdicts: Sequence[Verdict]) -> Rows:
    """The paper's three suites, as far as they are among the verdicts."""
    headings = "on-card cycles", "delegated, online", "ratio", "breaks even"
    rows = [["suite", "the paper's guess", *headings]]
    for verdict in verdicts:
        if guess := _GUESSES.get(verdict.survey.suite):
            mode = next(mode for mode in verdict.modes if mode.name == DELEGATED)
            whole, online = verdict.on_card.total.cycles, mode.online.cycles
            figures = f"{whole:,}", f"{online:,}", f"{online / whole:.2f}"
            rows.append([verdict.survey.suite, guess, *figures, _break_even(verdict, mode)])
    return rows


def _break_even(verdict: Verdict, mode: Mode, *, in_all: bool = False) -> str:
    if mode is verdict.on_card:
        return _NONE
    rate = verdict.break_even(mode, in_all=in_all)
    return "never" if rate is None else speed(rate) if rate else "any link"

"""The verdicts as one HTML page, which needs no script and no other file."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from ibecard.ibe.modes import MODES
from ibecard.lab.delegation import charts, tables
from ibecard.lab.delegation.verdict import Verdict
from ibecard.util.text import counted

_BARS = """<h2>Where the time goes</h2><p class="quiet">Milliseconds from the ciphertext to the
plaintext, plus the work done ahead of time. The winner is bold.</p>"""
_CURVES = """<h2>Break-even</h2><p class="quiet">Each mode's online time as a multiple of on-card's,
by the speed of the link. In the green band, the mode is faster.</p>"""
_GUESSES = """<h2>The paper's three guesses</h2><p class="quiet">Scott, Costigan and Abdulwahab
estimated whether the delegated mode would pay, and did not measure it.</p>"""


def page(verdicts: Sequence[Verdict]) -> str:
    chips = list(dict.fromkeys(verdict.survey.chip for verdict in verdicts))
    tabs = (
        f'<input type="radio" name="chip" id="{chip}"{" checked" if chip == chips[0] else ""}>'
        f'<label for="{chip}">{chip}</label>'
        for chip in chips
    )
    sections = (
        f'<section class="{chip}">{_section([v for v in verdicts if v.survey.chip == chip])}'
        "</section>"
        for chip in chips
    )
    template = Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8"))
    return template.substitute(
        setting=escape(str(verdicts[0].setting)),
        switches=", ".join(f"#{chip}:checked ~ .{chip}" for chip in chips),
        tabs="\n".join(tabs),
        sections="\n".join(sections),
        note=escape(tables.NOTE),
    )


def _section(verdicts: Sequence[Verdict]) -> str:
    parts = []
    if verdicts[0].timed:
        parts += [f'<p class="answer">{_answer(verdicts)}</p>', _table(tables.overview(verdicts))]
        if len(guesses := tables.guesses(verdicts)) > 1:
            parts += [_GUESSES, _table(guesses)]
        parts += [_BARS, f'<div class="wide">{charts.bars(verdicts)}</div>']
        parts += [_CURVES, f'<div class="wide">{charts.curves(verdicts)}</div>']
    parts.append("<h2>All figures</h2>")
    for verdict in verdicts:
        heading = f"{verdict.survey.suite} <span>· {tables.outcome(verdict)}</span>"
        parts.append(f"<details{' open' if verdict is verdicts[0] else ''}>")
        parts.append(f"<summary>{heading}</summary>{_table(tables.costs(verdict))}</details>")
    return "\n".join(parts)


def _answer(verdicts: Sequence[Verdict]) -> str:
    scores = []
    for name in MODES[1:]:
        faster = [
            mode.online.seconds(verdict.setting) < verdict.on_card.total.seconds(verdict.setting)
            for verdict in verdicts
            for mode in verdict.modes
            if mode.name == name
        ]
        if faster:
            scores.append(f"<b>{name}</b> on {sum(faster)} of {counted(len(faster), 'suite')}")
    chip = verdicts[0].survey.chip
    return f"Faster than on-card on {chip}, once the ciphertext arrives: {', '.join(scores)}."


def _table(rows: tables.Rows) -> str:
    def cell(text: str) -> str:
        opening = '<td class="nothing">' if text in ("never", "–") else "<td>"
        return opening + escape(text)

    head = "".join(f"<th>{escape(heading)}" for heading in rows[0])
    body = "".join(f"<tr>{''.join(map(cell, row))}" for row in rows[1:])
    return f'<div class="wide"><table><thead><tr>{head}<tbody>{body}</table></div>'

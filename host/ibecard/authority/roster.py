"""Reads a list of people, as a spreadsheet or a directory exports it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ibecard.ibe.names import parse_name
from ibecard.routes.address import Address
from ibecard.util.errors import IbecardError
from ibecard.util.storage import file_stem, read_text

MAX_ROSTER_BYTES = 64 * 1024 * 1024
MAX_TITLE_ROWS = 100

_EMAIL_HEADINGS = {"email", "mail", "emailaddress", "mailaddress"}
# Other headings that count if addresses stand below them, the surest first: the main one among the
# several that Google, Outlook and Thunderbird export; any that speaks of mail; a sign-in name.
_LIKELY_HEADINGS = (
    re.compile(r"^(primary|adresse)?e?mail1?(add?ress?e?|value)?(required)?$"),
    re.compile(r"mail(?!ing|box|nick)|smtp|courriel|messagerie|correo|^epost|почт|邮[箱件]|メール"),
    re.compile(r"^(userprincipalname|upn|username|login|add?resse?)$"),
)
_ADDRESS = re.compile(r"[^\s@<>,;\"]+@[^\s@<>,;\"]*\w")
_END = "\0end"


class BadRoster(IbecardError):
    """`problems` has a line for each row that cannot be used."""

    def __init__(self, path: Path, problems: list[str]) -> None:
        rows = "1 row" if len(problems) == 1 else f"{len(problems):,} rows"
        super().__init__(f"{path} has {rows} to mend", "no card was touched; mend and run again")
        self.problems = problems


@dataclass(frozen=True)
class Person:
    row: int
    """Counted as a spreadsheet does."""
    name: str
    card: Address


@dataclass(frozen=True)
class Roster:
    column: str
    """The heading over the names."""
    people: list[Person]


def card_for(name: str, template: str) -> Address:
    return Address.parse(template.replace("{name}", file_stem(name)))


def read_roster(path: Path, default_card: str | None) -> Roster:
    """Return every person, or raise with every problem."""
    text = read_text(path, "a roster", MAX_ROSTER_BYTES)
    try:
        layout = _find_layout(path, text)
        if layout.card is None and default_card is None:
            raise IbecardError(
                f"{path} has no card column, and there is no --card",
                "add --card pcsc: for a reader, or --card 'emu:cards/{name}.card'",
            )
        checker = _Checker(layout, default_card)
        for number, cells in islice(_rows(f"{text}\n{_END}", layout.delimiter), layout.row, None):
            checker.add(number, cells)
    except csv.Error as error:
        raise IbecardError(
            f"{path} is not a CSV file: {error}", "look for a quotation mark that is never closed"
        ) from None
    if checker.problems:
        raise BadRoster(path, checker.problems)
    if not checker.people:
        raise IbecardError(f"{path} lists nobody", "put one person in each row under the header")
    return Roster(layout.headings[layout.name], checker.people)


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    row: int
    headings: list[str]
    name: int
    card: int | None

    @property
    def by_email(self) -> bool:
        return _key(self.headings[self.name]) != "name"


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    return enumerate(([cell.strip() for cell in cells] for cells in reader), 1)


def _key(heading: str) -> str:
    """What is left of a heading without case and punctuation. An address is never one."""
    return "" if "@" in heading else re.sub(r"[\W_]", "", heading.lower())


def _find_layout(path: Path, text: str) -> _Layout:
    """The header is the surest candidate, then the widest, then the lowest of the titles."""
    candidates = []
    for delimiter in ",;\t":
        top = [cells for _, cells in islice(_rows(text[:100_000], delimiter), 2 * MAX_TITLE_ROWS)]
        for index, cells in enumerate(top[: MAX_TITLE_ROWS + 1]):
            if columns := _name_columns(cells, top[index + 1 :]):
                exact = not (_EMAIL_HEADINGS | {"name"}).isdisjoint(map(_key, cells))
                rank = exact, sum(map(bool, cells)), -index
                candidates.append((rank, delimiter, index + 1, cells, columns))
    if not candidates:
        if text.startswith("PK\x03\x04"):
            raise IbecardError(f"{path} is a workbook, not a CSV file", "save it as CSV UTF-8")
        raise IbecardError(
            f"{path} has no column headed email or name",
            "put a header row above the people, such as: email,card",
        )
    _, delimiter, row, headings, columns = max(candidates, key=lambda candidate: candidate[0])
    cards = [column for column, heading in enumerate(headings) if _key(heading) == "card"]
    for rivals in columns, cards:
        if len(rivals) > 1:
            raise IbecardError(
                f"{path}, row {row}: cannot choose between the columns "
                + " and ".join(repr(headings[column]) for column in rivals),
                "head the names' column email, the cards' column card, and no other column so",
            )
    return _Layout(delimiter, row, headings, columns[0], cards[0] if cards else None)


def _name_columns(cells: list[str], below: list[list[str]]) -> list[int]:
    """The columns that would hold the names if `cells` were the header."""
    keys = list(enumerate(map(_key, cells)))

    def has_addresses(column: int) -> bool:
        return any("@" in row[column] for row in below if column < len(row))

    choices = [
        [column for column, key in keys if key in _EMAIL_HEADINGS],
        *(
            [column for column, key in keys if heading.search(key) and has_addresses(column)]
            for heading in _LIKELY_HEADINGS
        ),
        [column for column, key in keys if key == "name"],
    ]
    return next(filter(None, choices), [])


@dataclass
class _Checker:
    layout: _Layout
    default_card: str | None
    people: list[Person] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    _first_row: dict[str | Path, int] = field(default_factory=dict)

    def add(self, row: int, cells: list[str]) -> None:
        if any(cells) and cells not in (self.layout.headings, [_END]):
            try:
                self.people.append(self._person(row, cells))
            except IbecardError as error:
                advice = f"; {error.hint}" if error.hint else ""
                self.problems.append(f"row {row}: {error}{advice}")

    def _person(self, row: int, cells: list[str]) -> Person:
        layout = self.layout
        if cells[-1].endswith(_END):
            raise IbecardError("a quotation mark is never closed")
        if any(cells[len(layout.headings) :]):
            raise IbecardError(
                f"more cells than the header has; quote any that contains {layout.delimiter!r}"
            )
        typed = _cell(cells, layout.name)
        if not typed:
            raise IbecardError(f"nothing under {layout.headings[layout.name]!r}")
        name = parse_name(typed.replace("\N{NO-BREAK SPACE}", " "))  # No sender would type one.
        if layout.by_email and not _ADDRESS.fullmatch(name):
            raise IbecardError(f"{typed[:80]!r} is not an e-mail address")
        if (first := self._first_row.setdefault(name, row)) != row:
            raise IbecardError(f"{name} is in row {first} already")
        template = _cell(cells, layout.card) or self.default_card
        if not template:
            raise IbecardError("no card, and there is no --card")
        card = card_for(name, template)
        if card.file and (first := self._first_row.setdefault(card.file.resolve(), row)) != row:
            raise IbecardError(f"{card} is also row {first}'s card; put {{name}} in the path")
        return Person(row, name, card)


def _cell(cells: list[str], column: int | None) -> str:
    text = cells[column] if column is not None and column < len(cells) else ""
    if "\ufffd" in text:
        raise IbecardError(f"{text[:80]!r} is not UTF-8; save the file as CSV UTF-8")
    return text

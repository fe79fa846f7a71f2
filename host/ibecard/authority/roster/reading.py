"""The people of a roster, with every mistake in it."""

import csv
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ibecard.authority.roster.layout import Layout, address_in, find_layout
from ibecard.authority.roster.status import inactivity
from ibecard.authority.roster.tables import END, tables
from ibecard.ibe.typed_names import ascii_domain, is_address, parse_name
from ibecard.routes.address import Address
from ibecard.util.errors import IbecardError
from ibecard.util.storage import file_stem
from ibecard.util.text import counted


class BadRoster(IbecardError):
    """`problems` has a line for each row that cannot be used."""

    def __init__(self, path: Path, problems: list[str]) -> None:
        super().__init__(
            f"{path} has {counted(len(problems), 'row')} to mend",
            "no card was touched; mend and run again",
        )
        self.problems = problems


@dataclass(frozen=True)
class Person:
    row: int
    """Counted as a spreadsheet does."""
    name: str
    card: Address


@dataclass(frozen=True)
class Skipped:
    row: int
    name: str
    reason: str


@dataclass(frozen=True)
class Roster:
    column: str
    """The heading over the names."""
    people: list[Person]
    inactive: list[Skipped]


def card_for(name: str, template: str) -> Address:
    return Address.parse(template.replace("{name}", file_stem(name)))


def read_roster(path: Path, default_card: str | None, column: str | None = None) -> Roster:
    """Return every person, or raise with every problem."""
    try:
        layout = find_layout(path, tables(path), column)
        if layout.card is None and default_card is None:
            raise IbecardError(
                f"{path} has no card column, and there is no --card",
                "add --card pcsc: for a reader, or --card 'emu:cards/{name}.card'",
            )
        checker = _Checker(layout, default_card)
        for number, cells in islice(enumerate(layout.table.rows(), 1), layout.row, None):
            checker.add(number, cells)
    except csv.Error as error:
        raise IbecardError(
            f"{path} is not a CSV file: {error}", "look for a quotation mark that is never closed"
        ) from None
    if checker.problems:
        raise BadRoster(path, checker.problems)
    if not checker.people and not checker.inactive:
        raise IbecardError(f"{path} lists nobody", "put one person in each row under the header")
    return Roster(layout.headings[layout.name], checker.people, checker.inactive)


class _Checker:
    def __init__(self, layout: Layout, default_card: str | None) -> None:
        self.people: list[Person] = []
        self.inactive: list[Skipped] = []
        self.problems: list[str] = []
        self._layout, self._default_card = layout, default_card
        self._in_reader = bool(default_card and not Address.parse(default_card).file)
        self._inactivity = inactivity(layout.headings)
        self._first_row: dict[str | Path, int] = {}

    def add(self, row: int, raw: list[str]) -> None:
        cells = [cell.strip() for cell in raw]
        if not any(cells) or cells in (self._layout.headings, [END]):
            return
        try:
            self._check_quoting(raw)
            if reason := self._inactivity(cells):
                typed = "".join(cells[self._layout.name :][:1])
                self.inactive.append(Skipped(row, address_in(typed) or typed[:80], reason))
            else:
                self.people.append(self._person(row, cells))
        except IbecardError as error:
            advice = f"; {error.hint}" if error.hint else ""
            self.problems.append(f"row {row}: {error}{advice}")

    def _check_quoting(self, cells: list[str]) -> None:
        layout, delimiter = self._layout, self._layout.table.delimiter
        if not delimiter:
            return
        if cells[-1].endswith(END):
            raise IbecardError("a quotation mark is never closed")
        for column, cell in enumerate(cells):
            first, *others = re.split("[\r\n]+", cell)
            rows = [line.split(delimiter) for line in others]
            # A ditto mark opens a cell, which then runs on to the one in a later row.
            as_rows = [row[layout.name] for row in rows if len(row) > max(column, layout.name)]
            if any(map(address_in, as_rows)) if layout.by_address else as_rows and not first:
                raise IbecardError("a quotation mark swallows the next row", "remove it")
        if any(map(str.strip, cells[len(layout.headings) :])):
            raise IbecardError(
                f"more cells than the header has; quote any that contains {delimiter!r}"
            )

    def _person(self, row: int, cells: list[str]) -> Person:
        layout = self._layout
        if not (typed := _cell(cells, layout.name)):
            raise IbecardError(f"nothing under {layout.headings[layout.name]!r}")
        name = parse_name(typed)
        if layout.by_address and not is_address(name):
            raise IbecardError(f"{typed[:80]!r} is not an e-mail address")
        local, at, domain = name.rpartition("@")
        same = f"{local}@{ascii_domain(domain)}" if at else name
        if (first := self._first_row.setdefault(same, row)) != row:
            raise IbecardError(f"{name} is in row {first} already")
        if not (template := _cell(cells, layout.card) or self._default_card):
            raise IbecardError("no card, and there is no --card")
        card = card_for(name, template)
        if card.file and self._in_reader:
            raise IbecardError(f"its card is the file {card.file}, but --card names a reader")
        if card.file and (first := self._first_row.setdefault(card.file.resolve(), row)) != row:
            raise IbecardError(f"{card} is also row {first}'s card; put {{name}} in the path")
        return Person(row, name, card)


def _cell(cells: list[str], column: int | None) -> str:
    text = cells[column] if column is not None and column < len(cells) else ""
    if "\ufffd" in text:
        raise IbecardError(f"{text[:80]!r} is not UTF-8; save the file as CSV UTF-8")
    return text

"""Which row is a roster's header, and which of its columns holds the names.

A column counts if it holds addresses under a heading that says only that they are the person's own.
If several count and differ, the one that says mail goes before sign-in names; otherwise we refuse.
Only a roster with no address at all is read from its column `name`.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ibecard.authority.roster.headings import key, says_mail, says_own_address
from ibecard.authority.roster.tables import Table
from ibecard.ibe.names import BadName
from ibecard.ibe.typed_names import parse_name
from ibecard.util.errors import IbecardError

MAX_TITLE_ROWS = 100


@dataclass(frozen=True)
class Layout:
    table: Table
    row: int
    """Of the header, counted from 1."""
    headings: list[str]
    name: int
    card: int | None
    by_address: bool


def find_layout(path: Path, tables: list[Table], column: str | None) -> Layout:
    found = [(table, header) for table in tables if (header := _header(table, column))]
    if not found:
        wanted = f"headed {column!r}" if column else "headed email or name"
        raise IbecardError(
            f"{path} has no column {wanted}",
            "name the column with --column HEADING, or put a header row above the people",
        )
    if len(sheets := [table.sheet for table, _ in found if table.sheet]) > 1:
        raise IbecardError(
            f"{path} has people on several sheets: {', '.join(map(repr, sheets))}",
            "save the one that you mean as a file of its own",
        )
    table, (row, headings) = max(found, key=lambda one: _width(one[1][1]))
    cards = _headed(headings, "card")
    addresses = _addresses(table, row, headings, cards)
    names = _headed(headings, column) if column else _own_columns(headings, addresses)
    for rivals in names or list(addresses), cards:
        if len(rivals) > 1 or (rivals and not names):
            raise IbecardError(
                f"{path}, row {row}: cannot tell which column to take, of "
                + " and ".join(repr(headings[rival]) for rival in rivals),
                "say which holds each person's own name, with --column HEADING",
            )
    if not names:
        raise IbecardError(f"{path} lists nobody", "put one person in each row under the header")
    by_address = names[0] in addresses and key(headings[names[0]]) != "name"
    by_address |= says_mail(headings[names[0]])
    return Layout(table, row, headings, names[0], cards[0] if cards else None, by_address)


def address_in(cell: str) -> str | None:
    with suppress(BadName):
        return parse_name(cell) if "@" in cell else None
    return None


def _header(table: Table, column: str | None) -> tuple[int, list[str]] | None:
    """The widest row that could be the header; of a title and a header just below, the header."""
    best, titles_only = None, True
    for number, cells in enumerate(islice(table.rows(), MAX_TITLE_ROWS + 1), 1):
        cells = [cell.strip() for cell in cells]
        could_be = _headed(cells, column) if column else any(map(says_own_address, cells))
        if could_be and not any(map(address_in, cells)):
            if not best or _width(cells) > _width(best[1]):
                best, titles_only = (number, cells), True
            elif titles_only and _width(cells) == _width(best[1]) and any(map(says_mail, cells)):
                best = number, cells
        elif best and any(cells):
            titles_only = False
        if best and any(map(address_in, cells)) and _width(cells) <= _width(best[1]) > 1:
            break
    return best


def _addresses(
    table: Table, row: int, headings: list[str], cards: list[int]
) -> dict[int, dict[int, str]]:
    """Each column that holds addresses, with its cells by row."""
    found: dict[int, dict[int, str]] = {}
    for number, cells in enumerate(islice(table.rows(), row, None)):
        for column, cell in enumerate(cells[: len(headings)]):
            if "@" in cell and column not in cards:
                found.setdefault(column, {})[number] = cell.strip().lower()
    return found


def _own_columns(headings: list[str], addresses: dict[int, dict[int, str]]) -> list[int]:
    if not addresses:
        return _headed(headings, "name")
    own = [column for column in sorted(addresses) if says_own_address(headings[column])]
    own = [column for column in own if says_mail(headings[column])] or own
    return own[:1] if all(addresses[column] == addresses[own[0]] for column in own) else own


def _headed(headings: list[str], wanted: str) -> list[int]:
    exact = [column for column, heading in enumerate(headings) if heading == wanted]
    alike = [column for column, heading in enumerate(headings) if key(heading) == key(wanted)]
    return alike if key(wanted) and (wanted == "card" or not exact) else exact


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))

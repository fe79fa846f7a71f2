"""First PINs and PUKs, and the private file from which an administrator hands them out."""

import codecs
import csv
import io
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ibecard.card import check_pin
from ibecard.util.errors import IbecardError
from ibecard.util.storage import flush_to_disk, write_file

_HEADINGS = ["name", "card", "pin", "puk", "card_id"]


@dataclass(frozen=True, repr=False)
class Codes:
    pin: str
    puk: str

    def __post_init__(self) -> None:
        check_pin(self.pin)
        check_pin(self.puk, "PUK")

    @classmethod
    def generate(cls, pin: str | None = None, puk: str | None = None) -> Self:
        """Make up whichever is not given."""
        return cls(pin or _digits(6), puk or _digits(8))


class PinFile:
    """A CSV file that only grows, so that a resumed run keeps the rows of the earlier one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.exists() and not path.is_file():
            raise IbecardError(f"{path} is not a regular file", "name a file for the PINs")
        if self._begun():
            self._read()

    def keep(
        self, codes: Codes, name: str, card: str, card_id: str, unfinished: Collection[str]
    ) -> Codes:
        """Put a card's codes on the disk, and return those to set it up with.

        `unfinished` are the ids of earlier attempts for this name. Such an attempt may or may not
        have reached a card, so its codes are used again: the name's one row is right either way.
        """
        row = [_as_text(name), card, _as_text(codes.pin), _as_text(codes.puk), card_id]
        if not self._begun():
            self._write([_HEADINGS])
        rows = self._read() if unfinished else []
        for place, earlier in enumerate(rows):
            if len(earlier) == len(row) and earlier[4] in unfinished:
                rows[place] = [*row[:2], *earlier[2:4], card_id]
                self._write(rows)
                return Codes(*(cell.removeprefix("'") for cell in earlier[2:4]))
        with self.path.open("a+b") as file:
            file.seek(-1, io.SEEK_END)
            file.write((b"" if file.read() == b"\n" else b"\n") + _csv([row]))
            flush_to_disk(file)
        return codes

    def _begun(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    def _write(self, rows: list[list[str]]) -> None:
        data = codecs.BOM_UTF8 + _csv(rows)  # The mark tells a spreadsheet that this is UTF-8.
        write_file(self.path, data, private=True, overwrite=self.path.exists())

    def _read(self) -> list[list[str]]:
        with self.path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            if file.readline(100).strip() != ",".join(_HEADINGS):
                raise IbecardError(
                    f"{self.path} exists, and is not a file of PINs as ibecard writes it",
                    "give --secrets-out another name",
                )
            return [_HEADINGS, *csv.reader(file)]


def _digits(count: int) -> str:
    """Never with a leading zero, which a spreadsheet would drop."""
    lowest = 10 ** (count - 1)
    return str(lowest + secrets.randbelow(9 * lowest))


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@'")) else cell


def _csv(rows: list[list[str]]) -> bytes:
    text = io.StringIO()
    for row in rows:
        # Where a spreadsheet splits at semicolons, an unquoted one would start a cell.
        risky = ";" in "".join(row)
        writer = csv.writer(
            text, lineterminator="\n", quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL
        )
        writer.writerow(row)
    return text.getvalue().encode(errors="replace")

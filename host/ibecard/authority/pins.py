"""The private file from which an administrator hands out first PINs and PUKs."""

import codecs
import csv
import io
import os
from contextlib import suppress
from pathlib import Path

from ibecard.authority.codes import Codes
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists, flush_to_disk, write_file

_HEADINGS = ["name", "card", "pin", "puk", "card_id"]


class PinFile:
    """A CSV file that only grows, so that a resumed run keeps the rows of the earlier one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.exists() and not path.is_file():
            raise IbecardError(f"{path} is not a regular file", "name a file for the PINs")
        if not path.parent.is_dir():
            raise IbecardError(f"there is no folder {path.parent}", "name a file for the PINs")
        self._was_empty = path.exists() and not self._begun()
        self._card_ids = {row[-1] for row in self._read() if row} if self._begun() else set()

    def keep(self, name: str, card: str, card_id: str, codes: Codes) -> None:
        """Add a card's row, unless it has one."""
        if card_id in self._card_ids:
            return
        with suppress(FileExists):  # Another run has begun it.
            if not self._begun():
                # The mark tells a spreadsheet that this is UTF-8.
                heading = codecs.BOM_UTF8 + _csv([_HEADINGS])
                write_file(self.path, heading, private=True, overwrite=self._was_empty)
        self.path.chmod(0o600)
        if os.name == "posix" and self.path.stat().st_mode & 0o077:
            raise IbecardError(f"{self.path} cannot be made private", "put it on another disk")
        row = [_as_text(cell or "") for cell in (name, card, codes.pin, codes.puk, card_id)]
        with self.path.open("a+b") as file:
            file.seek(-1, io.SEEK_END)
            file.write((b"" if file.read() == b"\n" else b"\n") + _csv([row]))
            flush_to_disk(file)

    def _begun(self) -> bool:
        return self.path.exists() and self.path.stat().st_size > 0

    def _read(self) -> list[list[str]]:
        with self.path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            if file.readline(100).strip() != ",".join(_HEADINGS):
                raise IbecardError(
                    f"{self.path} exists, and is not a file of PINs as ibecard writes it",
                    "give --secrets-out another name",
                )
            return [_HEADINGS, *csv.reader(file)]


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

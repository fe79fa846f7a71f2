"""A CSV file or a workbook, as rows of text."""

import csv
import io
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ibecard.util.decoding import decode
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_bytes

MAX_ROSTER_BYTES = 64 << 20
MAX_UNPACKED_BYTES = 512 << 20
END = "\0end"
"""Follows a CSV file's last row, so that a cell whose quotation mark is never closed shows."""

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Table:
    """One way to read the file: with one delimiter, or as one of its sheets."""

    rows: Callable[[], Iterator[list[str]]]
    delimiter: str = ""
    sheet: str = ""


def tables(path: Path) -> list[Table]:
    data = read_bytes(path, "a roster", MAX_ROSTER_BYTES)
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return _sheets(path, data)
    text = f"{decode(data)}\n{END}"
    return [Table(partial(_csv_rows, text, delimiter), delimiter) for delimiter in ",;\t"]


def _csv_rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)


def _sheets(path: Path, data: bytes) -> list[Table]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(_ZIP) else []
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise IbecardError(
                f"{path} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB", "save it as CSV UTF-8"
            )
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        cells = {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible
        }
    except (CalamineError, zipfile.BadZipFile):
        raise IbecardError(
            f"{path} is a workbook that is damaged or under a password", "save it as CSV UTF-8"
        ) from None
    return [Table(partial(_sheet_rows, rows), sheet=name) for name, rows in cells.items()]


def _sheet_rows(rows: Sequence[Sequence[object]]) -> Iterator[list[str]]:
    def text(cell: object) -> str:
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

    return (list(map(text, row)) for row in rows)

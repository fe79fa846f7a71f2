"""The file that holds an emulated card's flash.

It is one line of JSON, padded with zero bytes to 4096, and then the data pages. The file is mapped
into memory and the card writes to it directly, so killing the process is a power cut.
"""

import json
import mmap
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from ibecard.build.firmware import Image, chip_manifest, chips, suite_choices
from ibecard.card.spec import LAYOUT_VERSION
from ibecard.card.transport import TransportError
from ibecard.emulator.memory import blank_flash
from ibecard.util.errors import IbecardError
from ibecard.util.locks import open_locked
from ibecard.util.storage import FileExists, write_file

FORMAT = "ibecard-card"
HEADER_BYTES = 4096
LOCK_WAIT_SECONDS = 10.0

_START = json.dumps({"format": FORMAT}).removesuffix("}").encode()


class CardFile:
    """An open card file, which no other process can open meanwhile.

    If `create` is given and the file is missing, it becomes a blank card for that image.
    """

    def __init__(self, path: Path, create: Image | None = None) -> None:
        self.path = path
        with ExitStack() as stack:
            try:
                if create and not path.exists():
                    _create(path, create)
                deadline = time.monotonic() + LOCK_WAIT_SECONDS
                self._file = open_locked(stack, path, "r+b", lambda: time.monotonic() > deadline)
                self.image = self._read_header()
                self._map = stack.enter_context(mmap.mmap(self.fileno(), 0))
            except TimeoutError:
                raise TransportError(
                    f"the card {path} is in use by another program",
                    "let that program finish, or stop it, and try again",
                ) from None
            except OSError as error:
                raise _cannot_open(path, error, creating=create is not None) from error
            self._resources = stack.pop_all()
        self.pages = memoryview(self._map)[HEADER_BYTES:]

    def fileno(self) -> int:
        """A process that inherits this descriptor shares the lock."""
        return self._file.fileno()

    def flush(self) -> None:
        """Wait until the pages are on the disk."""
        self._map.flush()

    def close(self) -> None:
        if not self._map.closed:
            self.flush()
            self.pages.release()
            self._resources.close()

    def _read_header(self) -> Image:
        header = self._file.read(HEADER_BYTES) if self.path.is_file() else b""
        if not header.startswith(_START):
            raise TransportError(
                f"{self.path} is not a card file",
                "name a file that `ibecard issue` made, or a new one for it to make",
            )
        damaged = TransportError(
            f"the card file {self.path} is damaged",
            "restore it from a copy made as a binary file, or ask your issuer for a new card",
        )
        try:
            fields = json.loads(header.rstrip(b"\0"))
            layout, suite, chip = fields["layout"], fields["suite"], fields["chip"]
        except (ValueError, KeyError, RecursionError) as error:
            raise damaged from error
        if layout != LAYOUT_VERSION:
            raise TransportError(
                f"{self.path} has layout {layout!r}, and this ibecard reads {LAYOUT_VERSION}",
                "upgrade ibecard",
            )
        if not isinstance(suite, str) or not isinstance(chip, str):
            raise damaged
        try:
            image = Image(suite, chip)
        except IbecardError as error:
            is_known = suite in suite_choices() and chip in chips()
            hint = error.hint if is_known else "upgrade ibecard"
            raise TransportError(f"cannot run {self.path}: {error}", hint) from error
        if os.fstat(self.fileno()).st_size != HEADER_BYTES + chip_manifest(chip).flash.data_bytes:
            raise damaged
        return image


def _create(path: Path, image: Image) -> None:
    fields = {"format": FORMAT, "layout": LAYOUT_VERSION, "suite": image.suite, "chip": image.chip}
    header = f"{json.dumps(fields)}\n".encode().ljust(HEADER_BYTES, b"\0")
    with suppress(FileExists):  # another process was quicker
        write_file(path, header + blank_flash(image.chip), private=True)


def _cannot_open(path: Path, error: OSError, *, creating: bool) -> TransportError:
    if isinstance(error, FileNotFoundError) and not creating:
        return TransportError(
            f"there is no card file {path}", "check the path; `ibecard issue` makes a new card"
        )
    return TransportError(
        f"cannot open the card file {path}: {error.strerror}",
        "name a file that you can read and write, in a folder that exists",
    )

"""The register's file: one JSON object a line, each chained to the one before by a MAC."""

import gc
import hashlib
import hmac
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO, Self

from ibecard.authority import released_register
from ibecard.authority.register import Event, Register
from ibecard.ibe.public import PublicParameters
from ibecard.util import clock
from ibecard.util.decoding import as_text
from ibecard.util.errors import IbecardError
from ibecard.util.storage import authority_output, flush_to_disk

MAX_LINE_CHARACTERS = 16 << 20

_BLOCK_BYTES = 1 << 18
_FORMAT = "ibecard-register-v2"
_MAC_FIELD = b', "mac": "%s"}'
_MAC_FIELD_BYTES = len(_MAC_FIELD % bytes(32))
_NO_EVENT = ValueError, LookupError, TypeError, AttributeError, RecursionError


class BadRegister(IbecardError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        cut = f", or with a copy that ends before line {line}" if line and line > 1 else ""
        super().__init__(
            problem,
            "put back a whole, current copy; failing that, go on with an older one"
            f"{cut}: ibecard authority restore --authority DIR --register COPY",
        )


class Log:
    """A register with the end of its chain. Without the `management` secret, no MAC is checked."""

    def __init__(self, public: PublicParameters, management: bytes | None) -> None:
        self.register = Register(public)
        self.released = False
        """Whether the file has the first format, whose events are translated as they are read."""
        self.count = self.size = 0
        self._public, self._management = public, management
        self._key = management and hmac.digest(management, _FORMAT.encode(), "sha256")
        self._mac = b""
        self._hash = hashlib.sha256()
        self._reached: dict[str, int] = {}

    @classmethod
    def create(
        cls, file: BinaryIO, public: PublicParameters, management: bytes, events: Iterable[Event]
    ) -> Self:
        log = cls(public, management)
        file.write(log._extend({"format": _FORMAT, "authority": public.id}))
        file.writelines(map(log._add, events))
        return log

    def read_if_signed(self, path: Path, signed: str) -> Self | None:
        """Three times as quick: a file with the hash that the authority signed needs no check."""
        with suppress(*_NO_EVENT), path.open("rb") as file, _no_garbage_collection():
            self._advance(file.readline(MAX_LINE_CHARACTERS).removesuffix(b"\n"))
            while block := file.read(_BLOCK_BYTES) + file.readline(MAX_LINE_CHARACTERS):
                self._hash.update(block)
                events = json.loads(b"[%s]" % block[:-1].replace(b"\n", b","))
                for event in events:
                    self.register.apply(event)
                self._mac, self.size = events[-1]["mac"].encode(), self.size + len(block)
                self.count += len(events)
            self._reached[self.digest] = self.count
        return self if signed in self._reached else None

    def read(self, path: Path, landmarks: Iterable[str] = ()) -> Self:
        """Look out for the hashes `landmarks`. After an error, `register` has what came before."""
        wanted, lines = set(landmarks), _Lines(path)
        try:
            for number, line in lines:
                event = json.loads(line.decode())
                if not self.count and self._is_released(path, event):
                    self.released = True
                    for event in released_register.events(lines, self._public, self._management):
                        self.register.apply(event)
                    break
                if self._key and line != self._chained(line[:-_MAC_FIELD_BYTES]):
                    raise BadRegister(
                        f"{path}, line {number}, is not as the authority wrote it: it was edited "
                        "or inserted, or the line before it was deleted",
                        number,
                    )
                if self.count:
                    self.register.apply(event)
                self._advance(line)
                if wanted and (digest := self.digest) in wanted:
                    self._reached[digest] = self.count
        except _NO_EVENT:
            raise BadRegister(f"{path} is damaged in line {lines.number}", lines.number) from None
        if not self.count and not self.released:
            raise BadRegister(f"{path} is damaged in line 1")
        return self

    @property
    def digest(self) -> str:
        """The SHA-256 of the file as we write it."""
        return self._hash.hexdigest()

    def lines_after(self, landmark: str) -> int | None:
        """None if the register never had that hash."""
        return self.count - self._reached[landmark] if landmark in self._reached else None

    def append(self, path: Path, events: Iterable[Event]) -> None:
        """After an error this object is ahead of the file, and must be read anew."""
        if path.stat().st_size != self.size:  # An editor saved it, or a crash left half a line.
            with authority_output(path) as file:
                self.copy(path, file)
        with path.open("ab") as file:
            file.write(b"".join(map(self._add, events)))
            flush_to_disk(file)

    def copy(self, path: Path, target: BinaryIO) -> None:
        """Write what was read from `path`, in our own encoding and line ends."""
        copied = hashlib.sha256()
        for _, line in islice(_Lines(path), self.count):
            target.write(line + b"\n")
            copied.update(line + b"\n")
        if copied.hexdigest() != self.digest:
            raise BadRegister(f"{path} was replaced while it was in use")

    def _is_released(self, path: Path, heading: Event) -> bool:
        if heading["format"] not in (_FORMAT, released_register.FORMAT):
            raise IbecardError(f"{path} is not an {_FORMAT} file", "check it, or upgrade ibecard")
        if heading["authority"] != self._public.id:
            raise IbecardError(
                f"{path} is the register of another authority, {heading['authority']}",
                f"use the one of authority {self._public.id}",
            )
        return bool(heading["format"] != _FORMAT)

    def _add(self, event: Event) -> bytes:
        event = {"time": clock.timestamp(), **event}
        self.register.apply(event)
        return self._extend(event)

    def _extend(self, entry: Event) -> bytes:
        self._advance(line := self._chained(json.dumps(entry).encode()[:-1]))
        return line + b"\n"

    def _chained(self, start: bytes) -> bytes:
        assert self._key
        mac = hmac.digest(self._key, self._mac + start, "sha256")[:16].hex()
        return start + _MAC_FIELD % mac.encode()

    def _advance(self, line: bytes) -> None:
        self._mac = line[-34:-2]
        self._hash.update(line + b"\n")
        self.count += 1
        self.size += len(line) + 1


def migrate(source: Path, target: BinaryIO, public: PublicParameters, management: bytes) -> Log:
    """Write a released register anew, and cut off the cards that it has retired."""
    lines = _Lines(source)
    next(lines)
    log = Log.create(
        target, public, management, released_register.events(lines, public, management)
    )
    target.writelines(map(log._add, released_register.closing_events(log.register)))
    return log


class _Lines(Iterator[tuple[int, bytes]]):
    """The lines that count, with their numbers."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            raise IbecardError(f"{path} is not a regular file", "name a copy of register.jsonl")
        self.number = 0
        self._lines = self._read(path)

    def __next__(self) -> tuple[int, bytes]:
        return next(self._lines)

    def _read(self, path: Path) -> Iterator[tuple[int, bytes]]:
        with path.open("rb") as file, as_text(file) as text:
            while line := text.readline(MAX_LINE_CHARACTERS):
                self.number += 1
                if line[-1] not in "\r\n" and len(line) < MAX_LINE_CHARACTERS and _is_cut(line):
                    return
                if line := line.strip():
                    yield self.number, line.encode()


def _is_cut(line: str) -> bool:
    """A crash can leave the start of a last line. A whole one counts, even without its newline."""
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """It would search the growing register again and again, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()

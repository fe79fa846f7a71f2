"""The register: who has which card and epochs.

It is a log with one JSON object a line. A line counts once its newline is on the disk, so each
event is atomic, and recording one costs the same however long the log is.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ibecard.ibe.public import PublicParameters
from ibecard.util.errors import IbecardError
from ibecard.util.storage import flush_to_disk

REGISTER_FILE = "register.jsonl"

_FORMAT = "ibecard-register-v1"
_SHORTEST_ID = 6
_EVENTS: dict[str, dict[str, type]] = {
    "assigned": {"card": str, "name": str, "seal": str},
    "issued": {"card": str, "name": str, "epochs": list, "allow": list},
    "renewed": {"card": str, "names": list, "epochs": list, "counter": int},
    "retired": {"card": str, "reason": str},
    "recovered": {"name": str, "epoch": str, "file": str},
    "imported": {"card": str, "identity": str},
}


@dataclass
class Holding:
    """One name on one card."""

    card_id: str
    name: str
    seal: str
    """Shows that the authority itself put the name on this card."""
    since: str
    epochs: set[str] = field(default_factory=set)
    """Issued or sent in a renewal; empty while the first issue is unfinished."""
    allow: list[str] = field(default_factory=list)


def new_register(authority_id: str) -> bytes:
    return _line({"format": _FORMAT, "authority": authority_id})


class Register:
    def __init__(self, path: Path, public: PublicParameters) -> None:
        from filelock import FileLock  # Slow to import, and of no use to `--help` or a holder.

        self.path = path
        self.by_card: dict[str, dict[str, Holding]] = defaultdict(dict)
        self.by_name: dict[str, list[Holding]] = defaultdict(list)
        self.retired: dict[str, str] = {}
        """The reason for each retired card."""
        self.counters: dict[str, int] = defaultdict(int)
        """Each card's last renewal counter."""
        self.recoveries: list[dict[str, str]] = []
        self.imports: list[dict[str, str]] = []
        self.last_change: str | None = None
        self._public = public
        self._lock = FileLock(path.with_name(f".{path.name}.lock"))
        self._offset = self._lines = 0
        self._catch_up()

    def holdings(self) -> list[Holding]:
        return [holding for name in sorted(self.by_name) for holding in self.by_name[name]]

    def state(self, holding: Holding) -> str:
        if holding.card_id in self.retired:
            return "retired"
        return "active" if holding.epochs else "unfinished"

    def active(self, name: str) -> list[Holding]:
        return [one for one in self.by_name.get(name, []) if self.state(one) == "active"]

    def find_card(self, start: str) -> str:
        """The one card id that begins with `start`."""
        start = start.strip().lower()
        found = [card_id for card_id in self.by_card if card_id.startswith(start)]
        if len(found) != 1 or len(start) < _SHORTEST_ID:
            raise IbecardError(
                f"{start!r} does not pick out one card of the register",
                f"give at least {_SHORTEST_ID} digits of an id from: ibecard authority list",
            )
        return found[0]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other processes from writing, and see what they have written."""
        with self._lock:
            self._catch_up()
            yield

    def record(self, event: str, **details: object) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        with self.locked():
            with self.path.open("r+b") as file:
                file.seek(self._offset)
                file.truncate()  # Drops half a line that a crash left.
                file.write(_line({"time": now, "event": event, **details}))
                flush_to_disk(file)
            self._catch_up()

    def _catch_up(self) -> None:
        with self.path.open("rb") as file:
            file.seek(self._offset)
            for line in file:
                if not line.endswith(b"\n"):
                    break
                self._read(line)
                self._offset += len(line)
        if not self._offset:
            raise self._damaged()

    def _read(self, line: bytes) -> None:
        self._lines += 1
        try:
            if self._lines == 1:
                self._check_heading(json.loads(line))
            elif line.strip():
                self._apply(json.loads(line))
        except (ValueError, LookupError, TypeError, RecursionError):
            raise self._damaged() from None

    def _check_heading(self, heading: dict[str, Any]) -> None:
        if heading["format"] != _FORMAT:
            raise IbecardError(f"{self.path} is not an {_FORMAT} file", "upgrade ibecard")
        if heading["authority"] != self._public.id:
            raise IbecardError(
                f"{self.path} is the register of another authority, {heading['authority']}",
                f"use the one of authority {self._public.id}",
            )

    def _apply(self, event: dict[str, Any]) -> None:
        self._check_fields(event)
        self.last_change, card = event["time"], event.get("card", "")
        match event["event"]:
            case "assigned" if event["name"] not in self.by_card[card]:
                holding = Holding(card, event["name"], event["seal"], event["time"])
                self.by_card[card][holding.name] = holding
                self.by_name[holding.name].append(holding)
            case "issued":
                holding = self.by_card[card][event["name"]]
                holding.epochs.update(event["epochs"])
                holding.allow = event["allow"]
            case "renewed":
                self.counters[card] = event["counter"]
                for name in event["names"]:
                    self.by_card[card][name].epochs.update(event["epochs"])
            case "retired":
                self.retired[card] = event["reason"]
            case "recovered" | "imported" as kind:
                log = self.recoveries if kind == "recovered" else self.imports
                log.append({key: event[key] for key in ("time", *_EVENTS[kind])})

    def _check_fields(self, event: dict[str, Any]) -> None:
        for key, kind in {"time": str, **_EVENTS[event["event"]]}.items():
            value = event[key]
            items = value if kind is list else []
            if not isinstance(value, kind) or not all(isinstance(item, str) for item in items):
                raise TypeError
        if "card" in event and not re.fullmatch("[0-9a-f]{32}", event["card"]):
            raise ValueError
        if not all(self._public.epoch.fits(epoch) for epoch in event.get("epochs", ())):
            raise ValueError

    def _damaged(self) -> IbecardError:
        return IbecardError(
            f"{self.path} is damaged in line {max(self._lines, 1)}",
            "mend that line, or put back the copy from your last backup",
        )


def _line(entry: dict[str, object]) -> bytes:
    return json.dumps(entry).encode() + b"\n"

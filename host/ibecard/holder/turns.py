"""A card is held only for a turn, and one user's runs wait in line for theirs."""

import hashlib
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from ibecard.card import Card
from ibecard.card.transport import Transport, TransportError
from ibecard.ibe import trust
from ibecard.routes.address import Address
from ibecard.util.locks import open_locked

PATIENCE_SECONDS = 60.0
"""How long the line may stand still."""


def run_folder() -> Path:
    """Private, and of no use after a restart."""
    trust.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder := trust.home() / "run").mkdir(mode=0o700, exist_ok=True)
    return folder


class Turns(Transport):
    """The first command begins a turn, and `close` ends it. All of a turn is one transaction."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._held: Transport | None = None
        self._turn = ExitStack()
        self._card_id: bytes | None = None

    @property
    def held(self) -> Transport:
        if not self._held:
            with ExitStack() as turn:
                wait_in_line(turn, self.address)
                transport = turn.enter_context(self.address.open())
                turn.enter_context(transport.transaction())
                with Card(transport).transaction() as directory:
                    self._recognise(directory.status().card_id)
                self._held, self._turn = transport, turn.pop_all()
        return self._held

    @property
    def card_id(self) -> str:
        """Known from the first turn on."""
        assert self._card_id is not None
        return self._card_id.hex()

    def transmit(self, command: bytes) -> bytes:
        return self.held.transmit(command)

    def reset(self) -> None:
        self.held.reset()

    def close(self) -> None:
        self._held = None
        self._turn.close()

    def _recognise(self, card_id: bytes) -> None:
        """A card that was put in meanwhile must not get this one's PIN, and lose a try by it."""
        if self._card_id not in (None, card_id):
            raise TransportError(
                f"{self.address} is now another card", "put the first one back, and try again"
            )
        self._card_id = card_id


def wait_in_line(turn: ExitStack, address: Address) -> None:
    """The first in line holds the gate, so a long run cannot go again before it."""
    place = os.fsencode(os.path.realpath(address.file)) if address.file else b"readers"
    try:
        lock = run_folder() / f"{hashlib.sha256(place).hexdigest()[:16]}.turn"
        gives_up = _Patience(lock).is_over
        with ExitStack() as waiting:
            open_locked(waiting, lock.with_suffix(".gate"), "ab", gives_up)
            open_locked(turn, lock, "ab", gives_up)
        lock.touch()
    except TimeoutError:
        raise TransportError(
            f"the card {address} is in use by another program",
            "let that program finish, or stop it, and try again",
        ) from None
    except OSError:
        pass  # With no folder to write to, the card's own lock still keeps runs apart.


class _Patience:
    """Starts anew whenever a turn begins, so that a long line is no reason to give up."""

    def __init__(self, lock: Path) -> None:
        self._lock, self._seen, self._since = lock, 0, time.monotonic()

    def is_over(self) -> bool:
        with suppress(FileNotFoundError):
            if (began := self._lock.stat().st_mtime_ns) != self._seen:
                self._seen, self._since = began, time.monotonic()
        return time.monotonic() - self._since > PATIENCE_SECONDS

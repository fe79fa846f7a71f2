"""A card in a reader, through PC/SC. Other programs may use the card between our transactions."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from ibecard.card.transport import CardReset, Transport, TransportError
from ibecard.routes.pcsc_errors import (
    CardRemoved,
    NoCard,
    NoPyscard,
    NoReader,
    ReaderBusy,
    explain,
)

try:
    from smartcard import scard
except ImportError:
    scard = None

# How long to wait for the end of another program's transaction.
PATIENCE_SECONDS = 20.0
DIAGNOSIS_PATIENCE_SECONDS = 2.0

# ISO 7816-4's VERIFY, CHANGE REFERENCE DATA and RESET RETRY COUNTER.
_AUTHENTICATING = (b"\x20", b"\x24", b"\x2c")
_WRAPPED = 0x04
_MAX_RESETS = 100


class _Service:
    """A PC/SC context, whose failures are exceptions."""

    def __init__(self) -> None:
        if scard is None:
            raise NoPyscard
        self.context = self.call("", scard.SCardEstablishContext, scard.SCARD_SCOPE_USER)[0]
        self._blocked = False

    @staticmethod
    def call(reader: str, function: Callable[..., Any], *arguments: object) -> list[Any]:
        result = function(*arguments)
        status, *values = [result] if isinstance(result, int) else result
        if status != scard.SCARD_S_SUCCESS:
            raise explain(status, reader, scard.SCardGetErrorMessage(status))
        return values

    def wait(
        self, seconds: float, reader: str, function: Callable[..., Any], *arguments: object
    ) -> list[Any]:
        """Make a call that blocks, deaf even to Ctrl-C, while another program holds the card."""
        if self._blocked:
            raise ReaderBusy(reader)
        outcome: Future[Any] = Future()
        threading.Thread(
            target=lambda: outcome.set_result(function(*arguments)), daemon=True
        ).start()
        try:
            return self.call(reader, outcome.result, seconds)
        except TimeoutError:
            raise ReaderBusy(reader) from None
        finally:
            if not outcome.done():  # Whatever the call obtains later must be given back.
                self._blocked = True
                outcome.add_done_callback(lambda _: scard.SCardReleaseContext(self.context))

    def readers(self, part: str) -> list[str]:
        """The reader with that very name, or else all whose names contain it."""
        names: list[str] = self.call("", scard.SCardListReaders, self.context, [])[0]
        if not names:
            raise explain(scard.SCARD_E_NO_READERS_AVAILABLE, "", "")
        wanted = part.strip().casefold()
        found = [name for name in names if wanted == name.casefold()]
        found = found or [name for name in names if wanted in name.casefold()]
        if not found:
            raise NoReader(f"no reader's name contains {part!r}", f"use one of {_listed(names)}")
        return found

    def state(self, reader: str) -> int:
        """The SCARD_STATE flags, and above them a count of insertions and removals."""
        query = [(reader, scard.SCARD_STATE_UNAWARE)]
        return int(self.call(reader, scard.SCardGetStatusChange, self.context, 0, query)[0][0][1])

    def close(self) -> None:
        if not self._blocked:
            scard.SCardReleaseContext(self.context)


def _listed(readers: Iterable[str]) -> str:
    return ", ".join(map(repr, readers))


def loaded_readers(part: str) -> dict[str, int]:
    """Those of the named readers that hold a card, with their counts of insertions."""
    with closing(_Service()) as service:
        states = {name: service.state(name) for name in service.readers(part)}
    loaded = {name: one >> 16 for name, one in states.items() if one & scard.SCARD_STATE_PRESENT}
    if not loaded:
        raise NoCard(*states)
    return loaded


def _choose(part: str) -> tuple[str, int]:
    if len(loaded := loaded_readers(part)) > 1:
        raise TransportError(
            f"several readers hold a card: {_listed(loaded)}",
            "choose one by a part of its name, as in --card 'pcsc:PART'",
        )
    return loaded.popitem()


class PcscTransport(Transport):
    """The one card in the readers whose names contain `reader`, in any letter case.

    No command is ever sent twice, and none goes to a card that was inserted later.
    """

    def __init__(self, reader: str = "", patience: float = PATIENCE_SECONDS) -> None:
        self._service = _Service()
        self._patience = patience
        self._in_transaction = False
        self._authenticated = False
        self._sharing = scard.SCARD_SHARE_SHARED, scard.SCARD_PROTOCOL_T0 | scard.SCARD_PROTOCOL_T1
        try:
            self.reader, self._insertion = _choose(reader)
            self._card, self._protocol = self._wait(
                scard.SCardConnect, self._service.context, self.reader, *self._sharing
            )
        except TransportError:
            self._service.close()
            raise

    def transmit(self, command: bytes) -> bytes:
        if self._protocol == scard.SCARD_PROTOCOL_T0:
            command = _as_t0(command)
        in_the_clear = len(command) > 5 and not command[0] & _WRAPPED  # Other rights need a key.
        self._authenticated |= in_the_clear and command[1:2] in _AUTHENTICATING
        with self.transaction():
            try:
                (response,) = self._service.call(
                    self.reader, scard.SCardTransmit, self._card, self._protocol, list(command)
                )
            except CardReset:
                self._reconnect(scard.SCARD_LEAVE_CARD)
                raise
        if len(response) < 2:  # Some drivers report a lost card as an empty answer.
            raise CardRemoved(self.reader)
        return bytes(response)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._in_transaction:
            yield
            return
        self._begin()
        self._in_transaction = True
        try:
            yield
        finally:
            self._in_transaction = False
            with suppress(TransportError):  # A card that is gone has left the transaction.
                self._wait(scard.SCardEndTransaction, self._card, scard.SCARD_LEAVE_CARD)

    def reset(self) -> None:
        self._reconnect(scard.SCARD_UNPOWER_CARD)

    def close(self) -> None:
        """Leave no verified PIN to the next program, but disturb no card that we only looked at."""
        with closing(self._service), suppress(TransportError):
            if self._authenticated:  # A reset by SCardDisconnect can hit another's transaction.
                self._begin()
                self._wait(scard.SCardEndTransaction, self._card, scard.SCARD_RESET_CARD)
            self._wait(scard.SCardDisconnect, self._card, scard.SCARD_LEAVE_CARD)

    def _begin(self) -> None:
        """Between operations a reset costs only the verified PIN."""
        for _ in range(_MAX_RESETS):
            with suppress(CardReset):
                self._wait(scard.SCardBeginTransaction, self._card)
                return
            self._reconnect(scard.SCARD_LEAVE_CARD)
        raise ReaderBusy(self.reader)

    def _reconnect(self, disposition: int) -> None:
        if self._count_insertions() != self._insertion:
            raise CardRemoved(self.reader)
        (self._protocol,) = self._wait(
            scard.SCardReconnect, self._card, *self._sharing, disposition
        )

    def _count_insertions(self) -> int:
        return self._service.state(self.reader) >> 16

    def _wait(self, function: Callable[..., Any], *arguments: object) -> list[Any]:
        return self._service.wait(self._patience, self.reader, function, *arguments)


def _as_t0(command: bytes) -> bytes:
    """T=0 has one length byte: a command with data loses its Le, and the card answers 61xx."""
    if len(command) == 4:
        return command + b"\0"
    if len(command) > 6 and len(command) == command[4] + 6:
        return command[:-1]
    return command


@dataclass(frozen=True)
class ReaderState:
    """`problem` is None if the reader holds a card that we can use now."""

    reader: str
    problem: TransportError | None


def diagnose(reader: str = "") -> list[ReaderState]:
    """Try each reader whose name contains `reader`, without sending a command to any card.

    Raises NoPyscard, NoService, AccessDenied or NoReader; a reader's own problem is usually
    ReaderBusy or NoCard.
    """
    with closing(_Service()) as service:
        return [ReaderState(name, _problem(name)) for name in service.readers(reader)]


def _problem(reader: str) -> TransportError | None:
    try:
        with PcscTransport(reader, DIAGNOSIS_PATIENCE_SECONDS) as card, card.transaction():
            return None
    except TransportError as error:
        return error

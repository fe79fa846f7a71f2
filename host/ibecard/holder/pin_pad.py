"""Where a card's PIN comes from, and what becomes of one that the card refuses."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from ibecard.card import Card, Trace, check_pin
from ibecard.card.errors import LastTry, PinBlocked, PinError, PinRequired, WrongPin
from ibecard.card.keys import authority_of
from ibecard.card.spec import Secret
from ibecard.holder import agent
from ibecard.holder.turns import Turns
from ibecard.util.errors import IbecardError

_T = TypeVar("_T")


@dataclass(frozen=True)
class Asking:
    pin: str | Callable[[int], str] | None = None
    """The PIN, or a function that asks for it, given the tries left."""
    confirm_last_try: Callable[[str], bool] = lambda _: False
    """Is given "PIN" or "PUK"."""
    ambient: bool = False
    """Whether IBECARD_PIN, and then `ibecard unlock`, spare the asking."""


class PinPad:
    """The PIN is asked for when it is first needed, and remembered. If refused, it is not resent.

    Nobody is asked anything while the card is held.
    """

    def __init__(self, turns: Turns, asking: Asking, trace: Trace | None) -> None:
        self._turns, self._asking = turns, asking
        self._entered = ""
        self._refusal: PinError | None = None
        self._confirmed: set[str] = set()
        self.session = Card(turns, trace, self._confirmed.__contains__)

    def release(self) -> None:
        """End the turn, and leave the card locked."""
        try:
            with suppress(IbecardError):  # Nobody else has the link's keys in any case.
                self.session.end_link()
        finally:
            self._turns.close()

    def with_pin(self, action: Callable[[str], _T]) -> _T:
        if self._refusal:
            raise self._refusal
        self._entered = self._entered or self._enter()
        with self.presenting():
            return action(self._entered)

    @contextmanager
    def presenting(self) -> Iterator[Card]:
        try:
            yield self.session
        except PinError as error:
            self._refusal = error
            if self._asking.ambient and isinstance(error, WrongPin):
                agent.end(self._turns.card_id)
                if os.environ.get(variable := f"IBECARD_{error.secret.name}"):
                    error.hint = str(error.hint).replace(
                        "try again", f"correct or unset {variable}"
                    )
            raise

    @contextmanager
    def changing_pin(self) -> Iterator[Card]:
        """Other runs wait until `unlock` has forgotten the old one, and so spend no try on it."""
        with self.presenting() as session:
            yield session
        agent.end(self._turns.card_id)

    def before_asking(self, secret: Secret) -> int:
        """Refuses if the secret is blocked, and confirms a last try. Returns the tries left."""
        tries = self._tries(secret)
        self.release()
        return tries

    def _tries(self, secret: Secret) -> int:
        info = self.session.info()
        authority_of(info)
        if (tries := info.tries(secret)) == 0:
            raise PinBlocked(secret)
        if tries == 1 and secret.name not in self._confirmed:
            self.release()
            if not self._asking.confirm_last_try(secret.name):
                raise LastTry(secret)
            self._confirmed.add(secret.name)
        return tries

    def _enter(self) -> str:
        given = self._asking.pin
        if given is None:
            raise PinRequired
        tries = self._tries(Secret.PIN)
        if isinstance(given, str):
            pin = given
        elif not (pin := self._ambient_pin()):
            self.release()
            pin = given(tries)
        check_pin(pin)
        return pin

    def _ambient_pin(self) -> str:
        if not self._asking.ambient:
            return ""
        return os.environ.get("IBECARD_PIN") or agent.pin_of(self._turns.card_id)

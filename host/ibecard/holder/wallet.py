"""The cards that one CARD string means, such as those in several readers."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from typing import Self

from ibecard.age.wrapped_key import NoMatchingKey, WrappedKey
from ibecard.card.errors import CardError
from ibecard.holder.held_card import HeldCard, MissingEpoch
from ibecard.holder.turns import wait_in_line
from ibecard.routes.address import Address


class Wallet:
    """Opens a file with whichever card can, and lets go of the card once it has the file's key."""

    def __init__(self, address: Address, hold: Callable[[Address], HeldCard]) -> None:
        self._address, self._hold = address, hold
        self._warnings: dict[str, bool] = {}
        self._last: HeldCard | None = None
        self.lingers = False
        """Whether the turn goes on, since the next file's key is wanted at once."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def release(self) -> None:
        if self._last:
            self._last.release()

    def unwrap(self, keys: list[WrappedKey]) -> bytes:
        try:
            card = self._card_for(keys)
            file_key = card.unwrap(keys)
            self._warnings = dict.fromkeys(card.warnings(), True) | self._warnings
            return file_key
        finally:
            if not self.lingers:
                self.release()

    def warnings(self) -> list[str]:
        """Those that are new since the last call."""
        new = [warning for warning, is_new in self._warnings.items() if is_new]
        self._warnings = dict.fromkeys(self._warnings, False)
        return new

    def stanza_among(self, keys: list[WrappedKey]) -> WrappedKey:
        """The one that `unwrap` has just tried."""
        assert self._last
        return self._last.choose(keys)[0]

    def _card_for(self, keys: list[WrappedKey]) -> HeldCard:
        """Failing one that has the key, one that a renewal would help, or else the first."""
        best = self._cards[0]
        for card in self._cards if len(self._cards) > 1 else []:
            try:
                self._turn_to(card).choose(keys)
            except MissingEpoch:
                best = card
            except (NoMatchingKey, CardError):
                continue
            else:
                return card
        return self._turn_to(best)

    def _turn_to(self, card: HeldCard) -> HeldCard:
        if card is not self._last:
            self.release()
            self._last = card
        return card

    @cached_property
    def _cards(self) -> list[HeldCard]:
        return list(map(self._hold, self._addresses()))

    def _addresses(self) -> list[Address]:
        with ExitStack() as turn:
            if not self._address.file:  # Telling several cards apart takes a turn too.
                wait_in_line(turn, self._address)
            return self._address.cards()

"""Where a card is: a CARD string, taken apart."""

import importlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ibecard.build.firmware import Image
from ibecard.card import Card
from ibecard.card.errors import CardError
from ibecard.card.transport import Transport, TransportError

# By prefix: how a CARD is written, and the module and class whose `open` reaches it. A route is
# imported only when it is used.
ROUTES = {
    "emu": ("emu:FILE", "emulated", "EmulatedCard"),
    "pcsc": ("pcsc:[READER]", "pcsc", "PcscTransport"),
    "qemu": ("qemu:FILE", "qemu", "QemuCard"),
    "jcardsim": ("jcardsim:FILE", "jcardsim", "JCardSimCard"),
}


@dataclass(frozen=True)
class Address:
    route: str
    location: str

    @classmethod
    def parse(cls, text: str) -> Self:
        route, colon, location = text.partition(":")
        address = cls(route, location)
        with suppress(RuntimeError):  # Raised for the home of a user who does not exist.
            if colon and route in ROUTES and "\0" not in text:
                if address.file and not location:
                    raise TransportError(f"{text!r} names no file", f"write {ROUTES[route][0]}")
                return address
        forms = ", ".join(form for form, *_ in ROUTES.values())
        raise TransportError(f"{text[:80]!r} does not name a card", f"write one of: {forms}")

    def __str__(self) -> str:
        return f"{self.route}:{self.location}"

    @property
    def file(self) -> Path | None:
        """None for a card in a reader."""
        return None if self.route == "pcsc" else Path(self.location).expanduser()

    def absolute(self) -> Self:
        """The same card, from any working directory."""
        return type(self)(self.route, str(self.file.absolute())) if self.file else self

    def cards(self) -> list[Self]:
        """The cards that this may mean. Of several in readers, those that are ibecards."""
        if self.file:
            return [self]
        found = [type(self)(self.route, name) for name in _pcsc().loaded_readers(self.location)]
        return [one for one in found if len(found) == 1 or one._is_ibecard()] or found[:1]

    def only_card(self) -> Self:
        if len(cards := self.cards()) > 1:
            readers = ", ".join(repr(one.location) for one in cards)
            raise TransportError(
                f"several readers hold an ibecard: {readers}",
                "choose one by a part of its name, as in --card 'pcsc:PART'",
            )
        return cards[0]

    def insertion(self) -> object:
        """Something that is not the same once the card has been taken out. None while it is."""
        with suppress(OSError, TransportError):
            if self.file:
                return (status := self.file.stat()).st_dev, status.st_ino
            return _pcsc().loaded_readers(self.location)
        return None

    def open(self, create: Image | None = None) -> Transport:
        """Reach the card. With `create`, a missing file becomes a blank card."""
        route = self._implementation()
        transport: Transport = (
            route.open(self.file, create) if self.file else route(self.only_card().location)
        )
        return transport

    def check_chip(self, chip: str) -> None:
        """Only the emulator leaves the choice of a new card's chip to the user."""
        if self.route != "emu" and chip != (fixed := getattr(self._implementation(), "CHIP", None)):
            has = f"is always {fixed}" if fixed else "has a chip of its own"
            raise TransportError(f"a {self.route}: card {has}", "leave out --chip, or use emu:FILE")

    def _is_ibecard(self) -> bool:
        with suppress(CardError, TransportError), self.open() as transport:
            return bool(Card(transport).info())
        return False

    def _implementation(self) -> Any:
        _, module, name = ROUTES[self.route]
        return getattr(importlib.import_module(f"{__package__}.{module}"), name)


def _pcsc() -> Any:
    return importlib.import_module(f"{__package__}.pcsc")

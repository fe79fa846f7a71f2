"""The public functions and the authority's public face, over the modules that do the work."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO, Self

from ibecard.age.files import decrypt_stream
from ibecard.authority.folder import Folder, Unlocked, generate
from ibecard.authority.issuing import Order, issue
from ibecard.authority.pins import Codes
from ibecard.authority.recovery import Recovery
from ibecard.authority.renewing import cards_to_renew, renew
from ibecard.holder.held_card import HeldCard
from ibecard.ibe.modes import ON_CARD
from ibecard.ibe.names import parse_name
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.suites import DEFAULT_SUITE
from ibecard.routes.address import Address
from ibecard.sender.recipients import Recipients
from ibecard.util.errors import IbecardError


def encrypt(
    source: BinaryIO,
    target: BinaryIO,
    recipients: str | Iterable[str],
    authority: PublicParameters | None = None,
    *,
    epoch: str | None = None,
    armor: bool = False,
) -> None:
    """Write `source` to `target` as an age file, for names under `authority` or age recipients."""
    texts = [recipients] if isinstance(recipients, str) else recipients
    Recipients(texts, authority, epoch).encrypt(source, target, armor=armor)


class Holder:
    """An open card. The PIN is asked for when it is first needed, and then remembered.

    `pin` is the PIN, or a function that asks for it, given the tries left. A refused PIN is never
    sent again, and the last try is used only with `last_try`.
    """

    def __init__(
        self,
        card: str,
        pin: str | Callable[[int], str] | None = None,
        *,
        mode: str = ON_CARD,
        host_key: str | os.PathLike[str] | None = None,
        last_try: bool = False,
        trace: Callable[[str], None] | None = None,
    ) -> None:
        self._card = HeldCard(
            Address.parse(card),
            pin,
            mode=mode,
            host_key=host_key,
            confirm_last_try=lambda _: last_try,
            trace=trace,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._card.close()

    @property
    def authority(self) -> PublicParameters:
        return self._card.authority

    def names(self) -> list[str]:
        return self._card.names()

    def load_renewal(self, data: bytes) -> list[tuple[str, str]]:
        """Load a renewal file's bytes, and return the name and epoch of each new key."""
        return [(label.name, label.epoch) for label in self._card.load_renewal(data)]


def decrypt(source: BinaryIO, target: BinaryIO, holder: Holder) -> None:
    """Decrypt an age file with a card. After an exception, discard what `target` has received."""
    decrypt_stream(source, target, holder._card)


class Authority:
    """An unlocked authority. Get one from `create` or `open`."""

    def __init__(self, unlocked: Unlocked) -> None:
        self._unlocked = unlocked

    @classmethod
    def create(
        cls,
        folder: str | os.PathLike[str],
        passphrase: str,
        *,
        suite: str = DEFAULT_SUITE,
        scheme: str | None = None,
        epoch: str = "year",
        insecure: bool = False,
    ) -> Self:
        path = Path(folder)
        public, secrets = generate(path.resolve().name, suite, scheme, epoch, insecure=insecure)
        return cls(Unlocked.create(path, public, secrets, passphrase))

    @classmethod
    def open(cls, folder: str | os.PathLike[str], passphrase: str) -> Self:
        return cls(Folder(folder).unlock(passphrase))

    @property
    def public(self) -> PublicParameters:
        return self._unlocked.public

    def issue(
        self,
        name: str,
        card: str,
        *,
        pin: str | None = None,
        puk: str | None = None,
        epochs: str | None = None,
    ) -> str:
        """Put a name's keys on a card and return its id. A blank card needs `pin` and `puk`."""

        def given_codes(*_: object) -> Codes:
            if pin is None or puk is None:
                raise IbecardError("a blank card needs a PIN and a PUK", "pass pin= and puk=")
            return Codes(pin, puk)

        order = Order(self.public.epoch.expand(epochs))
        address = Address.parse(card)
        return issue(self._unlocked, parse_name(name), address, order, given_codes).card_id

    def renew(self, card_id: str, epochs: str | None = None) -> bytes:
        """Return a renewal file, for `Holder.load_renewal`."""
        register = self._unlocked.register
        with register.locked():
            [card_id] = cards_to_renew(register, [register.find_card(card_id)])
            return renew(self._unlocked, card_id, self.public.epoch.expand(epochs))

    def retire(self, card_id: str, reason: str = "") -> None:
        self._unlocked.folder.retire(self._unlocked.register.find_card(card_id), reason)

    def recover(self, source: BinaryIO, target: BinaryIO, name: str) -> None:
        """Decrypt a name's file without its card, and record that in the register."""
        file = str(getattr(source, "name", "-"))
        decrypt_stream(source, target, Recovery(self._unlocked, parse_name(name), file))

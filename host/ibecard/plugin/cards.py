"""The card that an identity points to, with the client asking for its PIN."""

from ibecard.age.strings import CardIdentity, Recipient, by_hearsay
from ibecard.card.keys import labelled
from ibecard.holder.held_card import HeldCard
from ibecard.holder.pin_pad import Asking
from ibecard.plugin.client import Client
from ibecard.routes.address import Address
from ibecard.util import pinentry
from ibecard.util.errors import IbecardError


class NoPin(IbecardError):
    def __init__(self) -> None:
        super().__init__(
            "the card needs its PIN", "use a terminal, run `ibecard unlock`, or set IBECARD_PIN"
        )


def held_card(client: Client, identity: CardIdentity, address: Address) -> HeldCard:
    def ask_pin(tries_left: int) -> str:
        prompt = f"PIN for {address} (tries left: {tries_left}):"
        if (pin := client.ask("request-secret", prompt)) is None:
            pin = pinentry.ask(prompt)
        if not pin:
            raise NoPin
        return pin

    def confirm(secret: str) -> bool:
        return client.confirm(f"One more wrong {secret} blocks the card. Use the last try?")

    asking = Asking(ask_pin, confirm, ambient=True)
    return HeldCard(address, asking, mode=identity.mode, host_key=identity.host_key)


def recipient_of(client: Client, identity: CardIdentity) -> Recipient:
    """The name that the identity says, or else the card's only one."""
    with held_card(client, identity, Address.parse(identity.address)) as card:
        authority, names, labels = card.authority, card.names(), list(labelled(card.keys))
    if not authority.fingerprint.startswith(identity.fingerprint) or not names:
        raise IbecardError(
            f"{identity.address} has no key from authority {identity.fingerprint[:16]}",
            "insert the right card",
        )
    if identity.name not in names and (identity.name or len(names) > 1):
        raise IbecardError(
            f"the card has {' and '.join(names)}, and the identity says "
            + (identity.name or "not which to encrypt to"),
            "make it anew with: ibecard identity --name NAME",
        )
    known = by_hearsay(authority, labels, identity.url, identity.signed)
    return Recipient(known, identity.name or names[0])

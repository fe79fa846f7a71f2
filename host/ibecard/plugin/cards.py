"""The card that an identity points to, with the client asking for its PIN."""

import os

from ibecard.age.strings import CardIdentity, Recipient
from ibecard.holder.held_card import HeldCard
from ibecard.plugin.client import Client
from ibecard.routes.address import Address
from ibecard.util.errors import IbecardError


def open_card(client: Client, identity: CardIdentity) -> HeldCard:
    def ask_pin(tries_left: int) -> str:
        prompt = f"PIN for {identity.address} (tries left: {tries_left}):"
        pin = os.environ.get("IBECARD_PIN") or client.ask("request-secret", prompt)
        if not pin:
            raise IbecardError("the card needs its PIN", "use a terminal, or set IBECARD_PIN")
        return pin

    def confirm(secret: str) -> bool:
        return client.confirm(f"One more wrong {secret} blocks the card. Use the last try?")

    return HeldCard(
        Address.parse(identity.address),
        ask_pin,
        mode=identity.mode,
        host_key=identity.host_key,
        confirm_last_try=confirm,
    )


def names_on(client: Client, identity: CardIdentity) -> list[Recipient]:
    with open_card(client, identity) as holder:
        if holder.authority.id != identity.authority_id or not holder.names():
            raise IbecardError(
                f"{identity.address} has no key from authority {identity.authority_id}",
                "insert the right card",
            )
        return [Recipient(holder.authority, holder.names()[0])]

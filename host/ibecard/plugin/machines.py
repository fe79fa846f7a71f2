"""What the plugin does with recipients, and with cards."""

import os
from collections import defaultdict
from typing import TYPE_CHECKING

from ibecard.age.relay import RELAY_IDENTITY
from ibecard.age.stanzas import Stanza
from ibecard.age.strings import CardIdentity, Recipient
from ibecard.age.wrapped_key import STANZA_TYPE, NoMatchingKey, WrappedKey
from ibecard.card.transport import TransportError
from ibecard.ibe.names import Label
from ibecard.ibe.public import weakness
from ibecard.plugin.client import Client
from ibecard.util.errors import DamagedFile, IbecardError

if TYPE_CHECKING:
    from ibecard.holder.held_card import HeldCard


def wrap_file_keys(client: Client) -> None:
    """`recipient-v1`. All or nothing: one bad recipient means no stanzas."""
    recipients: list[Recipient] = []
    epoch = None
    for kind in "recipient", "identity":
        for index, text in enumerate(client.values(f"add-{kind}")):
            try:
                if text == RELAY_IDENTITY:
                    epoch = client.ask("request-public", "epoch")
                elif kind == "identity":
                    recipients += _names_on(client, CardIdentity.parse(text))
                else:
                    recipients.append(Recipient.parse(text))
            except IbecardError as error:
                return client.fail(error, kind, index)
    for suite in {recipient.authority.suite for recipient in recipients}:
        _warn_if_weak(client, suite)

    try:
        stanzas = [
            (str(file), _wrap(command.body, recipient, epoch))
            for file, command in enumerate(client.commands("wrap-file-key"))
            for recipient in recipients
        ]
    except IbecardError as error:
        return client.fail(error, "internal")
    for file, stanza in stanzas:
        client.send("recipient-stanza", file, stanza.type, *stanza.arguments, body=stanza.body)


def unwrap_file_keys(client: Client) -> None:
    """`identity-v1`. A card that cannot be used is passed over, and a refused PIN ends it all."""
    files = _files(client)
    for index, text in enumerate(client.values("add-identity")):
        try:
            identity = CardIdentity.parse(text)
            ours = {
                file: keys
                for file, keys in files.items()
                if any(key.authority_id == identity.authority_id for key in keys)
            }
            for file, file_key in _unwrap(client, identity, ours):
                client.send("file-key", file, body=file_key)
                del files[file]
        except IbecardError as error:
            return client.fail(error, "identity", index)


def _wrap(file_key: bytes, recipient: Recipient, epoch: str | None) -> Stanza:
    setting = recipient.authority.epoch
    label = Label(recipient.name, setting.check(epoch) if epoch else setting.current())
    return WrappedKey.wrap(file_key, recipient.authority, label).to_stanza()


def _files(client: Client) -> dict[str, list[WrappedKey]]:
    """Our stanzas by file, leaving out the files in which one is malformed."""
    stanzas: dict[str, list[Stanza]] = defaultdict(list)
    for command in client.commands("recipient-stanza"):
        file, kind, *arguments = command.arguments
        stanzas[file].append(Stanza(kind, tuple(arguments), command.body))
    files: dict[str, list[WrappedKey]] = {}
    for file, header in stanzas.items():
        keys = []
        for index, stanza in enumerate(header):
            try:
                if stanza.type == STANZA_TYPE:
                    keys.append(WrappedKey.from_stanza(stanza))
            except DamagedFile as error:
                client.fail(error, "stanza", file, index)
                break
        else:
            files[file] = keys
    return files


def _unwrap(
    client: Client, identity: CardIdentity, files: dict[str, list[WrappedKey]]
) -> list[tuple[str, bytes]]:
    if not files:
        return []
    from ibecard.card.errors import BlankCard, DamagedCard, ForeignCard

    opened = []
    try:
        with _open(client, identity) as holder:
            _warn_if_weak(client, holder.authority.suite)
            for file, keys in files.items():
                try:
                    opened.append((file, holder.unwrap(keys)))
                except NoMatchingKey as error:
                    client.tell(error)
    except (TransportError, BlankCard, DamagedCard, ForeignCard) as error:
        client.tell(error)
    return opened


def _names_on(client: Client, identity: CardIdentity) -> list[Recipient]:
    with _open(client, identity) as holder:
        if holder.authority.id != identity.authority_id or not holder.names():
            raise IbecardError(
                f"{identity.address} has no key from authority {identity.authority_id}",
                "insert the right card",
            )
        return [Recipient(holder.authority, holder.names()[0])]


def _open(client: Client, identity: CardIdentity) -> "HeldCard":
    from ibecard.holder.held_card import HeldCard  # A sender need not wait for these.
    from ibecard.routes.address import Address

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


def _warn_if_weak(client: Client, suite: str) -> None:
    if warning := weakness(suite):
        client.tell(f"warning: {warning}")

"""The plugin's state machine for encrypting."""

import os

from ibecard.age.strings import CardIdentity, Recipient
from ibecard.plugin.client import Client
from ibecard.sender.routing import Reader, Router
from ibecard.util.errors import IbecardError


def serve(client: Client) -> None:
    """All or nothing: one bad recipient means no stanzas."""
    readers: dict[Reader, None] = {}
    culprit: tuple[object, ...] = ("internal",)
    try:
        offline = os.environ.get("IBECARD_OFFLINE", "").lower() in ("1", "true", "yes", "on")
        router = Router([], client.warn, offline=offline)
        for kind in "recipient", "identity":
            for index, text in enumerate(client.values(f"add-{kind}")):
                culprit = kind, index
                readers[router.reader(_recipient(client, kind, text), None)] = None
        culprit = ("internal",)
        stanzas = [
            (str(file), reader.wrap(command.body))
            for file, command in enumerate(client.commands("wrap-file-key"))
            for reader in readers
        ]
    except IbecardError as error:
        return client.fail(error, *culprit)
    for file, stanza in stanzas:
        client.send("recipient-stanza", file, stanza.type, *stanza.arguments, body=stanza.body)


def _recipient(client: Client, kind: str, text: str) -> Recipient:
    if kind == "recipient":
        return Recipient.parse(text)
    from ibecard.plugin.cards import recipient_of  # A sender has no card, and need not wait for it.

    return recipient_of(client, CardIdentity.parse(text))

"""The plugin's state machine for encrypting."""

from ibecard.age.strings import CardIdentity, Recipient
from ibecard.ibe.public import weakness
from ibecard.plugin.client import Client
from ibecard.sender.recipients import wrap
from ibecard.util.errors import IbecardError


def serve(client: Client) -> None:
    """All or nothing: one bad recipient means no stanzas."""
    recipients: list[Recipient] = []
    for kind in "recipient", "identity":
        for index, text in enumerate(client.values(f"add-{kind}")):
            try:
                if kind == "identity":
                    from ibecard.plugin.cards import names_on  # A sender need not wait for this.

                    recipients += names_on(client, CardIdentity.parse(text))
                else:
                    recipients.append(Recipient.parse(text))
            except IbecardError as error:
                return client.fail(error, kind, index)
    for suite in {recipient.authority.suite for recipient in recipients}:
        client.warn(weakness(suite))

    try:
        stanzas = [
            (str(file), wrap(command.body, recipient))
            for file, command in enumerate(client.commands("wrap-file-key"))
            for recipient in recipients
        ]
    except IbecardError as error:
        return client.fail(error, "internal")
    for file, stanza in stanzas:
        client.send("recipient-stanza", file, stanza.type, *stanza.arguments, body=stanza.body)

"""The plugin's state machine for decrypting."""

from collections import defaultdict

from ibecard.age.stanzas import Stanza
from ibecard.age.strings import CardIdentity
from ibecard.age.wrapped_key import STANZA_TYPE, NoMatchingKey, WrappedKey
from ibecard.card.errors import BlankCard, DamagedCard, ForeignCard
from ibecard.card.transport import TransportError
from ibecard.ibe.public import weakness
from ibecard.plugin.cards import open_card
from ibecard.plugin.client import Client
from ibecard.util.errors import DamagedFile, IbecardError


def serve(client: Client) -> None:
    """A card that cannot be used is passed over, and a refused PIN ends it all."""
    files = _files(client)
    for index, text in enumerate(client.values("add-identity")):
        try:
            identity = CardIdentity.parse(text)
            ours = {
                file: keys
                for file, keys in files.items()
                if any(identity.fingerprint.startswith(key.authority_id) for key in keys)
            }
            for file, file_key in _unwrap(client, identity, ours):
                client.send("file-key", file, body=file_key)
                del files[file]
        except IbecardError as error:
            return client.fail(error, "identity", index)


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
    opened = []
    try:
        with open_card(client, identity) as holder:
            client.warn(weakness(holder.authority.suite))
            for file, keys in files.items():
                try:
                    opened.append((file, holder.unwrap(keys)))
                except NoMatchingKey as error:
                    client.tell(error)
    except (TransportError, BlankCard, DamagedCard, ForeignCard) as error:
        client.tell(error)
    return opened

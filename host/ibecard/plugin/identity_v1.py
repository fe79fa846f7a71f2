"""The plugin's state machine for decrypting."""

from collections import defaultdict
from functools import partial

from ibecard.age.stanzas import FILE_KEY_BYTES, Stanza
from ibecard.age.strings import CardIdentity
from ibecard.age.wrapped_key import STANZA_TYPE, NoMatchingKey, WrappedKey
from ibecard.card.errors import WrongPin
from ibecard.holder.wallet import Wallet
from ibecard.plugin.cards import held_card
from ibecard.plugin.client import Client
from ibecard.routes.address import Address
from ibecard.util.errors import DamagedFile, IbecardError

_Files = dict[str, dict[WrappedKey, int]]
"""Our stanzas by file, each with its place in the header."""


def serve(client: Client) -> None:
    """A card that cannot be used is passed over. A wrong PIN ends it all, and so costs one try."""
    identities, texts = [], client.values("add-identity")
    for index, text in enumerate(texts):
        try:
            identity = CardIdentity.parse(text)
            identities.append((identity, Address.parse(identity.address)))
        except IbecardError as error:
            client.fail(error, "identity", index)
    if len(identities) < len(texts):
        return
    files = _files(client)
    for index, (identity, address) in enumerate(identities):
        try:
            _unwrap(client, identity, Wallet(address, partial(held_card, client, identity)), files)
        except WrongPin as error:
            return client.fail(error, "identity", index)
        except IbecardError as error:
            client.tell(error)


def _files(client: Client) -> _Files:
    """Leaves out the files in which one is malformed."""
    stanzas: dict[str, list[Stanza]] = defaultdict(list)
    for command in client.commands("recipient-stanza"):
        file, kind, *arguments = command.arguments
        stanzas[file].append(Stanza(kind, tuple(arguments), command.body))
    files: _Files = {}
    for file, header in stanzas.items():
        keys = {}
        for index, stanza in enumerate(header):
            try:
                if stanza.type == STANZA_TYPE:
                    keys[WrappedKey.from_stanza(stanza)] = index
            except DamagedFile as error:
                client.fail(error, "stanza", file, index)
                break
        else:
            files[file] = keys
    return files


def _unwrap(client: Client, identity: CardIdentity, wallet: Wallet, files: _Files) -> None:
    """Answer for each file that this identity opens or finds altered, and strike it off."""
    for file, stanzas in list(files.items()):
        if not (
            keys := [key for key in stanzas if identity.fingerprint.startswith(key.authority_id)]
        ):
            continue
        try:
            file_key = wallet.unwrap(keys)
            if len(file_key) != FILE_KEY_BYTES:
                raise DamagedFile("the file was altered: its file key has the wrong length")
        except NoMatchingKey as error:
            client.tell(error)
            continue
        except DamagedFile as error:
            client.fail(error, "stanza", file, stanzas[wallet.stanza_among(keys)])
        else:
            for warning in wallet.warnings():
                client.warn(warning)
            client.send("file-key", file, body=file_key)
        del files[file]

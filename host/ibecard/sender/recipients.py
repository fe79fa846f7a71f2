"""The recipients that users type, and encrypting to them."""

import re
import secrets
from collections.abc import Iterable
from typing import BinaryIO

from ibecard.age.files import Progress, seal
from ibecard.age.stanzas import FILE_KEY_BYTES, Stanza
from ibecard.age.streams import Writable
from ibecard.age.strings import RECIPIENT_PREFIX, Recipient
from ibecard.age.wrapped_key import WrappedKey
from ibecard.ibe.names import Label, parse_name
from ibecard.ibe.public import PublicParameters
from ibecard.sender import foreign
from ibecard.util.errors import IbecardError

MAX_RECIPIENTS = 1000


class Recipients:
    """Names, ibecard recipient strings and any other age recipients, checked."""

    def __init__(
        self, texts: Iterable[str], authority: PublicParameters | None, epoch: str | None
    ) -> None:
        unique = dict.fromkeys(text.strip() for text in texts)
        if not 0 < len(unique) <= MAX_RECIPIENTS:
            raise IbecardError(
                f"a file takes 1 to {MAX_RECIPIENTS:,} recipients, not {len(unique):,}",
                "for a larger group, issue one shared name to all its cards",
            )
        parsed = [_parse(text, authority) for text in unique]
        self.named = list(dict.fromkeys(one for one in parsed if isinstance(one, Recipient)))
        self._others = [one for one in parsed if not isinstance(one, Recipient)]
        self._epoch = epoch
        if epoch is not None:
            for recipient in self.named:
                recipient.authority.epoch.check(epoch)

    def encrypt(
        self,
        source: BinaryIO,
        target: Writable,
        *,
        armor: bool = False,
        progress: Progress | None = None,
    ) -> None:
        if not self.named:
            foreign.encrypt_alone(source, target, self._others, armor=armor, progress=progress)
            return
        if self._others:
            file_key, theirs = foreign.wrap_fresh_key(self._others)
        else:
            file_key, theirs = secrets.token_bytes(FILE_KEY_BYTES), []
        ours = [wrap(file_key, recipient, self._epoch) for recipient in self.named]
        seal(source, target, file_key, [*ours, *theirs], armor=armor, progress=progress)


def wrap(file_key: bytes, recipient: Recipient, epoch: str | None = None) -> Stanza:
    setting = recipient.authority.epoch
    label = Label(recipient.name, setting.check(epoch) if epoch else setting.current())
    return WrappedKey.wrap(file_key, recipient.authority, label).to_stanza()


def _parse(text: str, authority: PublicParameters | None) -> object:
    if text.lower().startswith(f"{RECIPIENT_PREFIX}1"):
        return Recipient.parse(text)
    if text.upper().startswith(("AGE-SECRET-KEY-", "AGE-PLUGIN-")):
        raise IbecardError(
            "that is an age identity, not a recipient", "give a name, or a string like age1..."
        )
    if re.fullmatch(r"(?i)age1[^@]*|ssh-\S+ AAAA.*", text):
        return foreign.parse(text)
    name = parse_name(text)
    if authority is None:
        raise IbecardError(
            f"the name {name} needs an authority", "add --authority PATH/authority.json"
        )
    return Recipient(authority, name)

"""The `ibecard-v1` stanza: a file key, encrypted to one name in one epoch."""

import hashlib
import re
from dataclasses import dataclass
from typing import Self

from ibecard.age.stanzas import Stanza
from ibecard.ibe.names import STAMP_PATTERN, Label
from ibecard.ibe.public import PublicParameters
from ibecard.util.errors import DamagedFile, IbecardError

STANZA_TYPE = "ibecard-v1"

_ARGUMENTS = re.compile(rf"([0-9a-f]{{16}}) ({STAMP_PATTERN}) ([0-9a-f]{{8}})")


class NoMatchingKey(IbecardError):
    """The file may well be sound, but it is for another authority, name or epoch."""


@dataclass(frozen=True)
class WrappedKey:
    authority_id: str
    stamp: str
    """The epoch, with its edition."""
    tag: str
    """Lets the holder of a name find the right stanza and key before a PIN is asked for."""
    ciphertext: bytes

    @classmethod
    def wrap(cls, file_key: bytes, authority: PublicParameters, label: Label) -> Self:
        identity = authority.identity(label)
        ciphertext = authority.ibe.encrypt(authority.master_public, identity, file_key)
        return cls(authority.id, label.stamp, _tag(ciphertext, identity), ciphertext)

    @classmethod
    def from_stanza(cls, stanza: Stanza) -> Self:
        found = _ARGUMENTS.fullmatch(" ".join(stanza.arguments))
        if not found or not stanza.body:
            raise DamagedFile(f"the file was altered: an {STANZA_TYPE} stanza is malformed")
        return cls(found[1], found[2], found[3], stanza.body)

    def to_stanza(self) -> Stanza:
        return Stanza(STANZA_TYPE, (self.authority_id, self.stamp, self.tag), self.ciphertext)

    def label(self, name: str) -> Label:
        return Label.stamped(name, self.stamp)

    def is_for(self, authority: PublicParameters, name: str) -> bool:
        identity = authority.identity(self.label(name))
        return self.authority_id == authority.id and self.tag == _tag(self.ciphertext, identity)


def wrapped_keys(stanzas: list[Stanza]) -> list[WrappedKey]:
    return [WrappedKey.from_stanza(stanza) for stanza in stanzas if stanza.type == STANZA_TYPE]


def check_authority(keys: list[WrappedKey], authority: PublicParameters, whose: str) -> None:
    wanted = sorted({wrapped.authority_id for wrapped in keys})
    if authority.id not in wanted:
        raise NoMatchingKey(
            f"the file is for authority {' or '.join(wanted[:3])}, not {whose}, {authority.id}",
            "it takes a key from that authority; senders need your own authority.json",
        )


def _tag(ciphertext: bytes, identity: bytes) -> str:
    return hashlib.sha256(ciphertext + identity).hexdigest()[:8]

"""Names, and the labels that join a name to an epoch.

These rules are frozen: were a sender and an issuer to differ on one byte, nobody would notice
until the file failed to open.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from ibecard.ibe.epochs import EPOCH_PATTERN
from ibecard.util.errors import IbecardError

MAX_NAME_BYTES = 255
MAX_EDITION = 999_999
STAMP_PATTERN = rf"(?:{EPOCH_PATTERN})(?:\.[1-9][0-9]{{0,5}})?"

_LABEL_VERSION = "ibecard-v1"
_REFUSED_CLASSES = {
    "Cc": "a control character",
    "Cf": "a format character",
    "Cs": "a byte that is not UTF-8",
    "Co": "a private-use character",
    "Cn": "an unassigned character",
}


class BadName(IbecardError):
    """Text that cannot be a name."""


def normalize_name(text: str) -> str:
    """Trim, lower-case and compose a name, or raise BadName."""
    name = unicodedata.normalize("NFC", text.strip().lower())
    if not name:
        raise BadName("the name is empty", "give a name such as alice@example.org")
    for character in name:
        if kind := _REFUSED_CLASSES.get(unicodedata.category(character)):
            raise BadName(
                f"the name {name[:80]!r} contains U+{ord(character):04X} "
                f"({unicodedata.name(character, kind)})",
                "type the name again instead of pasting it",
            )
    if (size := len(name.encode())) > MAX_NAME_BYTES:
        raise BadName(
            f"the name {name[:20]!r}... takes {size:,} bytes, and the limit is {MAX_NAME_BYTES}",
            "use a shorter name",
        )
    return name


@dataclass(frozen=True, order=True)
class Label:
    """What one private key is for: a normalised name, in one edition of one epoch."""

    name: str
    epoch: str
    edition: int = 0

    @classmethod
    def stamped(cls, name: str, stamp: str) -> Self:
        epoch, _, edition = stamp.partition(".")
        return cls(name, epoch, int(edition or 0))

    @property
    def stamp(self) -> str:
        """The epoch with its edition, as identities and stanzas have it: `2026`, `2026.1`."""
        return f"{self.epoch}.{self.edition}" if self.edition else self.epoch

    def __bytes__(self) -> bytes:
        return "\0".join((_LABEL_VERSION, self.name, self.stamp)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self | None:
        """Return None for an identity that was made by other rules."""
        match data.decode(errors="replace").split("\0"):
            case [version, name, stamp] if version == _LABEL_VERSION:
                return cls.stamped(name, stamp) if re.fullmatch(STAMP_PATTERN, stamp) else None
        return None

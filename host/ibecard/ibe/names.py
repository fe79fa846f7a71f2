"""Names, and the labels that join a name to an epoch.

These rules are frozen: were a sender and an issuer to differ on one byte, nobody would notice
until the file failed to open.
"""

import re
import unicodedata
from dataclasses import dataclass
from typing import Self

from ibecard.util.errors import IbecardError

MAX_NAME_BYTES = 255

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


def parse_name(text: str) -> str:
    """The name that someone means by `text`, which may be copied from a mail program."""
    if re.search(r"@[^\s,;<>]*>?[\s,;]+[^<>]*@|>[\s,;][^@]*@", text[:1024]):
        raise BadName(f"{text[:80]!r} holds several addresses", "give them one by one")
    if bracketed := re.fullmatch(r"[^<>]*<([^<>@]+@[^<>]+)>[\s,;]*", text):
        text = bracketed[1]
    return normalize_name(re.sub(r"(?i)^\s*mailto:", "", text))


@dataclass(frozen=True, order=True)
class Label:
    """What one private key is for: a normalised name in one epoch."""

    name: str
    epoch: str

    def __bytes__(self) -> bytes:
        return "\0".join((_LABEL_VERSION, self.name, self.epoch)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self | None:
        """Return None for an identity that was made by other rules."""
        match data.decode(errors="replace").split("\0"):
            case [version, name, epoch] if version == _LABEL_VERSION:
                return cls(name, epoch)
        return None

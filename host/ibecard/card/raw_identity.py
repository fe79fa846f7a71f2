"""Identities that are no name and epoch, as users type them and as they are shown."""

from ibecard.card.spec import IDENTITY_MAX_BYTES
from ibecard.ibe.raw_forms import from_hex
from ibecard.util.errors import IbecardError

_HEX_PREFIX = "hex:"


def parse_identity(text: str) -> bytes:
    """The exact UTF-8 of the text, or the bytes after `hex:`."""
    if text.lower().startswith(_HEX_PREFIX):
        identity = from_hex(text[len(_HEX_PREFIX) :])
        if identity is None:
            raise IbecardError(f"{text[:80]!r} is not hex", "write two digits for each byte")
    else:
        identity = text.encode(errors="surrogateescape")
    if not 0 < len(identity) <= IDENTITY_MAX_BYTES:
        raise IbecardError(
            f"the identity has {len(identity)} bytes", f"a card takes 1 to {IDENTITY_MAX_BYTES}"
        )
    return identity


def identity_text(identity: bytes) -> str:
    """What `parse_identity` reads back."""
    text = identity.decode(errors="replace")
    plain = text.isprintable() and "\ufffd" not in text and not text.lower().startswith(_HEX_PREFIX)
    return text if plain else _HEX_PREFIX + identity.hex()

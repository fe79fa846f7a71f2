"""The recipient and identity strings that age hands to our plugin."""

from dataclasses import dataclass
from typing import Self

from ibecard.age import bech32
from ibecard.ibe.modes import ON_CARD
from ibecard.ibe.names import normalize_name
from ibecard.ibe.public import PublicParameters
from ibecard.util import record_codec
from ibecard.util.errors import IbecardError

PLUGIN_PROGRAM = "age-plugin-ibecard"
RECIPIENT_PREFIX = "age1ibecard"
IDENTITY_PREFIX = f"{PLUGIN_PROGRAM}-"

_MAX_CHARACTERS = 4096


@dataclass(frozen=True)
class Recipient:
    """A name under an authority. It holds no epoch, so it never goes stale."""

    authority: PublicParameters
    name: str

    def __str__(self) -> str:
        record = record_codec.pack(*self.authority.to_fields(), self.name.encode())
        return bech32.encode(RECIPIENT_PREFIX, record)

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            *authority, name = _fields(RECIPIENT_PREFIX, text, 5)
            return cls(PublicParameters.from_fields(*authority), normalize_name(name.decode()))
        except (ValueError, IbecardError) as error:
            raise IbecardError(
                f"the recipient {text[:24]}... cannot be used: {error}",
                "copy it again, whole, or make it anew with: ibecard recipient NAME",
            ) from None


@dataclass(frozen=True)
class CardIdentity:
    """Where to find a card of one authority. It holds no secret, and fits a replacement card."""

    authority_id: str
    address: str
    mode: str = ON_CARD
    host_key: str = ""
    """The path of that file, for split keys."""

    def __str__(self) -> str:
        texts = (self.address, self.mode, self.host_key)
        encoded = (text.encode(errors="surrogateescape") for text in texts)
        record = record_codec.pack(bytes.fromhex(self.authority_id), *encoded)
        return bech32.encode(IDENTITY_PREFIX, record).upper()

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            authority_id, *texts = _fields(IDENTITY_PREFIX, text, 4)
        except ValueError as error:
            raise IbecardError(
                f"the identity {text[:28]}... cannot be used: {error}",
                "make it anew with: ibecard identity --card CARD",
            ) from None
        return cls(authority_id.hex(), *(one.decode(errors="surrogateescape") for one in texts))


def _fields(prefix: str, text: str, count: int) -> list[bytes]:
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"it is over {_MAX_CHARACTERS:,} characters long")
    return record_codec.unpack(bech32.decode(prefix, text), count)

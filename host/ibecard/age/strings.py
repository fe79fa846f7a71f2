"""The recipient and identity strings that age hands to our plugin."""

import re
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from typing import Self

from ibecard.age import bech32
from ibecard.ibe.modes import ON_CARD
from ibecard.ibe.names import STAMP_PATTERN, Label, normalize_name
from ibecard.ibe.notice import Notice
from ibecard.ibe.public import PublicParameters
from ibecard.util import record_codec
from ibecard.util.errors import IbecardError

PLUGIN_PROGRAM = "age-plugin-ibecard"
RECIPIENT_PREFIX = "age1ibecard"
IDENTITY_PREFIX = f"{PLUGIN_PROGRAM}-"

_MAX_CHARACTERS = 8192
_MAX_STAMPS = 140  # the latest: ten years of months ahead, and some behind


@dataclass(frozen=True)
class Recipient:
    """A name under an authority. It holds no epoch, and says where to learn of new editions."""

    authority: PublicParameters
    name: str

    def __str__(self) -> str:
        authority, notice = self.authority, self.authority.notice
        editions = notice.editions.get(authority.tag(self.name), {})
        stamps = [Label(self.name, *each).stamp for each in sorted(editions.items()) if each[1]]
        fields = *authority.to_fields(), self.name.encode()
        if not notice.url and not stamps:
            return bech32.encode(RECIPIENT_PREFIX, record_codec.pack(*fields))
        more = notice.url or "", notice.signed, " ".join(stamps[-_MAX_STAMPS:])
        record = record_codec.pack(*fields, *map(str.encode, more), version=2)
        return bech32.encode(RECIPIENT_PREFIX, record)

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            fields = _fields(RECIPIENT_PREFIX, text, 5, 8)
            name, url, signed, stamps = [*map(bytes.decode, fields[4:]), "", "", ""][:4]
            if not all(re.fullmatch(STAMP_PATTERN, stamp) for stamp in stamps.split()):
                raise ValueError("its editions are malformed")
            labels = [Label.stamped(normalize_name(name), stamp) for stamp in stamps.split()]
            authority = PublicParameters.from_fields(*fields[:4])
            return cls(by_hearsay(authority, labels, url, signed), normalize_name(name))
        except (ValueError, IbecardError) as error:
            raise IbecardError(
                f"the recipient {text[:24]}... cannot be used: {error}",
                "copy it again, whole, or make it anew with: ibecard recipient NAME",
            ) from None


@dataclass(frozen=True)
class CardIdentity:
    """Where to find a card of one authority. It holds no secret, and fits a replacement card."""

    fingerprint: str
    """The first version has only its start, the authority's id."""
    address: str
    mode: str = ON_CARD
    host_key: str = ""
    """The path of that file, for split keys."""
    name: str = ""
    """Whom `age -e -i` encrypts to."""
    url: str = ""
    signed: str = ""
    """The time of the public file that gave the URL."""

    def __str__(self) -> str:
        encoded = (text.encode(errors="surrogateescape") for text in astuple(self)[1:])
        record = record_codec.pack(bytes.fromhex(self.fingerprint), *encoded, version=2)
        return bech32.encode(IDENTITY_PREFIX, record).upper()

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            fingerprint, *texts = _fields(IDENTITY_PREFIX, text, 4, 7)
            if len(fingerprint) != (8 if len(texts) == 3 else 32):
                raise ValueError("its fingerprint is malformed")
        except ValueError as error:
            raise IbecardError(
                f"the identity {text[:28]}... cannot be used: {error}",
                "make it anew with: ibecard identity --card CARD",
            ) from None
        return cls(fingerprint.hex(), *(one.decode(errors="surrogateescape") for one in texts))


def by_hearsay(
    authority: PublicParameters, labels: Iterable[Label], url: str, signed: str
) -> PublicParameters:
    """With what a string or a card tells of its notice. Any signed copy goes before that."""
    editions: dict[str, dict[str, int]] = {}
    for label in sorted(labels):
        editions.setdefault(authority.tag(label.name), {})[label.epoch] = label.edition
    return replace(authority, notice=Notice(editions=editions, url=url or None, signed=signed))


def _fields(prefix: str, text: str, *counts: int) -> list[bytes]:
    if len(text) > _MAX_CHARACTERS:
        raise ValueError(f"it is over {_MAX_CHARACTERS:,} characters long")
    return record_codec.unpack(bech32.decode(prefix, text), *counts)

"""Renewal files: keys that only one card can open, as JSON that survives the mail."""

import json
import secrets
import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from ibecard.card.errors import BadRenewal
from ibecard.card.records import CardSecrets, KeyRecord
from ibecard.card.scp03 import BLOCK_BYTES, cmac, encrypt_padded
from ibecard.card.spec import RENEWAL_VERSION
from ibecard.util.decoding import decode

# The fullest renewal of the largest keys takes half of this.
MAX_FILE_BYTES = 1 << 20
MAX_KEYS = 255

_FORMAT = f"ibecard-renewal-v{RENEWAL_VERSION}"
_BUNDLE_FORMAT = "ibecard-renewals-v1"
_FIELDS = struct.Struct(">B16sQB16s")
_ASK_AGAIN = "ask your issuer to send the renewal file again"


def damaged_renewal() -> BadRenewal:
    return BadRenewal("the renewal file is damaged or altered", _ASK_AGAIN)


@dataclass(frozen=True)
class Renewal:
    """The parts of the RENEW command. Only the card can tell whether they are genuine."""

    header: bytes
    sealed_keys: tuple[bytes, ...]

    @property
    def card_id(self) -> bytes:
        return bytes(_FIELDS.unpack_from(self.header)[1])

    @property
    def counter(self) -> int:
        return int(_FIELDS.unpack_from(self.header)[2])

    @classmethod
    def seal(cls, card: CardSecrets, counter: int, keys: Sequence[KeyRecord]) -> Self:
        """`counter`, below 2^64, must exceed that of every earlier renewal for this card."""
        if not 0 < len(keys) <= MAX_KEYS:
            raise BadRenewal(f"a renewal holds 1 to {MAX_KEYS} keys", "name fewer or more epochs")
        cipher_key, mac_key = card.renewal_key[:BLOCK_BYTES], card.renewal_key[BLOCK_BYTES:]
        nonce = secrets.token_bytes(BLOCK_BYTES)
        fields = _FIELDS.pack(RENEWAL_VERSION, card.card_id, counter, len(keys), nonce)
        tag = cmac(mac_key, bytes(BLOCK_BYTES) + fields)
        parts = [fields + tag]
        for key in keys:
            hidden = encrypt_padded(cipher_key, tag, key.to_bytes())
            tag = cmac(mac_key, tag + hidden)
            parts.append(hidden + tag)
        return cls(parts[0], tuple(parts[1:]))

    def to_json(self) -> dict[str, object]:
        keys = [key.hex() for key in self.sealed_keys]
        return {"format": _FORMAT, "header": self.header.hex(), "keys": keys}

    def to_bytes(self) -> bytes:
        return json.dumps(self.to_json(), indent=2).encode() + b"\n"

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        if len(data) > MAX_FILE_BYTES:
            raise BadRenewal("this file is too large to be a renewal", _ASK_AGAIN)
        with _refusing_damage():
            return cls.from_json(json.loads(decode(data)))

    @classmethod
    def from_json(cls, document: Any) -> Self:
        with _refusing_damage():
            if document["format"] != _FORMAT:
                raise BadRenewal(
                    f"this file's format is not {_FORMAT}",
                    "name the renewal file from your issuer; a later format needs a later ibecard",
                )
            header = bytes.fromhex(document["header"])
            keys = tuple(map(bytes.fromhex, document["keys"]))
        if len(header) != _FIELDS.size + BLOCK_BYTES or _FIELDS.unpack_from(header)[3] != len(keys):
            raise damaged_renewal()
        return cls(header, keys)


def bundle(renewals: Sequence[Renewal]) -> bytes:
    """One card's renewals, as a site publishes them."""
    document = {"format": _BUNDLE_FORMAT, "renewals": [one.to_json() for one in renewals]}
    return json.dumps(document).encode() + b"\n"


def unbundle(data: bytes) -> list[Renewal]:
    with _refusing_damage():
        if (document := json.loads(data))["format"] != _BUNDLE_FORMAT:
            raise BadRenewal(f"the published renewals are not {_BUNDLE_FORMAT}", "upgrade ibecard")
        return list(map(Renewal.from_json, document["renewals"]))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BadRenewal("this is not a renewal file, or it is damaged", _ASK_AGAIN) from None

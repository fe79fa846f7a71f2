"""What an authority tells its senders besides its parameters: the signed part of its file."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from ibecard.ibe.names import MAX_EDITION
from ibecard.ibe.typed_names import is_address
from ibecard.util import clock

Editions = Mapping[str, Mapping[str, int]]
"""By a name or its tag, then by epoch. What is missing is edition 0."""

_IDENTITY_PREFIX = b"ibecard-notice-v1\0"


@dataclass(frozen=True)
class Notice:
    """The defaults are what an unsigned file stands for."""

    domains: tuple[str, ...] = ()
    plain_names: bool = False
    editions: Editions = field(default_factory=dict)
    closed: frozenset[str] = frozenset()
    url: str | None = None
    serial: int = 0
    signed: str = ""
    register: str = ""

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        """Raises ValueError, with a clause that says what is wrong."""
        for key, is_valid in _CHECKS.items():
            try:
                valid = is_valid(document[key])
            except (LookupError, TypeError, AttributeError, ValueError):
                valid = False
            if not valid:
                raise ValueError(f"its field {key!r} is missing or malformed")
        fields = {key: document[key] for key in _CHECKS}
        fields |= {"domains": tuple(fields["domains"]), "closed": frozenset(fields["closed"])}
        return cls(**fields)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "domains": list(self.domains), "closed": sorted(self.closed)}

    def lowers_an_edition_of(self, other: Self) -> bool:
        return any(
            self.editions.get(tag, {}).get(epoch, 0) < edition
            for tag, editions in other.editions.items()
            for epoch, edition in editions.items()
        )


def name_tag(fingerprint: str, name: str) -> str:
    """What stands for a name in the public file."""
    return hashlib.sha256(bytes.fromhex(fingerprint) + name.encode()).hexdigest()[:32]


def signed_identity(document: Mapping[str, Any]) -> bytes:
    """The identity whose private key is the signature.

    For whole numbers below 2^53 and keys in ASCII, which is all that we write, this is RFC 8785.
    """
    fields = {key: value for key, value in document.items() if key != "signature"}
    text = json.dumps(fields, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return _IDENTITY_PREFIX + hashlib.sha256(text.encode()).digest()


_CHECKS: dict[str, Any] = {
    "domains": lambda found: type(found) is list and all(is_address("a@" + one) for one in found),
    "plain_names": lambda found: type(found) is bool,
    "editions": lambda found: all(
        type(edition) is int and 0 <= edition <= MAX_EDITION
        for editions in found.values()
        for edition in editions.values()
    ),
    "closed": lambda found: type(found) is list and all(type(tag) is str for tag in found),
    "url": lambda found: found is None or type(found) is str,
    "serial": lambda found: type(found) is int and 0 < found < 2**53,
    "signed": clock.parse,
    "register": re.compile("[0-9a-f]{64}").fullmatch,
}

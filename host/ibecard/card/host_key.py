"""Split keys: the card holds a scalar x, and a file on the host holds the key divided by x."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from ibecard.card import KeyRecord, Policy
from ibecard.ibe.suites import Suite
from ibecard.util.errors import IbecardError
from ibecard.util.storage import read_text, write_file

_FORMAT = "ibecard-host-key-v1"
_MAX_FILE_BYTES = 4 << 20


def split(suite: Suite, whole: KeyRecord, x: int) -> tuple[KeyRecord, bytes]:
    """Return the card's half and the host's, which takes over the rest of the material."""
    key, rest = whole.material[: suite.keys.size], whole.material[suite.keys.size :]
    for_card = replace(whole, material=x.to_bytes(suite.scalar_bytes), policy=Policy.SPLIT_KEY)
    return for_card, suite.keys.multiply(key, pow(x, -1, suite.order)) + rest


@dataclass(frozen=True)
class HostKey:
    """The host's halves of one card's keys, by identity."""

    card_id: str
    halves: Mapping[bytes, bytes] = field(repr=False)

    @classmethod
    def load(cls, path: Path, card_id: str | None) -> Self:
        """Refuses the file of any card but this one. None stands for a blank card."""
        text = read_text(path, "a host key", _MAX_FILE_BYTES)
        try:
            content = json.loads(text)
            if content["format"] != _FORMAT:
                raise ValueError
            owner = bytes.fromhex(content["card"]).hex()
            halves = {bytes.fromhex(who): bytes.fromhex(it) for who, it in content["keys"].items()}
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise IbecardError(
                f"{path} is not an {_FORMAT} file, or is damaged",
                "a host key comes from `ibecard issue --host-key`, or with a renewal",
            ) from None
        if owner != card_id:
            raise IbecardError(
                f"{path} is the host key of another card, {owner}",
                "each card has a file of its own: give this card's",
            )
        return cls(owner, halves)

    def save(self, path: Path) -> None:
        """Add these halves to the card's file, or make that file."""
        earlier = self.load(path, self.card_id).halves if path.exists() else {}
        keys = {who.hex(): half.hex() for who, half in sorted({**earlier, **self.halves}.items())}
        text = json.dumps({"format": _FORMAT, "card": self.card_id, "keys": keys}, indent=2)
        write_file(path, text.encode() + b"\n", private=True, overwrite=True)

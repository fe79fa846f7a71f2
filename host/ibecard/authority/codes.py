"""A card's first PIN and PUK. Those that the authority makes up are derived, and never stored.

The end of a card's id tells the authority which of the two it made up. So they can be shown again
after any interruption, and after a restore without the register.
"""

import hmac
import secrets
from dataclasses import dataclass
from itertools import product

from ibecard.card import check_pin
from ibecard.card.errors import MalformedPin
from ibecard.card.spec import CARD_ID_BYTES

_MARK_BYTES = 4
_PIN_DIGITS, _PUK_DIGITS = 6, 8


@dataclass(frozen=True, repr=False)
class Codes:
    """None stands for one that is not known here: yet to be made up, or typed long ago."""

    pin: str | None = None
    puk: str | None = None

    def __post_init__(self) -> None:
        named = ("PIN", self.pin), ("PUK", self.puk)
        checked = [check_pin(code, kind) for kind, code in named if code is not None]
        if len(set(checked)) < len(checked):
            raise MalformedPin("the PUK is the same as the PIN", "choose two different ones")


def new_card(management: bytes, typed: Codes) -> tuple[str, str, str]:
    """A fresh id, with the PIN and the PUK to set that card up with."""
    start = secrets.token_bytes(CARD_ID_BYTES - _MARK_BYTES)
    card_id = (start + _mark(management, start, typed.pin is None, typed.puk is None)).hex()
    made = made_up(management, card_id)
    return card_id, typed.pin or made.pin or "", typed.puk or made.puk or ""


def made_up(management: bytes, card_id: str) -> Codes:
    whole = bytes.fromhex(card_id)
    start, mark = whole[:-_MARK_BYTES], whole[-_MARK_BYTES:]
    for pin, puk in product((True, False), repeat=2):
        if hmac.compare_digest(mark, _mark(management, start, pin, puk)):
            return Codes(
                _digits(management, b"PIN" + whole, _PIN_DIGITS) if pin else None,
                _digits(management, b"PUK" + whole, _PUK_DIGITS) if puk else None,
            )
    return Codes()


def _mark(management: bytes, start: bytes, pin: bool, puk: bool) -> bytes:
    message = b"ibecard-v1 card id" + start + bytes([pin, puk])
    return hmac.digest(management, message, "sha256")[:_MARK_BYTES]


def _digits(management: bytes, which: bytes, count: int) -> str:
    """Never with a leading zero, which a spreadsheet would drop."""
    lowest = 10 ** (count - 1)
    number = int.from_bytes(hmac.digest(management, b"ibecard-v1 first " + which, "sha256"))
    return str(lowest + number % (9 * lowest))

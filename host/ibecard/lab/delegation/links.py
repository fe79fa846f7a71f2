"""What APDUs cost on the wire."""

import re
from dataclasses import dataclass, replace

from ibecard.util.errors import IbecardError

_SLOWEST, _FASTEST = 100, 1e10


@dataclass(frozen=True)
class Link:
    rate: float
    """Bits a second."""
    framing: str
    byte_bits: int
    """With start, stop and parity bits."""
    apdu_bits: int
    """Headers, checksums and guard times of a command and its response."""
    apdu_seconds: float = 0.0
    """The wait that no faster rate shortens."""

    def bits(self, link_bytes: int, round_trips: int) -> int:
        return link_bytes * self.byte_bits + round_trips * self.apdu_bits

    def seconds(self, link_bytes: int, round_trips: int) -> float:
        return self.bits(link_bytes, round_trips) / self.rate + round_trips * self.apdu_seconds

    def __str__(self) -> str:
        return f"{speed(self.rate)}, {self.framing}"


# Each way: four bytes of prologue and checksum, and a block guard time of 22 bits.
_CONTACT = Link(9600, "ISO 7816-3 T=1", 12, 2 * (4 * 12 + 22))

PRESETS = {
    "9600": _CONTACT,
    "115k": replace(_CONTACT, rate=115_200),
    # Each way: PCB and CRC, start and end of frame, and a frame delay of about ten bits.
    "contactless": Link(13.56e6 / 128, "ISO 14443-4 type A", 9, 2 * (3 * 9 + 2 + 10)),
    # Each way: a CCID header of ten bytes, and an assumed wait for the next 1 ms frame.
    "usb": Link(12e6, "USB CCID", 8, 2 * 10 * 8, 2 * 0.001),
}


def parse_link(text: str) -> Link:
    """A preset, or a contact link's rate such as 38400, 9,600, 223k or 1.5M."""
    name = re.sub(r"[\s_]|,(?=\d{3})|(bit/s|bps|baud)$", "", text.lower())
    if name in PRESETS:
        return PRESETS[name]
    if found := re.fullmatch(r"(\d+\.?\d*)([km]?)", name):
        rate = float(found[1]) * {"": 1, "k": 1e3, "m": 1e6}[found[2]]
        if _SLOWEST <= rate <= _FASTEST:
            return replace(_CONTACT, rate=rate)
    raise IbecardError(
        f"{text!r} is neither one of {', '.join(PRESETS)}, "
        f"nor a rate from {speed(_SLOWEST)} to {speed(_FASTEST)} such as 38400 or 1.5M"
    )


def speed(rate: float) -> str:
    for size, prefix in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if rate >= size * 0.9995:
            return f"{rate / size:.3g} {prefix}bit/s"
    return f"{rate:.3g} bit/s"

"""The named operations of a lab image (card/research/lab/lab.h)."""

import struct
from contextlib import ExitStack

from ibecard.card import KeyRecord
from ibecard.card.link import Command
from ibecard.card.spec import Ins, Sw
from ibecard.ibe.schemes import get_scheme
from ibecard.lab.throwaway import ThrowawayCard

MAX_REPEATS = 0xFFFF
# In the order of card/base/counters.h.
COUNTERS = (
    "multiplications",
    "squarings",
    "cubings",
    "roots",
    "additions",
    "doublings",
    "inversions",
)


class LabCard:
    """A throw-away lab card, unlocked, that holds `key` with its lines. Close it after use."""

    def __init__(self, suite: str, chip: str, key: bytes) -> None:
        scheme = get_scheme(suite)
        record = KeyRecord(b"lab", scheme.material(scheme.suite.points.generator, b"lab", key))
        with ExitStack() as opened:
            card = opened.enter_context(ThrowawayCard(scheme, chip, lab=True))
            self._key = card.load(record)
            self._session = opened.enter_context(card.measuring())
            self._opened = opened.pop_all()
        self.transport = card.transport

    def run(self, operation: str, data: bytes = b"", repeats: int = 1) -> bytes:
        return self._session.lab_run(request(operation, data, repeats), self._key)

    def offers(self, operation: str) -> bool:
        """The card looks up the name before it refuses to run it zero times."""
        command = Command(Ins.LAB_RUN, 0, self._key.slot, request(operation, b"", 0))
        return self._session.exchange(command).status != Sw.UNKNOWN_OPERATION

    def counters(self) -> dict[str, int]:
        """The base-field operations since the last call. Only `native` counts them."""
        counts = struct.unpack(f">{len(COUNTERS)}I", self.run("counters"))
        return dict(zip(COUNTERS, counts, strict=True))

    def close(self) -> None:
        self._opened.close()


def request(operation: str, data: bytes, repeats: int = 1) -> bytes:
    return repeats.to_bytes(2) + operation.encode() + b"\0" + data

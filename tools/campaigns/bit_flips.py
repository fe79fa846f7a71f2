"""Flips one bit of the flash at a time, with the power off or on, and demands that it pays nothing.

No flip may leak a secret, grant a right or a try, give a wrong plaintext, or cost more than the one
key or table that it hits.
"""

import random
from collections import Counter
from contextlib import suppress

from ibecard.build.firmware import DEFAULT_CHIP, DEFAULT_SUITE
from ibecard.card import Card, KeyEntry, Policy
from ibecard.card.errors import CardError, DamagedKey, DamagedLines, ForbiddenByPolicy, WrongPin
from ibecard.lab.throwaway import PIN
from tools.campaigns import Figures
from tools.campaigns.replay import Telltales
from tools.campaigns.specimen import MESSAGE, Specimen

_TABLE_FLIPS, _QUICK_FLIPS = 5000, 150
_RECORD_HEADER = range(16, 22)  # behind the checksum: kind, policy and the two lengths


class Campaign(Specimen):
    """The card has spent tries of both secrets, and three keys in one block."""

    def prepare(self) -> dict[str, list[int]]:
        """Returns the bytes of each part of the flash."""
        self.set_up()
        with self.card.manage(self.secrets.channel) as management:
            self._barred = management.load_key(self.record(b"barred", Policy.DECAPSULATE))
        self.load(b"without lines")
        used = self._used()
        self.load(b"with lines", lines=True)
        records = [at for at in self._used() if at < used[0] + 4 * self.page_bytes]
        self._lines: list[str] = []
        self.card = Card(self.transport, self._lines.append, lambda _: True, private=False)
        self._spend_tries()

        self._pristine, self._info, self._keys = self.flash, self.card.info(), self.card.keys()
        self._ciphertexts = {key: self.ciphertext(key.identity) for key in self._keys}
        self._telltales = Telltales()
        for key in self._keys:
            self._telltales.add("a key", self.record(key.identity).material[: self._key_bytes])
        self._telltales.add("the renewal key", self.secrets.renewal_key)
        self._telltales.add("a channel key", self.secrets.channel.enc + self.secrets.channel.mac)
        table = self._used()[len(records) :]
        return {
            "state": [at for state in self.states for at in state],
            "logs of tries": list(self.logs),
            "records": list(range(records[0], records[-1] + 1)),
            "table": list(range(table[0], table[-1] + 1)),
        }

    def outcome(self, at: int, bit: int, *, powered: bool) -> str:
        self.transport.flash[:] = self._pristine
        if powered:
            self.transport.reset()
        self.transport.flash[at] ^= 1 << bit
        if not powered:
            self.transport.reset()
        self._lines.clear()
        info, keys = self.card.info(), self.card.keys()
        assert info == self._info, "it changes the life, a try, a right or a slot"
        assert set(keys) <= set(self._keys), "it changes a key's name or policy"
        sent = "".join(line[2:].replace(" ", "") for line in self._lines if line[0] == "<")
        assert not (secret := self._telltales.found_in(bytes.fromhex(sent))), f"it leaks {secret}"
        if self.flash == self._pristine:
            return "mended by the card"

        self._spend_tries_again()
        damage = self.card.damage()
        assert len(keys) == len(self._keys) - len(damage.keys)
        assert len(damage.keys + damage.lines) <= 1, "it costs several keys"
        for key in self._keys:
            if key.slot in damage.keys + damage.lines or (
                at >= self.pool_start and not any(damage)
            ):
                self._use(key)
        return "reported" if any(damage) else "without effect"

    @property
    def _key_bytes(self) -> int:
        return self.scheme.suite.keys.size

    def _used(self) -> list[int]:
        flash = self.flash
        return [at for at in range(self.pool_start, len(flash)) if flash[at] != 0xFF]

    def _spend_tries(self) -> None:
        for attempt in "0000", PIN, "0000":
            with suppress(WrongPin):
                self.card.verify_pin(attempt)
        with suppress(WrongPin):
            self.card.unblock("0000", PIN)
        self.transport.reset()

    def _spend_tries_again(self) -> None:
        """A bit that lies further on in the log must not disturb the entries that reach it."""
        with suppress(WrongPin):
            self.card.verify_pin("0000")
        assert self.card.info().pin_tries == self._info.pin_tries - 1, "it gives a try"
        self.card.verify_pin(PIN)

    def _use(self, key: KeyEntry) -> None:
        with suppress(DamagedKey, DamagedLines, ForbiddenByPolicy):
            plaintext = self.card.decrypt(key, self._ciphertexts[key])
            assert key.slot != self._barred.slot, "it grants a mode"
            assert plaintext == MESSAGE, "it gives a wrong plaintext"


def run(whole: bool, seed: int, suite: str = DEFAULT_SUITE, chip: str = DEFAULT_CHIP) -> Figures:
    campaign, choose = Campaign(suite, chip, seed), random.Random(seed)
    figures: Figures = {}
    for part, places in campaign.prepare().items():
        flips = [(at, bit) for at in places for bit in range(8)]
        if not whole:
            header = [flips[8 * at + bit] for at in _RECORD_HEADER for bit in range(8)]
            flips = header + choose.sample(flips, _QUICK_FLIPS)
        elif part == "table":
            flips = choose.sample(flips, _TABLE_FLIPS)
        outcomes = Counter[str]()
        for at, bit in flips:
            try:
                outcomes[campaign.outcome(at, bit, powered=choose.random() < 0.5)] += 1
            except (AssertionError, CardError) as error:
                raise AssertionError(f"{part}, bit {bit} of byte {at}: {error}") from error
        figures[part] = ", ".join(f"{count:,} {what}" for what, count in sorted(outcomes.items()))
    return figures

"""An emulated card with an authority of its own, for campaigns and tests on the card's state."""

import hashlib
import random

from ibecard.build.firmware import DEFAULT_CHIP, DEFAULT_SUITE, Image, chip_manifest
from ibecard.card import AuthorityInfo, Card, CardSecrets, KeyEntry, KeyRecord, Policy, Renewal
from ibecard.card.records import ON_CARD_ONLY
from ibecard.emulator.mips import MipsCore
from ibecard.ibe.schemes import get_scheme
from ibecard.lab.throwaway import PIN, PUK
from ibecard.routes.emulated import EmulatedCard

MESSAGE = b"sixteen bytes..."

# As card/os/layout.h has them.
STATE_PAGES, LOG_PAGES = (0, 2), (1, 3)
LAYOUT_TAG_OFFSET, LINES_TAG_OFFSET = 0, 8
_CHECK_BYTES = 16


class Specimen:
    """Starts blank. The same seed gives the same authority, and so the same flash."""

    def __init__(self, suite: str = DEFAULT_SUITE, chip: str = DEFAULT_CHIP, seed: int = 0) -> None:
        choose = random.Random(seed)
        self.scheme = get_scheme(suite)
        self.page_bytes = chip_manifest(chip).flash.page_bytes
        scalar = choose.randrange(1, self.scheme.suite.order)
        self._master_secret = scalar.to_bytes(self.scheme.suite.scalar_bytes)
        self._public = self.scheme.master_public(self._master_secret)
        self.authority = AuthorityInfo(self.scheme.name, "year", choose.randbytes(32), self._public)
        self.secrets = CardSecrets.derive(choose.randbytes(32), choose.randbytes(16))
        self.transport = EmulatedCard(Image(suite, chip))
        self.card = Card(self.transport, confirm_last_try=lambda _: True)

    @property
    def core(self) -> MipsCore:
        assert isinstance(self.transport.core, MipsCore), "this needs a MIPS chip"
        return self.transport.core

    @property
    def flash(self) -> bytes:
        return bytes(self.transport.flash)

    def restore(self, flash: bytes) -> None:
        self.transport.flash[:] = flash
        self.transport.reset()

    def record(self, identity: bytes, policy: Policy = ON_CARD_ONLY) -> KeyRecord:
        key = self.scheme.extract(self._master_secret, identity)
        return KeyRecord(identity, self.scheme.material(self._public, identity, key), policy)

    def renewal(self, counter: int, *identities: bytes) -> Renewal:
        return Renewal.seal(self.secrets, counter, [self.record(name) for name in identities])

    def ciphertext(self, identity: bytes) -> bytes:
        return self.scheme.encrypt(self._public, identity, MESSAGE)

    def set_up(self) -> None:
        self.card.set_up(self.secrets, self.authority, PIN, PUK)

    def load(self, *identities: bytes, lines: bool = False) -> list[KeyEntry]:
        with self.card.manage(self.secrets.channel) as management:
            entries = [management.load_key(self.record(name)) for name in identities]
            if lines:
                management.choose_lines(entries)
        return entries

    def decrypts(self, key: KeyEntry, pin: str | None = PIN) -> bool:
        return self.card.decrypt(key, self.ciphertext(key.identity), pin) == MESSAGE


def with_other_tag(flash: bytes, page_bytes: int, offset: int) -> bytes:
    """The flash as firmware with another layout tag or lines tag would have written it."""
    changed = bytearray(flash)
    for start in (page * page_bytes for page in STATE_PAGES):
        for end in range(start + 1, start + page_bytes):
            if flash[end:].startswith(hashlib.sha256(flash[start:end]).digest()[:_CHECK_BYTES]):
                changed[start + offset + 3] ^= 1
                check = hashlib.sha256(changed[start:end]).digest()[:_CHECK_BYTES]
                changed[end : end + _CHECK_BYTES] = check
    assert changed != flash
    return bytes(changed)

"""Rewrites data pages of flash layout 1 in layout 2, which card/os/layout.h defines.

Keys keep their slots. Tables are left out: layout 1 cannot tell whether they are sound, and the
host makes them again. No physical card has layout 1, so the firmware knows nothing of this.
"""

import hashlib
import struct
from itertools import accumulate

from ibecard.build.card_gen import manifest
from ibecard.card.spec import IDENTITY_MAX_BYTES, PIN_TRIES, Life, Policy, Record, Scheme
from ibecard.card.transport import TransportError
from ibecard.ibe.suites import InvalidElement, Suite

# Layout tag, sequence, lines tag, length of the authority; life, tries; secrets; slots.
_OLD_STATE = struct.Struct("<4I3B153s49s")
_OLD_PAGE_BYTES, _OLD_FIRST_SLOT_PAGE, _OLD_PUK_ENTRIES, _RIGHT = 1024, 4, 5, 0x5AA5C33C

_SLOTS, _TABLES, _GRAIN = 209, 8, 16
# The same four words; table checks, starts, grains and owners; life, tries; secrets.
_NEW_STATE = struct.Struct(f"<4I{16 * _TABLES}x{_SLOTS}H{_SLOTS}B{_TABLES}sx3B153s")
_PLACE_STATE, _PLACE_KEY = 0x100, 0x200


def migrated(old: bytes, suite: Suite, flash: manifest.Flash) -> bytes:
    """Pages with no intact state stay as they are: a new chip's, or a damaged card's."""
    pages = [old[at : at + _OLD_PAGE_BYTES] for at in range(0, len(old), _OLD_PAGE_BYTES)]
    authority_bytes = 34 + suite.keys.size + suite.points.size
    banks = [bank for bank in (0, 2) if _is_intact(pages[bank], _OLD_STATE.size + authority_bytes)]
    if not banks:
        return old[: flash.data_bytes].ljust(flash.data_bytes, b"\xff")
    bank = max(banks, key=lambda one: _OLD_STATE.unpack_from(pages[one])[1])
    tag, _, _, length, life, pin, puk, secrets, slots = _OLD_STATE.unpack_from(pages[bank])
    authority = pages[bank][_OLD_STATE.size :][:authority_bytes]
    if life == Life.ISSUED:
        log = list(struct.iter_unpack("<II", pages[bank + 1]))
        pin, puk = _tries(pin, log[_OLD_PUK_ENTRIES:]), _tries(puk, log[:_OLD_PUK_ENTRIES])

    starts, grains, pool = [0] * _SLOTS, [0] * _SLOTS, b""
    block_bytes = max(2048, flash.page_bytes)
    for slot in (one for one in range(tag & 0xFF) if slots[one]):
        key = _stored_key(slot, pages[_OLD_FIRST_SLOT_PAGE + slot], suite, authority[0])
        if len(pool) % block_bytes + len(key) > block_bytes:
            pool = _filled(pool, block_bytes)
        starts[slot], grains[slot] = len(pool) // _GRAIN, len(key) // _GRAIN
        pool += key

    head = 2 << 8 | _SLOTS, 1, 0, length
    state = _NEW_STATE.pack(*head, *starts, *grains, b"\xff" * _TABLES, life, pin, puk, secrets)
    state += authority + bytes(-authority_bytes % _GRAIN + 8)
    copy = _filled(_checksum(_PLACE_STATE, state) + state, flash.page_bytes)
    new = 2 * copy + b"\xff" * 2 * flash.page_bytes + _filled(pool, block_bytes)
    if len(new) + block_bytes > flash.data_bytes:
        raise TransportError("the card's keys do not fit layout 2", "give its chip more data pages")
    return new.ljust(flash.data_bytes, b"\xff")


def _is_intact(page: bytes, length: int) -> bool:
    return page[1] == 1 and page[length:].startswith(hashlib.sha256(page[:length]).digest()[:16])


def _tries(left: int, log: list[tuple[int, int]]) -> int:
    for spent, right in log:
        if spent == 0xFFFF_FFFF:
            break
        left = PIN_TRIES if right == _RIGHT else max(left - 1, 0)
    return left


def _stored_key(slot: int, page: bytes, suite: Suite, scheme: int) -> bytes:
    """A record that has suffered gets a wrong checksum, so the card reports it as damaged."""
    kind, policy, label, identity = struct.unpack_from(">BBHH", page)
    material = page[6 + label + identity :]
    is_sound = kind == Record.KEY and label + identity <= IDENTITY_MAX_BYTES
    if policy == Policy.SPLIT_KEY:
        size = suite.scalar_bytes
        is_sound &= 0 < int.from_bytes(material[:size]) < suite.order
    else:
        has_public_point = scheme == Scheme.SK and suite.name != "sm9"
        size = suite.keys.size + has_public_point * suite.points.size
        try:
            suite.keys.check(material[: suite.keys.size])
        except InvalidElement:
            is_sound = False
    is_sound &= not material[size:].strip(b"\xff")
    record = _filled(
        page[: 6 + label + identity + size] if is_sound else page.rstrip(b"\xff"), _GRAIN
    )
    return _checksum(_PLACE_KEY + slot if is_sound else 0, record) + record


def _filled(data: bytes, unit: int) -> bytes:
    return data + b"\xff" * (-len(data) % unit)


def _checksum(place: int, data: bytes) -> bytes:
    _, *sums = accumulate(struct.unpack(f"<{len(data) // 4}I", data), initial=place)
    return struct.pack("<QQ", sums[-1] if sums else place, sum(sums))

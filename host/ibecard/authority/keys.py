"""Making a card's private keys, as far as the register allows at this moment."""

from collections.abc import Iterable, Mapping

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from ibecard.authority.entitlement import may_hold
from ibecard.authority.register import Standing
from ibecard.authority.unlocked import Unlocked
from ibecard.card import KeyRecord, Policy
from ibecard.card.host_key import HostKey, split
from ibecard.card.keys import policy_for
from ibecard.ibe.modes import SPLIT_KEY
from ibecard.ibe.names import Label


def keys_for(
    authority: Unlocked, card_id: str, epochs: Mapping[str, Iterable[str]]
) -> dict[Label, KeyRecord]:
    """During a turn: every edition of these epochs, by name, each whole or as the card's half."""
    register, keys = authority.log.register, {}
    for name in epochs:
        for label in may_hold(register, card_id, name, sorted(epochs[name])):
            policy = policy_for(register.cards[card_id].holdings[name].allow)
            if policy == Policy.SPLIT_KEY:
                keys[label] = _split(authority, card_id, label)[0]
            else:
                keys[label] = whole_key(authority, label, policy)
    return keys


def host_key_for(authority: Unlocked, card_id: str) -> HostKey | None:
    """During a turn: the host's halves of all the split keys that a card may hold."""
    register = authority.log.register
    pairs = [
        _split(authority, card_id, label)
        for one in register.cards[card_id].holdings.values()
        if SPLIT_KEY in one.allow and one.standing in (Standing.ACTIVE, Standing.FORMER)
        for label in may_hold(register, card_id, one.name, one.granted())
    ]
    return HostKey(card_id, {record.identity: half for record, half in pairs}) if pairs else None


def whole_key(authority: Unlocked, label: Label, policy: Policy) -> KeyRecord:
    """This asks no register. Besides `keys_for`, only a recovery that is on record calls it."""
    public = authority.public
    identity = public.identity(label)
    key = public.ibe.extract(authority.require_master_secret(), identity)
    material = public.ibe.material(public.master_public, identity, key)
    return KeyRecord(identity, material, policy, bytes(label))


def _split(authority: Unlocked, card_id: str, label: Label) -> tuple[KeyRecord, bytes]:
    """Each key of each card has its own x. It is derived, so a lost half can be made again."""
    suite, whole = authority.public.ibe.suite, whole_key(authority, label, Policy.SPLIT_KEY)
    purpose = b"ibecard-v1 split key" + bytes.fromhex(card_id) + whole.identity
    seed = HKDF(SHA256(), suite.scalar_bytes + 16, None, purpose).derive(authority.secrets.master)
    return split(suite, whole, 1 + int.from_bytes(seed) % (suite.order - 1))

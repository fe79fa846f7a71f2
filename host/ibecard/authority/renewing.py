"""Renewal files: the keys of further epochs, sealed to one card each."""

import time
from collections.abc import Iterable
from pathlib import Path

from ibecard.authority.folder import Unlocked
from ibecard.authority.register import Register
from ibecard.card import Renewal
from ibecard.card.host_key import HostKey
from ibecard.card.keys import policy_for
from ibecard.ibe.modes import SPLIT_KEY
from ibecard.ibe.names import Label
from ibecard.util.errors import IbecardError
from ibecard.util.storage import file_stem


def cards_to_renew(register: Register, chosen: Iterable[str] = ()) -> list[str]:
    """The chosen cards, which must all be active; by default every card that is."""
    active = {one.card_id: None for one in register.holdings() if register.state(one) == "active"}
    cards = list(dict.fromkeys(chosen) or active)
    for card_id in cards:
        if card_id not in active:
            state = "retired" if card_id in register.retired else "not fully issued"
            raise IbecardError(f"card {card_id} is {state}", "issue a card: ibecard issue")
    if not cards:
        raise IbecardError(
            "the register has no active card to renew",
            "issue cards first; after a restore, `ibecard issue` enters an old card again",
        )
    return cards


def renewal_name(register: Register, card_id: str, epochs: list[str]) -> Path:
    first_name = next(iter(register.by_card[card_id]))
    span = "-to-".join(dict.fromkeys((epochs[0], epochs[-1])))
    return Path(f"{file_stem(first_name)}_{card_id[:8]}_{span}.renewal")


def host_key_for(authority: Unlocked, card_id: str) -> HostKey | None:
    """The host's halves of all that a card was ever sent, if its keys are split."""
    holdings = [
        one for one in authority.register.by_card[card_id].values() if SPLIT_KEY in one.allow
    ]
    labels = [Label(holding.name, epoch) for holding in holdings for epoch in holding.epochs]
    return authority.host_key(card_id, labels) if labels else None


def renew(authority: Unlocked, card_id: str, epochs: list[str]) -> bytes:
    """Record a renewal of every name on a card, and return its file."""
    register = authority.register
    with register.locked():
        holdings = [one for one in register.by_card[card_id].values() if one.epochs]
        for holding in holdings:
            authority.check_seal(holding)
        keys = [
            authority.key_for_card(card_id, Label(holding.name, epoch), policy_for(holding.allow))
            for holding in holdings
            for epoch in epochs
        ]
        # The clock keeps the counter rising when the register comes from an old backup.
        counter = max(register.counters[card_id] + 1, time.time_ns() // 1_000_000)
        renewal = Renewal.seal(authority.card_secrets(card_id), counter, keys)
        names = [holding.name for holding in holdings]
        register.record("renewed", card=card_id, names=names, epochs=epochs, counter=counter)
    return renewal.to_bytes()

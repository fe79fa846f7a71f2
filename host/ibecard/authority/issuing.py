"""Putting keys on a card, so that an interruption at any point loses nothing.

A blank card's id goes into the register, and its PIN and PUK to a person or a file, before the
card learns any of them. Issuing again then picks up wherever the last attempt stopped.
"""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ibecard.authority.folder import Unlocked
from ibecard.authority.pins import Codes
from ibecard.authority.register import Register
from ibecard.build.firmware import DEFAULT_CHIP, Image
from ibecard.card import (
    AuthorityInfo,
    Card,
    CardInfo,
    CardSecrets,
    KeyEntry,
    Life,
    Management,
    Policy,
    Trace,
)
from ibecard.card.errors import CardFull
from ibecard.card.host_key import HostKey
from ibecard.card.keys import authority_of, by_need_for_lines, labelled, modes_of, policy_for
from ibecard.card.spec import CARD_ID_BYTES
from ibecard.ibe.modes import SPLIT_KEY, check_exists
from ibecard.ibe.names import Label
from ibecard.ibe.public import PublicParameters
from ibecard.routes.address import Address
from ibecard.util.errors import IbecardError
from ibecard.util.storage import file_stem
from ibecard.util.text import counted


class SomeoneElsesCard(IbecardError):
    """The card of one person was offered for another."""


class CodeKeeper(Protocol):
    def __call__(self, name: str, card: str, card_id: str, unfinished: Collection[str], /) -> Codes:
        """Return a blank card's PIN and PUK once they cannot be lost any more."""


@dataclass(frozen=True)
class Order:
    """What each card is to get."""

    epochs: list[str]
    allow: Collection[str] = ()
    chip: str = DEFAULT_CHIP
    """For a card file that is yet to be made."""
    insecure: bool = False
    """Whether a lab image may get keys."""
    sole_name: bool = False
    """Whether to refuse a card that has another name on it."""

    host_key: str | None = None
    """For split keys: the file for the host's halves, which may contain {name}."""

    def check(self, public: PublicParameters) -> None:
        policy_for(self.allow)
        for mode in self.allow:
            check_exists(mode, public.ibe)
        if (SPLIT_KEY in self.allow) != bool(self.host_key):
            raise IbecardError(
                "--allow split-key and --host-key go together",
                "give both: the card gets one half of each key, and that file the other",
            )

    def host_key_file(self, name: str) -> Path | None:
        return Path(self.host_key.replace("{name}", file_stem(name))) if self.host_key else None

    def is_met(self, name: str, register: Register) -> bool:
        modes = modes_of(policy_for(self.allow))
        return any(
            holding.epochs.issuperset(self.epochs) and set(holding.allow).issuperset(modes)
            for holding in register.active(name)
        )


@dataclass(frozen=True)
class Issued:
    card_id: str
    was_blank: bool
    other_names: list[str]
    dropped_modes: list[str]
    """What the name's keys on this card allowed until now, and the new ones do not."""


def issue(
    authority: Unlocked,
    name: str,
    address: Address,
    order: Order,
    keep_codes: CodeKeeper,
    trace: Trace | None = None,
) -> Issued:
    """Set up a blank card, or add keys to one of the authority's own."""
    authority.require_master_secret()
    order.check(authority.public)
    host_key = order.host_key_file(name)
    image = Image(authority.public.suite, order.chip)
    if address.file:
        address.file.parent.mkdir(parents=True, exist_ok=True)
    labels = [Label(name, epoch) for epoch in order.epochs]
    with address.open(image) as transport:
        card = Card(transport, trace)
        info = card.info()
        blank = info.life == Life.BLANK
        check_firmware(authority, info, insecure=order.insecure)
        others = [] if blank else _check_own_card(authority, card, info, name, order)
        _check_room(card, info, labels)
        card_id = info.card_id.hex()
        if host_key and host_key.exists():
            HostKey.load(host_key, None if blank else card_id)  # Refuses any other file.
        elif host_key:
            host_key.parent.mkdir(parents=True, exist_ok=True)
        if blank:
            card_id = _set_up(authority, card, name, str(address), keep_codes)
        with card.manage(authority.card_secrets(card_id).channel) as management:
            authority.assign(card_id, name)  # News only if the card is, or has gained a name.
            if host_key:  # First, so that no key is on the card without its other half.
                before = labelled(management.keys()).items()
                split = [label for label, key in before if key.policy == Policy.SPLIT_KEY]
                authority.host_key(card_id, {*split, *labels}).save(host_key)
            held = _load_keys(authority, management, card_id, labels, order)
    epochs = [label.epoch for label in held if label.name == name]
    allow = modes_of(policy_for(order.allow))
    dropped = [
        mode for mode in authority.register.by_card[card_id][name].allow if mode not in allow
    ]
    authority.register.record("issued", card=card_id, name=name, epochs=epochs, allow=allow)
    return Issued(card_id, blank, others, dropped)


def delete(authority: Unlocked, card: Card, keys: list[KeyEntry]) -> None:
    with card.manage(_own_secrets(authority, card.info()).channel) as management:
        for key in keys:
            management.delete_key(key)
        management.choose_lines(by_need_for_lines(management.keys(), authority.public.epoch))


def reset(authority: Unlocked, card: Card) -> None:
    own = _own_secrets(authority, card.info())
    with card.manage(own.channel) as management:
        management.reset()
    if own.card_id.hex() in authority.register.by_card:
        authority.folder.retire(own.card_id.hex(), "reset")


def check_firmware(authority: Unlocked, info: CardInfo, *, insecure: bool) -> None:
    if info.suite != authority.public.suite:
        raise IbecardError(
            f"the card runs {info.suite}, and the authority uses {authority.public.suite}",
            "use a card of the authority's suite",
        )
    if info.lab and not insecure:
        raise IbecardError(
            "the card runs a lab image, which gives its keys away",
            "use a card with a release image, or add --insecure for an experiment",
        )


def _own_secrets(authority: Unlocked, info: CardInfo) -> CardSecrets:
    """A foreign card is spared a failed authentication, of which some cards keep count."""
    if (owner := authority_of(info)).fingerprint != authority.public.fingerprint:
        raise IbecardError(
            f"the card belongs to another authority, {owner.id}",
            "use a blank card, or have that authority reset this one",
        )
    return authority.card_secrets(info.card_id.hex())


def active_card_id(authority: Unlocked, info: CardInfo) -> str:
    """Refuses another authority's card, and a retired one."""
    card_id = _own_secrets(authority, info).card_id.hex()
    if card_id in authority.register.retired:
        raise IbecardError(
            f"card {card_id} is retired",
            "use a blank card, or wipe this one: ibecard card reset --authority DIR --card CARD",
        )
    return card_id


def _check_own_card(
    authority: Unlocked, card: Card, info: CardInfo, name: str, order: Order
) -> list[str]:
    """Return the other names that are on the card, or are meant for it."""
    with authority.register.locked():
        names = {*authority.register.by_card.get(active_card_id(authority, info), ())}
    names.update(label.name for label in labelled(card.keys()))
    if order.sole_name and names and name not in names:
        raise SomeoneElsesCard(f"the card is {min(names)}'s", f"use a blank card for {name}")
    return sorted(names - {name})


def _check_room(card: Card, info: CardInfo, labels: list[Label]) -> None:
    new = set(labels).difference(labelled(card.keys()))
    if len(new) > (room := info.key_capacity - info.key_count):
        raise CardFull(
            f"the card would be over full: it has room for {counted(room, 'more key')}, "
            f"not {len(new)}, so none was loaded"
        )


def _set_up(authority: Unlocked, card: Card, name: str, address: str, keep: CodeKeeper) -> str:
    register = authority.register
    unfinished = [
        holding.card_id
        for holding in register.by_name.get(name, [])
        if register.state(holding) == "unfinished" and len(register.by_card[holding.card_id]) == 1
    ]
    card_id = secrets.token_hex(CARD_ID_BYTES)
    authority.assign(card_id, name)
    codes = keep(name, address, card_id, unfinished)
    for earlier in unfinished:
        authority.folder.retire(earlier, "interrupted")
    bind(authority, card, card_id, codes)
    return card_id


def bind(authority: Unlocked, card: Card, card_id: str, codes: Codes) -> None:
    """Make a blank card the authority's."""
    public = authority.public
    fingerprint = bytes.fromhex(public.fingerprint)
    stored = AuthorityInfo(public.scheme, public.epoch, fingerprint, public.master_public)
    card.set_up(authority.card_secrets(card_id), stored, codes.pin, codes.puk)


def _load_keys(
    authority: Unlocked, card: Management, card_id: str, labels: list[Label], order: Order
) -> list[Label]:
    """Return all that the card then holds, which a restored register may not know."""
    policy = policy_for(order.allow)
    held = labelled(card.keys())
    for label in labels:
        if label not in held or held[label].policy != policy:
            card.load_key(authority.key_for_card(card_id, label, policy))
    keys = card.keys()
    card.choose_lines(by_need_for_lines(keys, authority.public.epoch))
    return list(labelled(keys))

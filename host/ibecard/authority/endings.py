"""Retiring a card, withdrawing a name from one, and closing a name. Each raises editions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ibecard.authority import entitlement
from ibecard.authority.admission import meant_name
from ibecard.authority.entitlement import Denied
from ibecard.authority.register import CardRecord, Event, Holding, Register, Standing, raised
from ibecard.authority.unlocked import Unlocked


@dataclass(frozen=True)
class Ending:
    ended: list[Holding]
    to_renew: list[Holding]
    """On other cards, which lack the new editions."""
    publication_is_behind: bool


def cards_of(register: Register, text: str) -> list[CardRecord]:
    """The live cards that a name owns."""
    name = meant_name(register, text)
    holdings = register.live_holdings(name)
    if cards := [holding.card for holding in holdings if holding.card.owner == name]:
        return cards
    if holdings:
        card = holdings[0].card
        raise Denied(
            f"{name} owns no card: it was added to the one of {card.owner}",
            f"to take it off, run: ibecard authority withdraw --name {name} "
            f"--card-id {card.id[:8]}",
        )
    raise Denied(f"{name} has no active card", "see: ibecard authority list")


def retire(authority: Unlocked, card_id: str, reason: str) -> Ending:
    with authority.turn() as register:
        card = register.find_card(card_id)
        event = {"event": "retired", "card": card.id, "reason": reason}
        return _end(authority, event if card.live else None, _kept(card))


def withdraw(authority: Unlocked, text: str, card_id: str) -> Ending:
    with authority.turn() as register:
        name, card = meant_name(register, text), register.find_card(card_id)
        if not (holding := card.holdings.get(name)):
            raise Denied(f"{name} is not on card {card.id[:8]}", "see: ibecard authority list")
        if name == card.owner:
            raise Denied(
                f"{name} owns card {card.id[:8]}, so it cannot be withdrawn",
                "retire the card, or give it another owner: ibecard issue NAME --add-name --owner",
            )
        event = {"event": "withdrawn", "card": card.id, "name": name}
        done = holding.standing is Standing.WITHDRAWN
        return _end(authority, None if done else event, [holding])


def close(authority: Unlocked, text: str, reason: str) -> Ending:
    with authority.turn() as register:
        name = meant_name(register, text)
        if name not in register.by_name and not (
            register.editions_of(name) or register.restored_at
        ):
            raise Denied(f"{name} never had a card", "check the spelling: ibecard authority list")
        holdings = register.live_holdings(name)
        ended = [
            one
            for holding in holdings
            for one in (_kept(holding.card) if holding.card.owner == name else [holding])
        ]
        event = {"event": "closed", "name": name, "reason": reason}
        return _end(authority, event if holdings or not register.is_closed(name) else None, ended)


def cut_off(register: Register, holdings: Iterable[Holding]) -> Event:
    """The editions that shut these cards out of this epoch, and of later ones that they got."""
    setting, epochs = register.epoch, defaultdict[str, set[str]](set)
    current = setting.current()
    for holding in (one for one in holdings if one.kept and one.card.live):
        epochs[holding.name].update([current], (one for one in holding.granted() if one > current))
        if register.restored_at:  # The lost part of the register may have renewed it.
            epochs[holding.name].update(setting.usual())
    return {"editions": raised(register, epochs)}


def _kept(card: CardRecord) -> list[Holding]:
    return [holding for holding in card.holdings.values() if holding.kept]


def _end(authority: Unlocked, event: Event | None, ended: list[Holding]) -> Ending:
    register = authority.log.register
    if event:
        authority.record(event | cut_off(register, ended))
    to_renew = [
        other
        for name in dict.fromkeys(holding.name for holding in ended)
        for other in register.live_holdings(name)
        if entitlement.lacks(register, other, other.granted())
    ]
    return Ending(ended, to_renew, register.publication_is_behind)

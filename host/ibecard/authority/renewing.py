"""Renewal files: the keys that a card lacks, sealed to that card."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path

from ibecard.authority import entitlement
from ibecard.authority.admission import meant_name
from ibecard.authority.entitlement import Denied
from ibecard.authority.keys import keys_for
from ibecard.authority.register import CardRecord, Register
from ibecard.authority.unlocked import Unlocked
from ibecard.card import Renewal
from ibecard.card.renewal import MAX_KEYS
from ibecard.util import clock
from ibecard.util.storage import file_stem

CARDS_A_TURN = 25
"""They share a line of the register and a signature, and a `retire` waits for these at most."""


def is_renewable(card: CardRecord) -> bool:
    return any(holding.renewable for holding in card.holdings.values())


def cards_to_renew(
    register: Register, names: Iterable[str] = (), ids: Iterable[str] = ()
) -> list[str]:
    """The chosen cards, which must all be active; by default every card that is."""
    chosen = [register.find_card(start) for start in ids]
    for name in (meant_name(register, text) for text in names):
        if not (holdings := register.live_holdings(name)):
            raise Denied(f"{name} has no active card", "see: ibecard authority list")
        chosen += [holding.card for holding in [h for h in holdings if h.renewable] or holdings]
    for card in chosen:
        if not is_renewable(card):
            state = "in doubt" if card.in_doubt else "not fully issued"
            raise Denied(
                f"card {card.id} is {state if card.live else 'retired'}",
                "run `ibecard issue` on it" if card.live else "issue a card: ibecard issue",
            )
    cards = chosen or [holding.card for holding in register.holdings() if holding.renewable]
    if not cards:
        raise Denied(
            "the register has no active card to renew",
            "issue cards first; after a restore, `ibecard issue` enters an old card again",
        )
    return list(dict.fromkeys(card.id for card in cards))


def renewal_name(card: CardRecord, epochs: list[str]) -> Path:
    span = "-to-".join(dict.fromkeys((epochs[0], epochs[-1])))
    return Path(f"{file_stem(card.owner)}_{card.id[:8]}_{span}.renewal")


def renew(
    authority: Unlocked, card_ids: list[str], asked: list[str] | None
) -> Generator[tuple[CardRecord, bytes], None, None]:
    """Record renewals, and yield each file while the register is still locked.

    A card that was retired since it was chosen is left out. Close the iterator if you stop early.
    """
    for start in range(0, len(card_ids), CARDS_A_TURN):
        with authority.turn() as register:
            cards = [register.cards[card_id] for card_id in card_ids[start : start + CARDS_A_TURN]]
            for card, epochs in record(authority, filter(is_renewable, cards), asked).items():
                yield card, seal(authority, card.id, card.counter, epochs).to_bytes()


def record(
    authority: Unlocked, cards: Iterable[CardRecord], asked: list[str] | None
) -> dict[CardRecord, dict[str, set[str]]]:
    """During a turn: decide and record what each card gets, by name."""
    register, now = authority.log.register, clock.milliseconds()
    epochs, plans = asked or register.epoch.usual(), {}
    by_counter: dict[int, list[CardRecord]] = defaultdict(list)
    for card in cards:
        plan = entitlement.to_renew(register, card, epochs, lapses=not asked)
        if (count := entitlement.key_count(register, plan)) > MAX_KEYS:
            raise Denied(
                f"the renewal of card {card.id[:8]} would have {count} keys, of {MAX_KEYS} at most",
                "name fewer epochs",
            )
        if count:  # None, if all lie below the floor.
            plans[card] = plan
            # The clock keeps the counter rising when the register comes from an old backup.
            by_counter[max(card.counter + 1, now)].append(card)
    for counter, some in by_counter.items():
        further = {card.id: _beyond(plans[card], epochs) for card in some}
        more = {card_id: names for card_id, names in further.items() if names}
        sent = {"epochs": epochs, "counter": counter, "more": more, "cards": list(further)}
        authority.record({"event": "renewed", **sent})
    return plans


def seal(
    authority: Unlocked, card_id: str, counter: int, epochs: Mapping[str, Iterable[str]]
) -> Renewal:
    keys = list(keys_for(authority, card_id, epochs).values())
    return Renewal.seal(authority.card_secrets(card_id), counter, keys)


def _beyond(plan: dict[str, set[str]], epochs: list[str]) -> dict[str, list[str]]:
    return {name: rest for name, some in plan.items() if (rest := sorted(some.difference(epochs)))}

"""Which keys a card may hold, and which of them it lacks. Every path that makes keys asks here."""

from collections.abc import Collection, Iterable

from ibecard.authority.register import CardRecord, Holding, Register, Standing
from ibecard.ibe.names import Label
from ibecard.util import clock
from ibecard.util.errors import IbecardError

KEYS_ON_A_CARD = 200
"""What a card is taken to have room for, when it is not there to say."""


class Denied(IbecardError):
    """The register does not let the card have the keys."""


def may_hold(register: Register, card_id: str, name: str, epochs: Iterable[str]) -> list[Label]:
    """The keys of these epochs that the card may get now. Each epoch must be on record."""
    card = register.cards.get(card_id)
    holding = card.holdings.get(name) if card and card.live else None
    if not holding or holding.standing not in (Standing.ACTIVE, Standing.FORMER):
        raise Denied(f"card {card_id} may not hold {name}", "see: ibecard authority list")
    granted, labels = holding.granted(), []
    for epoch in epochs:
        if epoch not in granted:
            raise Denied(f"card {card_id} was never to get {name}, epoch {epoch}")
        labels += [Label(name, epoch, edition) for edition in editions(register, name, epoch)]
    return labels


def editions(register: Register, name: str, epoch: str) -> range:
    """From the name's floor to its newest edition, or for a closed name its last."""
    floor, tag = register.floors.get(name), register.tag(name)
    if floor and epoch < floor.epoch:
        return range(0)
    newest = register.closed.get(tag, register.editions.get(tag, {})).get(epoch, 0)
    return range(floor.editions.get(epoch, 0) if floor else 0, newest + 1)


def missing(register: Register, holding: Holding) -> set[str]:
    """The holding's own epochs, of which the card lacks an edition or may do so.

    Nobody reports that a renewal was loaded, and a card refuses an older one after a newer. So what
    was only sent goes again, back to the previous epoch. Further back, it would undo the deletions
    by which a holder makes room.
    """
    granted = holding.granted()
    recent = register.epoch.shifted(register.epoch.current(), -1)
    unseen = (epoch for epoch, line in granted.items() if holding.loaded.get(epoch) != line)
    return {*register.raised_after(holding.name, granted), *(e for e in unseen if e >= recent)}


def lacks(register: Register, holding: Holding, epochs: Iterable[str]) -> list[str]:
    """Those of `epochs` whose newest edition the card was never to get."""
    granted = holding.granted()
    stale = register.raised_after(holding.name, granted)
    return [epoch for epoch in epochs if epoch not in granted or epoch in stale]


def past(register: Register, person: str, name: str, *, lapses: bool) -> set[str]:
    """The epochs in which a person held a name, on any card.

    `lapses` adds those since then for which they never got a key, though files were sent.
    """
    setting, epochs = register.epoch, set[str]()
    for card in register.by_person.get(person, []):
        holding = card.holdings.get(name)
        if holding and holding.standing is not Standing.WITHDRAWN:
            epochs.update(holding.granted())
            if lapses and not register.is_closed(name):
                since = setting.at(clock.parse(holding.since))
                epochs.update(setting.span(since, setting.current()))
    return epochs


def within_room(
    register: Register, wanted: dict[str, set[str]], room: int
) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The newest epochs whose keys fit, and the rest, by name."""
    taken: dict[str, set[str]] = {name: set() for name in wanted}
    left: dict[str, set[str]] = {}
    pairs = [(epoch, name) for name in wanted for epoch in wanted[name]]
    for epoch, name in sorted(pairs, reverse=True):
        if count := len(editions(register, name, epoch)):
            room -= count
            (taken if room >= 0 else left).setdefault(name, set()).add(epoch)
    return taken, left


def key_count(register: Register, epochs: dict[str, set[str]]) -> int:
    return sum(len(editions(register, name, epoch)) for name in epochs for epoch in epochs[name])


def to_renew(
    register: Register, card: CardRecord, asked: Collection[str], *, lapses: bool
) -> dict[str, set[str]]:
    """What a renewal holds, by name: the epochs asked for, and all that is missing.

    Epochs that this card never had come only as far as there is room, or it could load nothing.
    """
    holdings = [holding for holding in card.holdings.values() if holding.renewable]
    own = {one.name: {*one.granted(), *asked} for one in card.holdings.values()}
    backlog = {
        one.name: past(register, card.person, one.name, lapses=lapses) - own[one.name]
        for one in holdings
    }
    fitting, _ = within_room(register, backlog, KEYS_ON_A_CARD - key_count(register, own))
    return {one.name: {*asked, *missing(register, one), *fitting[one.name]} for one in holdings}

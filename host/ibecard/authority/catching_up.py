"""What a register takes over from records that know more than it does.

Each function yields events, and expects each to be applied before it yields the next.
"""

from collections import defaultdict
from collections.abc import Iterator

from ibecard.authority.endings import cut_off
from ibecard.authority.register import Event, Holding, Register, Standing
from ibecard.ibe.notice import Notice
from ibecard.ibe.typed_names import respelt


def with_signed_file(register: Register, notice: Notice, *, reached: bool) -> Iterator[Event]:
    """Take its serial as a floor and, unless the register has `reached` it, all that it says.

    It shows only that a name lost some card. So every card with that name is in doubt.
    """
    if notice.serial <= register.serial_floor:  # That file, or a later one, was taken before.
        return
    if reached:
        notice = Notice(serial=notice.serial)
    yield from _served(register, notice.domains, notice.plain_names)
    raised = {
        tag: dict(editions)
        for tag, editions in notice.editions.items()
        if any(n > register.editions.get(tag, {}).get(epoch, 0) for epoch, n in editions.items())
    }
    closed = notice.closed.difference(register.closed)
    in_doubt = defaultdict(list)
    for name, holdings in register.by_name.items() if raised or closed else ():
        if (tag := register.tag(name)) in raised or tag in closed:
            for holding in (one for one in holdings if one.kept):
                in_doubt[holding.card.id].append(name)
    floors = {"serial": notice.serial, "url": notice.url, "raised": raised}
    yield {"event": "caught_up", **floors, "closed": sorted(closed), "in_doubt": dict(in_doubt)}


def with_register(register: Register, other: Register) -> Iterator[Event]:
    """End what `other`, which is no beginning of `register`, shows as ended."""
    yield from _served(register, tuple(other.domains), other.plain_names)
    ended: list[tuple[Event, list[Holding]]] = []
    in_doubt = defaultdict(list)
    for theirs in other.cards.values():
        ours = register.cards.get(theirs.id)
        holdings = ours.holdings if ours else {}
        for name, holding in holdings.items():
            same = theirs.holdings.get(name)
            if not same or same.standing is Standing.ACTIVE or not holding.kept:
                continue
            if same.kept or name == holding.card.owner:
                in_doubt[theirs.id].append(name)
            else:
                ended.append(({"event": "withdrawn", "card": theirs.id, "name": name}, [holding]))
        if not theirs.live and (not ours or ours.live):
            retired = {"event": "retired", "card": theirs.id, "reason": theirs.retired}
            ended.append((retired, list(holdings.values())))
    for event, lost in ended:
        # A released register raised nothing. Any other has the editions that go with the event.
        yield event | cut_off(register, [] if other.editions else lost)
    for name, floor in other.floors.items():
        if name not in register.floors or register.floors[name].epoch <= floor.epoch:
            yield {"event": "floored", "name": name, "epoch": floor.epoch, "lowest": floor.editions}
    floors = {"serial": other.serial_floor, "url": other.url, "raised": other.editions}
    yield {
        "event": "caught_up",
        **floors,
        "closed": sorted(other.closed),
        "in_doubt": dict(in_doubt),
    }


def in_doubt(register: Register) -> list[str]:
    """Whose cards get no renewal until they are retired or seen again."""
    cards = (card for card in register.cards.values() if card.live and card.in_doubt)
    return [f"{card.owner} ({card.id[:8]})" for card in cards]


def _served(register: Register, domains: tuple[str, ...], plain_names: bool) -> Iterator[Event]:
    new = [domain for domain in domains if not respelt(f"a@{domain}", register.domains)]
    if new or plain_names > register.plain_names:
        yield {"event": "served", "domains": new, "plain_names": plain_names}

"""Whether a name may go on the card at hand, and what that card is then to get."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ibecard.authority import entitlement
from ibecard.authority.entitlement import Denied
from ibecard.authority.register import CardRecord, Event, Holding, Register, Standing, raised
from ibecard.card import Policy
from ibecard.card.errors import CardFull
from ibecard.card.keys import modes_of, policy_for
from ibecard.ibe.names import Label, normalize_name
from ibecard.ibe.typed_names import domain_of, parse_name, respelt
from ibecard.util.text import counted


class SomeoneElsesCard(Denied):
    """The card of one person was offered for another."""


class HasACard(Denied):
    """A roster gives nobody a second card."""


@dataclass(frozen=True)
class Request:
    """What `issue` was asked, apart from the name. None and () leave the choice to the register."""

    epochs: list[str] | None = None
    allow: Collection[str] = ()
    add_name: bool = False
    owner: bool = False
    add_domain: bool = False
    replace: bool = False
    reopen: bool = False
    from_roster: bool = False

    def __post_init__(self) -> None:
        policy_for(self.allow)
        if self.replace and self.reopen:
            raise Denied("--replace and --reopen exclude each other", "give the one that is true")
        if self.owner and not self.add_name:
            raise Denied("--owner goes with --add-name", "give both, for a change of name")


@dataclass(frozen=True)
class CardAtHand:
    id: str
    keys: Mapping[Label, Policy] = field(default_factory=dict)
    capacity: int = entitlement.KEYS_ON_A_CARD
    """Less any keys that are for no name."""


@dataclass(frozen=True)
class Admission:
    events: list[Event]
    epochs: dict[str, set[str]]
    allow: dict[str, list[str]]
    """Both by name: what to load, once the events are recorded."""
    left_out: dict[str, set[str]]
    """Past epochs of a replacement, for which the card has no room."""


def meant_name(register: Register, text: str) -> str:
    """The name as this authority spells it. One that the register has is always taken."""
    if (exact := normalize_name(text)) in register.by_name:
        return exact
    name = parse_name(text)
    return (domain_of(name) and respelt(name, register.domains)) or name


def admit(register: Register, name: str, request: Request, card: CardAtHand) -> Admission:
    """Raises Denied or CardFull. It changes nothing."""
    return _Admitting(register, name, request, card).decide()


def history(register: Register, name: str) -> list[Holding]:
    """The holdings that ever had keys."""
    return [holding for holding in register.by_name.get(name, []) if holding.granted()]


def is_vacant(register: Register, name: str, *, as_owner: bool = True) -> bool:
    """Whether the name had a card and has none now, so that nobody can tell who is asking."""
    had = history(register, name)
    kept = [holding for holding in had if holding.kept]
    owned = [holding for holding in kept if as_owner and holding.card.owner == name]
    has_one = any(holding.card.live for holding in owned or kept)
    return register.is_closed(name) or (bool(had or register.editions_of(name)) and not has_one)


class _Admitting:
    def __init__(self, register: Register, name: str, request: Request, card: CardAtHand) -> None:
        self.register, self.name, self.request, self.card = register, name, request, card
        self.record = register.cards.get(card.id) or CardRecord(card.id, card.id)
        self.holding = self.record.holdings.get(name)
        self.asked = request.epochs or register.epoch.usual()
        self.fresh = not self.record.owner and not card.keys
        self.as_owner = request.owner or self.record.owner in ("", name)
        # A card that a restored register does not know has shown its right by its keys.
        self.has_it = bool(self.holding and self.holding.kept) or not (
            self.fresh or self.record.owner
        )
        self.events: list[Event] = []

    def decide(self) -> Admission:
        self._check_card()
        self._check_domain()
        reopening, replacing = self._check_name()
        person = self._person(reopening, replacing)
        self._note_unknown_keys(person)

        epochs = {self.name: set(self.asked)}
        if self.holding and self.holding.kept:
            epochs[self.name] |= entitlement.missing(self.register, self.holding)
        for other in self.record.holdings.values():  # An earlier run stopped before loading them.
            if other.loading and other.standing in (Standing.ACTIVE, Standing.FORMER):
                epochs.setdefault(other.name, set()).update(other.loading)
        room = self._room_after(epochs, reopening)

        inherited = self._inherited(person) if replacing else {}
        past = {
            name: entitlement.past(self.register, person, name, lapses=name == self.name)
            for name in inherited
        }
        for name in (name for name in past if not self.register.is_closed(name)):
            past[name].update(self.register.epoch.usual())
        wanted = {name: some - epochs.get(name, set()) for name, some in past.items()}
        on_card = entitlement.key_count(self.register, self._on_card(wanted))
        fitting, left_out = entitlement.within_room(self.register, wanted, room + on_card)
        for name, some in fitting.items():
            epochs.setdefault(name, set()).update(some)

        allow = {name: self._allow(name, inherited.get(name)) for name in epochs}
        for name in epochs:
            self._grant(person, name, self._role(name), epochs[name], allow[name])
        return Admission(self.events, epochs, allow, left_out)

    def _check_card(self) -> None:
        record, name, request = self.record, self.name, self.request
        if not record.live:
            raise Denied(
                f"card {record.id} is retired",
                "use a blank card, or wipe this one: ibecard card reset --authority DIR",
            )
        if record.owner:
            confirmed = self.holding and self.holding.standing is Standing.ACTIVE
            if not (confirmed or name == record.owner or request.add_name):
                raise SomeoneElsesCard(
                    f"the card is {record.owner}'s",
                    f"use a blank card for {name}; to let {record.owner} read its files, "
                    "add --add-name",
                )
        elif self.fresh and request.add_name:
            raise Denied("--add-name needs a card that has an owner", "leave it out")
        elif not self.fresh:
            names = sorted({label.name for label in self.card.keys})
            if name not in names or (request.add_name and not request.owner):
                raise SomeoneElsesCard(
                    f"the card has keys of {', '.join(names)}, and the register does not know it",
                    "enter it again by issuing its owner's name first, or use a blank card",
                )

    def _check_domain(self) -> None:
        register, domain = self.register, domain_of(self.name)
        if (domain in register.domains) if domain else register.plain_names:
            return
        if domain and register.domains and not self.request.add_domain:
            raise Denied(
                f"{self.name} is outside this authority's domains: {', '.join(register.domains)}",
                f"check the spelling; to serve {domain} too, add --add-domain",
            )
        served = {"domains": [domain] if domain else [], "plain_names": not domain}
        self.events.append({"event": "served", **served})

    def _check_name(self) -> tuple[bool, bool]:
        """Whether the name goes to another person, and whether to the same one again."""
        register, name, request = self.register, self.name, self.request
        closed, current = register.is_closed(name), register.epoch.current()
        live = [one for one in history(register, name) if one.kept and one.card.live]
        if request.from_roster and self.fresh and live:
            raise HasACard(f"{name} has the card {live[0].card.id[:8]}", "insert that one")
        self._check_ownership(live)
        if request.reopen and not (self.has_it and name in register.floors and not closed):
            self._reopen(live)
            return True, False
        if (floor := register.floors.get(name)) and self.asked[0] < floor.epoch:
            raise self._predecessors(floor.epoch)
        vacant = closed or (not self.has_it and is_vacant(register, name, as_owner=self.as_owner))
        implied = vacant and not closed and not request.from_roster and self.asked[0] < current
        if vacant and not (request.replace or implied):
            raise Denied(
                f"{name} is closed" if closed else f"{name} had a card, and has none now",
                "add --replace for the same person, with their old files, or --reopen for another",
            )
        if request.replace and not (vacant or live or self.has_it or register.restored_at):
            raise Denied(f"{name} never had a card", "check the spelling, or leave out --replace")
        if closed:
            self.events.append({"event": "resumed", "name": name})
        return False, request.replace or implied

    def _check_ownership(self, live: list[Holding]) -> None:
        for card in (holding.card for holding in live if self.request.owner):
            if card.owner == self.name and card.person != self.record.person:
                raise SomeoneElsesCard(
                    f"{self.name} owns another person's card, {card.id[:8]}",
                    "leave out --owner, or retire that card first",
                )

    def _reopen(self, live: list[Holding]) -> None:
        register, name, current = self.register, self.name, self.register.epoch.current()
        if live:
            raise Denied(
                f"{name} is still on the card {live[0].card.id[:8]}",
                f"end it first: ibecard authority close --name {name}",
            )
        if self.asked[0] < current:
            raise self._predecessors(current)
        used = {current, *register.editions_of(name)}
        used.update(epoch for holding in history(register, name) for epoch in holding.granted())
        editions = raised(register, {name: {epoch for epoch in used if epoch >= current}})
        self.events.append(
            {"event": "reopened", "name": name, "epoch": current, "editions": editions}
        )

    def _predecessors(self, first: str) -> Denied:
        return Denied(
            f"the files of {self.name} before {first} are its earlier holder's",
            "leave out those epochs; to open such a file, use: ibecard authority recover",
        )

    def _person(self, reopening: bool, replacing: bool) -> str:
        if not self.fresh or reopening:
            return self.record.person
        owners = [
            holding.card
            for holding in history(self.register, self.name)
            if holding.standing is not Standing.WITHDRAWN
            and (holding.was_owner if replacing else holding.card.owner == self.name)
        ]
        return ([card for card in owners if card.live] or owners or [self.record])[-1].person

    def _note_unknown_keys(self, person: str) -> None:
        """What a restored register has not heard of must still be cut off when the card goes."""
        found: dict[str, dict[str, list[Label]]] = defaultdict(lambda: defaultdict(list))
        for label in sorted(self.card.keys):
            found[label.name][label.epoch].append(label)
        for name, labels in found.items():
            holding, known = self.record.holdings.get(name), self.register.editions_of(name)
            epochs = set(labels).difference(holding.granted() if holding else ())
            newer = {
                e: of[-1].edition for e, of in labels.items() if of[-1].edition > known.get(e, 0)
            }
            if epochs or newer:
                self._grant(person, name, "found", epochs, self._allow_on_card(name))
                self.events[-1]["editions"] = {name: newer}
            # A card gets every edition above the floor, so its lowest show a forgotten floor.
            lowest = {epoch: of[0].edition for epoch, of in labels.items() if of[0].edition}
            if min(labels) in lowest and not holding and name not in self.register.floors:
                floor = {"name": name, "epoch": min(labels), "lowest": lowest}
                self.events.append({"event": "floored", **floor})

    def _room_after(self, epochs: dict[str, set[str]], reopening: bool) -> int:
        if reopening:
            count = len(self.asked)
        else:
            count = sum(
                Label(name, epoch, edition) not in self.card.keys
                for name in epochs
                for epoch in epochs[name]
                for edition in entitlement.editions(self.register, name, epoch)
            )
        if count > (room := self.card.capacity - len(self.card.keys)):
            raise CardFull(
                f"the card would be over full: it has room for {counted(room, 'more key')}, "
                f"not {count}, so none was loaded"
            )
        return room - count

    def _on_card(self, epochs: dict[str, set[str]]) -> dict[str, set[str]]:
        def has_all(name: str, epoch: str) -> bool:
            editions = entitlement.editions(self.register, name, epoch)
            return all(Label(name, epoch, edition) in self.card.keys for edition in editions)

        return {name: {e for e in some if has_all(name, e)} for name, some in epochs.items()}

    def _inherited(self, person: str) -> dict[str, Holding]:
        """The person's names, each with its last holding. An added name brings only itself."""
        found: dict[str, Holding] = {}
        for card in self.register.by_person.get(person, []):
            for name, holding in card.holdings.items():
                here = self.record.holdings.get(name)
                if name == self.name:
                    owed = holding.standing is not Standing.WITHDRAWN
                elif self.request.add_name or (here and here.standing is not holding.standing):
                    owed = False
                elif self.register.is_closed(name):
                    owed = holding.was_owner and holding.standing is not Standing.WITHDRAWN
                else:
                    owed = holding.standing is Standing.ACTIVE
                if owed:
                    found[name] = holding
        return found

    def _role(self, name: str) -> str:
        if name == self.name:
            return "owner" if self.as_owner else "added"
        if self.register.is_closed(name):
            return "former"
        return "owner" if name == self.record.owner and not self.request.owner else "added"

    def _allow(self, name: str, inherited: Holding | None) -> list[str]:
        """A policy stays, unless another is asked for."""
        if self.request.allow and name == self.name:
            return modes_of(policy_for(self.request.allow))
        here = self.record.holdings.get(name)
        earlier = here if here and here.standing is not Standing.WITHDRAWN else inherited
        return earlier.allow if earlier else self._allow_on_card(name)

    def _allow_on_card(self, name: str) -> list[str]:
        labels = [label for label in self.card.keys if label.name == name]
        return modes_of(self.card.keys[max(labels)]) if labels else []

    def _grant(self, person: str, name: str, role: str, epochs: set[str], allow: list[str]) -> None:
        who = {"card": self.card.id, "person": person, "name": name, "role": role}
        self.events.append({"event": "granted", **who, "epochs": sorted(epochs), "allow": allow})

"""The register: who has which card, names and epochs, as the events of its log add up.

Nothing here decides or looks at the clock. An event carries its whole result, so a replay gives
the same register on any day. docs/reference/formats.md lists the events.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

from ibecard.ibe.notice import Editions
from ibecard.ibe.public import PublicParameters
from ibecard.util.errors import IbecardError

Event = dict[str, Any]

_SHORTEST_ID = 6
_NEVER = sys.maxsize


class Standing(Enum):
    ACTIVE = auto()
    UNCONFIRMED = auto()
    """The card has the name's keys, but a lost part of the register may have withdrawn it."""
    WITHDRAWN = auto()
    FORMER = auto()
    """The owner's earlier name, now closed. Its keys from before the closing are still owed."""


class Sending(NamedTuple):
    """One `renewed` event, which all of its cards share."""

    line: int
    counter: int
    epochs: list[str]
    more: dict[str, dict[str, list[str]]]
    """Further epochs, by card and name."""


class Floor(NamedTuple):
    """The oldest keys of a name that a card may get."""

    epoch: str
    editions: dict[str, int]


@dataclass(slots=True, eq=False)
class CardRecord:
    id: str
    person: str
    """The id of the first card of the same person."""
    owner: str = ""
    holdings: dict[str, "Holding"] = field(default_factory=dict)
    retired: str | None = None
    """The reason, which may be empty."""
    in_doubt: bool = False
    seen_counter: int = 0
    sendings: list[Sending] = field(default_factory=list)

    @property
    def live(self) -> bool:
        return self.retired is None

    @property
    def counter(self) -> int:
        """The highest renewal counter that the card may have."""
        return max([self.seen_counter, *(sending.counter for sending in self.sendings[-1:])])


@dataclass(slots=True, eq=False)
class Holding:
    """One name on one card."""

    card: CardRecord
    name: str
    since: str
    standing: Standing
    was_owner: bool = False
    allow: list[str] = field(default_factory=list)
    finished: bool = False
    """Whether an `issue` has run to its end."""
    loading: dict[str, int] = field(default_factory=dict)
    loaded: dict[str, int] = field(default_factory=dict)
    """The line that granted each epoch: of those that `issue` has yet to load, and has loaded."""
    renewed_after: int = _NEVER
    renewed_before: int = _NEVER

    @property
    def kept(self) -> bool:
        """Whether the name still belongs on the card, or did until the card was retired."""
        return self.standing in (Standing.ACTIVE, Standing.UNCONFIRMED)

    @property
    def renewable(self) -> bool:
        card = self.card
        return (
            self.finished and self.standing is Standing.ACTIVE and card.live and not card.in_doubt
        )

    @property
    def state(self) -> str:
        if not self.card.live:
            return "retired"
        if not self.kept:
            return self.standing.name.lower()
        if self.card.in_doubt or self.standing is Standing.UNCONFIRMED:
            return "in doubt"
        return "active" if self.finished else "unfinished"

    def sent(self) -> Iterator[tuple[Sending, list[str]]]:
        """The renewals that held this name, each with the epochs that it held of it."""
        for sending in self.card.sendings:
            if self.renewed_after < sending.line < self.renewed_before:
                more = sending.more.get(self.card.id, {}).get(self.name, [])
                yield sending, [*sending.epochs, *more]

    def granted(self) -> dict[str, int]:
        """Each epoch whose keys the card was to get, with the last line that said so."""
        lines = {epoch: sending.line for sending, epochs in self.sent() for epoch in epochs}
        for epoch, line in *self.loaded.items(), *self.loading.items():
            lines[epoch] = max(line, lines.get(epoch, 0))
        return lines


class Register:
    def __init__(self, public: PublicParameters) -> None:
        self.tag, self.epoch = public.tag, public.epoch
        self.cards: dict[str, CardRecord] = {}
        self.by_name: dict[str, list[Holding]] = {}
        self.by_person: dict[str, list[CardRecord]] = defaultdict(list)
        self.domains: list[str] = []
        self.plain_names = False
        self.url: str | None = None
        self.editions: dict[str, dict[str, int]] = {}
        self.closed: dict[str, dict[str, int]] = {}
        """Both are by tag. A closed name has the editions that it had until then."""
        self.floors: dict[str, Floor] = {}
        self.logs: dict[str, list[Event]] = defaultdict(list)
        """The events that only need telling, by kind."""
        self.last_change: str | None = None
        self.serial_floor = 0
        self.restored_at = self.published_at = 0
        """Lines, as are the next two."""
        self._notice_changed_at = self._line = 0
        self._raised_at: dict[tuple[str, str], int] = {}

    def holdings(self) -> list[Holding]:
        return [holding for name in sorted(self.by_name) for holding in self.by_name[name]]

    def live_holdings(self, name: str) -> list[Holding]:
        return [one for one in self.by_name.get(name, []) if one.kept and one.card.live]

    def editions_of(self, name: str) -> dict[str, int]:
        return self.editions.get(self.tag(name), {})

    def is_closed(self, name: str) -> bool:
        return self.tag(name) in self.closed

    def raised_after(self, name: str, granted: dict[str, int]) -> list[str]:
        """The epochs that have a newer edition than when they were granted."""
        tag = self.tag(name)
        raised = (epoch for epoch in self.editions.get(tag, ()) if epoch in granted)
        return [epoch for epoch in raised if self._raised_at[tag, epoch] > granted[epoch]]

    @property
    def publication_is_behind(self) -> bool:
        return 0 < self.published_at < self._notice_changed_at

    def find_card(self, start: str) -> CardRecord:
        start = start.strip().lower()
        found = [card for card_id, card in self.cards.items() if card_id.startswith(start)]
        if len(found) != 1 or len(start) < _SHORTEST_ID:
            raise IbecardError(
                f"{start[:40]!r} does not pick out one card of the register",
                f"give at least {_SHORTEST_ID} digits of an id from: ibecard authority list",
            )
        return found[0]

    def apply(self, event: Event) -> None:
        """Raises LookupError, TypeError, ValueError or AttributeError for what is no event."""
        self._line += 1
        self.last_change = str(event["time"])
        getattr(self, f"_on_{event['event']}")(event)
        for name, editions in event.get("editions", {}).items():
            self._raise(self.tag(name), editions)

    def _on_served(self, event: Event) -> None:
        self.domains += [domain for domain in event["domains"] if domain not in self.domains]
        self.plain_names |= event["plain_names"]
        self._notice_changed_at = self._line

    def _on_granted(self, event: Event) -> None:
        card, name, role = self._card(event), event["name"], event["role"]
        holding = card.holdings.get(name)
        if not holding or (role in ("owner", "added") and not holding.kept):
            standing = Standing.FORMER if role == "former" else Standing.UNCONFIRMED
            card.holdings[name] = holding = Holding(card, name, event["time"], standing)
            holding.renewed_before = 0
            self.by_name.setdefault(name, []).append(holding)
        if role == "found":  # Of an unknown edition, so any raise counts as later.
            holding.loaded |= dict.fromkeys(event["epochs"], 0)
            holding.allow = holding.allow or event["allow"]
            return
        holding.loading |= dict.fromkeys(event["epochs"], self._line)
        holding.allow = event["allow"]
        holding.was_owner |= role != "added"
        if role != "former":
            holding.standing, holding.renewed_before = Standing.ACTIVE, _NEVER
        if role == "owner":
            card.owner = name

    def _on_issued(self, event: Event) -> None:
        card = self.cards[event["card"]]
        card.in_doubt, card.seen_counter = False, max(card.counter, event["counter"])
        for holding in map(card.holdings.__getitem__, event["names"]):
            holding.loaded |= holding.loading
            holding.loading, holding.finished = {}, True
            holding.renewed_after = min(holding.renewed_after, self._line)

    def _on_renewed(self, event: Event) -> None:
        sending = Sending(self._line, event["counter"], event["epochs"], event["more"])
        cards = self.cards
        for card_id in event["cards"]:
            cards[card_id].sendings.append(sending)

    def _on_retired(self, event: Event) -> None:
        self._card(event).retired = event["reason"]

    def _on_withdrawn(self, event: Event) -> None:
        """Also from the person's retired cards, or a replacement would get the name from them."""
        card = self.cards[event["card"]]
        for other in self.by_person[card.person]:
            if (other is card or not other.live) and event["name"] in other.holdings:
                self._end(other.holdings[event["name"]], Standing.WITHDRAWN)

    def _on_closed(self, event: Event) -> None:
        name = event["name"]
        self.closed.setdefault(self.tag(name), dict(self.editions_of(name)))
        self._notice_changed_at = self._line
        for holding in (one for one in self.by_name.get(name, []) if one.kept):
            if holding.card.owner != name:
                self._end(holding, Standing.FORMER if holding.was_owner else Standing.WITHDRAWN)
            elif holding.card.live:
                holding.card.retired = event["reason"] or "closed"

    def _on_resumed(self, event: Event) -> None:
        self._open_again(event["name"], lambda holding: holding.standing is Standing.FORMER)

    def _on_reopened(self, event: Event) -> None:
        name = event["name"]
        self.floors[name] = Floor(event["epoch"], event["editions"][name])
        self._open_again(name, lambda _: True)

    def _on_floored(self, event: Event) -> None:
        self.floors[event["name"]] = Floor(event["epoch"], event["lowest"])

    def _on_caught_up(self, event: Event) -> None:
        self.serial_floor = max(self.serial_floor, event["serial"])
        self.url = self.url or event["url"]
        for tag in event["closed"]:
            self.closed.setdefault(tag, dict(self.editions.get(tag, {})))
        for tag, editions in event["raised"].items():
            self._raise(tag, editions)
        for card_id, names in event["in_doubt"].items():
            card = self.cards[card_id]
            card.in_doubt = True
            for name in names:
                self._end(card.holdings[name], Standing.UNCONFIRMED)

    def _on_published(self, event: Event) -> None:
        self.url, self.published_at = event["url"], self._line

    def _on_restored(self, event: Event) -> None:
        self.restored_at = self._line
        self._tell(event)

    def _on_imported(self, event: Event) -> None:
        self._card(event)
        self._tell(event)

    def _tell(self, event: Event) -> None:
        told = {key: value for key, value in event.items() if key not in ("event", "mac")}
        self.logs[event["event"]].append(told)

    _on_recovered = _on_backed_up = _on_migrated = _tell

    def _card(self, event: Event) -> CardRecord:
        if not (card := self.cards.get(card_id := event["card"])):
            card = self.cards[card_id] = CardRecord(card_id, card_id)
        if not card.holdings and "person" in event:
            card.person = event["person"]
            self.by_person[card.person].append(card)
        return card

    def _end(self, holding: Holding, standing: Standing) -> None:
        holding.standing = standing
        holding.renewed_before = min(holding.renewed_before, self._line)

    def _open_again(self, name: str, ends: Callable[[Holding], bool]) -> None:
        self.closed.pop(self.tag(name), None)
        self._notice_changed_at = self._line
        for holding in filter(ends, self.by_name.get(name, [])):
            self._end(holding, Standing.WITHDRAWN)

    def _raise(self, tag: str, editions: dict[str, int]) -> None:
        for epoch, edition in editions.items():
            if edition > self.editions.get(tag, {}).get(epoch, 0):
                self.editions.setdefault(tag, {})[epoch] = edition
                self._raised_at[tag, epoch] = self._notice_changed_at = self._line


def raised(register: Register, epochs: dict[str, set[str]]) -> Editions:
    """An event's `editions`: one more than now, for these epochs of these names."""
    return {
        name: {epoch: register.editions_of(name).get(epoch, 0) + 1 for epoch in sorted(some)}
        for name, some in epochs.items()
        if some
    }

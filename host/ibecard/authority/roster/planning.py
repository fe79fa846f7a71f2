"""Who on a roster gets a card, by the register. `issue` decides again as it comes to each."""

from dataclasses import dataclass, replace

from ibecard.authority import entitlement
from ibecard.authority.admission import Request, history, is_vacant, meant_name
from ibecard.authority.register import Register
from ibecard.authority.roster.reading import Person, Roster, Skipped
from ibecard.card.keys import modes_of, policy_for
from ibecard.ibe.typed_names import ascii_domain, domain_of
from ibecard.util.errors import IbecardError


@dataclass(frozen=True)
class Plan:
    people: list[Person]
    done: int
    """How many have a card with all that was asked."""
    skipped: list[Skipped]
    absent: list[str]
    """The owners of live cards whom the roster does not list, or lists as inactive."""


def plan(register: Register, roster: Roster, request: Request) -> Plan:
    listed = [replace(one, name=meant_name(register, one.name)) for one in roster.people]
    if not register.domains and not request.add_domain:
        _check_one_domain(listed)
    people, skipped = [], list(roster.inactive)
    pending = [person for person in listed if not _is_met(register, person.name, request)]
    for person in pending:
        if reason := _obstacle(register, person, request):
            skipped.append(Skipped(person.row, person.name, reason))
        else:
            people.append(person)
    owners = {card.owner for card in register.cards.values() if card.live and card.owner}
    absent = sorted(owners.difference(person.name for person in listed))
    return Plan(people, len(listed) - len(pending), sorted(skipped, key=lambda s: s.row), absent)


def _check_one_domain(people: list[Person]) -> None:
    domains = sorted({ascii_domain(one) for person in people if (one := domain_of(person.name))})
    if len(domains) > 1:
        raise IbecardError(
            f"the authority has no domain yet, and the roster has {', '.join(domains[:5])}",
            "issue one card by its name first, which sets the domain, or add --add-domain for all",
        )


def _is_met(register: Register, name: str, request: Request) -> bool:
    epochs, modes = request.epochs or register.epoch.usual(), modes_of(policy_for(request.allow))
    return any(
        holding.renewable
        and not holding.loading
        and not entitlement.lacks(register, holding, epochs)
        and set(holding.allow).issuperset(modes)
        for holding in register.live_holdings(name)
    )


def _obstacle(register: Register, person: Person, request: Request) -> str | None:
    name, domain = person.name, domain_of(person.name)
    if domain and register.domains and domain not in register.domains and not request.add_domain:
        return "outside the authority's domains"
    if register.is_closed(name):
        return "the name is closed"
    if is_vacant(register, name):
        return "their card was retired; issue the name by itself, with --replace or --reopen"
    live = [one for one in history(register, name) if one.kept and one.card.live]
    file = person.card.file
    at_hand = file.exists() if file else not any(holding.finished for holding in live)
    if live and not at_hand:
        return "has a card; for further keys, use: ibecard authority renew"
    return None

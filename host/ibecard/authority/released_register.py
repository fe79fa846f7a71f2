"""Reads a register of the first format, which had no chain, as today's events."""

import hmac
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from ibecard.authority.register import Event, Register, raised
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.typed_names import domain_of
from ibecard.util.errors import IbecardError

FORMAT = "ibecard-register-v1"

_CARDS_A_LINE = 100
_FIELDS: dict[str, dict[str, type]] = {
    "assigned": {"card": str, "name": str, "seal": str},
    "issued": {"card": str, "name": str, "epochs": list, "allow": list},
    "renewed": {"card": str, "names": list, "epochs": list, "counter": int},
    "retired": {"card": str, "reason": str},
    "recovered": {"name": str, "epoch": str, "file": str},
    "imported": {"card": str, "identity": str},
}


def events(
    lines: Iterable[tuple[int, bytes]], public: PublicParameters, management: bytes | None
) -> Iterator[Event]:
    """Each card counts as a person of its own: the format does not say whose cards were whose."""
    roles: dict[str, dict[str, str]] = defaultdict(dict)
    forged: dict[str, int] = {}
    entries = ({**_checked(json.loads(line), public), "line": number} for number, line in lines)
    for renewals, run in groupby(entries, _same_renewal):
        if renewals:
            yield from _merged(run)
            continue
        for entry in run:
            line, card, kind = entry.pop("line"), entry.get("card", ""), entry["event"]
            if kind == "retired":
                forged.pop(card, None)
            if kind not in ("assigned", "issued"):
                yield entry
                continue
            name, start = entry["name"], {"time": entry["time"], "event": "granted", "card": card}
            if kind == "assigned" and name not in roles[card]:
                roles[card][name] = "added" if "owner" in roles[card].values() else "owner"
                if management and entry["seal"] != _seal(management, card, name):
                    roles[card][name], forged[card] = "found", line
            yield start | {
                "person": card,
                "name": name,
                "role": roles[card][name],
                "epochs": entry.get("epochs", []),
                "allow": entry.get("allow", []),
            }
            if kind == "issued":
                yield start | {"event": "issued", "names": [name], "counter": 0}
    for card, line in forged.items():
        raise IbecardError(
            f"line {line} of the register puts a name on card {card}, "
            "but this authority did not write that",
            "find out who edited the register, then delete the lines with that name and card",
        )


def closing_events(register: Register) -> Iterator[Event]:
    """What the first format lacked: the domains, and a raise for each card that is gone."""
    domains = [domain_of(name) for name in register.by_name]
    listed = sorted(set(filter(None, domains)))
    yield {"event": "served", "domains": listed, "plain_names": None in domains}
    current, exposed = register.epoch.current(), defaultdict[str, set[str]](set)
    for holding in register.holdings():
        if holding.card.retired not in (None, "reset"):
            exposed[holding.name].update(one for one in holding.granted() if one >= current)
    yield {"event": "migrated", "editions": raised(register, exposed)}


def _same_renewal(entry: Event) -> object:
    return entry["event"] == "renewed" and (entry["time"][:16], entry["epochs"])


def _merged(renewals: Iterator[Event]) -> Iterator[Event]:
    """One run of `renew` wrote a line for each card. Those of one minute become one."""
    while some := list(islice(renewals, _CARDS_A_LINE)):
        yield {
            "time": some[0]["time"],
            "event": "renewed",
            "epochs": some[0]["epochs"],
            "counter": max(entry["counter"] for entry in some),
            "more": {},
            "cards": list(dict.fromkeys(entry["card"] for entry in some)),
        }


def _checked(entry: Event, public: PublicParameters) -> Event:
    kinds = {"time": str, "event": str, **_FIELDS[entry["event"]]}
    for key, kind in kinds.items():
        items = entry[key] if kind is list else []
        if not isinstance(entry[key], kind) or not all(isinstance(item, str) for item in items):
            raise TypeError
    if "card" in kinds and not re.fullmatch("[0-9a-f]{32}", entry["card"]):
        raise ValueError
    if "epochs" in kinds and not all(map(public.epoch.fits, entry["epochs"])):
        raise ValueError
    return {key: entry[key] for key in kinds}


def _seal(management: bytes, card_id: str, name: str) -> str:
    message = "\0".join(("ibecard-v1 register", card_id, name)).encode(errors="replace")
    return hmac.digest(management, message, "sha256")[:16].hex()

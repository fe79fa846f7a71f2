"""What `ibecard issue` does with --csv."""

import os
import sys
from dataclasses import asdict
from pathlib import Path

from ibecard.authority import issuing
from ibecard.authority.admission import HasACard, SomeoneElsesCard
from ibecard.authority.folder import Folder
from ibecard.authority.issuing import Issued, Order
from ibecard.authority.pins import PinFile
from ibecard.authority.roster.planning import Plan, plan
from ibecard.authority.roster.reading import BadRoster, Person, Skipped, read_roster
from ibecard.authority.unlocked import Unlocked
from ibecard.cli.access import peek, unlock
from ibecard.cli.output import noted, report, say, show_table, warn
from ibecard.cli.progress import Bar
from ibecard.ibe.public import PublicParameters
from ibecard.routes.pcsc_errors import NoCard
from ibecard.util.errors import IbecardError
from ibecard.util.text import counted


def issue_roster(
    folder: Folder,
    path: Path,
    column: str | None,
    template: str | None,
    order: Order,
    pins: PinFile | None,
    *,
    chip: str | None,
    dry_run: bool,
) -> None:
    planned = _plan(folder, path, column, template, order)
    people, skipped = planned.people, list(planned.skipped)
    for person in people if chip else ():
        person.card.check_chip(order.chip)
    epochs = order.request.epochs or folder.public.epoch.usual()
    card_ids: dict[Person, str] = {}
    if dry_run:
        if not noted("as_json"):
            show_table((person.name, person.card) for person in people)
        span = folder.public.epoch.summarize(epochs)
        say(f"Dry run: would issue {counted(len(people), 'card')} with epochs {span}.")
    elif people:
        if os.environ.get("IBECARD_PIN") or os.environ.get("IBECARD_PUK"):
            say("Each card gets its own PIN and PUK, and not IBECARD_PIN or IBECARD_PUK.")
        try:
            _issue_all(unlock(folder), people, order, card_ids, skipped)
        finally:
            if card_ids:
                where = f"are in {pins.path}" if pins else "show with: ibecard authority codes"
                say(f"The new cards' PINs and PUKs {where}")
    cards = [
        {"name": one.name, "card": str(one.card)} | ({} if dry_run else {"card_id": card_ids[one]})
        for one in (people if dry_run else card_ids)
    ]
    others = {"skipped": list(map(asdict, skipped)), "not_on_roster": planned.absent}
    report(dry_run=dry_run, epochs=epochs, cards=cards, **others)


def tell_of(issued: Issued, public: PublicParameters) -> None:
    """What was not as the administrator may expect."""
    for mode in issued.dropped_modes:
        warn(f"{issued.name}'s new keys and renewals lack {mode}; to keep it, add --allow {mode}")
    for name, epochs in issued.admission.left_out.items():
        span = public.epoch.summarize(sorted(epochs))
        warn(f"no room for {name} in {span}; such files open with: ibecard authority recover")
    for name in issued.unconfirmed:
        warn(f"{name} is on the card too, but gets no renewal until you issue it with --add-name")


def _plan(
    folder: Folder, path: Path, column: str | None, template: str | None, order: Order
) -> Plan:
    try:
        roster = read_roster(path, template, column)
    except BadRoster as error:
        for problem in error.problems:
            say(f"{path}, {problem}")
        raise
    planned = plan(peek(folder), roster, order.request)
    count = len(roster.people) + len(roster.inactive)
    say(f"{path} lists {counted(count, 'name')} under {roster.column!r}.")
    if planned.done:
        say(f"Skipping {planned.done:,} to whom the register shows a card with these epochs.")
    for skipped in planned.skipped:
        _say_skipped(skipped)
    for name in planned.absent:
        say(f"{name} has a card, but is not active on this roster. A leaver needs: authority close")
    return planned


def _say_skipped(skipped: Skipped) -> None:
    say(f"Skipping row {skipped.row}, {skipped.name}: {skipped.reason}.")


def _issue_all(
    authority: Unlocked,
    people: list[Person],
    order: Order,
    card_ids: dict[Person, str],
    skipped: list[Skipped],
) -> None:
    """Stop at the first failure: a second failed authentication could lock a card."""
    with Bar("Issuing", len(people)) as bar:
        for person in people:
            try:
                issued = _issue_in_turn(authority, person, order, bar)
                tell_of(issued, authority.public)
                card_ids[person] = issued.card_id
            except HasACard as error:
                skipped.append(Skipped(person.row, person.name, str(error)))
                _say_skipped(skipped[-1])
            except BaseException:
                say(f"Issued {len(card_ids):,} of {counted(len(people), 'card')}.")
                say(f"Stopped at row {person.row}, {person.name}. Run this again to go on.")
                raise
            bar.advance()
    say(f"Issued {len(card_ids):,} of {counted(len(people), 'card')}.")


def _issue_in_turn(authority: Unlocked, person: Person, order: Order, bar: Bar) -> Issued:
    while not person.card.file:
        with bar.hidden():
            say(f"Insert the card for {person.name}, and press Enter.")
            if not sys.stdin.readline():
                raise IbecardError("nobody is there to change cards", "run this in a terminal")
        try:
            return issuing.issue(authority, person.name, person.card, order)
        except (NoCard, SomeoneElsesCard) as error:
            warn(str(error))
    return issuing.issue(authority, person.name, person.card, order)

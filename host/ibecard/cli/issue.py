"""`ibecard issue`: one card, or a roster's."""

import os
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path

import click

from ibecard.authority import issuing
from ibecard.authority.folder import Folder, Unlocked
from ibecard.authority.issuing import Order, SomeoneElsesCard
from ibecard.authority.pins import Codes, PinFile
from ibecard.authority.roster import BadRoster, Person, card_for, read_roster
from ibecard.build.firmware import DEFAULT_CHIP
from ibecard.card import check_pin
from ibecard.card.errors import MalformedPin
from ibecard.cli.access import chip_option, open_folder, unlock
from ibecard.cli.options import (
    CARD_FORMS,
    PATH,
    folder_option,
    json_option,
    tracer,
    verbose_option,
)
from ibecard.cli.output import say, show, show_error, show_json, show_table, warn
from ibecard.cli.progress import Bar
from ibecard.cli.prompts import ask_secret
from ibecard.ibe.modes import MODES
from ibecard.ibe.names import parse_name
from ibecard.routes.address import Address
from ibecard.routes.pcsc_errors import NoCard
from ibecard.util.errors import IbecardError
from ibecard.util.text import counted


@click.command()
@click.argument("name", required=False)
@click.option("--csv", "roster", metavar="FILE", type=PATH, help="A roster, instead of NAME.")
@folder_option
@click.option(
    "--card",
    "template",
    metavar="CARD",
    envvar="IBECARD_CARD",
    help=f"{CARD_FORMS} A FILE may contain {{name}}, and is made if it is missing.",
)
@click.option("--epoch", metavar="E|A..B", help="The epochs to load. [default: this and the next]")
@click.option(
    "--allow", type=click.Choice(list(MODES)), multiple=True, help="A further way to decrypt."
)
@click.option(
    "--host-key",
    metavar="FILE",
    help="For split-key: add the host's halves to this private file. It may contain {name}.",
)
@chip_option
@click.option("--insecure", is_flag=True, help="Give keys even to a lab image.")
@click.option(
    "--secrets-out",
    metavar="FILE",
    type=PATH,
    help="Add new PINs and PUKs to this private file. [default for a roster: DIR/pins.csv]",
)
@click.option("--dry-run", is_flag=True, help="Check, and show what would be done.")
@json_option
@verbose_option
def issue(
    name: str | None,
    roster: Path | None,
    path: Path,
    template: str | None,
    epoch: str | None,
    allow: tuple[str, ...],
    host_key: str | None,
    chip: str | None,
    insecure: bool,
    secrets_out: Path | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Set up a blank card for NAME, or add keys to one of the authority's own.

    With --csv, do so for everyone in the e-mail column, or else the name column. After an
    interruption, run the same command again.

    \b
    Examples:
      ibecard issue alice@example.org --authority acme --card pcsc:
      ibecard issue bob@example.org --authority acme --card emu:bob.card \\
          --epoch 2024..2027
      ibecard issue --csv staff.csv --authority acme \\
          --card 'emu:cards/{name}.card' --secrets-out pins.csv
    """
    if (name is None) == (roster is None):
        raise click.UsageError("Give either NAME or --csv FILE.")
    if name is not None and not template:
        raise click.UsageError("Missing option '--card'.")
    if roster and host_key and "{name}" not in host_key:
        raise click.UsageError("With --csv, each card needs its own --host-key: put {name} in it.")
    folder = open_folder(path)
    order = Order(
        folder.public.epoch.expand(epoch), allow, chip or DEFAULT_CHIP, insecure, host_key=host_key
    )
    order.check(folder.public)
    if roster:
        people = _pending(roster, template, order, folder)
        keeper = _roster_keeper(secrets_out, folder)
    else:
        name = parse_name(name or "")
        people = [Person(1, name, card_for(name, template or ""))]
        file = PinFile(secrets_out) if secrets_out else None
        keeper = _Keeper(file, *_given_codes(), may_ask=not file, reveal=say if as_json else show)
    if chip:
        for person in people:
            person.card.check_chip(chip)

    epochs = f"epochs {folder.public.epoch.summarize(order.epochs)}"
    results: list[dict[str, object]] = [{"name": p.name, "card": str(p.card)} for p in people]
    if dry_run:
        if not as_json:
            show_table((person.name, person.card) for person in people)
        say(f"Dry run: would issue {counted(len(people), 'card')} with {epochs}.")
    elif people:
        run = _Run(unlock(folder), replace(order, sole_name=bool(roster)), keeper)
        card_ids = run.all(people) if roster else [run.one(people[0])]
        for result, card_id in zip(results, card_ids, strict=True):
            result["card_id"] = card_id
    if as_json:
        show_json({"dry_run": dry_run, "epochs": order.epochs, "cards": results})


def _pending(path: Path, template: str | None, order: Order, folder: Folder) -> list[Person]:
    if template:
        Address.parse(template)
    try:
        roster = read_roster(path, template)
    except BadRoster as error:
        for problem in error.problems:
            say(f"{path}, {problem}")
        raise
    people = [person for person in roster.people if not order.is_met(person.name, folder.register)]
    say(f"{path} lists {counted(len(roster.people), 'name')} under {roster.column!r}.")
    if done := len(roster.people) - len(people):
        say(f"Skipping {done:,} to whom the register shows a card with these epochs.")
    return people


def _given_codes() -> tuple[str | None, str | None]:
    pin, puk = os.environ.get("IBECARD_PIN"), os.environ.get("IBECARD_PUK")
    Codes.generate(pin, puk)  # Refuses a malformed one before anything is touched.
    return pin, puk


def _roster_keeper(secrets_out: Path | None, folder: Folder) -> "_Keeper":
    if secrets_out:
        return _Keeper(PinFile(secrets_out))
    pin, puk = _given_codes()
    if pin or puk:
        warn("all cards get IBECARD_PIN or IBECARD_PUK; with --secrets-out each gets its own")
    return _Keeper(PinFile(folder.path / "pins.csv"), pin, puk)


@dataclass(repr=False)
class _Keeper:
    """Chooses a blank card's PIN and PUK, and puts those it made up in a file or on the screen."""

    file: PinFile | None
    pin: str | None = None
    puk: str | None = None
    may_ask: bool = False
    reveal: Callable[[str], None] = say

    def __call__(self, name: str, card: str, card_id: str, unfinished: Collection[str]) -> Codes:
        pin, puk = self.pin or self._ask("PIN"), self.puk or self._ask("PUK")
        codes = Codes.generate(pin, puk)
        if self.file:
            return self.file.keep(codes, name, card, card_id, unfinished)
        for kind, given, value in ("PIN", pin, codes.pin), ("PUK", puk, codes.puk):
            if not given:
                self.reveal(f"{kind} for {name}: {value}")
        return codes

    def _ask(self, kind: str) -> str:
        if not self.may_ask:
            return ""
        prompt = f"{kind} for the new card (Enter makes one up)"
        while typed := ask_secret(prompt, f"IBECARD_{kind}", twice=True, optional=True):
            try:
                check_pin(typed, kind)
                break
            except MalformedPin as error:
                show_error(error)
        return typed


@dataclass(frozen=True)
class _Run:
    authority: Unlocked
    order: Order
    keeper: _Keeper

    def one(self, person: Person) -> str:
        issued = self._issue(person)
        if issued.other_names:
            warn(f"the card also opens the files of {', '.join(issued.other_names)}")
        epochs = self.authority.public.epoch.summarize(self.order.epochs)
        say(f"Card {issued.card_id} has the keys of {person.name} for {epochs}.")
        if host_key := self.order.host_key_file(person.name):
            say(f"They are split: the host's halves are in {host_key}.")
        if not issued.was_blank:
            say("It was set up before, and keeps its PIN and PUK.")
        elif self.keeper.file:
            say(f"Its PIN and PUK are in {self.keeper.file.path}.")
        return issued.card_id

    def all(self, people: list[Person]) -> list[str]:
        """Stop at the first failure: a second failed authentication could lock a card."""
        card_ids: list[str] = []
        try:
            with Bar("Issuing", len(people)) as bar:
                for person in people:
                    card_ids.append(self._issue_in_turn(person, bar).card_id)
                    bar.advance()
        finally:
            say(f"Issued {len(card_ids):,} of {counted(len(people), 'card')}.")
            if self.keeper.file and self.keeper.file.path.exists():
                say(f"The PINs and PUKs are in {self.keeper.file.path}.")
            for person in people[len(card_ids) :][:1]:
                say(f"Stopped at row {person.row}, {person.name}. Run this again to go on.")
        return card_ids

    def _issue_in_turn(self, person: Person, bar: Bar) -> issuing.Issued:
        while not person.card.file:
            with bar.hidden():
                say(f"Insert the card for {person.name}, and press Enter.")
                if not sys.stdin.readline():
                    raise IbecardError("nobody is there to change cards", "run this in a terminal")
            try:
                return self._issue(person)
            except (NoCard, SomeoneElsesCard) as error:
                warn(str(error))
        return self._issue(person)

    def _issue(self, person: Person) -> issuing.Issued:
        name, card = person.name, person.card
        issued = issuing.issue(self.authority, name, card, self.order, self.keeper, tracer())
        for mode in issued.dropped_modes:
            warn(f"{name}'s new keys and renewals lack {mode}; to keep it, add --allow {mode}")
        return issued

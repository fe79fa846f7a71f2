"""`ibecard authority`: the group of an administrator's commands, and those about its secrets."""

from pathlib import Path

import click

from ibecard.authority import founding
from ibecard.authority.codes import made_up
from ibecard.authority.endings import cards_of
from ibecard.cli.access import ask_new_passphrase, open_folder, unlock, warn_if_weak
from ibecard.cli.backup import backup, restore
from ibecard.cli.endings import close, retire, withdraw
from ibecard.cli.globalplatform import export_gp
from ibecard.cli.options import PATH, folder_option, report_option
from ibecard.cli.output import report, say, show
from ibecard.cli.recover import recover
from ibecard.cli.register import list_register
from ibecard.cli.renew import publish, renew
from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.raw_forms import read_element
from ibecard.ibe.schemes import SCHEME_NAMES, get_scheme
from ibecard.ibe.suites import DEFAULT_SUITE, FACTS

_ELSEWHERE = list_register, renew, retire, withdraw, close, publish, recover, backup, restore


@click.group(commands=[*_ELSEWHERE, export_gp])
def authority() -> None:
    """Set up an authority, renew and end keys, publish, back up and restore.

    \b
    Examples:
      ibecard authority init acme
      ibecard authority list --authority acme
    """


@authority.command()
@click.argument("path", metavar="DIR", type=PATH)
@click.option("--name", help="What people call the authority. [default: DIR's name]")
@click.option(
    "--domain",
    "domains",
    metavar="D",
    multiple=True,
    help="A domain of its names. [default: that of the first name issued]",
)
@click.option(
    "--suite",
    metavar="S",
    type=click.Choice(list(FACTS)),
    default=DEFAULT_SUITE,
    help=f"The pairing: {', '.join(FACTS)}. [default: {DEFAULT_SUITE}]",
)
@click.option("--scheme", type=click.Choice(SCHEME_NAMES), help="[default: the suite's own]")
@click.option(
    "--epoch",
    type=click.Choice([setting.value for setting in EpochSetting]),
    default="year",
    show_default=True,
    help="How often keys change.",
)
@click.option("--insecure", is_flag=True, help="Accept a research suite.")
@click.option(
    "--master-public",
    metavar="FILE",
    type=PATH,
    help="Another key centre's public key. DIR then only manages cards, for `card import`.",
)
@report_option
def init(
    path: Path,
    name: str | None,
    domains: tuple[str, ...],
    suite: str,
    scheme: str | None,
    epoch: str,
    insecure: bool,
    master_public: Path | None,
) -> None:
    """Create an authority in DIR, with its secrets under a passphrase.

    \b
    Example:
      ibecard authority init acme --domain example.org --epoch month
    """
    founding.check_vacant(path)
    first_events, centre = founding.serving(domains), None
    if master_public:
        centre = read_element(get_scheme(suite, scheme), master_public, "a master public key")
    name = name or path.resolve().name
    public, secrets = founding.generate(
        name, suite, scheme, epoch, insecure=insecure, centre=centre
    )
    warn_if_weak(suite)
    passphrase = ask_new_passphrase("Passphrase for the new authority", "IBECARD_PASSPHRASE")
    founding.create(path, public, secrets, passphrase, first_events)
    report(name=public.name, fingerprint=public.fingerprint)
    show(f"Created the authority {public.name} ({public.suite}, {public.scheme}).")
    show(f"Fingerprint: {public.fingerprint}")
    say("Next: ibecard issue, ibecard authority backup and ibecard authority publish.")


@authority.command()
@folder_option
@click.option("--name", help="The owner of the cards.")
@click.option("--card-id", metavar="ID", help="A card's id, or its first digits.")
@report_option
def codes(path: Path, name: str | None, card_id: str | None) -> None:
    """Show again the first PIN and PUK that the authority made up for a card.

    \b
    Example:
      ibecard authority codes --authority acme --name bob@example.org
    """
    if (name is None) == (card_id is None):
        raise click.UsageError("Give either --name or --card-id.")
    unlocked, found = unlock(open_folder(path)), []
    with unlocked.turn() as register:
        cards = [register.find_card(card_id)] if card_id else cards_of(register, name or "")
    for card in cards:
        first = made_up(unlocked.secrets.management, card.id)
        found.append({"name": card.owner, "card_id": card.id, "pin": first.pin, "puk": first.puk})
        for kind, code in ("PIN", first.pin), ("PUK", first.puk):
            unknown = "was typed, or made up by an earlier ibecard; it cannot be shown"
            show(f"{kind} for {card.owner}, card {card.id[:8]}: {code or unknown}")
    report(cards=found)


@authority.command("change-passphrase")
@folder_option
@report_option
def change_passphrase(path: Path) -> None:
    """Change the passphrase. Cards, files and shares stay valid.

    Scripts set IBECARD_PASSPHRASE and IBECARD_NEW_PASSPHRASE.

    \b
    Example:
      ibecard authority change-passphrase --authority acme
    """
    unlocked = unlock(open_folder(path))
    passphrase = ask_new_passphrase("New passphrase", "IBECARD_NEW_PASSPHRASE")
    with unlocked.turn():
        unlocked.secrets.save(unlocked.folder.path, passphrase)
    say("The passphrase is changed.")
    report(changed=True)

"""`ibecard recipient` and `identity`: the strings that let age itself use a name or a card."""

from pathlib import Path

import click

from ibecard.age.strings import CardIdentity, Recipient
from ibecard.cli.access import load_public, open_holder
from ibecard.cli.options import (
    PATH,
    card_option,
    chosen_mode,
    host_key_option,
    mode_option,
    verbose_option,
)
from ibecard.cli.output import show
from ibecard.ibe.modes import ON_CARD, check_exists
from ibecard.ibe.names import parse_name
from ibecard.routes.address import Address


@click.command()
@click.argument("name")
@click.option("--authority", metavar="FILE", type=PATH, required=True, help="Its authority.json.")
def recipient(name: str, authority: Path) -> None:
    """Print NAME's recipient string, which stays valid in every epoch.

    \b
    Example:
      ibecard recipient alice@example.org --authority authority.json > alice.txt
      age -R alice.txt -o plan.pdf.age plan.pdf
    """
    show(str(Recipient(load_public(authority), parse_name(name))))


@click.command()
@card_option
@mode_option
@host_key_option
@verbose_option
def identity(address: Address, mode: str | None, host_key: Path | None) -> None:
    """Print an identity file, which tells age the card and the mode. It holds no secret.

    \b
    Example:
      ibecard identity --card pcsc: > identity.txt
      age -d -i identity.txt -o plan.pdf plan.pdf.age
    """
    place = str(address.absolute())
    mode, file = chosen_mode(mode, host_key), str(host_key.absolute()) if host_key else ""
    with open_holder(address) as holder:
        authority, names = holder.authority, holder.names()
    check_exists(mode, authority.ibe)
    show(f"# card: {place}")
    if mode != ON_CARD:
        show(f"# mode: {mode} {file}".rstrip())
    show(f"# authority: {authority.fingerprint}")
    for name in names:
        show(f"# name: {name}")
    show(str(CardIdentity(authority.id, place, mode, file)))

"""`ibecard recipient` and `identity`: the strings that let age itself use a name or a card."""

from dataclasses import replace
from pathlib import Path

import click

from ibecard.age.strings import CardIdentity, Recipient
from ibecard.cli.access import open_holder
from ibecard.cli.options import (
    PATH,
    card_option,
    chosen_mode,
    host_key_option,
    mode_option,
    offline_option,
    report_option,
    verbose_option,
)
from ibecard.cli.output import report, show, warn
from ibecard.ibe import copies
from ibecard.ibe.modes import ON_CARD, check_exists
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.typed_names import domain_of, parse_name, respelt
from ibecard.routes.address import Address
from ibecard.sender.routing import Router
from ibecard.util.errors import IbecardError


@click.command()
@click.argument("name")
@click.option("--authority", metavar="FILE", type=PATH, help="Its authority.json, if not trusted.")
@offline_option
@report_option
def recipient(name: str, authority: Path | None, offline: bool) -> None:
    """Print NAME's recipient string, which stays valid in every epoch.

    \b
    Example:
      ibecard recipient alice@example.org > alice.txt
      age -R alice.txt -o plan.pdf.age plan.pdf
    """
    router = Router([PublicParameters.load(authority)] if authority else [], warn, offline=offline)
    found = router.route(parse_name(name))
    notice = replace(found.authority.notice, url=copies.url_of(found.authority))
    text = str(Recipient(replace(found.authority, notice=notice), found.name))
    show(text)
    report(name=found.name, fingerprint=found.authority.fingerprint, recipient=text)


@click.command()
@card_option
@click.option("--name", help="Whom `age -e -i` encrypts to. [default: the card's only name]")
@mode_option
@host_key_option
@report_option
@verbose_option
def identity(address: Address, name: str | None, mode: str | None, host_key: Path | None) -> None:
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
    chosen = _chosen_name(name, names)
    copy = copies.known(authority.fingerprint) or authority
    source = copies.url_of(copy) or "", copy.notice.signed
    text = str(CardIdentity(authority.fingerprint, place, mode, file, chosen, *source))
    show(f"# card: {place}")
    if mode != ON_CARD:
        show(f"# mode: {mode} {file}".rstrip())
    show(f"# authority: {authority.fingerprint}")
    for each in names:
        show(f"# name: {each}")
    show(f"# encrypts to: {chosen or 'nobody; for that, make it with --name'}")
    show(text)
    report(card=place, fingerprint=authority.fingerprint, name=chosen or None, identity=text)


def _chosen_name(typed: str | None, names: list[str]) -> str:
    if typed is None:
        return names[0] if len(names) == 1 else ""
    name = parse_name(typed)
    if (name := respelt(name, filter(None, map(domain_of, names))) or name) not in names:
        raise IbecardError(f"the card has no key of {name}", "see: ibecard card info")
    return name

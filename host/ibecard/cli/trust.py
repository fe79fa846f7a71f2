"""`ibecard trust`: which authority stands for which domain."""

import sys

import click

from ibecard.cli.access import warn_if_weak
from ibecard.cli.options import report_option
from ibecard.cli.output import explained, report, say, show_error, show_table, warn
from ibecard.cli.prompts import NoTerminal, confirm
from ibecard.ibe import copies
from ibecard.ibe import trust as trust_list
from ibecard.ibe.public import PublicParameters
from ibecard.sender.trusting import look_at
from ibecard.util.errors import IbecardError


@click.group()
def trust() -> None:
    """Say which authority stands for which domain, so that an address is enough.

    The list is in your configuration folder, or in IBECARD_HOME.

    \b
    Examples:
      ibecard trust add example.org
      ibecard trust list
    """


@trust.command()
@click.argument("source", metavar="DOMAIN|URL|FILE")
@click.option("--fingerprint", metavar="F", help="What it must be. Without a terminal, give this.")
@report_option
def add(source: str, fingerprint: str | None) -> None:
    """Show an authority's fingerprint, ask, and bind domains to it.

    A DOMAIN binds that domain alone. A URL or FILE binds the domains that it lists.

    \b
    Examples:
      ibecard trust add example.org
      ibecard trust add authority.json --fingerprint 5d41...
    """
    offer = look_at(source)
    facts, bound = describe(offer.public), ", ".join(offer.domains)
    if fingerprint is not None:
        offer.check_fingerprint(fingerprint)
    else:
        say("Compare the whole fingerprint with one that you got from them by another way.")
        try:
            reader = offer.public.fingerprint  # Standard output may be redirected.
            confirm(f"Let {reader} read what you send to {bound or 'its names'}?", "--fingerprint")
        except NoTerminal as error:
            error.hint = "add --fingerprint, with the one that you got from the authority's people"
            raise
    offer.accept()
    report(**facts, bound=offer.domains)
    say(f"Trusted for {bound}." if bound else "It lists no domain, so encrypt needs --authority.")
    if not copies.url_of(offer.public):
        warn("it names no address to refresh from, so you will learn of no lost card")


@trust.command("list")
@report_option
def list_trusted() -> None:
    """Show the trusted authorities, and how fresh each copy is.

    \b
    Example:
      ibecard trust list
    """
    found = []
    for fingerprint, entry in trust_list.trusted().items():
        copy = copies.known(fingerprint)
        last = copy and copies.last_confirmed(copy)
        found.append(
            {
                "domains": entry.domains,
                "name": copy and copy.name,
                "fingerprint": fingerprint,
                "as_of": last and f"{last:%Y-%m-%dT%H:%M:%SZ}",
                "url": copy and copies.url_of(copy),
            }
        )
    rows = [[_cell(value) for value in one.values()] for one in found]
    show_table([("DOMAINS", "NAME", "FINGERPRINT", "AS OF", "URL"), *rows] if rows else [["None."]])
    report(authorities=found)


@trust.command()
@click.argument("domains", metavar="[DOMAIN]...", nargs=-1)
@report_option
def update(domains: tuple[str, ...]) -> None:
    """Fetch the trusted authorities' files now. It binds no further domain.

    \b
    Example:
      ibecard trust update
    """
    entries = trust_list.trusted()
    chosen = [trust_list.find(domain, entries) for domain in domains] or list(entries)
    results: list[dict[str, object]] = []
    for fingerprint in dict.fromkeys(chosen):
        try:
            results.append({"fingerprint": fingerprint, "changed": _update(fingerprint)})
        except IbecardError as error:
            show_error(error)
            results.append({"fingerprint": fingerprint, **explained(error)})
    report(authorities=results)
    if any("error" in result for result in results):
        sys.exit(1)


def _update(fingerprint: str) -> bool:
    copy = copies.require(fingerprint)
    if not (url := copies.url_of(copy)):
        say(f"{copy.name} ({copy.id}) names no address; `trust add` takes a newer file.")
        return False
    changed = copies.refresh(copy, url).notice.serial > copy.notice.serial
    say(f"{copy.name} ({copy.id}): {'updated' if changed else 'no change'}.")
    return changed


@trust.command()
@click.argument("which", metavar="DOMAIN|FINGERPRINT")
@report_option
def remove(which: str) -> None:
    """Unbind a domain, or all of an authority's. With the last, its copy goes too.

    \b
    Example:
      ibecard trust remove example.org
    """
    fingerprint, domains = trust_list.unbind(which)
    if fingerprint not in trust_list.trusted():
        copies.forget(fingerprint)
    say(f"{', '.join(domains) or fingerprint} is no longer trusted.")
    report(fingerprint=fingerprint, domains=domains)


def describe(public: PublicParameters) -> dict[str, object]:
    """Show what a public file says, and return it."""
    notice = public.notice
    facts: dict[str, object] = {
        "name": public.name,
        "fingerprint": public.fingerprint,
        "suite": public.suite,
        "scheme": public.scheme,
        "epoch": public.epoch.value,
        "signed": notice.signed or None,
        "serial": notice.serial,
        "domains": list(notice.domains),
        "plain_names": notice.plain_names,
        "url": notice.url,
        "raised_names": len(notice.editions),
        "closed_names": len(notice.closed),
    }
    show_table((key.replace("_", " "), _cell(value)) for key, value in facts.items())
    warn_if_weak(public.suite)
    return facts


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = ", ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return text or "-"

"""`ibecard doctor`."""

import sys
from dataclasses import asdict

import click

from ibecard.cli.checkup import examine
from ibecard.cli.options import CARD_FORMS, json_option, parse_card, tracer, verbose_option
from ibecard.cli.output import show_json
from ibecard.routes.address import Address
from ibecard.util.text import printable

_COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command()
@click.option(
    "--card", "address", metavar="CARD", envvar="IBECARD_CARD", callback=parse_card, help=CARD_FORMS
)
@json_option
@verbose_option
def doctor(address: Address | None, as_json: bool) -> None:
    """Check the plugin, the readers and the card, and say how to mend them.

    It asks for no PIN and changes nothing. The exit status is 1 if it finds a problem.

    \b
    Example:
      ibecard doctor --card pcsc:
    """
    findings = list(examine(address, tracer()))
    healthy = all(finding.status != "problem" for finding in findings)
    if as_json:
        show_json({"ok": healthy, "findings": list(map(asdict, findings))})
    else:
        for finding in findings:
            status = click.style(f"{finding.status:8}", fg=_COLOURS[finding.status])
            click.echo(f"{status}{finding.topic:9}{printable(finding.text)}")
            if finding.remedy:
                click.echo(f"{'':17}-> {printable(finding.remedy)}")
    sys.exit(0 if healthy else 1)

"""`ibecard authority export-gp`."""

from pathlib import Path

import click

from ibecard.authority import codes, globalplatform
from ibecard.authority.admission import Request
from ibecard.cli.access import open_folder, unlock
from ibecard.cli.issue import epoch_option, given_codes, request_options, show_made_up
from ibecard.cli.options import PATH, folder_option, force_option, report_option
from ibecard.cli.output import report, say, warn
from ibecard.ibe.modes import MODES, SPLIT_KEY
from ibecard.util.storage import FileExists


@click.command("export-gp")
@click.argument("name")
@folder_option
@click.option("--card-id", metavar="ID", help="Add keys to this card. [default: a blank card]")
@epoch_option
@request_options
@click.option(
    "--allow",
    type=click.Choice([mode for mode in MODES if mode != SPLIT_KEY]),
    multiple=True,
    help="A further way to decrypt.",
)
@click.option("--output", "-o", metavar="FILE", type=PATH, required=True, help="The script.")
@force_option
@report_option
def export_gp(
    name: str,
    path: Path,
    card_id: str | None,
    epoch: str | None,
    allow: tuple[str, ...],
    output: Path,
    force: bool,
    **flags: bool,
) -> None:
    """Write the gp commands that issue a card to NAME, for GlobalPlatformPro.

    The script holds private keys in the clear. A blank card gets IBECARD_PIN and IBECARD_PUK, or
    new ones that are printed.

    \b
    Example:
      ibecard authority export-gp alice@example.org --authority acme -o alice.sh
      sh alice.sh && rm alice.sh
    """
    folder = open_folder(path)
    request = Request(folder.public.epoch.to_grant(epoch), allow, **flags)
    if output.exists() and not force:
        raise FileExists(output, "choose another name, or add --force to replace it")
    card, authority = given_codes() if card_id is None else card_id, unlock(folder)
    name, card_id = globalplatform.export(authority, name, request, card, output, force)
    if isinstance(card, codes.Codes):
        show_made_up(name, codes.made_up(authority.secrets.management, card_id))
    report(name=name, card_id=card_id, file=str(output))
    say(f"The register lists card {card_id} as issued to {name}.")
    say(f"Run `sh {output}` with that card in the reader, then delete the file: it holds the keys.")
    if isinstance(card, codes.Codes):
        warn("gp has no private link: set the card up on a trusted reader, where nobody listens")

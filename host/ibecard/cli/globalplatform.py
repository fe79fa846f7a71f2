"""`ibecard authority export-gp`."""

import os
from pathlib import Path

import click

from ibecard.authority import globalplatform
from ibecard.authority.issuing import Order
from ibecard.authority.pins import Codes
from ibecard.cli.access import open_folder, unlock
from ibecard.cli.options import PATH, folder_option, force_option
from ibecard.cli.output import say, show
from ibecard.ibe.modes import MODES, SPLIT_KEY
from ibecard.ibe.names import parse_name
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists


@click.command("export-gp")
@click.argument("name")
@folder_option
@click.option("--card-id", metavar="ID", help="Add keys to this card. [default: a blank card]")
@click.option("--epoch", metavar="E|A..B", help="The epochs to load. [default: this and the next]")
@click.option(
    "--allow",
    type=click.Choice([mode for mode in MODES if mode != SPLIT_KEY]),
    multiple=True,
    help="A further way to decrypt.",
)
@click.option("--output", "-o", metavar="FILE", type=PATH, required=True, help="The script.")
@force_option
def export_gp(
    name: str,
    path: Path,
    card_id: str | None,
    epoch: str | None,
    allow: tuple[str, ...],
    output: Path,
    force: bool,
) -> None:
    """Write the gp commands that issue a card to NAME, for GlobalPlatformPro.

    The script holds private keys in the clear. A blank card gets IBECARD_PIN and IBECARD_PUK, or
    new ones that are printed.

    \b
    Example:
      ibecard authority export-gp alice@example.org --authority acme -o alice.sh
      sh alice.sh && rm alice.sh
    """
    folder, name = open_folder(path), parse_name(name)
    order = Order(folder.public.epoch.expand(epoch), allow)
    order.check(folder.public)
    if output.exists() and not force:
        raise FileExists(output, "choose another name, or add --force to replace it")
    pin, puk = os.environ.get("IBECARD_PIN"), os.environ.get("IBECARD_PUK")
    card = Codes.generate(pin, puk) if card_id is None else folder.register.find_card(card_id)
    if card in folder.register.retired:
        raise IbecardError(f"card {card} is retired", "leave out --card-id to issue a blank card")

    card_id = globalplatform.export(unlock(folder), name, order, card, output, force)
    if isinstance(card, Codes):
        for kind, given, value in ("PIN", pin, card.pin), ("PUK", puk, card.puk):
            if not given:
                show(f"{kind} for {name}: {value}")
    say(f"The register lists card {card_id} as issued to {name}.")
    say(f"Run `sh {output}` with that card in the reader, then delete the file: it holds the keys.")

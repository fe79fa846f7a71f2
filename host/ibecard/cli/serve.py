"""`ibecard card serve`."""

from contextlib import suppress

import click

from ibecard.card.transport import TransportError
from ibecard.cli.options import card_option
from ibecard.cli.output import say
from ibecard.routes import vpcd
from ibecard.routes.address import Address


@click.command()
@card_option
@click.option("--host", default=vpcd.DEFAULT_HOST, show_default=True, help="Where vpcd listens.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=vpcd.DEFAULT_PORT,
    show_default=True,
    help="The virtual reader's port; the second reader has the next one.",
)
def serve(address: Address, host: str, port: int) -> None:
    """Put an emulated card into a vpcd virtual reader, until Ctrl-C.

    Programs that use PC/SC then see a real card. As installed, vpcd listens on every interface
    and asks for no authentication: block its ports, or run it in a network namespace.

    \b
    Example:
      ibecard card serve --card emu:alice.card &
      ibecard card info --card pcsc:
    """
    if not address.file:
        raise click.UsageError("that card is in a reader already; serve a card file, as emu:FILE")
    with (
        suppress(KeyboardInterrupt),
        address.open() as card,
        vpcd.connect(host, port) as link,
    ):
        vpcd.serve(card, link, lambda: say(f"{address} is in the reader at {host}:{port}"))
        raise TransportError("the virtual reader went away", "start pcscd again, then this command")

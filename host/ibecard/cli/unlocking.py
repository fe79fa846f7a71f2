"""`ibecard unlock` and `lock`."""

import click

from ibecard.cli.access import open_holder
from ibecard.cli.options import (
    card_option,
    last_try_option,
    parse_card,
    report_option,
    verbose_option,
)
from ibecard.cli.output import report, say
from ibecard.holder import agent
from ibecard.routes.address import Address
from ibecard.util.text import counted

MAX_MINUTES = 24 * 60


@click.command()
@card_option
@click.option("--minutes", metavar="N", type=float, default=10, help="For how long. [default: 10]")
@last_try_option
@report_option
@verbose_option
def unlock(address: Address, minutes: float) -> None:
    """Enter a card's PIN once, for your next runs of ibecard and age.

    It is forgotten after N minutes, on `ibecard lock`, or when the card is taken out.

    \b
    Example:
      ibecard unlock --card pcsc: && git log -p
    """
    if not 0 < minutes <= MAX_MINUTES:
        raise click.UsageError(f"--minutes is above 0, and at most {MAX_MINUTES}.")
    address = address.only_card()
    with open_holder(address) as holder:
        agent.end(card_id := holder.turns.card_id)  # More time takes the PIN again.
        agent.start(card_id, address, holder.verify_pin(), 60 * minutes)
    say(f"Card {card_id[:8]} is unlocked for {minutes:g} min. To end that, run: ibecard lock")
    report(card_id=card_id, minutes=minutes)


@click.command()
@click.option("--card", "address", metavar="CARD", callback=parse_card, help="Only this card.")
@report_option
def lock(address: Address | None) -> None:
    """Forget the PINs that `ibecard unlock` was given.

    \b
    Example:
      ibecard lock
    """
    if address:
        with open_holder(address) as holder:
            locked = list(filter(agent.end, [holder.turns.card_id]))
    else:
        locked = agent.end_all()
    say(f"Locked {counted(len(locked), 'card')}." if locked else "No card was unlocked.")
    report(locked=locked)

"""`ibecard authority retire`, `withdraw` and `close`."""

from pathlib import Path

import click

from ibecard.authority import endings
from ibecard.authority.endings import Ending
from ibecard.authority.unlocked import Unlocked
from ibecard.cli.access import open_folder, unlock
from ibecard.cli.options import folder_option, reason_option, report_option
from ibecard.cli.output import report, say
from ibecard.cli.register import say_publication_is_behind
from ibecard.util.errors import IbecardError
from ibecard.util.storage import PUBLIC_FILE


@click.command()
@folder_option
@click.option("--name", help="The card's owner.")
@click.option("--card-id", "ids", metavar="ID", multiple=True, help="Its id, or the first digits.")
@click.option("--all", "every", is_flag=True, help="Retire all of the name's cards.")
@reason_option
@report_option
def retire(path: Path, name: str | None, ids: tuple[str, ...], every: bool, reason: str) -> None:
    """End a card: it gets no more keys, and opens no file that is made from now on.

    \b
    Examples:
      ibecard authority retire --authority acme --name bob@example.org --reason lost
      ibecard authority retire --authority acme --card-id 3fa81c07
    """
    if (name is None) == (not ids):
        raise click.UsageError("Give either --name or --card-id.")
    authority = unlock(open_folder(path))
    with authority.turn() as register:
        cards = endings.cards_of(register, name) if name else list(map(register.find_card, ids))
        if len(cards) > 1 and not ids and not every:
            raise IbecardError(
                f"{name} has {len(cards)} cards: {', '.join(card.id[:8] for card in cards)}",
                "choose one with --card-id, or add --all",
            )
        results = [endings.retire(authority, card.id, reason) for card in cards]
        ended = [holding for result in results for holding in result.ended]
        left = {one: None for result in results for one in result.to_renew if one.card.live}
    for card in cards:
        say(f"Card {card.id} is retired.")
    tell(authority, Ending(ended, list(left), register.publication_is_behind))


@click.command()
@folder_option
@click.option("--name", required=True, help="The name that was added to the card.")
@click.option("--card-id", metavar="ID", required=True, help="Its id, or the first digits.")
@report_option
def withdraw(path: Path, name: str, card_id: str) -> None:
    """Take one name off one card, which keeps its others.

    \b
    Example:
      ibecard authority withdraw --authority acme --name sales@example.org \\
          --card-id 3fa81c07
    """
    authority = unlock(open_folder(path))
    ending = endings.withdraw(authority, name, card_id)
    say(f"{ending.ended[0].name} is withdrawn from card {ending.ended[0].card.id}.")
    tell(authority, ending)


@click.command()
@folder_option
@click.option("--name", required=True, help="The name that ends.")
@reason_option
@report_option
def close(path: Path, name: str, reason: str) -> None:
    """End a name: retire its cards, withdraw it from others, and have senders refused.

    \b
    Example:
      ibecard authority close --authority acme --name bob@example.org --reason left
    """
    authority = unlock(open_folder(path))
    ending = endings.close(authority, name, reason)
    say(f"{name} is closed.")
    for card in dict.fromkeys(holding.card for holding in ending.ended):
        say(f"Card {card.id} of {card.owner} {'loses it' if card.live else 'is retired'}.")
    tell(authority, ending)


def tell(authority: Unlocked, ending: Ending, **more: object) -> None:
    """What remains exposed, and what to do next."""
    summarize = authority.public.epoch.summarize
    for holding in ending.ended:
        if epochs := summarize(sorted(holding.granted())):
            say(
                f"With its PIN, card {holding.card.id[:8]} can still open older files to "
                f"{holding.name} for epochs {epochs}, and those from senders with an old copy "
                f"of {PUBLIC_FILE}."
            )
    for holding in ending.to_renew:
        card = holding.card
        say(f"Card {card.id[:8]} of {card.owner} now needs a renewal for {holding.name}.")
    if ending.publication_is_behind:
        say_publication_is_behind()
    else:
        say(f"Senders need the new {PUBLIC_FILE}: ibecard authority publish")
    report(
        ended=[{"name": one.name, "card_id": one.card.id} for one in ending.ended],
        to_renew=[{"name": one.name, "card_id": one.card.id} for one in ending.to_renew],
        publication_is_behind=ending.publication_is_behind,
        **more,
    )

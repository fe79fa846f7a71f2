"""`ibecard authority list`."""

from pathlib import Path

import click

from ibecard.authority import entitlement
from ibecard.authority.register import Holding, Register
from ibecard.cli.access import open_folder, peek
from ibecard.cli.options import folder_option, json_option
from ibecard.cli.output import say, show, show_json, show_table
from ibecard.util.text import counted

# By event: its key in JSON, its heading, and the fields that its table shows.
_LOGS = {
    "recovered": ("recoveries", "RECOVERED", ("name", "epoch", "file", "operator", "reason")),
    "imported": ("imports", "IMPORTED", ("card", "identity")),
    "backed_up": ("backups", "BACKED UP", ("threshold", "shares", "operator", "reason")),
    "restored": ("restores", "RESTORED", ("operator", "reason")),
}


@click.command("list")
@folder_option
@json_option
def list_register(path: Path, as_json: bool) -> None:
    """Show who has which card and epochs, who needs a renewal, and what was recovered.

    \b
    Example:
      ibecard authority list --authority acme
    """
    folder = open_folder(path)
    public, register = folder.public, peek(folder)
    usual = register.epoch.usual()
    needs = {
        holding: entitlement.lacks(register, holding, usual) if holding.renewable else []
        for holding in register.holdings()
    }
    if as_json:
        about = {
            "name": public.name,
            "fingerprint": public.fingerprint,
            "domains": register.domains,
        }
        cards = [_facts(register, holding, lacking) for holding, lacking in needs.items()]
        logs = {key: register.logs[event] for event, (key, _, _) in _LOGS.items()}
        behind = {"publication_is_behind": register.publication_is_behind}
        show_json({**about, "cards": cards, **logs, **behind})
        return
    show(f"Authority {public.name}, fingerprint {public.fingerprint}")
    show()
    rows = [_row(register, holding, lacking) for holding, lacking in needs.items()]
    show_table([("NAME", "CARD", "EPOCHS", "SINCE", "STATE"), *rows] if rows else [["No cards."]])
    for event, (_, heading, fields) in _LOGS.items():
        if log := register.logs[event]:
            show()
            entries = ([entry.get(field, "") for field in ("time", *fields)] for entry in log)
            show_table([(heading, *map(str.upper, fields)), *entries])
    if due := len({holding.card for holding, lacking in needs.items() if lacking}):
        say(f"A renewal is due for {counted(due, 'card')}: ibecard authority renew, or publish")
    if register.publication_is_behind:
        say_publication_is_behind()


def say_publication_is_behind() -> None:
    say("What was last published is behind. Run: ibecard authority publish")


def _facts(register: Register, holding: Holding, lacking: list[str]) -> dict[str, object]:
    return {
        "name": holding.name,
        "card_id": holding.card.id,
        "state": holding.state,
        "reason": holding.card.retired,
        "epochs": sorted(holding.granted()),
        "allow": holding.allow,
        "since": holding.since,
        "owner": holding.card.owner,
        "closed": register.is_closed(holding.name),
        "needs": lacking,
    }


def _row(register: Register, holding: Holding, lacking: list[str]) -> tuple[str, ...]:
    card, granted = holding.card, sorted(holding.granted())
    notes = [": ".join(filter(None, (holding.state, card.retired)))]
    if holding.name != card.owner and holding.kept:
        notes.append(f"added to {card.owner}")
    if register.is_closed(holding.name):
        notes.append("name closed")
    if lacking and lacking[0] in granted:
        notes.append(f"needs a renewal: a new edition of {lacking[0]}")
    elif lacking:
        now = lacking[0] == register.epoch.current()
        notes.append("has run out" if now else f"is about to run out: lacks {lacking[0]}")
    epochs = register.epoch.summarize(granted)
    return holding.name, card.id[:8], epochs, holding.since[:10], ", ".join(notes)

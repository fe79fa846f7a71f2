"""`ibecard authority`: what an administrator does besides issuing."""

from pathlib import Path

import click

from ibecard.authority import renewing
from ibecard.authority.folder import Folder, Unlocked, check_vacant, generate
from ibecard.authority.recovery import Recovery
from ibecard.authority.register import Register
from ibecard.cli.access import open_folder, unlock, warn_if_weak
from ibecard.cli.backup import backup, restore
from ibecard.cli.globalplatform import export_gp
from ibecard.cli.options import PATH, folder_option, force_option, json_option, output_option
from ibecard.cli.output import say, show, show_json, show_table
from ibecard.cli.progress import Bar
from ibecard.cli.prompts import ask_secret
from ibecard.cli.streams import decrypt_path
from ibecard.ibe.epochs import EpochSetting
from ibecard.ibe.names import parse_name
from ibecard.ibe.public import PUBLIC_FILE
from ibecard.ibe.raw_forms import read_element
from ibecard.ibe.schemes import SCHEME_NAMES, get_scheme
from ibecard.ibe.suites import DEFAULT_SUITE, FACTS
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists, write_file
from ibecard.util.text import counted

_card_ids_option = click.option(
    "--card-id", "ids", metavar="ID", multiple=True, help="A card's id, or its first digits."
)


@click.group(commands=[backup, restore, export_gp])
def authority() -> None:
    """Set up an authority, renew keys, back up and restore.

    \b
    Examples:
      ibecard authority init acme
      ibecard authority list --authority acme
    """


@authority.command()
@click.argument("path", metavar="DIR", type=PATH)
@click.option("--name", help="What people call the authority. [default: DIR's name]")
@click.option(
    "--suite",
    metavar="S",
    type=click.Choice(list(FACTS)),
    default=DEFAULT_SUITE,
    help=f"The pairing: {', '.join(FACTS)}. [default: {DEFAULT_SUITE}]",
)
@click.option("--scheme", type=click.Choice(SCHEME_NAMES), help="[default: the suite's own]")
@click.option(
    "--epoch",
    type=click.Choice([setting.value for setting in EpochSetting]),
    default="year",
    show_default=True,
    help="How often keys change.",
)
@click.option("--insecure", is_flag=True, help="Accept a research suite.")
@click.option(
    "--master-public",
    metavar="FILE",
    type=PATH,
    help="Another key centre's public key. DIR then only manages cards, for `card import`.",
)
def init(
    path: Path,
    name: str | None,
    suite: str,
    scheme: str | None,
    epoch: str,
    insecure: bool,
    master_public: Path | None,
) -> None:
    """Create an authority in DIR, with its secrets under a passphrase.

    \b
    Example:
      ibecard authority init acme --epoch month
    """
    check_vacant(path)
    centre = None
    if master_public:
        centre = read_element(get_scheme(suite, scheme), master_public, "a master public key")
    name = name or path.resolve().name
    public, secrets = generate(name, suite, scheme, epoch, insecure=insecure, centre=centre)
    warn_if_weak(suite)
    passphrase = ask_secret("Passphrase for the new authority", "IBECARD_PASSPHRASE", twice=True)
    Unlocked.create(path, public, secrets, passphrase)
    show(f"Created the authority {public.name} ({public.suite}, {public.scheme}).")
    show(f"Fingerprint: {public.fingerprint}")
    say(f"Publish {path / PUBLIC_FILE}, and make a backup: ibecard authority backup --help")


@authority.command("list")
@folder_option
@json_option
def list_register(path: Path, as_json: bool) -> None:
    """Show who has which card and epochs, and what was recovered.

    \b
    Example:
      ibecard authority list --authority acme
    """
    folder = open_folder(path)
    public, register = folder.public, folder.register
    if as_json:
        cards = [
            {
                "name": holding.name,
                "card_id": holding.card_id,
                "state": register.state(holding),
                "reason": register.retired.get(holding.card_id),
                "epochs": sorted(holding.epochs),
                "allow": holding.allow,
                "since": holding.since,
            }
            for holding in register.holdings()
        ]
        about = {"name": public.name, "fingerprint": public.fingerprint}
        logs = {"recoveries": register.recoveries, "imports": register.imports}
        show_json({**about, "cards": cards, **logs})
        return
    show(f"Authority {public.name}, fingerprint {public.fingerprint}")
    show()
    rows = [
        (
            holding.name,
            holding.card_id[:8],
            public.epoch.summarize(sorted(holding.epochs)),
            holding.since[:10],
            ": ".join(
                filter(None, (register.state(holding), register.retired.get(holding.card_id)))
            ),
        )
        for holding in register.holdings()
    ]
    show_table([("NAME", "CARD", "EPOCHS", "SINCE", "STATE"), *rows] if rows else [["No cards."]])
    for headings, log in (
        (("RECOVERED", "NAME", "EPOCH", "FILE"), register.recoveries),
        (("IMPORTED", "CARD", "IDENTITY IN HEX"), register.imports),
    ):
        if log:
            show()
            show_table([headings, *(list(entry.values()) for entry in log)])


@authority.command()
@folder_option
@click.option("--name", help="The holder.")
@_card_ids_option
@click.option("--all", "every", is_flag=True, help="Retire all of the name's cards.")
@click.option("--reason", default="", help="A note for the register, such as: lost.")
def retire(path: Path, name: str | None, ids: tuple[str, ...], every: bool, reason: str) -> None:
    """Send a card no more renewals. It keeps the keys that it has.

    \b
    Examples:
      ibecard authority retire --authority acme --name bob@example.org --reason lost
      ibecard authority retire --authority acme --card-id 3fa81c07
    """
    if (name is None) == (not ids):
        raise click.UsageError("Give either --name or --card-id.")
    folder = open_folder(path)
    cards = _chosen(folder.register, () if name is None else (name,), ids)
    if len(cards) > 1 and not ids and not every:
        raise IbecardError(
            f"{name} has {len(cards)} cards: {', '.join(card_id[:8] for card_id in cards)}",
            "choose one with --card-id, or add --all",
        )
    for card_id in cards:
        folder.retire(card_id, reason)
        say(f"Card {card_id} is retired.")
        _say_exposure(folder, card_id)


def _say_exposure(folder: Folder, card_id: str) -> None:
    for holding in folder.register.by_card[card_id].values():
        if epochs := folder.public.epoch.summarize(sorted(holding.epochs)):
            say(f"With its PIN, it can still open files to {holding.name} for epochs {epochs}.")


def _chosen(register: Register, names: tuple[str, ...], ids: tuple[str, ...]) -> list[str]:
    cards = [register.find_card(start) for start in ids]
    for name in map(parse_name, names):
        if not (holdings := register.active(name)):
            raise IbecardError(f"{name} has no active card", "see: ibecard authority list")
        cards += [holding.card_id for holding in holdings]
    return cards


@authority.command()
@folder_option
@click.option("--epoch", metavar="E|A..B", help="The epochs to send. [default: this and the next]")
@click.option("--out-dir", metavar="DIR", type=PATH, required=True, help="Where the files go.")
@click.option("--name", "names", multiple=True, help="Only this holder's cards.")
@_card_ids_option
@force_option
@json_option
def renew(
    path: Path,
    epoch: str | None,
    out_dir: Path,
    names: tuple[str, ...],
    ids: tuple[str, ...],
    force: bool,
    as_json: bool,
) -> None:
    """Write a file of further keys for each card that is not retired.

    Only that card can open it, so it may go by mail. Its holder runs `ibecard card load FILE`.

    \b
    Examples:
      ibecard authority renew --authority acme --epoch 2028 --out-dir outbox
      ibecard authority renew --authority acme --epoch 2020..2025 \\
          --name bob@example.org --out-dir outbox
    """
    folder = open_folder(path)
    register, epochs = folder.register, folder.public.epoch.expand(epoch)
    cards = renewing.cards_to_renew(register, _chosen(register, names, ids))
    files = {card: out_dir / renewing.renewal_name(register, card, epochs) for card in cards}
    for file in files.values():
        if file.exists() and not force:
            raise FileExists(file, "choose another folder, or add --force to replace it")
    unlocked = unlock(folder)
    out_dir.mkdir(parents=True, exist_ok=True)
    host_keys: dict[str, Path] = {}
    with Bar("Renewing", len(files)) as bar:
        for card_id, file in files.items():
            write_file(file, renewing.renew(unlocked, card_id, epochs), overwrite=force)
            if host_key := renewing.host_key_for(unlocked, card_id):
                host_key.save(host_keys.setdefault(card_id, file.with_suffix(".hostkey")))
            bar.advance()
    if as_json:
        renewals = [
            {"card_id": card_id, "names": list(register.by_card[card_id]), "file": str(file)}
            for card_id, file in files.items()
        ]
        show_json({"epochs": epochs, "renewals": renewals})
    span = folder.public.epoch.summarize(epochs)
    say(f"Wrote {counted(len(files), 'renewal file')} for {span} into {out_dir}.")
    if host_keys:
        say(f"Split keys: {counted(len(host_keys), '.hostkey file')} must go along, in private.")


@authority.command()
@folder_option
@click.option("--name", required=True, help="The name that FILE was encrypted to.")
@output_option
@force_option
@click.argument("file", type=PATH)
def recover(path: Path, name: str, output: Path | None, force: bool, file: Path) -> None:
    """Decrypt FILE without the card, and record that in the register.

    \b
    Example:
      ibecard authority recover --authority acme --name bob@example.org \\
          -o plan.pdf plan.pdf.age
    """
    name = parse_name(name)
    decrypt_path(file, output, Recovery(unlock(open_folder(path)), name, str(file)), force=force)
    say("The register records this recovery.")


@authority.command("change-passphrase")
@folder_option
def change_passphrase(path: Path) -> None:
    """Change the passphrase. Cards, files and shares stay valid.

    Scripts set IBECARD_PASSPHRASE and IBECARD_NEW_PASSPHRASE.

    \b
    Example:
      ibecard authority change-passphrase --authority acme
    """
    folder = open_folder(path)
    secrets = unlock(folder).secrets
    secrets.save(folder.path, ask_secret("New passphrase", "IBECARD_NEW_PASSPHRASE", twice=True))
    say("The passphrase is changed.")

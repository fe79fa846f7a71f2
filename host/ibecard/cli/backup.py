"""`ibecard authority backup` and `restore`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from shamir_mnemonic import Share

from ibecard.authority import backup as backups
from ibecard.authority import catching_up, publishing, restoring, shares
from ibecard.authority.folder import folder_of
from ibecard.authority.restoring import Records
from ibecard.authority.shares import Backup
from ibecard.authority.vault import Vault
from ibecard.cli.access import (
    ask_new_passphrase,
    ask_passphrase,
    open_folder,
    unlock,
    warn_if_weak,
)
from ibecard.cli.options import PATH, folder_option, reason_option, report_option
from ibecard.cli.output import report, say, show, show_error, warn
from ibecard.cli.renew import warn_of_doubt
from ibecard.ibe import copies
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.site import Site
from ibecard.util.errors import IbecardError
from ibecard.util.storage import REGISTER_FILE, SECRETS_FILE, clear_unfinished
from ibecard.util.text import counted


@click.command()
@folder_option
@click.option("--threshold", "-k", default=2, show_default=True, help="Shares needed to restore.")
@click.option("--shares", "-n", "count", default=3, show_default=True, help="Shares to make.")
@click.option("--out-dir", metavar="DIR", type=PATH, required=True, help="Where the files go.")
@reason_option
@report_option
def backup(path: Path, threshold: int, count: int, out_dir: Path, reason: str) -> None:
    """Split the secrets into SLIP-39 shares, and copy the register.

    \b
    Example:
      ibecard authority backup --authority acme -k 3 -n 5 --out-dir backup
    """
    shares.check_split(threshold, count)
    folder = open_folder(path)
    backups.backup_paths(out_dir, count)
    written = list(
        map(str, backups.write_backup(unlock(folder), out_dir, threshold, count, reason))
    )
    for file in written:
        show(file)
    report(threshold=threshold, files=written)
    say(f"Any {threshold} of the {count} shares restore the authority, with no passphrase.")
    say(f"Give each to another person, and keep {REGISTER_FILE} current, or publish.")


@click.command()
@folder_option
@click.option("--rehearse", is_flag=True, help="Only check the shares against authority.json.")
@click.option(
    "--register",
    "register_path",
    metavar="FILE",
    type=PATH,
    help="Your latest copy of the register.",
)
@click.option(
    "--from", "site", metavar="SITE|URL", help="Take the register from what you published."
)
@click.option("--force", is_flag=True, help="Replace secrets whose passphrase is lost.")
@reason_option
@report_option
@click.argument("files", metavar="[SHARE]...", type=PATH, nargs=-1)
def restore(
    path: Path,
    rehearse: bool,
    register_path: Path | None,
    site: str | None,
    force: bool,
    reason: str,
    files: tuple[Path, ...],
) -> None:
    """Rebuild an authority in DIR from share files, or from shares that you type.

    If DIR lacks only a sound register, give no shares: it then takes the passphrase.

    \b
    Examples:
      ibecard authority restore --authority acme --rehearse share-1.txt share-3.txt
      ibecard authority restore --authority acme --from site share-1.txt share-3.txt
      ibecard authority restore --authority acme --register register.jsonl
    """
    path, where = folder_of(path), Site.at(site) if site else None
    expected = PublicParameters.load(path) if rehearse else None
    share_files = tuple(file for file in files if file.name != REGISTER_FILE)  # as in backup/*
    clear_unfinished(path)
    has_vault = (path / SECRETS_FILE).exists() and not (files or force or rehearse)
    if register_only := has_vault and bool(register_path or site):
        public = PublicParameters.load(path)
        found = Backup(public, Vault(path, ask_passphrase(public)).secrets)
    else:
        found = shares.combine(_read_shares(share_files) if share_files else _ask_shares())
    public = found.public
    warn_if_weak(public.suite)
    if expected:
        restoring.rehearse(found, expected)
        show(f"These shares restore the authority {public.name}. Nothing was written.")
        report(name=public.name, fingerprint=public.fingerprint, restored=False)
        return
    restoring.check_target(path, found, replace_secrets=force or register_only)
    source = register_path or where or (path if (path / REGISTER_FILE).exists() else None)
    with TemporaryDirectory() as scratch:
        records = _records(found, register_path, where, files, Path(scratch, REGISTER_FILE))
        new = None if register_only else ask_new_passphrase("New passphrase", "IBECARD_PASSPHRASE")
        register = restoring.restore(path, found, new, records, reason)

    show(f"Restored the authority {public.name}.")
    show(f"Fingerprint: {public.fingerprint}")
    cards = sum(card.live for card in register.cards.values())
    in_doubt = catching_up.in_doubt(register)
    if source:
        say(f"The register, with {counted(cards, 'card')} in use, is from {source}.")
        say("Repeat any `retire`, `withdraw`, `close` and `issue` that came after that copy.")
    else:
        warn("the register is empty, so no card gets a renewal until `issue` has seen it again")
        say(f"If you have a copy: ibecard authority restore --authority {path} --register COPY")
    warn_of_doubt(in_doubt)
    about = {"name": public.name, "fingerprint": public.fingerprint, "restored": True}
    report(**about, cards=cards, in_doubt=in_doubt)


def _records(
    backup: Backup, named: Path | None, site: Site | None, shares: tuple[Path, ...], scratch: Path
) -> Records:
    others = list(dict.fromkeys(share.with_name(REGISTER_FILE) for share in shares))
    signed = [copies.known(backup.public.fingerprint)]
    if site:
        signed.append(site.public(backup.public))
        publishing.fetch_register(site, backup, scratch)
        others += [scratch] if named else []
    return Records(named or (scratch if site else None), others, list(filter(None, signed)))


def _read_shares(files: tuple[Path, ...]) -> dict[str, Share]:
    """Name every share that is mistyped, not only the first."""
    found, errors = {}, []
    for file in files:
        try:
            found[str(file)] = shares.read_share(file)
        except shares.BadShare as error:
            errors.append(error)
    for earlier in errors[:-1]:
        show_error(earlier)
    if errors:
        raise errors[-1]
    return found


def _ask_shares() -> dict[str, Share]:
    """Check each share as it is entered, until there are enough."""
    found: dict[str, Share] = {}
    while not found or len(found) < next(iter(found.values())).member_threshold:
        origin = f"entry {len(found) + 1}"
        say(f"Type a share's words, then an empty line ({origin}):")
        try:
            share = shares.parse_share(_paragraph(), origin)
            shares.check_together({**found, origin: share})
            found[origin] = share
        except shares.BadShare as error:
            if not sys.stdin.isatty():
                raise
            show_error(error)
    return found


def _paragraph() -> str:
    text = ""
    while (line := sys.stdin.readline()) and (line.strip() or not text.strip()):
        text += line
    if not text.strip():
        raise IbecardError("the input ended before there were enough shares", "give their files")
    return text

"""`ibecard authority backup` and `restore`."""

import sys
from pathlib import Path

import click
from shamir_mnemonic import Share

from ibecard.authority import backup as backups
from ibecard.authority import shares
from ibecard.authority.register import REGISTER_FILE, Register
from ibecard.cli.access import open_folder, unlock, warn_if_weak
from ibecard.cli.options import PATH, folder_option
from ibecard.cli.output import say, show, show_error, warn
from ibecard.cli.prompts import ask_secret
from ibecard.ibe.public import PublicParameters
from ibecard.util.errors import IbecardError
from ibecard.util.text import counted


@click.command()
@folder_option
@click.option("--threshold", "-k", default=2, show_default=True, help="Shares needed to restore.")
@click.option("--shares", "-n", "count", default=3, show_default=True, help="Shares to make.")
@click.option("--out-dir", metavar="DIR", type=PATH, required=True, help="Where the files go.")
def backup(path: Path, threshold: int, count: int, out_dir: Path) -> None:
    """Split the secrets into SLIP-39 shares, and copy the register.

    \b
    Example:
      ibecard authority backup --authority acme -k 3 -n 5 --out-dir backup
    """
    shares.check_split(threshold, count)
    folder = open_folder(path)
    backups.backup_paths(out_dir, count)
    for written in backups.write_backup(unlock(folder), out_dir, threshold, count):
        show(str(written))
    say(f"Any {threshold} of the {count} shares restore the authority, with no passphrase.")
    say(f"Give each to another person, and keep the copy of {REGISTER_FILE} up to date.")


@click.command()
@folder_option
@click.option("--rehearse", is_flag=True, help="Only check the shares against authority.json.")
@click.option(
    "--register",
    "register_path",
    metavar="FILE",
    type=PATH,
    help="Your latest copy of the register. [default: the one beside a SHARE]",
)
@click.option("--force", is_flag=True, help="Replace secrets whose passphrase is lost.")
@click.argument("files", metavar="[SHARE]...", type=PATH, nargs=-1)
def restore(
    path: Path, rehearse: bool, register_path: Path | None, force: bool, files: tuple[Path, ...]
) -> None:
    """Rebuild an authority in DIR from share files, or from shares that you type.

    \b
    Examples:
      ibecard authority restore --authority acme --rehearse share-1.txt share-3.txt
      ibecard authority restore --authority acme --register register.jsonl
    """
    expected = PublicParameters.load(path) if rehearse else None
    share_files = tuple(file for file in files if file.name != REGISTER_FILE)  # as in backup/*
    found = shares.combine(_read_shares(share_files) if share_files else _ask_shares())
    public = found.public
    warn_if_weak(public.suite)
    if expected:
        backups.rehearse(found, expected)
        show(f"These shares restore the authority {public.name}. Nothing was written.")
        return
    backups.check_target(path, found, replace_secrets=force)
    kept = (path / REGISTER_FILE).exists()
    register_path = register_path or backups.register_beside(list(files))
    copy = Register(register_path, public) if register_path and not kept else None
    passphrase = ask_secret("New passphrase", "IBECARD_PASSPHRASE", twice=True)
    backups.restore(path, found, passphrase, copy)
    show(f"Restored the authority {public.name}.")
    show(f"Fingerprint: {public.fingerprint}")
    if kept:
        say(f"The register in {path} stays as it was.")
    elif copy:
        say(f"The register, with {counted(len(copy.by_card), 'card')}, is from {copy.path}.")
        warn(f"repeat any `retire` and `issue` since {copy.last_change or 'the backup'}")
    else:
        warn("the register is empty, so `renew` knows no cards")
        say(f"Put your copy of {REGISTER_FILE} into {path}, or enter each card with `issue`.")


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

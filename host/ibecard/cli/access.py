"""Opening a card or an authority as every command does: with prompts and warnings."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ibecard.authority.folder import FOLDER_FILES, Folder, Unlocked
from ibecard.build.firmware import DEFAULT_CHIP, chips
from ibecard.card.spec import PIN_TRIES
from ibecard.cli.options import files_in_use, noted, tracer
from ibecard.cli.output import warn
from ibecard.cli.prompts import ask_secret, confirm
from ibecard.holder.held_card import HeldCard
from ibecard.ibe.modes import ON_CARD
from ibecard.ibe.public import PublicParameters, weakness
from ibecard.routes.address import Address
from ibecard.util.text import counted

chip_option = click.option(
    "--chip",
    type=click.Choice(chips()),
    help=f"The chip of a new emu: card. [default: {DEFAULT_CHIP}]",
)


def warn_if_weak(suite: str) -> None:
    if warning := weakness(suite):
        warn(warning)


@contextmanager
def open_holder(
    address: Address, mode: str = ON_CARD, host_key: Path | None = None
) -> Iterator[HeldCard]:
    with HeldCard(
        address,
        ask_pin,
        mode=mode,
        host_key=host_key,
        confirm_last_try=_confirm_last_try,
        trace=tracer(),
    ) as holder:
        files_in_use().extend(filter(None, (address.file, host_key)))
        warn_if_weak(holder.session.info().suite)
        yield holder


def ask_pin(tries_left: int) -> str:
    note = "" if tries_left == PIN_TRIES else f" ({counted(tries_left, 'try', 'tries')} left)"
    return ask_secret(f"Card PIN{note}", "IBECARD_PIN")


def _confirm_last_try(secret: str) -> bool:
    if not noted("last_try"):
        confirm(f"The {secret} has 1 try left, and a wrong one blocks it. Go on?", "--last-try")
    return True


def load_public(path: Path) -> PublicParameters:
    public = PublicParameters.load(path)
    warn_if_weak(public.suite)
    return public


def open_folder(path: Path) -> Folder:
    folder = Folder(path)
    files_in_use().extend(folder.path / name for name in FOLDER_FILES)
    warn_if_weak(folder.public.suite)
    return folder


def unlock(folder: Folder) -> Unlocked:
    prompt = f"Passphrase of the authority {folder.public.name}"
    return folder.unlock(ask_secret(prompt, "IBECARD_PASSPHRASE"))

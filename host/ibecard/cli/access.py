"""Opening a card or an authority as every command does: with prompts and warnings."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ibecard.authority.folder import Folder
from ibecard.authority.register import Register
from ibecard.authority.unlocked import Unlocked
from ibecard.authority.vault import check_new_passphrase
from ibecard.build.firmware import DEFAULT_CHIP, chips
from ibecard.card.spec import PIN_TRIES
from ibecard.cli.options import files_in_use, tracer
from ibecard.cli.output import noted, say, warn
from ibecard.cli.prompts import ask_secret, confirm
from ibecard.holder.held_card import HeldCard
from ibecard.holder.pin_pad import Asking
from ibecard.ibe.modes import ON_CARD
from ibecard.ibe.public import PublicParameters, weakness
from ibecard.routes.address import Address
from ibecard.util.storage import PUBLIC_FILE
from ibecard.util.text import counted

chip_option = click.option(
    "--chip",
    type=click.Choice(chips()),
    help=f"The chip of a new emu: card. [default: {DEFAULT_CHIP}]",
)


def warn_if_weak(suite: str) -> None:
    if warning := weakness(suite):
        warn(warning)


def held_card(address: Address, mode: str = ON_CARD, host_key: Path | None = None) -> HeldCard:
    asking = Asking(ask_pin, _confirm_last_try, ambient=True)
    return HeldCard(address, asking, mode=mode, host_key=host_key, trace=tracer())


@contextmanager
def open_holder(
    address: Address, mode: str = ON_CARD, host_key: Path | None = None
) -> Iterator[HeldCard]:
    files_in_use().extend(filter(None, (address.file, host_key)))
    with held_card(address, mode, host_key) as holder:
        warn_if_weak(holder.session.info().suite)
        yield holder


def ask_pin(tries_left: int) -> str:
    note = "" if tries_left == PIN_TRIES else f" ({counted(tries_left, 'try', 'tries')} left)"
    return ask_secret(f"Card PIN{note}", "IBECARD_PIN")


def _confirm_last_try(secret: str) -> bool:
    if not noted("last_try"):
        confirm(f"The {secret} has 1 try left, and a wrong one blocks it. Go on?", "--last-try")
    return True


def open_folder(path: Path) -> Folder:
    folder = Folder(path)
    warn_if_weak(folder.public.suite)
    return folder


def ask_passphrase(public: PublicParameters) -> str:
    return ask_secret(f"Passphrase of the authority {public.name}", "IBECARD_PASSPHRASE")


def unlock(folder: Folder) -> Unlocked:
    authority = Unlocked.open(folder, ask_passphrase(folder.public))
    gc.freeze()  # The register lives until the exit, and a large one is slow to search for garbage.
    if authority.migrated:
        say(f"{folder.path} now has a chained register and a signed {PUBLIC_FILE}.")
        say("Give senders that file, and see which cards need a renewal: ibecard authority list")
    return authority


def peek(folder: Folder) -> Register:
    """The register, without the passphrase."""
    register, unsigned = folder.peek()
    if unsigned:
        warn(f"the signature does not cover the register's last {counted(unsigned, 'line')}")
    return register


def ask_new_passphrase(prompt: str, variable: str) -> str:
    return check_new_passphrase(ask_secret(prompt, variable, twice=True))

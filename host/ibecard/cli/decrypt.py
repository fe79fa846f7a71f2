"""`ibecard decrypt`."""

from itertools import count
from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.files import Progress, decrypt_stream
from ibecard.age.streams import Writable
from ibecard.cli.access import held_card, open_holder
from ibecard.cli.batch import DECRYPTING, Job
from ibecard.cli.options import (
    PATH,
    card_option,
    chosen_mode,
    files_in_use,
    force_option,
    host_key_option,
    last_try_option,
    mode_option,
    out_dir_option,
    output_option,
    report_option,
    verbose_option,
)
from ibecard.cli.output import warn
from ibecard.cli.raw import raw_decryption
from ibecard.holder.wallet import Wallet
from ibecard.ibe.raw_forms import MAX_MESSAGE_BYTES
from ibecard.routes.address import Address

# Each turn at the card costs it a check of the PIN, so small files share one.
_SMALL_FILE_BYTES = 1 << 20
_FILES_IN_A_TURN = 16


@click.command()
@card_option
@mode_option
@host_key_option
@output_option
@out_dir_option
@click.option("--raw", is_flag=True, help="FILE is in the scheme's own form, binary or text.")
@click.option("--identity", metavar="ID", help="With --raw: which key, as text or hex:DIGITS.")
@click.option(
    "--decapsulate",
    "key_bytes",
    metavar="BYTES",
    type=click.IntRange(1, MAX_MESSAGE_BYTES),
    help="With --raw on sm9: FILE encapsulates a key of this length.",
)
@force_option
@last_try_option
@report_option
@verbose_option
@click.argument("files", metavar="[FILE|FOLDER]...", type=PATH, nargs=-1)
def decrypt(
    address: Address,
    mode: str | None,
    host_key: Path | None,
    output: Path | None,
    out_dir: Path | None,
    raw: bool,
    identity: str | None,
    key_bytes: int | None,
    force: bool,
    files: tuple[Path, ...],
) -> None:
    """Decrypt files, or standard input, with a card and one entry of its PIN.

    \b
    Examples:
      ibecard decrypt --card pcsc: -o plan.pdf plan.pdf.age
      ibecard decrypt --card emu:alice.card --out-dir plain inbox/
      ibecard decrypt --card pcsc: --mode blinded -o plan.pdf plan.pdf.age
    """
    job = Job(DECRYPTING, files, output, out_dir, force)
    if not raw and (identity is not None or key_bytes):
        raise click.UsageError("--identity and --decapsulate go with --raw.")
    mode = chosen_mode(mode, host_key)
    if raw:
        with open_holder(address, mode, host_key) as holder:
            job.run(raw_decryption(holder, identity, key_bytes))
        return
    files_in_use().extend(filter(None, (address.file, host_key)))
    begun = count(1)

    def work(path: Path, source: BinaryIO, target: Writable, progress: Progress) -> None:
        is_quick = job.has_only_files and path.stat().st_size < _SMALL_FILE_BYTES
        wallet.lingers = is_quick and next(begun) % _FILES_IN_A_TURN != 0
        decrypt_stream(source, target, wallet, progress=progress)

    with Wallet(address, lambda card: held_card(card, mode, host_key)) as wallet:
        try:
            job.run(work)
        finally:
            for warning in wallet.warnings():
                warn(warning)

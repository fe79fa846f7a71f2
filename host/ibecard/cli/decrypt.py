"""`ibecard decrypt`."""

from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.files import Progress, decrypt_stream
from ibecard.age.streams import Writable
from ibecard.cli.access import open_holder
from ibecard.cli.batch import DECRYPTING, Job
from ibecard.cli.options import (
    PATH,
    card_option,
    chosen_mode,
    force_option,
    host_key_option,
    last_try_option,
    mode_option,
    out_dir_option,
    output_option,
    report_option,
    verbose_option,
)
from ibecard.cli.raw import raw_decryption
from ibecard.cli.streams import STANDARD, await_input
from ibecard.ibe.raw_forms import MAX_MESSAGE_BYTES
from ibecard.routes.address import Address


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
    if not files or STANDARD in files:
        await_input()  # Whatever fills the pipe may need the card first.
    with open_holder(address, mode, host_key) as holder:

        def work(_: Path, source: BinaryIO, target: Writable, progress: Progress) -> None:
            decrypt_stream(source, target, holder, progress=progress)

        job.run(raw_decryption(holder, identity, key_bytes) if raw else work)

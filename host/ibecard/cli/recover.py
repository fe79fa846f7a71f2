"""`ibecard authority recover`."""

from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.files import Progress
from ibecard.age.streams import Writable
from ibecard.authority import recovery
from ibecard.cli.access import open_folder, unlock
from ibecard.cli.batch import DECRYPTING, Job
from ibecard.cli.options import (
    PATH,
    folder_option,
    force_option,
    out_dir_option,
    output_option,
    reason_option,
    report_option,
)
from ibecard.cli.output import say


@click.command()
@folder_option
@click.option("--name", required=True, help="The name that the files were encrypted to.")
@reason_option
@output_option
@out_dir_option
@force_option
@report_option
@click.argument("files", metavar="FILE|FOLDER...", type=PATH, nargs=-1, required=True)
def recover(
    path: Path,
    name: str,
    reason: str,
    output: Path | None,
    out_dir: Path | None,
    force: bool,
    files: tuple[Path, ...],
) -> None:
    """Decrypt files without the card, and record each in the register.

    \b
    Examples:
      ibecard authority recover --authority acme --name bob@example.org \\
          -o plan.pdf plan.pdf.age
      ibecard authority recover --authority acme --name bob@example.org \\
          --reason handover --out-dir plain archive/
    """
    job = Job(DECRYPTING, files, output, out_dir, force)
    authority = unlock(open_folder(path))

    def work(file: Path, source: BinaryIO, target: Writable, progress: Progress) -> None:
        details = {"file": str(file), "reason": reason}
        recovery.recover(authority, name, source, target, progress=progress, **details)

    job.run(work)
    say("The register records each recovery.")

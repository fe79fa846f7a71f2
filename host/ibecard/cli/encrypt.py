"""`ibecard encrypt`."""

import sys
from pathlib import Path
from typing import BinaryIO

import click

from ibecard.age.files import Progress
from ibecard.age.streams import Writable
from ibecard.cli.batch import ENCRYPTING, Job
from ibecard.cli.options import (
    PATH,
    force_option,
    offline_option,
    out_dir_option,
    output_option,
    report_option,
)
from ibecard.cli.output import say, warn
from ibecard.cli.streams import STANDARD, reading
from ibecard.ibe.public import PublicParameters
from ibecard.sender.recipients import Recipients
from ibecard.sender.routing import Router
from ibecard.util.decoding import decode
from ibecard.util.errors import IbecardError

_MAX_LIST_BYTES = 16 << 20


@click.command()
@click.option(
    "--authority",
    "authorities",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="An authority.json, besides those that you trust. May be repeated.",
)
@click.option(
    "--recipient",
    "-r",
    "texts",
    metavar="NAME",
    multiple=True,
    help="A name, or any age recipient. Repeat it for several.",
)
@click.option(
    "--recipients-file",
    "-R",
    "lists",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="A recipient on each line; # starts a comment line.",
)
@click.option("--epoch", metavar="E", help="Encrypt for this epoch instead of today's.")
@offline_option
@click.option("--armor", "--armour", "-a", is_flag=True, help="Write text, for pasting in mail.")
@click.option("--raw", is_flag=True, help="Write the scheme's own form, to one exact identity.")
@click.option("--der", is_flag=True, help="With --raw on sm9: write DER.")
@output_option
@out_dir_option
@force_option
@report_option
@click.argument("files", metavar="[FILE|FOLDER]...", type=PATH, nargs=-1)
def encrypt(
    authorities: tuple[Path, ...],
    texts: tuple[str, ...],
    lists: tuple[Path, ...],
    epoch: str | None,
    offline: bool,
    armor: bool,
    raw: bool,
    der: bool,
    output: Path | None,
    out_dir: Path | None,
    force: bool,
    files: tuple[Path, ...],
) -> None:
    """Encrypt files, or standard input, to names. It takes no card and no secret.

    Each address goes to the authority of its domain: see `ibecard trust`.

    \b
    Examples:
      ibecard encrypt -r alice@example.org -o plan.pdf.age plan.pdf
      ibecard encrypt -R team.txt --out-dir sealed reports/
      echo hello | ibecard encrypt --authority authority.json --armor \\
          -r alice@example.org -r bob@example.org
    """
    if not texts and not lists:
        raise click.UsageError("Missing option '--recipient' / '-r'.")
    if der and not raw:
        raise click.UsageError("--der goes with --raw.")
    if raw and (len(authorities) != 1 or len(texts) != 1 or lists or epoch or armor):
        raise click.UsageError("--raw takes --authority and one -r, and no --epoch or --armor.")
    if output is None and not out_dir and not armor and sys.stdout.isatty():
        raise click.UsageError("The output is binary: give -o OUT, or --armor for text.")
    if STANDARD in lists and STANDARD in (files or [STANDARD]):
        raise click.UsageError("Standard input cannot hold both the recipients and the file.")
    job = Job(ENCRYPTING, files, output, out_dir, force)
    given = list(map(PublicParameters.load, authorities))
    if raw:
        from ibecard.cli.raw import raw_encryption  # A sender need not wait for the card's code.

        job.run(raw_encryption(given[0], texts[0], der=der))
        return
    router = Router(given, warn, offline=offline)
    recipients = Recipients(
        [*texts, *(line for one in lists for line in _lines(one))], router, epoch
    )
    for public in router.untrusted(recipients.readers):
        say(f"Authority {public.name}, not on your trust list: fingerprint {public.fingerprint}")

    def work(_: Path, source: BinaryIO, target: Writable, progress: Progress) -> None:
        recipients.encrypt(source, target, armor=armor, progress=progress)

    readers = [
        {"name": one.label.name, "epoch": one.label.stamp, "authority": one.authority.fingerprint}
        for one in recipients.readers
    ]
    job.run(work, recipients=readers)


def _lines(path: Path) -> list[str]:
    with reading(path) as source:
        if len(data := source.read(_MAX_LIST_BYTES + 1)) > _MAX_LIST_BYTES:
            raise IbecardError(f"{path} is too large for a list of recipients", "check the file")
    lines = [line.strip() for line in decode(data).splitlines()]
    if any("\ufffd" in line for line in lines if not line.startswith("#")):
        raise IbecardError(f"{path} is not UTF-8", "save it as UTF-8")
    if found := [line for line in lines if line and not line.startswith("#")]:
        return found
    raise IbecardError(f"{path} lists no recipient", "put one on each line")

"""`ibecard encrypt`, `decrypt` and `inspect`."""

import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import click

from ibecard.age.header import read_header
from ibecard.age.wrapped_key import STANZA_TYPE, wrapped_keys
from ibecard.card.errors import BadCiphertext, CardError
from ibecard.card.transport import TransportError
from ibecard.cli.access import load_public, open_holder, warn_if_weak
from ibecard.cli.options import (
    PATH,
    card_option,
    chosen_mode,
    force_option,
    host_key_option,
    json_option,
    last_try_option,
    mode_option,
    output_option,
    verbose_option,
)
from ibecard.cli.output import say, show, show_error, show_json
from ibecard.cli.prompts import NoTerminal
from ibecard.cli.raw import decrypt_raw, encrypt_raw
from ibecard.cli.streams import (
    STANDARD,
    await_input,
    bar_for,
    blaming,
    decrypt_path,
    reading,
    writing,
)
from ibecard.ibe.public import PublicParameters
from ibecard.ibe.raw_forms import MAX_MESSAGE_BYTES
from ibecard.routes.address import Address
from ibecard.sender.recipients import Recipients
from ibecard.util.errors import IbecardError
from ibecard.util.text import counted

_SUFFIXES = ".age", ".asc"


@click.command()
@click.option("--authority", metavar="FILE", type=PATH, help="The names' authority.json.")
@click.option(
    "--recipient",
    "-r",
    "texts",
    metavar="NAME",
    multiple=True,
    required=True,
    help="A name, or any age recipient. Repeat it for several.",
)
@click.option("--epoch", metavar="E", help="Encrypt for this epoch instead of today's.")
@click.option("--armor", "--armour", "-a", is_flag=True, help="Write text, for pasting in mail.")
@click.option("--raw", is_flag=True, help="Write the scheme's own form, to one exact identity.")
@click.option("--der", is_flag=True, help="With --raw on sm9: write DER.")
@output_option
@force_option
@click.argument("file", type=PATH, default="-")
def encrypt(
    authority: Path | None,
    texts: tuple[str, ...],
    epoch: str | None,
    armor: bool,
    raw: bool,
    der: bool,
    output: Path | None,
    force: bool,
    file: Path,
) -> None:
    """Encrypt FILE, or standard input, to names. It takes no card and no secret.

    \b
    Examples:
      ibecard encrypt --authority authority.json -r alice@example.org \\
          -o plan.pdf.age plan.pdf
      echo hello | ibecard encrypt --authority authority.json --armor \\
          -r alice@example.org -r bob@example.org
    """
    if der and not raw:
        raise click.UsageError("--der goes with --raw.")
    if raw:
        if not authority or len(texts) > 1 or epoch or armor:
            raise click.UsageError("--raw takes --authority and one -r, and no --epoch or --armor.")
        if output is None and sys.stdout.isatty():
            raise click.UsageError("The output is binary: give -o OUT.")
        encrypt_raw(load_public(authority), texts[0], file, output, der=der, force=force)
        return
    if output is None and not armor and sys.stdout.isatty():
        raise click.UsageError("The output is binary: give -o OUT, or --armor for text.")
    recipients = Recipients(texts, PublicParameters.load(authority) if authority else None, epoch)
    for suite in {recipient.authority.suite for recipient in recipients.named}:
        warn_if_weak(suite)
    with (
        reading(file) as source,
        writing(output, file, force=force, private=False) as target,
        bar_for(file, source, target) as bar,
    ):
        recipients.encrypt(source, target, armor=armor, progress=bar.advance)


@click.command()
@card_option
@mode_option
@host_key_option
@output_option
@click.option("--out-dir", metavar="DIR", type=PATH, help="Write each FILE here, less its .age.")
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
@verbose_option
@click.argument("files", metavar="[FILE]...", type=PATH, nargs=-1)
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
    """Decrypt each FILE, or standard input, with a card and one entry of its PIN.

    \b
    Examples:
      ibecard decrypt --card pcsc: -o plan.pdf plan.pdf.age
      ibecard decrypt --card emu:alice.card --out-dir plain inbox/*.age
      ibecard decrypt --card pcsc: --mode blinded -o plan.pdf plan.pdf.age
    """
    if out_dir and (output or not files or STANDARD in files):
        raise click.UsageError("--out-dir takes named files, and no -o.")
    if len(files) > 1 and not out_dir:
        raise click.UsageError("Several files need --out-dir DIR.")
    if not raw and (identity is not None or key_bytes):
        raise click.UsageError("--identity and --decapsulate go with --raw.")
    mode = chosen_mode(mode, host_key)
    if not files or STANDARD in files:
        await_input()  # Whatever fills the pipe may need the card first.
    with open_holder(address, mode, host_key) as holder:

        def decrypt_one(path: Path, target: Path | None) -> None:
            if raw:
                decrypt_raw(holder, identity, key_bytes, path, target, force=force)
            else:
                decrypt_path(path, target, holder, force=force)

        if out_dir:
            _decrypt_all(list(dict.fromkeys(files)), out_dir, decrypt_one)
        else:
            decrypt_one(files[0] if files else STANDARD, output)


def _decrypt_all(
    files: list[Path], folder: Path, decrypt_one: Callable[[Path, Path], None]
) -> None:
    """Go on past a bad file, but not past a refused PIN or a lost card."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = {path.resolve(): path for path in files}
    done = failed = 0
    for path in files:
        output = folder / (path.stem if path.suffix.lower() in _SUFFIXES else f"{path.name}.out")
        try:
            if other := taken.get(output.resolve()):
                raise IbecardError(
                    f"{path} would become {output}, and so replace {other} or its plaintext",
                    "decrypt it by itself, with -o",
                )
            decrypt_one(path, output)
        except (IbecardError, OSError) as error:
            show_error(error)
            failed += 1
            is_the_files_fault = isinstance(error, BadCiphertext)
            if (
                isinstance(error, CardError | TransportError | NoTerminal)
                and not is_the_files_fault
            ):
                break
        else:
            taken[output.resolve()] = path
            done += 1
    rest = {"failed": failed, "not tried": len(files) - done - failed}
    notes = "".join(f", {number:,} {what}" for what, number in rest.items() if number)
    say(f"Decrypted {done:,} of {counted(len(files), 'file')} into {folder}{notes}.")
    if failed:
        sys.exit(1)


@click.command()
@json_option
@click.argument("file", type=PATH, default="-")
def inspect(as_json: bool, file: Path) -> None:
    """Show which authority and epoch FILE needs. Names are not written in it.

    \b
    Example:
      ibecard inspect plan.pdf.age
    """
    with reading(file) as source, blaming(file):
        header = read_header(source)
        keys = wrapped_keys(header.stanzas)
    kinds = [stanza.type for stanza in header.stanzas]
    # Grease is a random stanza that keeps parsers tolerant.
    others = [kind for kind in kinds if kind != STANZA_TYPE and not kind.endswith("-grease")]
    if as_json:
        ours = [{"authority": key.authority_id, "epoch": key.epoch, "tag": key.tag} for key in keys]
        show_json({"armor": header.armored, "recipients": ours, "other_recipients": others})
        return
    show(f"{file}: an age file{', in ASCII armour' if header.armored else ''}, for")
    for (authority, epoch), count in Counter((key.authority_id, key.epoch) for key in keys).items():
        show(f"  {counted(count, 'name')} of authority {authority}, epoch {epoch}")
    for kind, count in Counter(others).items():
        show(f"  {counted(count, 'age recipient')} of the type {kind}")

"""The options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ibecard.cli.output import noted, say
from ibecard.ibe.modes import MODES, ON_CARD, SPLIT_KEY

if TYPE_CHECKING:
    from ibecard.routes.address import Address

PATH = click.Path(path_type=Path, readable=False, allow_dash=True)
"""Unchecked: a file that cannot be used is a failure with a hint, not wrong usage."""

CARD_FORMS = "emu:FILE, pcsc:[READER], qemu:FILE or jcardsim:FILE."


def _note(ctx: click.Context, parameter: click.Parameter, value: bool) -> bool:
    if value:
        ctx.meta[f"ibecard.{parameter.name}"] = True
    return value


def parse_card(_: click.Context, __: click.Parameter, text: str | None) -> "Address | None":
    from ibecard.routes.address import Address  # `--help` needs no route.

    return None if text is None else Address.parse(text)


def files_in_use() -> list[Path]:
    """The card's files that this command has opened. No output replaces one."""
    files: list[Path] = click.get_current_context().meta.setdefault("ibecard.files", [])
    return files


def tracer() -> Callable[[str], None] | None:
    return say if noted("verbose") else None


def chosen_mode(mode: str | None, host_key: Path | None) -> str:
    mode = mode or (SPLIT_KEY if host_key else ON_CARD)
    if (mode == SPLIT_KEY) != bool(host_key):
        raise click.UsageError("--mode split-key and --host-key FILE go together.")
    return mode


_json = partial(
    click.option,
    "--json",
    "as_json",
    is_flag=True,
    callback=_note,
    help="Print JSON, for programs.",
)
json_option = _json()
report_option = _json(expose_value=False)
"""For a command that calls `output.report`."""

reason_option = click.option("--reason", default="", help="A note for the register.")

offline_option = click.option(
    "--offline",
    is_flag=True,
    envvar="IBECARD_OFFLINE",
    help="Fetch nothing, and use an authority's file however old it is.",
)

force_option = click.option("--force", is_flag=True, help="Replace output files that exist.")

yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask for confirmation.")

verbose_option = click.option(
    "--verbose",
    "-v",
    is_flag=True,
    expose_value=False,
    callback=_note,
    help="Trace the APDUs, with secrets masked.",
)

last_try_option = click.option(
    "--last-try",
    is_flag=True,
    expose_value=False,
    callback=_note,
    help="Use the last try before the PIN or PUK blocks, without asking.",
)

card_option = click.option(
    "--card",
    "address",
    metavar="CARD",
    envvar="IBECARD_CARD",
    show_envvar=True,
    required=True,
    callback=parse_card,
    help=CARD_FORMS,
)

mode_option = click.option(
    "--mode",
    type=click.Choice(list(MODES)),
    help="Who computes the pairing. [default: on-card, or with --host-key split-key]",
)

host_key_option = click.option(
    "--host-key", metavar="FILE", type=PATH, help="The host's halves of the card's split keys."
)

folder_option = click.option(
    "--authority", "path", metavar="DIR", type=PATH, required=True, help="The authority's folder."
)

output_option = click.option(
    "--output", "-o", metavar="OUT", type=PATH, help="Write here, not to standard output."
)

out_dir_option = click.option(
    "--out-dir", metavar="DIR", type=PATH, help="Write here, and keep the tree of each FOLDER."
)

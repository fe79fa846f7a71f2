"""`ibecard firmware`: an image, for those who put it on a chip."""

from pathlib import Path

import click

from ibecard.build.firmware import DEFAULT_CHIP, DEFAULT_SUITE, Image, chips, suite_choices
from ibecard.cli.options import PATH, report_option
from ibecard.cli.output import report, say

suite_option = click.option(
    "--suite",
    type=click.Choice(suite_choices()),
    default=DEFAULT_SUITE,
    show_default=True,
)
chip_option = click.option(
    "--chip", type=click.Choice(chips()), default=DEFAULT_CHIP, show_default=True
)


@click.group()
def firmware() -> None:
    """Write the card's firmware out as plain C."""


@firmware.command()
@suite_option
@chip_option
@click.option(
    "--no-delegation",
    is_flag=True,
    help="Leave out the modes in which the host computes the pairing.",
)
@report_option
@click.argument("folder", metavar="DIR", type=PATH)
def export(suite: str, chip: str, no_delegation: bool, folder: Path) -> None:
    """Write one image's C and assembly, with a Makefile, into a new or empty folder.

    Building them needs make and a C compiler, and neither Python nor zig.

    \b
    Example:
      ibecard firmware export --chip native card-c && make -C card-c
    """
    Image(suite, chip).export(folder, delegation=not no_delegation)
    say(f"Wrote {suite} for {chip} to {folder}. Its README.md says how to build it.")
    report(suite=suite, chip=chip, folder=str(folder))

"""`ibecard lab delegation`."""

import math
from dataclasses import asdict
from pathlib import Path

import click

from ibecard.build import firmware
from ibecard.cli.bench import show_grid
from ibecard.cli.options import PATH, force_option, json_option
from ibecard.cli.output import say, show, show_json, warn
from ibecard.emulator.counts import DEFAULT_MHZ
from ibecard.lab.bench.chart import require_matplotlib
from ibecard.lab.delegation import tables
from ibecard.lab.delegation.links import Link, parse_link
from ibecard.lab.delegation.survey import SUITES, emulated_chips, runs_on, survey
from ibecard.lab.delegation.verdict import Setting, Verdict
from ibecard.util.errors import IbecardError
from ibecard.util.storage import FileExists, write_file


def _link(_: click.Context, __: click.Parameter, text: str) -> Link:
    try:
        return parse_link(text)
    except IbecardError as error:
        raise click.BadParameter(str(error)) from None


def _a_number(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):  # which passes any FloatRange
        raise click.BadParameter("give a number")
    return value


@click.command()
@click.option(
    "--suite",
    "suites",
    type=click.Choice(firmware.suite_choices()),
    metavar="SUITE",
    multiple=True,
    help="Only this suite. May be repeated.",
)
@click.option(
    "--chip",
    "chips",
    type=click.Choice(firmware.chips()),
    multiple=True,
    help="Only this chip. May be repeated.",
)
@click.option(
    "--clock",
    metavar="MHZ",
    type=click.FloatRange(1, 1000),
    default=DEFAULT_MHZ,
    show_default=True,
    callback=_a_number,
    help="The card's clock.",
)
@click.option(
    "--link",
    metavar="LINK",
    default="115k",
    show_default=True,
    callback=_link,
    help="9600, 115k, contactless, usb, or a contact link's bits a second.",
)
@click.option(
    "--terminal-ms",
    metavar="MS",
    type=click.FloatRange(0, 1e6),
    callback=_a_number,
    help="The terminal's time for a decryption. [default: as measured here]",
)
@click.option("--report", metavar="FILE", type=PATH, help="Also write one HTML page with charts.")
@force_option
@json_option
def delegation(
    suites: tuple[str, ...],
    chips: tuple[str, ...],
    clock: float,
    link: Link,
    terminal_ms: float | None,
    report: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Run every mode of decryption, and name the fastest.

    The first run compiles an image for each suite and chip, which takes minutes for all of them.

    \b
    Examples:
      ibecard lab delegation --suite bls12-381 --chip smartmips --link 9600
      ibecard lab delegation --report delegation.html
    """
    if report:
        _check_report(report, force)
    setting = Setting(clock, link, None if terminal_ms is None else terminal_ms / 1000)
    verdicts = []
    for chip in dict.fromkeys(chips or emulated_chips()):
        for suite in (name for name in dict.fromkeys(suites or SUITES) if runs_on(name, chip)):
            try:
                verdicts.append(verdict := Verdict(survey(suite, chip), setting))
            except IbecardError as error:
                if suites and chips:
                    raise
                warn(f"left out {suite} on {chip}: {error}; {error.hint}")
                continue
            if not as_json:
                show_grid(f"{suite} on {chip}", tables.outcome(verdict), tables.costs(verdict))
                show()
    if not verdicts:
        raise IbecardError("none of these suites ran on these chips", "try --chip smartmips")

    if as_json:
        results = [verdict.as_json() for verdict in verdicts]
        show_json({"clock_mhz": clock, "link": asdict(link), "results": results})
    else:
        click.echo(click.wrap_text(f"For {setting}. {tables.NOTE}", 100))
    if report:
        from ibecard.lab.delegation.report import page  # which imports matplotlib

        write_file(report, page(verdicts).encode(), overwrite=force)
        say(f"Wrote {report}.")


def _check_report(path: Path, force: bool) -> None:
    """Before minutes of measuring."""
    require_matplotlib()
    if path.is_dir() or not path.parent.is_dir():
        raise IbecardError(f"{path} cannot become a file", "name a file in a folder that exists")
    if path.exists() and not force:
        raise FileExists(path, "choose another name, or add --force to replace it")

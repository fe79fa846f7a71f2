"""`ibecard lab bench`."""

import shutil
from contextlib import closing
from pathlib import Path

import click

from ibecard.build import firmware
from ibecard.cli.options import json_option
from ibecard.cli.output import show_json, warn
from ibecard.lab.bench import chart, papers
from ibecard.lab.bench.measure import Bench
from ibecard.lab.bench.table import Table
from ibecard.util.errors import IbecardError
from ibecard.util.storage import write_file

_UNLIMITED = 1000  # columns: a table may outgrow the terminal, but no figure is ever cut


def _chart_path(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path is None:
        return None
    if path.suffix[1:].lower() not in chart.FORMATS:
        raise click.BadParameter(f"its name must end in .{', .'.join(chart.FORMATS)}")
    if path.exists():
        raise click.BadParameter(f"{click.format_filename(path)} exists already")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {click.format_filename(path.parent)}")
    chart.require_matplotlib()
    return path


@click.command()
@click.option(
    "--paper",
    "chosen",
    type=click.Choice(papers.names()),
    multiple=True,
    help="Only this paper's tables. May be repeated.",
)
@click.option(
    "--suite",
    "suites",
    type=click.Choice(firmware.suite_choices()),
    metavar="SUITE",
    multiple=True,
    help="Only this suite's rows. May be repeated.",
)
@click.option("--profile", is_flag=True, help="Add each operation's cycles by function.")
@click.option(
    "--chart",
    "picture",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_chart_path,
    help="Also draw the main tables into a new .png, .svg or .pdf file.",
)
@json_option
def bench(
    chosen: tuple[str, ...],
    suites: tuple[str, ...],
    profile: bool,
    picture: Path | None,
    as_json: bool,
) -> None:
    """Measure the papers' tables again, with their figures beside ours.

    The first run compiles the images that it needs, which takes a few seconds each. Cycles come
    from a model of the chip, not from a card.

    \b
    Example:
      ibecard lab bench --paper smartcard --chart pairings.png
    """
    results: list[tuple[str, Table]] = []
    with closing(Bench(suites, profile=profile)) as measurer:
        for paper in dict.fromkeys(chosen or papers.names()):
            try:
                for table in papers.tables(paper, measurer):
                    results.append((paper, table))
                    if not as_json:
                        _show(paper, table)
            except IbecardError as error:
                if chosen:
                    raise
                cause = "; ".join(filter(None, (str(error), error.hint)))
                warn(f"the {paper} paper's tables are incomplete: {cause}")
    if not results:
        raise IbecardError("there is no table for that choice", "leave out --suite or --paper")
    if as_json:
        show_json({"tables": [{"paper": paper, **table.as_json()} for paper, table in results]})
    if picture:
        tables = [table for _, table in results]
        write_file(picture, chart.render(tables, picture.suffix[1:].lower()))


def _show(paper: str, table: Table) -> None:
    show_grid(table.title, f"[{paper}]", table.cells())
    click.echo(click.wrap_text(table.note, min(shutil.get_terminal_size().columns, 100)) + "\n")


def show_grid(title: str, remark: str, cells: list[list[str]]) -> None:
    import rich.box  # Slow to import, and of no use to `--help`.
    import rich.console
    import rich.table
    from rich.text import Text

    headings, *rows = cells
    grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    grid.collapse_padding = True
    for heading in headings:
        style = "dim" if heading == "paper" else ""
        grid.add_column(Text(heading), justify="right" if grid.columns else "left", style=style)
    for row in rows:
        grid.add_row(*map(Text, row))
    console = rich.console.Console(width=_UNLIMITED)
    console.print(Text.assemble((title, "bold"), (f"  {remark}", "dim")), grid)

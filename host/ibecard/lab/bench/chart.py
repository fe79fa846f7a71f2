"""Tables as a picture, one panel each. Only `render` needs matplotlib."""

import io
import textwrap
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from ibecard.lab.bench.table import Table
from ibecard.util.errors import IbecardError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("png", "svg", "pdf")
OURS, PAPER = "#1f6fb2", "#c3c7cc"

_WIDTH, _ROW_HEIGHT, _MARGIN = 9.0, 0.4, 1.2  # inches
_BAR = 0.38  # of a row
_NOTE_CHARACTERS = 110
STYLE: dict[Any, object] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ibecard",  # the same figures give the same file
}


def bars(axes: "Axes", table: Table) -> None:
    """The first column: a bar for our figure, and one under it for the paper's."""
    from matplotlib.ticker import EngFormatter

    column = table.columns[0]
    for at, row in enumerate(table.rows):
        figure = row.figures[0]
        gap = 0 if figure.ours is None or figure.paper is None else _BAR / 2
        share = "" if figure.ratio is None else f"  ({figure.ratio:.0%} of the paper's)"
        for value, place, colour, name, remark in (
            (figure.ours, at - gap, OURS, "ibecard", share),
            (figure.paper, at + gap, PAPER, "the paper", ""),
        ):
            if value is not None:
                bar = axes.barh(place, value, _BAR, color=colour, label=name)
                axes.bar_label(bar, [column.text(value) + remark], padding=3, fontsize=8)

    axes.set_yticks(range(len(table.rows)), [row.label for row in table.rows])
    axes.set_ylim(len(table.rows) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.margins(x=0.18)
    axes.set_xlabel(column.title)
    if axes.get_xlim()[1] > 10_000:
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    handles, names = axes.get_legend_handles_labels()
    one_each = dict(zip(names, handles, strict=True))
    beside_title: dict[str, Any] = {
        "loc": "lower right",
        "bbox_to_anchor": (1, 1),
        "borderaxespad": 0,
    }
    axes.legend(one_each.values(), one_each.keys(), ncols=2, **beside_title)


def _add_note(axes: "Axes", note: str) -> None:
    text = textwrap.fill(note, _NOTE_CHARACTERS)
    below_label: dict[str, Any] = {
        "xycoords": ("axes fraction", axes.xaxis.label),
        "textcoords": "offset points",
    }
    axes.annotate(text, (0, 0), (0, -4), va="top", fontsize=7.5, color="dimgrey", **below_label)


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise IbecardError("a chart needs matplotlib", "install ibecard with its extra `lab`")


def render(tables: Sequence[Table], file_format: str) -> bytes:
    """Draw those of the tables that have a chart."""
    require_matplotlib()
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    panels = [(table, table.chart) for table in tables if table.chart]
    if not panels:
        raise IbecardError("none of these tables has a chart", "choose another paper or suite")
    heights = [_MARGIN + _ROW_HEIGHT * max(len(table.rows), 3) for table, _ in panels]
    with rc_context(STYLE):
        figure = Figure((_WIDTH, sum(heights)), dpi=150, layout="constrained")
        grid = figure.add_gridspec(len(panels), height_ratios=heights)
        for at, (table, draw) in enumerate(panels):
            axes = figure.add_subplot(grid[at])
            axes.set_title(table.title)
            draw(axes, table)
            _add_note(axes, table.note)
        picture = io.BytesIO()
        undated = {"Date": None} if file_format == "svg" else None
        figure.savefig(picture, format=file_format, metadata=undated)
    return picture.getvalue()

"""Charts, coloured tables and formulas, drawn by Matplotlib with no window and no global state."""

import io
import warnings
from collections.abc import Iterator
from colorsys import hsv_to_rgb
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.mathtext import math_to_image
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from properties.core.text import visible
from properties.reports.document import Chart, Picture, Series, Toned, number, text_of

Format = Literal["svg", "pdf", "png"]

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's colours, which stay apart for colour-blind readers."""

SHADES = {"positive": "#fbd9b5", "negative": "#cfe3f3"}

_MARKERS = "osD^vP*X<>ph"
_MOST_MARKERS = 24
_STYLE = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
    "mathtext.fontset": "dejavusans",
}
# Without a date, the same results give the same bytes.
_METADATA: dict[str, dict[str, Any]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": {"CreationDate": None},
    "png": {"Software": None},
}


def draw(figure: Chart | Picture, kind: Format, *, for_browser: bool = False) -> bytes:
    """A file's content. A browser sets the text itself, and has fonts for every script."""
    image = io.BytesIO()
    with _styled({"svg.hashsalt": figure.name, "svg.fonttype": "none" if for_browser else "path"}):
        canvas = _chart(figure) if isinstance(figure, Chart) else _picture(figure)
        canvas.savefig(image, format=kind, metadata=_METADATA[kind], bbox_inches="tight")
    return image.getvalue()


def typeset(latex: str) -> bytes:
    """A formula as SVG."""
    image = io.BytesIO()
    with _styled({"svg.hashsalt": "formula", "savefig.transparent": True}):
        font = FontProperties(size=13, math_fontfamily="cm")
        math_to_image(f"${latex}$", image, font, format="svg")
    return image.getvalue()


@contextmanager
def _styled(settings: dict[str, Any]) -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE | settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        warnings.filterwarnings("ignore", "overflow encountered")
        yield


def _chart(chart: Chart) -> Figure:
    canvas = Figure(figsize=(5.2, 3.3))
    axes = canvas.subplots()
    sparse = all(len(series.x) <= _MOST_MARKERS for series in chart.series)
    handles = [_plot(axes, series, sparse) for series in chart.series]
    x = np.concatenate([series.x for series in chart.series])
    y = np.concatenate([[*series.y, *series.low] for series in chart.series])
    if chart.log_x:
        axes.set_xscale("log")
        _label_plainly(axes.xaxis)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=bool((x % 1 == 0).all()), min_n_ticks=1))
    if chart.log_y and y.min() > 0:
        axes.set_yscale("log")
        _label_plainly(axes.yaxis)
    else:
        if chart.log_y:
            axes.set_yscale("symlog", linthresh=1)
        axes.autoscale()
        axes.set_ylim(bottom=min(0, y.min()))
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    # The names are filled in afterwards: a legend drops one that starts with "_", and reads "$".
    legend = axes.legend(handles, "x" * len(handles), loc="upper left", bbox_to_anchor=(1.01, 1))
    for entry, series in zip(legend.get_texts(), chart.series, strict=True):
        entry.set(text=visible(series.label), parse_math=False)
    return canvas


def _label_plainly(axis: Axis) -> None:
    """A logarithmic axis of few decades reads 10, 20, 50, 100."""
    low, high = axis.get_view_interval()
    if high < 300 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_major_formatter(lambda value, _: number(float(value)))
    axis.set_minor_formatter(NullFormatter())


def appearance(index: int) -> tuple[str, Any]:
    """A colour and a marker that no other index has."""
    # Past the palette, steps of the golden angle keep any number of hues apart.
    hue, brightness = (0.75 + 0.381966 * (index - len(PALETTE))) % 1, 0.5 + 0.15 * (index % 3)
    color = PALETTE[index] if index < len(PALETTE) else to_hex(hsv_to_rgb(hue, 0.8, brightness))
    turn, points = divmod(index - len(_MARKERS), 5)
    return color, _MARKERS[index] if index < len(_MARKERS) else (3 + points, 1, 23 * turn + 11)


def _plot(axes: Axes, series: Series, sparse: bool) -> Any:
    color, marker = ("#666666", "o") if series.color is None else appearance(series.color)
    marked = series.style == "points" or (series.style == "line" and sparse)
    if series.low:
        axes.vlines(series.x, series.low, series.high, color=color, linewidth=1, alpha=0.6)
    (line,) = axes.plot(
        series.x,
        series.y,
        color=color,
        linestyle={"line": "-", "dashed": "--", "points": ""}[series.style],
        linewidth=1.1 if series.style == "dashed" else 1.5,
        marker=marker if marked else "_" if len(series.x) == 1 else "",
        markersize=4.5 if marked else 24,
        clip_on=False,
    )
    return line


def _picture(picture: Picture) -> Figure:
    rows = [picture.columns, *picture.rows]
    canvas = Figure(figsize=(0.1, 0.25 * len(rows)))
    axes = canvas.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    grid = axes.table(
        [[f" {text_of(cell, picture.digits)} " for cell in row] for row in rows],
        cellLoc="center",
        loc="center",
    )
    grid.auto_set_font_size(False)
    grid.auto_set_column_width(range(len(picture.columns)))
    for (row, column), box in grid.get_celld().items():
        cell = rows[row][column]
        shade = SHADES.get(cell.tone, "white") if isinstance(cell, Toned) else "white"
        box.set(facecolor=shade, edgecolor="white", height=1 / len(rows))
        box.get_text().set_parse_math(False)
    return canvas

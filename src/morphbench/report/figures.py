"""The report's figures. Margins are set by hand, since a layout engine would double the time to draw them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from morphbench.planning.embeddings import BASELINE
from morphbench.report.entrants import Entrant
from morphbench.report.exhibits import Grid, Panel, Series, cell_text

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "morphbench",
    # Many publishers refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "font.size": 8.5,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "xtick.color": "#888888",
    "ytick.color": "#888888",
    "xtick.labelcolor": "#222222",
    "ytick.labelcolor": "#222222",
}
_ROW = 0.21
"""Inches, as are all sizes here."""
Entrants = dict[str, Entrant]


def _room(labels: Sequence[str]) -> float:
    return 0.3 + 0.075 * max(map(len, labels))


def _canvas(width: float, height: float, left: float, right: float, below: float, above: float) -> Figure:
    figure = Figure((left + width + right, below + height + above))
    whole_width, whole_height = figure.get_size_inches()
    figure.subplots_adjust(left / whole_width, below / whole_height, 1 - right / whole_width, 1 - above / whole_height)
    return figure


def _look(entrant: Entrant) -> dict[str, Any]:
    fill = "white" if entrant.finetuned else entrant.colour
    return {"color": entrant.colour, "marker": entrant.marker, "markerfacecolor": fill, "markersize": 5}


def heat_map(grid: Grid) -> Figure:
    width, slant = 0.52 * len(grid.columns), 0.7 * _room(grid.columns)
    axes = _canvas(width, _ROW * 1.15 * len(grid.rows), _room(grid.rows), slant, 0.1, slant + 0.1).subplots()
    fills = np.ones((len(grid.rows), len(grid.columns), 3))
    for (row, column), cell in grid.cells.items():
        r, c = grid.rows.index(row), grid.columns.index(column)
        fills[r, c] = to_rgb(cell.fill)
        weight = "bold" if cell.leads else "normal"
        axes.text(c + 0.5, r + 0.55, cell_text(cell.value), ha="center", va="center", weight=weight)
    axes.pcolormesh(fills, edgecolors="white", linewidth=1)
    axes.xaxis.tick_top()
    axes.set_xticks(np.arange(len(grid.columns)) + 0.5, grid.columns, rotation=40, ha="left", rotation_mode="anchor")
    axes.set_yticks(np.arange(len(grid.rows)) + 0.5, grid.rows)
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return axes.figure.figure


def interval_plot(names: list[str], panels: list[Panel], measure: str, entrants: Entrants) -> Figure:
    """A row for each of `names`. The baseline is a dashed line."""
    names = [name for name in names if name != BASELINE] or names
    width = 3.2 if len(panels) == 1 else 1.8 * len(panels)
    figure = _canvas(width, _ROW * (len(names) + 1), _room(names), 0.25, 0.5, 0.3)
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for row, name in enumerate(names):
            if mark := panel.marks.get(name):
                axes.plot([mark.low, mark.value, mark.high], [row] * 3, markevery=[1], **_look(entrants[name]))
        if trivial := panel.marks.get(BASELINE):
            axes.axvline(trivial.value, color="#777777", linestyle="--", linewidth=0.8)
        axes.set(xlim=panel.limits, xticks=panel.ticks, ylim=(len(names) - 0.3, -0.7), yticks=[])
        axes.set_title(f"{panel.label} ({panel.items:,} items)")
        axes.grid(axis="x")
    figure.axes[0].set_yticks(range(len(names)), names)
    figure.supxlabel(f"{measure}, with 95% interval", x=(1 + figure.subplotpars.left) / 2, fontsize="medium")
    return figure


def _spread(heights: np.ndarray, gap: float) -> np.ndarray:
    """Heights between 0 and 1 in the same order, moved until they are `gap` apart."""
    order, steps = np.argsort(heights, kind="stable"), gap * np.arange(len(heights))
    spread = np.empty(len(heights))
    spread[order] = np.minimum(np.maximum.accumulate(heights[order] - steps), 1 - steps[-1]) + steps
    return spread


def _label_ends(axes: Axes, series: list[Series], entrants: Entrants) -> None:
    """Names in the right margin, each tied to its last point: fifteen colours are too many for a legend."""
    low, high = axes.get_ylim()
    heights = (np.array([line.y[-1] for line in series]) - low) / (high - low)
    for line, height in zip(series, _spread(heights, min(0.05, 1 / len(series))), strict=True):
        entrant, end = entrants[line.name], (axes.transData - axes.transAxes).transform((line.x[-1], line.y[-1]))
        style: Any = {"transform": axes.transAxes, "clip_on": False}
        axes.plot([end[0], 1, 1.09], [end[1], end[1], height], ":", color=entrant.colour, linewidth=0.7, **style)
        # Beside single points, a second marker would read as data.
        axes.plot(1.11, height, visible=len(line.x) > 1, **_look(entrant), **style)
        axes.text(1.15 if len(line.x) > 1 else 1.1, height, line.name, va="center", **style)


def labelled_plot(series: list[Series], x: str, y: str, entrants: Entrants, ticks: Sequence[int] = ()) -> Figure:
    """Lines or single points over a logarithmic axis."""
    names = [line.name for line in series]
    figure = _canvas(2.7, max(2.9, 0.15 * len(series)), 0.55, 0.2 + _room(names), 0.5, 0.15)
    axes = figure.subplots()
    for line in series:
        look: Any = _look(entrants[line.name]) | {"markersize": 3.5 if ticks else 6}
        axes.plot(line.x, line.y, linewidth=1.2, **look)
    axes.set(xscale="log", xlabel=x, ylabel=y)
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, high / 4), high)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)))
    if ticks:
        axes.set_xticks(ticks)
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(axis="x")
    _label_ends(axes, series, entrants)
    return figure

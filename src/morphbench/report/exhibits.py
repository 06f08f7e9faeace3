"""The kinds of things that the report shows. The page, the CSV and LaTeX files and the figures all draw on these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from morphbench.planning.embeddings import BASELINE
from morphbench.report.findings import Score, shown


def cell_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{round(value, 1) + 0.0:,.1f}".replace("-", "−")
    return f"{value:,}" if isinstance(value, int) else "–" if value is None else str(value)


@dataclass(frozen=True)
class Table:
    name: str
    """Of its files, such as `LANGUAGE/overview`."""
    title: str
    columns: list[str]
    rows: list[list[Any]]
    bold: set[tuple[int, int]] = field(default_factory=set)

    @property
    def numeric(self) -> list[bool]:
        return [not any(isinstance(row[at], str) for row in self.rows) for at in range(len(self.columns))]


class Cell(NamedTuple):
    value: float
    shade: float
    """From 0 to 1."""
    leads: bool = False

    @property
    def fill(self) -> str:
        """Light enough for dark text."""
        return to_hex(colormaps["Blues"](0.01 + 0.55 * self.shade))


@dataclass(frozen=True)
class Grid:
    """A heat map."""

    name: str
    title: str
    corner: str
    rows: list[str]
    columns: list[str]
    cells: dict[tuple[str, str], Cell]

    def table(self) -> Table:
        cells = [[self.cells.get((row, column)) for column in self.columns] for row in self.rows]
        rows = [[name, *(cell and cell.value for cell in row)] for name, row in zip(self.rows, cells, strict=True)]
        bold = {(r, c) for r, row in enumerate(cells) for c, cell in enumerate(row, 1) if cell and cell.leads}
        return Table(self.name, self.title, [self.corner, *self.columns], rows, bold)


class Mark(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Panel:
    """Scores with their intervals, along one axis."""

    label: str
    items: int
    marks: dict[str, Mark]
    limits: tuple[float, float]

    @property
    def ticks(self) -> list[float]:
        ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(*self.limits)
        return [float(tick) + 0.0 for tick in ticks if self.holds(tick)]

    def holds(self, value: float) -> bool:
        return self.limits[0] <= value <= self.limits[1]

    def percent(self, value: float) -> float:
        return round(100 * (value - self.limits[0]) / (self.limits[1] - self.limits[0]), 1)


def panels(metric: str, columns: dict[str, dict[str, Score]]) -> list[Panel]:
    """Panels with the same axis. It may leave out the baseline, which can lie far from all the rest."""
    marks = {
        label: {name: Mark(*(float(shown(value, metric)) for value in score[:3])) for name, score in scores.items()}
        for label, scores in columns.items()
    }
    spanned = [mark for of in marks.values() for name, mark in of.items() if name != BASELINE or len(of) == 1]
    low, high = min(mark.low for mark in spanned), max(mark.high for mark in spanned)
    pad = 0.04 * (high - low) or 1
    return [
        Panel(label, next(iter(scores.values())).items, marks[label], (low - pad, high + pad))
        for label, scores in columns.items()
    ]


class Series(NamedTuple):
    """One embedding's line, or its single point."""

    name: str
    x: Sequence[float]
    y: Sequence[float]

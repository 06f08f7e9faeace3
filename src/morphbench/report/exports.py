"""The folders `tables` and `figures`: every table as CSV and LaTeX, and every figure as PDF and SVG."""

import base64
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from morphbench.report import latex
from morphbench.report.exhibits import Table
from morphbench.statistics.tables import write_rows


class Picture(NamedTuple):
    name: str
    url: str
    """The SVG itself, so that the page needs no other file."""


class Exports:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tables: list[Table] = []
        (folder / "figures").mkdir(exist_ok=True)

    def table(self, table: Table) -> Table:
        self._tables.append(table)
        write_rows(self._file(f"tables/{table.name}.csv"), [table.columns, *table.rows])
        self._file(f"tables/{table.name}.tex").write_text(latex.tabular(table), encoding="utf-8")
        return table

    def figure(self, name: str, figure: Figure) -> Picture:
        svg = self._file(f"figures/{name}.svg")
        # Without dates, the same results give the same files.
        figure.savefig(svg, metadata={"Date": None})
        figure.savefig(svg.with_suffix(".pdf"), metadata={"CreationDate": None})
        return Picture(name, "data:image/svg+xml;base64," + base64.b64encode(svg.read_bytes()).decode())

    def write_document(self) -> None:
        self._file("tables/all.tex").write_text(latex.document(self._tables), encoding="utf-8")

    def _file(self, name: str) -> Path:
        (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
        return self._folder / name

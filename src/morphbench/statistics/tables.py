"""The study's CSV files."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from morphbench.planning.records import Run
from morphbench.store import read_json

SCORES = "language embedding task dataset metric value low high items coverage seeds"
COMPARISONS = "language task dataset metric embedding other difference low high p_value verdict units"
MORPHOLOGY = "language dataset metric value items"
COSTS = "rule language embedding seed seconds threads peak_mb dataset cpu_seconds startup_seconds device"


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.6g}"
    # A spreadsheet would run such text as a formula.
    return f"'{value}" if isinstance(value, str) and value.startswith(("=", "+", "-", "@", "\t", "\r")) else value


def write_rows(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def write_csv(path: Path, columns: str, rows: Iterable[dict[str, Any]]) -> None:
    names = columns.split()
    write_rows(path, [names, *([row.get(name) for name in names] for row in rows)])


def write_costs(run: Run, out: Path) -> None:
    write_csv(out, COSTS, (record | record["wildcards"] for record in run.records))


def write_morphology(measured: dict[str, Path], out: Path) -> None:
    write_rows(out, [MORPHOLOGY.split(), *([code, *row] for code, path in measured.items() for row in read_json(path))])

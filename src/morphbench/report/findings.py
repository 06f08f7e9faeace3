"""The tables of a run, read back and arranged by language and dataset."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from morphbench.planning.embeddings import BASELINE
from morphbench.planning.records import Run
from morphbench.report.entrants import Entrant, entrants_of
from morphbench.statistics.metrics import is_perplexity, main_metric
from morphbench.store import Stored, read_json
from morphbench.tasks.outcomes import Outcomes

MIN_COVERAGE = 0.05
"""Below this share of a dataset's items, an embedding's score says nothing of its vectors."""
_TASKS = {
    "analogy": "analogies",
    "odd-one-out": "odd-one-out",
    "similarity": "similarity",
    "classification": "classification",
    "tagging": "tagging",
    "lm": "language model",
}
_KINDS = {"pos": "POS tagging", "chunk": "chunking", "ner": "named entities"}
_METRICS = {
    "top1": "top 1",
    "top10": "top 10",
    "top1_candidates": "top 1, known words",
    "top1_lemma": "top 1 by lemma",
    "spearman": "Spearman",
    "f1": "span F1",
    "macro_f1": "macro F1",
    "coarse_accuracy": "coarse tag",
    "perplexity_known": "known targets",
}


def metric_label(metric: str) -> str:
    return _METRICS.get(metric, metric)


def shown(value: float, metric: str = "") -> float:
    """Scores are shown in points, perplexities as they are."""
    return value if is_perplexity(metric) else 100 * value


class Score(NamedTuple):
    value: float
    low: float
    high: float
    items: int
    coverage: float
    seeds: int


class Comparison(NamedTuple):
    difference: float
    low: float
    high: float
    verdict: str
    units: int

    def __neg__(self) -> Comparison:
        opposite = {"better": "worse", "worse": "better"}.get(self.verdict, self.verdict)
        return Comparison(-self.difference, -self.high, -self.low, opposite, self.units)


@dataclass
class Board:
    """One dataset's results."""

    name: str
    about: dict[str, Any]
    scores: dict[str, dict[str, Score]] = field(default_factory=dict)
    """By metric and embedding."""
    comparisons: dict[tuple[str, str, str], Comparison] = field(default_factory=dict)
    """By metric, embedding and other, in both orders."""

    @property
    def metric(self) -> str:
        return main_metric(self.about)

    @property
    def title(self) -> str:
        kind, task = self.about["kind"], _TASKS[self.about["task"]]
        return _KINDS.get(kind) or (f"{kind} {task}" if kind else task)

    @cached_property
    def ranking(self) -> dict[str, Score]:
        """The main scores, best first."""
        scores = self.scores.get(self.metric, {}).items()
        return dict(sorted(scores, key=lambda entry: entry[1].value, reverse=not is_perplexity(self.metric)))

    @cached_property
    def relative(self) -> dict[str, float]:
        """The main scores, from 0 for the worst to 1 for the best."""
        best, worst = (list(self.ranking.values())[end].value for end in (0, -1))
        return {name: (s.value - worst) / (best - worst) if best != worst else 0 for name, s in self.ranking.items()}

    @cached_property
    def uncovered(self) -> list[str]:
        return [name for name, score in self.ranking.items() if score.coverage < MIN_COVERAGE and name != BASELINE]

    def versus(self, name: str, other: str | None) -> Comparison | None:
        return self.comparisons.get((self.metric, name, other or ""))

    def not_worse_than(self, best: str) -> list[str]:
        names = (name for name in self.ranking if name not in self.uncovered)
        return [name for name in names if (found := self.versus(name, best)) and found.verdict != "worse"]


@dataclass
class Findings:
    """One language's results."""

    code: str
    entrants: dict[str, Entrant]
    datasets: dict[str, Board]
    """Those with a finished outcome, scored or not."""
    corpus: dict[str, int] = field(default_factory=dict)
    morphology: list[tuple[str, str, float, int]] = field(default_factory=list)
    examples: dict[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    missing: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    """By dataset and embedding, the seeds that did not finish."""

    @property
    def boards(self) -> list[Board]:
        """The scored datasets, task by task."""
        scored = (board for board in self.datasets.values() if board.ranking)
        return sorted(scored, key=lambda board: list(_TASKS).index(board.about["task"]))

    def best(self, board: Board) -> str | None:
        names = (name for name in board.ranking if name not in board.uncovered)
        return next((name for name in names if not self.entrants[name].control), None)

    def leaders(self, board: Board) -> list[str]:
        """The best embedding, then all that are not shown to be worse than it, controls included."""
        best = self.best(board)
        return [best, *board.not_worse_than(best)] if best else []

    def size(self, name: str) -> dict[str, Any]:
        """The `rows` and `megabytes` of an embedding, as far as they are known."""
        return self.examples.get("sizes", {}).get(name, {})


def _rows(path: Path, code: str) -> Iterator[Any]:
    # A language may be called `nan`, and a dataset `2024`.
    names = dict.fromkeys(["language", "embedding", "other", "dataset"], str)
    table = pd.read_csv(path, dtype=names, keep_default_na=False)
    return table[table.language == code].itertuples()


def read_findings(run: Run, code: str, folder: Path) -> Findings:
    """`folder` holds scores.csv, comparisons.csv and examples.json."""
    plan = run.study["languages"][code]
    corpus, measured = run.results / code / "corpus", run.results / code / "morphology.json"
    boards = {
        name: Board(name, Outcomes(next(iter(outcomes.values()))[0]).about)
        for name in plan["datasets"]
        if (outcomes := run.outcomes(code, name))
    }
    for row in _rows(folder / "scores.csv", code):
        score = Score(row.value, row.low, row.high, row.items, row.coverage, row.seeds)
        boards[row.dataset].scores.setdefault(row.metric, {})[row.embedding] = score
    for row in _rows(folder / "comparisons.csv", code):
        found = Comparison(row.difference, row.low, row.high, row.verdict, row.units)
        known = boards[row.dataset].comparisons
        known[row.metric, row.embedding, row.other], known[row.metric, row.other, row.embedding] = found, -found
    return Findings(
        code,
        entrants_of(run, code),
        boards,
        corpus=Stored(corpus).summary if run.has(corpus) else {},
        morphology=read_json(measured) if run.has(measured) else [],
        examples=read_json(folder / "examples.json").get(code, {}),
        left_out=plan["left_out"],
        missing={name: lacking for name in plan["datasets"] if (lacking := run.missing(code, name))},
    )

"""The answer in a few sentences. An embedding's name stands in backticks."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from morphbench.planning.embeddings import BASELINE
from morphbench.report.caveats import describe_overlaps
from morphbench.report.findings import Board, Findings, metric_label, shown


def listed(names: Iterable[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"


@dataclass(frozen=True)
class Answer:
    """What to use for one dataset."""

    board: Board
    best: str
    close: list[str]
    """The embeddings that are not shown to be worse than `best`."""
    behind: list[str]
    controls: list[str]
    """The controls that are not shown to be worse either."""
    cheapest: str | None
    """Of `best` and `close`, the quickest of those that the study trained."""
    seconds: float | None

    @property
    def score(self) -> str:
        return f"{shown(self.board.ranking[self.best].value, self.board.metric):.1f}"

    @property
    def rivals(self) -> str:
        if not self.close:
            return "It beats every other embedding." if self.behind else "No other embedding was scored."
        if not self.behind:
            return "No other embedding is shown to be worse."
        if len(self.behind) < len(self.close) / 2:
            return f"Only {listed(self.behind)} {'is' if len(self.behind) == 1 else 'are'} shown to be worse."
        return f"Not shown to be worse: {listed(self.close)}."

    @property
    def warning(self) -> str:
        return f"The best is not shown to beat the control{'s' * (len(self.controls) > 1)} {listed(self.controls)}."


def answers(findings: Findings) -> list[Answer]:
    found, entrants = [], findings.entrants
    for board in findings.boards:
        if not (leaders := findings.leaders(board)):
            continue
        best, *close = (name for name in leaders if not entrants[name].control)
        behind = [name for name in board.ranking if name not in leaders and not entrants[name].control]
        costs = {name: seconds for name in (best, *close) if (seconds := entrants[name].seconds) is not None}
        cheapest = min(costs, key=lambda name: (costs[name], entrants[name].finetuned), default=None)
        controls = [name for name in leaders if entrants[name].control]
        found.append(Answer(board, best, close, behind, controls, cheapest, costs.get(cheapest or "")))
    return found


def headline(findings: Findings) -> str:
    """Datasets on which no embedding is shown to beat the trivial baseline say nothing, and are not counted."""
    every = answers(findings)
    telling = [answer for answer in every if BASELINE not in answer.controls]
    if not telling:
        if not every and any(board.uncovered for board in findings.boards):
            return "No embedding has vectors for enough of the test items."
        return "No embedding is shown to beat the trivial baseline." if every else "No embedding was scored."
    leads = Counter(name for answer in telling for name in (answer.best, *answer.close))
    most = max(leads.values())
    names = [name for name in findings.entrants if leads[name] == most]
    sentences = [
        f"{listed(names)} {'is' if len(names) == 1 else 'are each'} best, or not shown to be worse than the best, "
        f"on {most} of {len(every)} dataset{'s' * (len(every) > 1)}."
    ]
    if most < len(telling):
        sentences.append("No embedding leads everywhere, so choose by task.")
    if silent := len(every) - len(telling):
        sentences.append(f"On {silent} of the datasets, the best is not shown to beat the trivial baseline.")
    return " ".join(sentences)


def _list_remarks(answer: Answer) -> list[str]:
    return [f"not shown to beat {', '.join(answer.controls)}"] * bool(answer.controls) + describe_overlaps(answer.board)


def terminal_summary(languages: Iterable[Findings], notices: list[str]) -> str:
    lines = list(notices)
    for findings in languages:
        rows = [
            [
                answer.board.name,
                answer.best,
                f"{metric_label(answer.board.metric)}: {answer.score}",
                str(len(answer.close)),
                answer.cheapest or "-",
                "; ".join(_list_remarks(answer)),
            ]
            for answer in answers(findings)
        ]
        table = [["dataset", "best", "score", "not worse", "cheapest of those", ""], *rows] if rows else []
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines += ["", f"{findings.code}: {headline(findings).replace('`', '')}"]
        lines += ["  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in table]
    return "\n".join(lines).lstrip() + "\n"

"""The papers' claims, which are data in claims.yaml, and the verdict that a language's results give each."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, combinations, product
from pathlib import Path
from typing import Literal, NamedTuple

from morphbench.config.base import Model
from morphbench.config.loading import read_yaml
from morphbench.languages import base_code
from morphbench.planning.embeddings import BASELINE
from morphbench.report.findings import Board, Findings, metric_label
from morphbench.report.summary import listed
from morphbench.statistics.comparisons import FEWEST_UNITS, margin
from morphbench.statistics.metrics import is_perplexity

PRETRAINED = "<pretrained>"
"""Stands for a language's first pretrained file."""
HOLDS, FAILS, OPEN = "holds", "fails", "undecided"
_WORDING = {"beat": "ahead of", "no worse": "no worse than", "half": "at most half as large as"}


class Paper(Model):
    cite: str
    language: str
    corpus: str


class Measure(Model):
    label: str
    task: str | None = None
    kind: str | None = None
    metric: str
    figures: dict[str, float] = {}  # noqa: RUF012
    note: str | None = None


class Assertion(Model):
    measures: list[str]
    these: list[str]
    relation: Literal["beat", "no worse", "equal", "half"]
    those: list[str] | None = None
    """By default, all others that the paper gives a figure for."""
    by: float = 0
    control: str | None = None
    """A control that `these` must beat too, or the win is not the training's."""


class Claim(Model):
    paper: str
    says: str
    tests: list[Assertion]
    untested: str | None = None


class Literature(Model):
    papers: dict[str, Paper]
    measures: dict[str, Measure]
    claims: list[Claim]


def read_literature() -> Literature:
    return Literature.model_validate(read_yaml(Path(__file__).with_name("claims.yaml")))


@dataclass(frozen=True)
class Part:
    """One assertion on one measure."""

    assertion: Assertion
    measure: Measure

    @property
    def those(self) -> list[str]:
        return self.assertion.those or [name for name in self.measure.figures if name not in self.assertion.these]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.assertion.these, *self.those]))

    @property
    def pairs(self) -> list[tuple[str, str]]:
        is_mutual = self.assertion.relation == "equal"
        return list(combinations(self.names, 2) if is_mutual else product(self.assertion.these, self.those))

    @property
    def wording(self) -> str:
        if self.assertion.relation == "equal":
            return f"{listed(self.names)} within one point of each other"
        gap = f"at least {100 * self.assertion.by:.0f} points " if self.assertion.by else ""
        return f"{listed(self.assertion.these)} {gap}{_WORDING[self.assertion.relation]} {listed(self.those)}"


def _qualified(verdict: str, qualifiers: Iterable[str]) -> str:
    distinct = "; ".join(dict.fromkeys(filter(None, qualifiers)))
    return f"{verdict} ({distinct})" if distinct else verdict


class Trial(NamedTuple):
    """A part, tried on one dataset."""

    dataset: str
    figures: dict[str, float]
    outcome: str | None
    """None if no pair of its embeddings was scored."""
    complete: bool
    remarks: tuple[str, ...] = ()
    qualifier: str = ""
    """What the control takes from the outcome."""

    @property
    def wording(self) -> str:
        return _qualified(self.outcome or "not tested", [self.qualifier])


class Judgement(NamedTuple):
    verdict: str
    trials: list[list[Trial]]
    """For each part."""
    notes: list[str]

    @property
    def wording(self) -> str:
        return _qualified(self.verdict, (trial.qualifier for of_part in self.trials for trial in of_part))


def parts_of(claim: Claim, literature: Literature) -> list[Part]:
    return [Part(assertion, literature.measures[key]) for assertion in claim.tests for key in assertion.measures]


def _decide(assertion: Assertion, board: Board, metric: str, name: str, other: str) -> str:
    found, small = board.comparisons[metric, name, other], margin(metric, board.scores[metric][other].value)
    if found.verdict == "equivalent" and max(board.scores[metric][one].value for one in (name, other)) < 2 * small:
        # Two scores near 0 are within a point of each other whatever the embeddings are like.
        return OPEN
    # The interval of the gain of `name`.
    low, high = (-found.high, -found.low) if is_perplexity(metric) else (found.low, found.high)
    if assertion.relation == "beat":
        if found.verdict == "better" and low > assertion.by:
            return HOLDS
        return FAILS if found.verdict in ("worse", "equivalent") or (assertion.by and high < assertion.by) else OPEN
    if assertion.relation == "no worse":
        return HOLDS if low > -small else FAILS if found.verdict == "worse" else OPEN
    return HOLDS if max(-low, high) < small else FAILS if found.verdict in ("better", "worse") else OPEN


def _trial(dataset: str, part: Part, figures: dict[str, float], outcomes: set[str]) -> Trial:
    outcome = next((outcome for outcome in (FAILS, OPEN, HOLDS) if outcome in outcomes), None)
    return Trial(dataset, figures, outcome, len(figures) == len(part.names))


def _not_beating(other: str, names: Iterable[str], board: Board, metric: str) -> list[str]:
    """Those that were compared with `other`, and are not shown to be better."""
    return [n for n in names if (found := board.comparisons.get((metric, n, other))) and found.verdict != "better"]


def _untestable(pairs: list[tuple[str, str]], board: Board, metric: str) -> dict[tuple[str, str], str]:
    """The pairs on which this dataset is no evidence either way, each with the reason."""
    place = f"On {board.name} ({metric_label(metric)})"
    few = [pair for pair in pairs if board.comparisons[metric, *pair].units < FEWEST_UNITS]
    reasons = dict.fromkeys(few, f"{place}, under {FEWEST_UNITS} independent test items are too few to decide on.")
    if idle := [pair for pair in pairs if pair not in few and len(_not_beating(BASELINE, pair, board, metric)) == 2]:
        names = listed(dict.fromkeys(chain(*idle)))
        reasons |= dict.fromkeys(
            idle, f"{place}, {names} are not shown to beat the trivial baseline, so no pair of them is decided."
        )
    return reasons


def _with_control(trial: Trial, part: Part, board: Board) -> Trial:
    control, metric = part.assertion.control, part.measure.metric
    if not control:
        return trial
    if control not in board.scores[metric]:
        return trial._replace(qualifier=f"{control} not run") if trial.outcome == HOLDS else trial
    if not (level := _not_beating(control, part.assertion.these, board, metric)):
        return trial
    remark = (
        f"On {board.name}, the control `{control}` scores {100 * board.scores[metric][control].value:.1f} with no "
        f"training, and is not shown to be worse than {listed(level)}: that much is the analyser's work."
    )
    return trial._replace(remarks=(*trial.remarks, remark), qualifier=f"{control} not beaten")


def _boards(measure: Measure, findings: Findings) -> Iterator[Board]:
    for board in findings.boards:
        is_like = board.about["task"] == measure.task and measure.kind in (None, board.about["kind"])
        if is_like and any(metric == measure.metric for metric, *_ in board.comparisons):
            yield board


def _trials(part: Part, findings: Findings, pretrained: str) -> Iterator[Trial]:
    metric, ours = part.measure.metric, {name: pretrained if name == PRETRAINED else name for name in part.names}
    if part.assertion.relation == "half":
        sizes = {name: size for name in part.names if (size := findings.size(name).get(metric))}
        pairs = [pair for pair in part.pairs if set(pair) <= set(sizes)]
        yield _trial("", part, sizes, {HOLDS if sizes[a] <= sizes[b] / 2 else FAILS for a, b in pairs})
    for board in _boards(part.measure, findings):
        figures = {name: score.value for name in part.names if (score := board.scores[metric].get(ours[name]))}
        pairs = [(ours[a], ours[b]) for a, b in part.pairs if a in figures and b in figures]
        untestable = _untestable(pairs, board, metric)
        outcomes = {OPEN if pair in untestable else _decide(part.assertion, board, metric, *pair) for pair in pairs}
        trial = _trial(board.name, part, figures, outcomes)._replace(remarks=tuple(untestable.values()))
        yield _with_control(trial, part, board)


def _verdict(parts: list[Part], trials: list[list[Trial]]) -> str:
    every = [trial for of_part in trials for trial in of_part]
    # A size is a condition of a claim: alone, it is no evidence for it.
    scored = {t.outcome for part, of_part in zip(parts, trials, strict=True) for t in of_part if part.measure.task}
    if not scored - {None}:
        return "not tested"
    if any(trial.outcome == FAILS for trial in every):
        return "mixed" if HOLDS in scored else "contradicted"
    if all(trials) and all(trial.outcome == HOLDS and trial.complete for trial in every):
        return "supported"
    return "partly supported" if HOLDS in scored else "undecided"


def _notes(part: Part, trials: list[Trial], findings: Findings) -> Iterator[str]:
    if not trials:
        yield f"No dataset for: {part.measure.label}."
    if lacking := [name for name in part.names if any(name not in trial.figures for trial in trials)]:
        yield f"No score for {listed(lacking)}."
    for board in _boards(part.measure, findings):
        if board.about["derived"]:
            yield f"{board.name} was derived from other data, and is not the paper's set."
    for trial in trials:
        yield from trial.remarks


def judge(claim: Claim, literature: Literature, findings: Findings) -> Judgement:
    parts, paper = parts_of(claim, literature), literature.papers[claim.paper]
    file = next((name for name, entrant in findings.entrants.items() if entrant.from_file), "")
    trials = [list(_trials(part, findings, file)) for part in parts]
    verdict = _verdict(parts, trials)
    if verdict == "not tested" and claim.untested:
        return Judgement(verdict, trials, [claim.untested])
    notes = [note for part, of_part in zip(parts, trials, strict=True) for note in _notes(part, of_part, findings)]
    if file and any(PRETRAINED in part.names for part in parts):
        notes.append(f"The pretrained file is `{file}`.")
    if findings.corpus:
        elsewhere = "" if base_code(findings.code) == paper.language else f" in another language ({paper.language})"
        notes.append(f"Our corpus has {findings.corpus['tokens']:,} tokens. The paper's is {paper.corpus}{elsewhere}.")
    return Judgement(verdict, trials, list(dict.fromkeys(notes)))

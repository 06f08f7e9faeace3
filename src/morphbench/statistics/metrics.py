"""Each task's metrics, as functions of sums over test items. Resampling then only reweights the sums."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from morphbench.tasks.outcomes import MISSED, Outcomes

TOP_N = (1, 3, 5, 10, 20, MISSED)
RARE_BELOW = 100
_MAIN = {"analogy": "top1", "similarity": "spearman", "lm": "perplexity"}


def _ratio(sums: np.ndarray) -> np.ndarray:
    return sums[..., 0] / sums[..., 1]


def _perplexity(sums: np.ndarray) -> np.ndarray:
    return np.exp(_ratio(sums))


def _macro_f1(sums: np.ndarray) -> np.ndarray:
    right, either = np.split(sums, 2, axis=-1)
    return (2 * right / np.maximum(either, 1)).sum(axis=-1) / (either > 0).sum(axis=-1)


def _correlation(sums: np.ndarray) -> np.ndarray:
    n, x, y, xx, yy, xy = np.moveaxis(sums, -1, 0)
    spread = (n * xx - x * x) * (n * yy - y * y)
    return np.where(spread > 0, (n * xy - x * y) / np.sqrt(np.abs(spread)), 0)


@dataclass(frozen=True)
class Metric:
    name: str
    terms: np.ndarray
    """Items x terms."""
    items: int
    value: Callable[[np.ndarray], np.ndarray] = _ratio
    """From the terms' sums, along the last axis."""


def main_metric(about: dict[str, Any]) -> str:
    return "f1" if about["kind"] == "ner" else _MAIN.get(about["task"], "accuracy")


def is_perplexity(metric: str) -> bool:
    """The one kind of score that is no fraction, and is better when lower."""
    return metric.startswith("perplexity")


def possible_range(metric: str) -> tuple[float, float]:
    return (1, np.inf) if is_perplexity(metric) else (-1 if metric == "spearman" else 0, 1)


def _mean(name: str, values: np.ndarray, among: Any = True, value: Any = _ratio) -> Metric:
    chosen = np.broadcast_to(among, values.shape)
    # Transposed, so that each term's values lie together in memory.
    return Metric(name, np.array([values * chosen, chosen], float).T, int(chosen.sum()), value)


def _by_frequency(name: str, values: np.ndarray, outcomes: Outcomes) -> Iterator[Metric]:
    unseen, frequent = outcomes.counts < outcomes.about["min_count"], outcomes.counts >= RARE_BELOW
    for band, among in {
        "unseen": unseen,
        "rare": ~unseen & ~frequent,
        "frequent": frequent & ~unseen,
    }.items():
        yield _mean(f"{name}_{band}", values, among)


def within_top(ranks: np.ndarray, n: int) -> np.ndarray:
    """The chance that an answer is among the first `n` candidates, when ties come in random order."""
    hits = ((ranks[:, 0] < n) & (ranks[:, 2] > 0)).astype(float)
    tied = np.flatnonzero(hits * (ranks[:, 1] > ranks[:, 2]))
    better, level, answers = ranks[tied].T
    missing = np.ones(len(tied))
    for place in range(n):
        wrong = np.maximum(level - answers - place, 0) / np.maximum(level - place, 1)
        missing *= np.where(better + place < n, wrong, 1)
    hits[tied] = 1 - missing
    return hits


def _analogy(outcomes: Outcomes) -> Iterator[Metric]:
    for n in TOP_N:
        hits = within_top(outcomes.ranks, n)
        yield _mean(f"top{n}", hits)
        yield _mean(f"top{n}_candidates", hits, outcomes.all_candidates)
        if hasattr(outcomes, "lemma_ranks"):
            yield _mean(f"top{n}_lemma", within_top(outcomes.lemma_ranks, n))
        if n in (1, 10):
            yield from _by_frequency(f"top{n}", hits, outcomes)
            for at, section in enumerate(outcomes.section_names):
                yield _mean(f"top{n}:{section}", hits, outcomes.sections == at)


def _doubled_ranks(values: np.ndarray) -> np.ndarray:
    ordered = np.sort(values)
    return (np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right") - len(values)).astype(
        float
    )


def _similarity(outcomes: Outcomes) -> Iterator[Metric]:
    x, y = _doubled_ranks(outcomes.gold), _doubled_ranks(outcomes.predicted)
    yield Metric("spearman", np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y]), len(x), _correlation)


def _classification(outcomes: Outcomes) -> Iterator[Metric]:
    yield _mean("accuracy", outcomes.gold == outcomes.predicted)
    gold, predicted = (np.eye(len(outcomes.label_names))[ids] for ids in (outcomes.gold, outcomes.predicted))
    yield Metric("macro_f1", np.hstack([gold * predicted, gold + predicted]), len(gold), _macro_f1)


def _tagging(outcomes: Outcomes) -> Iterator[Metric]:
    if outcomes.about["kind"] == "ner":
        # A sentence's spans are booked on its first token.
        spans = np.zeros((len(outcomes.gold), 3))
        spans[np.unique(outcomes.units, return_index=True)[1]] = outcomes.spans
        right, found, gold = spans.T
        yield Metric("f1", np.column_stack([2 * right, found + gold]), int(gold.sum()))
        yield Metric("recall", np.column_stack([right, gold]), int(gold.sum()))
    correct = outcomes.gold == outcomes.predicted
    yield _mean("accuracy", correct)
    if outcomes.about["kind"] == "pos":
        coarse = np.array([name.split("|")[0] for name in outcomes.label_names])
        yield _mean("coarse_accuracy", coarse[outcomes.gold] == coarse[outcomes.predicted])
    yield from _by_frequency("accuracy", correct, outcomes)


def _language_model(outcomes: Outcomes) -> Iterator[Metric]:
    yield _mean("perplexity", outcomes.losses, value=_perplexity)
    yield _mean("perplexity_known", outcomes.losses, outcomes.gold > 0, _perplexity)


def metrics_of(outcomes: Outcomes) -> list[Metric]:
    """The metrics that have any items."""
    by_task: dict[str, Callable[[Outcomes], Any]] = {
        "analogy": _analogy,
        "odd-one-out": lambda outcomes: [_mean("accuracy", outcomes.correct)],
        "similarity": _similarity,
        "classification": _classification,
        "tagging": _tagging,
        "lm": _language_model,
    }
    return [metric for metric in by_task[outcomes.about["task"]](outcomes) if metric.items]

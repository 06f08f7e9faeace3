"""From a study's outcomes to its scores and paired comparisons."""

from pathlib import Path
from typing import Any

import numpy as np

from morphbench.planning.records import Run
from morphbench.statistics.bootstrap import Resampler
from morphbench.statistics.comparisons import compare
from morphbench.statistics.metrics import main_metric, metrics_of, possible_range
from morphbench.statistics.tables import COMPARISONS, SCORES, write_csv
from morphbench.tasks.outcomes import Outcomes

_ALSO_COMPARED = ("top10", "top1_candidates")
"""Beside the main metric, since the papers make claims on them."""


def _table(place: dict[str, str], folders: dict[str, list[Path]]) -> tuple[list[Any], list[Any]]:
    """The scores and the comparisons of one dataset."""
    first = Outcomes(next(iter(folders.values()))[0])
    if not len(first.units):
        return [], []
    place = place | {"task": first.about["task"]}
    # One at a time, since an open outcome holds a file for each of its arrays.
    metrics = ((name, [metrics_of(Outcomes(seed)) for seed in seeds]) for name, seeds in folders.items())
    table = Resampler(first.units).estimates(metrics)
    scores = []
    for name, seeds in folders.items():
        coverage = float(np.mean([Outcomes(seed).covered.mean() for seed in seeds]))
        cell = {"embedding": name, "coverage": coverage, "seeds": len(seeds)}
        for metric in (metric for metric in table if name in table[metric]):
            estimate = table[metric][name]
            low, high = np.clip(estimate.interval(), *possible_range(metric))
            numbers = {"value": estimate.value, "low": low, "high": high, "items": estimate.items}
            scores.append(place | cell | numbers | {"metric": metric})
    compared = [metric for metric in (main_metric(first.about), *_ALSO_COMPARED) if metric in table]
    return scores, [place | row for metric in compared for row in compare(table[metric], metric)]


def write_scores(run: Run, scores: Path, comparisons: Path) -> None:
    tables = [
        _table({"language": code, "dataset": dataset}, folders)
        for code, language in run.study["languages"].items()
        for dataset in language["datasets"]
        if (folders := run.outcomes(code, dataset))
    ]
    write_csv(scores, SCORES, (row for rows, _ in tables for row in rows))
    write_csv(comparisons, COMPARISONS, (row for _, rows in tables for row in rows))

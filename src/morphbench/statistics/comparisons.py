"""Paired comparisons of all the embeddings of one table."""

from itertools import combinations
from typing import Any

import numpy as np

from morphbench.statistics.bootstrap import LEVEL, Estimate
from morphbench.statistics.metrics import is_perplexity

FEWEST_UNITS = 20
"""A bootstrap over fewer units says too little about their variance to decide anything."""


def margin(metric: str, score: float) -> float:
    """A difference from `score` that is too small to matter: one point, or 2% of a perplexity."""
    return 0.02 * score if is_perplexity(metric) else 0.01


def holm(p_values: np.ndarray) -> np.ndarray:
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)


def compare(estimates: dict[str, Estimate], metric: str) -> list[dict[str, Any]]:
    """Every pair of one table. The verdict is on `embedding`, against `other`."""
    differences = {(a, b): estimates[a] - estimates[b] for a, b in combinations(estimates, 2)}
    corrected = holm(np.array([difference.p_value() for difference in differences.values()]))
    rows = []
    for ((name, other), difference), p_value in zip(differences.items(), corrected.tolist(), strict=True):
        low, high = difference.interval()
        if difference.units < FEWEST_UNITS:
            verdict = "undecided"
        elif p_value < LEVEL:
            verdict = "better" if (difference.value < 0) == is_perplexity(metric) else "worse"
        else:
            verdict = "equivalent" if max(-low, high) < margin(metric, estimates[other].value) else "undecided"
        numbers = {
            "difference": difference.value,
            "low": low,
            "high": high,
            "p_value": p_value,
            "units": difference.units,
        }
        rows.append({"embedding": name, "other": other, "metric": metric, **numbers, "verdict": verdict})
    return rows

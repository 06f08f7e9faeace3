"""Odd-one-out and word similarity. With no vectors, each gives the outcome of chance."""

import numpy as np

from morphbench.datasets.dataset import Dataset
from morphbench.tasks.outcomes import Outcome
from morphbench.tasks.vectors import Vectors

_DECIMALS = 5
"""Cosines are rounded, so that words that share a vector tie."""


def odd_one_out(dataset: Dataset, vectors: Vectors | None) -> Outcome:
    """The word farthest from its group's mean. A tie scores its expected value, and an unknown word 0.

    A group's corpus count is its odd word's.
    """
    groups = dataset.questions
    present = groups >= 0
    covered, closeness = np.ones(len(groups), bool), np.zeros(groups.shape)
    if vectors:
        members = vectors.table[groups].astype(np.float64) * present[..., None]
        closeness = np.einsum("gwd,gd->gw", members, members.sum(axis=1)).round(_DECIMALS)
        covered = (vectors.known[groups] | ~present).all(axis=1)
    closeness[~present] = np.inf
    farthest = closeness == closeness.min(axis=1, keepdims=True)
    correct = covered * farthest[:, 0] / farthest.sum(axis=1)
    return {"units": groups[:, :1], "counts": dataset.counts[groups[:, 0]], "correct": correct, "covered": covered}


def similarity(dataset: Dataset, vectors: Vectors | None) -> Outcome:
    """A pair with an unknown word has cosine 0: two unknown words share a vector, but no meaning.

    A pair's corpus count is its rarer word's.
    """
    pairs = dataset.questions
    covered, cosines = np.ones(len(pairs), bool), np.zeros(len(pairs))
    if vectors:
        covered = vectors.known[pairs].all(axis=1)
        cosines = covered * vectors.table[pairs].astype(np.float64).prod(axis=1).sum(axis=1).round(_DECIMALS)
    return {
        "units": np.arange(len(pairs))[:, None],
        "counts": dataset.counts[pairs].min(axis=1),
        "gold": dataset.ratings,
        "predicted": cosines,
        "covered": covered,
    }

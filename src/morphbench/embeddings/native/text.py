"""A view as the kernels read it: its arrays, and the tables for subsampling and for drawing negatives."""

from typing import NamedTuple

import numpy as np

from morphbench.config.methods import Training
from morphbench.embeddings.views import View

_RANGE = 2.0**32


class Text(NamedTuple):
    tokens: np.ndarray
    sentences: np.ndarray
    item_offsets: np.ndarray
    items: np.ndarray
    """Beside each item is its threshold: it survives subsampling if a random 32-bit number is at most that."""
    outputs: np.ndarray
    """The output row of each item. These rows are in order of frequency."""
    alias: np.ndarray
    demand: np.ndarray
    """How often a position updates each output row, as its own or as a negative."""


def _thresholds(probabilities: np.ndarray) -> np.ndarray:
    return np.minimum(probabilities * _RANGE, _RANGE - 1).astype(np.uint32)


def alias_table(weights: np.ndarray) -> np.ndarray:
    """Walker's table: row `i` is a threshold, and the outcome that replaces `i` above it."""
    share = (weights * len(weights) / weights.sum()).tolist()
    alias = list(range(len(share)))
    small = [at for at, value in enumerate(share) if value < 1]
    large = [at for at, value in enumerate(share) if value >= 1]
    while small and large:
        poor, rich = small.pop(), large[-1]
        alias[poor] = rich
        share[rich] -= 1 - share[poor]
        if share[rich] < 1:
            small.append(large.pop())
    return np.stack([_thresholds(np.array(share)), np.array(alias, np.uint32)], axis=1)


def _frozen(array: np.ndarray, dtype: type) -> np.ndarray:
    """One array type whether mapped or not, so that the kernel is compiled once."""
    view: np.ndarray = np.ascontiguousarray(array, dtype).view()
    view.flags.writeable = False
    return view


def new_text(view: View, training: Training) -> Text:
    order = np.argsort(-view.counts, kind="stable")
    counts, outputs = view.counts[order], np.argsort(order).astype(np.int32)[view.outputs]
    # word2vec's subsampling of frequent words.
    ratio = (training.sample or 1.0) * counts.sum() / counts
    keep, noise = np.minimum(np.sqrt(ratio) + ratio, 1), counts**training.negative_power
    return Text(
        _frozen(view.tokens, np.int32),
        _frozen(view.offsets, np.int64),
        _frozen(view.items.offsets, np.int64),
        np.stack([view.items.rows.astype(np.uint32), _thresholds(keep)[outputs[view.items.rows]]], axis=1),
        outputs,
        alias_table(noise),
        counts * keep / (counts @ keep) + training.negatives * noise / noise.sum(),
    )

"""An epoch as small pieces of work, each with its learning rate and its seed."""

from typing import NamedTuple

import numpy as np

from morphbench.config.methods import Training

_PIECE_TOKENS = 2000
_LAST_RATE = 0.004
"""The share of the learning rate that is left at the end: 0.0001 of 0.025, as in gensim."""


class Schedule(NamedTuple):
    """The pieces, in the order in which they are taken. Each is a range of sentences."""

    starts: np.ndarray
    stops: np.ndarray
    rates: np.ndarray
    seeds: np.ndarray


def _cuts(sentences: np.ndarray) -> np.ndarray:
    """The first sentence of each piece, and the end of the last."""
    tokens = int(sentences[-1])
    return np.unique(np.searchsorted(sentences, np.append(np.arange(0, tokens, _PIECE_TOKENS), tokens)))


def schedule(sentences: np.ndarray, training: Training, seed: int, epoch: int) -> Schedule:
    """The pieces are shuffled, or a corpus sorted by topic would leave its last topic overweighted."""
    random, edges = np.random.default_rng([seed, epoch + 1]), _cuts(sentences)
    order = random.permutation(len(edges) - 1)
    sizes = np.diff(sentences[edges])[order]
    progress = (epoch + (np.cumsum(sizes) - sizes / 2) / sentences[-1]) / training.epochs
    rates = (training.learning_rate * (1 - (1 - _LAST_RATE) * progress)).astype(np.float32)
    return Schedule(edges[order], edges[order + 1], rates, random.integers(2**64, size=len(order), dtype=np.uint64))

"""Lists of lists as two arrays: row `i` is `values[offsets[i]:offsets[i + 1]]`."""

from collections.abc import Iterable

import numpy as np


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def positions(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The ranges `start .. start + length`, one after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def take(offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the values of `rows`, and the rows' new offsets."""
    lengths = offsets[rows + 1] - offsets[rows]
    return positions(offsets[rows], lengths), offsets_of(lengths)


def share(total: int, shard: int, shards: int) -> slice:
    """The part of `range(total)` that falls to one of `shards` jobs, counted from 0."""
    return slice(total * shard // shards, total * (shard + 1) // shards)

"""The random choices of training on a CPU: subsampling, window sizes and negatives."""

from typing import NamedTuple

import numpy as np
from numba import njit

from morphbench.embeddings.native.simd import prefetch
from morphbench.embeddings.native.text import Text

OPTIONS = {"nogil": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
"""The kernel allocates nothing, so it needs no reference counts, which threads would fight over."""
compiled = njit(forceinline=True, **OPTIONS)

USES, GAP = 4, 32
"""A negative serves this many positions, this far apart: too far to share a context, and near enough for its row
to be still in the cache."""


class Batch(NamedTuple):
    """One thread's buffers for a stretch of text."""

    items: np.ndarray
    first: np.ndarray
    last: np.ndarray
    """The window of position `t` is `first[t]` to `last[t]`, both included."""
    targets: np.ndarray
    """For each position, its own output row and then its negatives."""


@compiled
def _random(state: np.uint64) -> tuple[np.uint64, np.int64, np.int64]:
    """The next state of SplitMix64, and two independent 32-bit numbers."""
    bits = state = state + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return state, np.int64(bits >> np.uint64(32)), np.int64(bits & np.uint64(0xFFFFFFFF))


@compiled
def _negative(alias: np.ndarray, where: int, coin: int) -> np.int64:
    row = (where * len(alias)) >> 32
    other = np.int64(alias[row, 1])
    return other + (row - other) * (coin <= alias[row, 0])


@compiled
def _windows(text: Text, start: int, stop: int, window: int, state: np.uint64, batch: Batch) -> tuple[int, np.uint64]:
    """Fill in the items and their windows."""
    # In a loop without branches, many look-ups wait for memory at once.
    for token in text.tokens[text.sentences[start] : text.sentences[stop]]:
        prefetch(text.items, 2 * text.item_offsets[token])
    size = 0
    for sentence in range(start, stop):
        opening = size
        for token in text.tokens[text.sentences[sentence] : text.sentences[sentence + 1]]:
            for at in range(text.item_offsets[token], text.item_offsets[token + 1]):
                state, coin, _ = _random(state)
                batch.items[size] = text.items[at, 0]
                size += coin <= text.items[at, 1]
        if size - opening == 1:
            size = opening
        for t in range(opening, size):
            state, coin, _ = _random(state)
            radius = 1 + ((coin * window) >> 32)
            batch.first[t], batch.last[t] = max(opening, t - radius), min(size - 1, t + radius)
    return size, state


@compiled
def draw(text: Text, start: int, stop: int, window: int, seed: np.uint64, batch: Batch) -> int:
    """Fill `batch` from sentences `start` to `stop`, and return how many items it holds."""
    size, state = _windows(text, start, stop, window, seed, batch)
    for t in range(size):
        batch.targets[t, 0] = text.outputs[batch.items[t]]
    for k in range(1, batch.targets.shape[1]):
        for opening in range(0, size, GAP):
            # Each column is renewed at other times, which evens out the traffic to memory.
            if opening and (opening // GAP + k) % USES:
                for t in range(opening, min(size, opening + GAP)):
                    batch.targets[t, k] = batch.targets[t - GAP, k]
            else:
                for t in range(opening, min(size, opening + GAP)):
                    state, where, coin = _random(state)
                    batch.targets[t, k] = _negative(text.alias, where, coin)
    return size

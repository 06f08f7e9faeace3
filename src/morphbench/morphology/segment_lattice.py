"""All segmentations of one word as a lattice: the best path, and the probability of each piece of a path.

Scores and probabilities are cubes indexed by cuts. `[i, i, i]` is the cut at i, `[i, i, j]` the morph from
i to j, and `[h, i, j]` with h < i the morph from h to i followed by the morph from i to j.
"""

import numpy as np

from morphbench.compiled import kernel


@kernel
def clear(cube: np.ndarray, n: int) -> None:
    """Zero the cells that a word of `n` letters uses."""
    for h in range(n):
        for i in range(h, n):
            for j in range(i, n + 1):
                cube[h, i, j] = 0


@kernel
def mark_path(cube: np.ndarray, edges: np.ndarray, amount: float) -> None:
    """Add to every cell on the path through `edges`, which run from 0 to the word's length."""
    for k in range(len(edges) - 1):
        i, j = edges[k], edges[k + 1]
        cube[i, i, j] += amount
        if k:
            cube[i, i, i] += amount
            cube[edges[k - 1], i, j] += amount


@kernel
def best_path(scores: np.ndarray, n: int) -> int:
    """The cuts of the best segmentation, as the set bits of an integer."""
    best = np.empty((n, n + 1))
    before = np.zeros((n, n + 1), np.int64)
    best[0] = scores[0, 0, : n + 1]
    for i in range(1, n):
        for j in range(i + 1, n + 1):
            top = -np.inf
            for h in range(i):
                if best[h, i] + scores[h, i, j] > top:
                    top, before[i, j] = best[h, i] + scores[h, i, j], h
            best[i, j] = top + scores[i, i, i] + scores[i, i, j]
    cuts, i, j = 0, int(np.argmax(best[:, n])), n
    while i:
        cuts |= 1 << i
        i, j = before[i, j], i
    return cuts


@kernel
def to_probabilities(cube: np.ndarray, n: int) -> None:
    """Replace each score by the probability that the word's segmentation passes through its cell."""
    forward, backward = np.zeros((n, n + 1)), np.zeros((n, n + 1))
    forward[0] = np.exp(cube[0, 0, : n + 1])
    for i in range(1, n):
        for j in range(i + 1, n + 1):
            for h in range(i):
                cube[h, i, j] = np.exp(cube[h, i, j] + cube[i, i, i] + cube[i, i, j])
                forward[i, j] += forward[h, i] * cube[h, i, j]
    backward[:, n] = 1 / forward[:, n].sum()
    for i in range(n - 1, -1, -1):
        cube[i, i, i] = 0
        for j in range(i + 1, n + 1):
            for h in range(i):
                backward[h, i] += cube[h, i, j] * backward[i, j]
                cube[h, i, j] *= forward[h, i] * backward[i, j]
            cube[i, i, j] = forward[i, j] * backward[i, j]
            cube[i, i, i] += cube[i, i, j]

"""The matrix that a kernel trains, and the rows of it that each item is made of."""

from typing import NamedTuple

import numpy as np

from morphbench.config.methods import Training
from morphbench.embeddings.native.simd import CACHE_LINE
from morphbench.embeddings.units import Bags
from morphbench.embeddings.views import View


class Model(NamedTuple):
    matrix: np.ndarray
    """Flat: the output rows, the input rows, and any spare ones."""
    lines: tuple[bool, ...]
    """An entry for each cache line of a row. Its length is part of its type, so loops over a row unroll."""
    bag_offsets: np.ndarray
    bag_rows: np.ndarray
    bag_shares: np.ndarray
    """The weight of each of `bag_rows` in its item's vector."""
    window: int
    cbow: bool

    @property
    def rows(self) -> np.ndarray:
        return self.matrix.reshape(-1, len(self.lines) * CACHE_LINE)


def aligned_zeros(size: int) -> np.ndarray:
    floats = np.zeros(size + CACHE_LINE, np.float32)
    start = -floats.ctypes.data // floats.itemsize % CACHE_LINE
    return floats[start : start + size]


def _twins(bags: Bags, units: int) -> tuple[np.ndarray, np.ndarray]:
    """The first unit of each group of units that are in just the same bags, and the group of each unit."""
    marks = np.random.default_rng(0).integers(2**64, size=len(bags.sizes), dtype=np.uint64)
    sums = np.zeros(units, np.uint64)
    np.add.at(sums, bags.rows, np.repeat(marks, bags.sizes))
    _, firsts, groups = np.unique(sums, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[groups]


def new_model(view: View, training: Training, cbow: bool, seed: int, spare: int = 0) -> tuple[Model, np.ndarray]:
    """The model, and the row of each of the view's units.

    Units that are in just the same bags always get the same updates, so they share a row. That halves the rows
    of n-grams.
    """
    outputs, lines = len(view.counts), -(-training.dim // CACHE_LINE)
    firsts, groups = _twins(view.inputs, sum(map(len, view.tables.values())))
    sizes = np.bincount(groups).astype(np.float32)
    bags = view.inputs.renumbered(np.where(firsts[groups] == np.arange(len(groups)), groups, -1))
    shares = sizes[bags.rows] / np.repeat(view.inputs.sizes.astype(np.float32), bags.sizes)
    matrix = aligned_zeros((outputs + len(firsts) + spare) * lines * CACHE_LINE)
    model = Model(matrix, (True,) * lines, bags.offsets, bags.rows + outputs, shares, training.window, cbow)
    inputs = model.rows[outputs : outputs + len(firsts)]
    np.random.default_rng(seed).random(dtype=np.float32, out=inputs)
    inputs -= 0.5
    # A shared row starts as narrowly spread as the mean of its units would.
    inputs *= 2 / training.dim / np.sqrt(sizes[:, None])
    # The padding starts at zero in all rows, so it never gets a gradient.
    inputs[:, training.dim :] = 0
    return model, groups + outputs

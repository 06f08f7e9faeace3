"""What a task is given: unit vectors of a dataset's tokens, whatever made them."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Vectors:
    table: np.ndarray
    known: np.ndarray
    """Whether each row is a word's own, and not a stand-in."""
    rows: np.ndarray
    """The row of each token."""
    contextual: bool = False

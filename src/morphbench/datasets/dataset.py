"""A prepared dataset, as tasks read it."""

from itertools import pairwise
from typing import Any

import numpy as np

from morphbench.store import Stored

UNUSED, TRAIN, DEV, TEST = -1, 0, 1, 2


class Dataset(Stored):
    """Sentences of typed tokens. In a task on isolated words, each word is a sentence, and its own type."""

    about: dict[str, Any]
    """`task`, `kind`, `derived`, `min_count`, and `notes`: counts of what was read and dropped."""
    forms: list[str]
    """For each type, its form. `words`, `lemmas`, `suffixes` and `morphs` are those of a `WordTypes`."""
    words: list[str]
    lemmas: list[str]
    counts: np.ndarray
    """How often each type's word occurs in the corpus."""
    tokens: np.ndarray
    offsets: np.ndarray

    labels: np.ndarray
    """A class for each text, or a tag or a target for each token."""
    label_names: list[str]
    label_counts: np.ndarray
    """For the language model: each target's count in the corpus. Target 0 stands for all rarer words."""
    roles: np.ndarray
    """For each fold and sentence: TRAIN, DEV, TEST or UNUSED."""

    questions: np.ndarray
    """Rows of types: a, b, c and the answer; a pair; or a group that starts with its odd one, padded by -1."""
    sections: np.ndarray
    section_names: list[str]
    ratings: np.ndarray

    def sentences(self) -> list[list[str]]:
        forms = [self.forms[token] for token in self.tokens.tolist()]
        return [forms[start:stop] for start, stop in pairwise(self.offsets.tolist())]

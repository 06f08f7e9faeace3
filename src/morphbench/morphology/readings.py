"""The analysed corpus, as later stages read it."""

import numpy as np

from morphbench.store import Stored


class Readings(Stored):
    """A reading is a distinct (form, lemma, suffix) that occurs in the corpus."""

    tokens: np.ndarray
    """A reading id per token of the corpus (int32)."""
    counts: np.ndarray
    form_of: np.ndarray
    """Each reading's position in `Corpus.forms` (int32, as are the next two)."""
    lemma_of: np.ndarray
    suffix_of: np.ndarray
    lemmas: list[str]
    """Most frequent first, as are the suffixes."""
    suffixes: list[str]

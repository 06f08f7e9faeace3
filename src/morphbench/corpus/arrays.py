"""The encoded corpus, as later stages read it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from morphbench.errors import UserError
from morphbench.store import Stored


def frequent(counts: np.ndarray, min_count: int, max_vocab: int | None) -> np.ndarray:
    """The ids of a vocabulary, most frequent first."""
    order = np.argsort(-counts, kind="stable")
    if not len(order) or counts[order[0]] < min_count:
        raise UserError(f"No word of the corpus occurs {min_count} times. Use a larger `corpus`, or lower `min_count`.")
    return order[: int((counts >= min_count).sum())][:max_vocab]


class Corpus(Stored):
    spelling: dict[str, Any]
    """The fields of the `Spelling` that made `words`."""
    forms: list[str]
    """Distinct tokens, cleaned and in their original case, most frequent first."""
    form_counts: np.ndarray
    words: list[str]
    """Distinct normalised forms, most frequent first."""
    word_counts: np.ndarray
    word_of_form: np.ndarray
    tokens: np.ndarray
    """A form id per token (int32)."""
    offsets: np.ndarray
    """Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]` (int64)."""
    hashes: np.ndarray
    """The `sentence_hash` of each sentence."""
    held_out: dict[str, list[list[str]]]
    """The language model's `dev` and `test` sentences, as forms. They are not in `tokens`."""
    summary: dict[str, int]

    def usual_forms(self, words: Iterable[str]) -> list[str]:
        """Each word as the corpus most often writes it: a name with its capital."""
        firsts = np.unique(self.word_of_form, return_index=True)[1].tolist()
        usual = {word: self.forms[form] for word, form in zip(self.words, firsts, strict=True)}
        return [usual.get(word, word) for word in words]

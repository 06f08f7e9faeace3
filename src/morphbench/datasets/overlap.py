"""How much of a test set a model has seen, counted in sentences."""

from collections.abc import Iterable, Sequence
from statistics import median_low

import numpy as np

from morphbench.corpus.encode import MIN_LM_TOKENS
from morphbench.datasets.labelled import Example
from morphbench.errors import UserError
from morphbench.sentence_splitting import split_forms
from morphbench.spelling import Spelling
from morphbench.tokenise import sentence_hash

CHECKED = "test sentences checked for overlap"
IN_CORPUS, IN_TRAINING = OVERLAPS = "of those, in the corpus", "in the training set"
"""These are keys of a stored dataset's notes."""


def split_examples(examples: Iterable[Example], language: str) -> list[Sequence[str]]:
    return [sentence for forms, _ in examples for sentence in split_forms(forms, language)]


def overlap(tested: Iterable[Example], trained: Iterable[Example], spelling: Spelling) -> tuple[np.ndarray, int]:
    """The hashes of the test sentences that were checked, and how many of them are in training too.

    Short sentences recur by chance, so they are left out unless they are most of the set.
    """
    sentences = split_examples(tested, spelling.language)
    shortest = min(MIN_LM_TOKENS, median_low(map(len, sentences)))
    checked, known = (
        np.array([sentence_hash(forms, spelling) for forms in part if len(forms) >= shortest], np.int64)
        for part in (sentences, split_examples(trained, spelling.language))
    )
    return checked, int(np.isin(checked, known).sum())


def check_overlap(parts: dict[str, list[Example]], spelling: Spelling) -> list[str]:
    """Refuse a given test set that is mostly in its training set. Any other overlap is returned as a warning."""
    warnings = []
    for part in filter(parts.get, ("dev", "test")):
        checked, shared = overlap(parts[part], parts["train"], spelling)
        found = f"train and {part} overlap: {shared:,} of {len(checked):,} {part} sentences are also in train"
        if part == "test" and 2 * shared > len(checked):
            raise UserError(f"{found}. Give separate files, or one `source` to be split.")
        if shared:
            warnings.append(f"warning: {found}")
    return warnings

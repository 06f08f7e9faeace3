"""The few likely candidates of each form, and all that the model needs of it to choose in context."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphbench.compiled import inlined, kernel
from morphbench.morphology.candidates import Candidates
from morphbench.morphology.hashing import Letters, extend, letters, mix
from morphbench.morphology.tags import CASE, GENDER, INFLECTION, KIND, NUMBER, ROLE, UPOS, VALENCY
from morphbench.ragged import offsets_of, take

MOST_CANDIDATES = 10
_MARGIN = 6.0
"""A candidate is dropped when the word's best is likelier, without context, by this much in the logarithm."""

# What a form tells its neighbours. The guesses are of its best candidate without context.
WORD, END2, END3, ROLES, CASES, LEMMA, GUESS_UPOS, GUESS_KIND, GUESS_CASE, GUESS = range(10)
GUESS_NUMBER, GUESS_GENDER, GUESS_VALENCY, SHAPE = range(10, 14)


class Lexicon(NamedTuple):
    """The candidates of entry `i` are rows `offsets[i]:offsets[i + 1]`, the best without context first."""

    offsets: np.ndarray
    cues: np.ndarray
    """(entries, cues)"""
    tag: np.ndarray
    unchanged: np.ndarray
    """Whether the lemma is the word."""
    score: np.ndarray
    """The sum of the context model's weights for the candidate's own features."""
    lemma: np.ndarray
    """A position in a list of lemmas that travels with the lexicon."""


def select(lexicon: Lexicon, entries: np.ndarray) -> Lexicon:
    at, offsets = take(lexicon.offsets, entries)
    return Lexicon(offsets, lexicon.cues[entries], *(column[at] for column in lexicon[2:]))


def join(parts: Sequence[Lexicon]) -> Lexicon:
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    return Lexicon(offsets, *(np.concatenate(columns) for columns in list(zip(*parts, strict=True))[1:]))


def _shape(form: str) -> int:
    if form.islower():
        return 0
    if form[:1].isdigit():
        return 3 + min(len(form), 5)
    return 2 if form.isupper() else 1 if form[:1].isupper() else 3


def of_forms(lexicon: Lexicon, entries: np.ndarray, forms: Sequence[str]) -> Lexicon:
    """From a lexicon of lower-cased words to one of forms, given the entry of each form's word."""
    lexicon = select(lexicon, entries)
    lexicon.cues[:, SHAPE] = list(map(_shape, forms))
    return lexicon


@inlined
def total(weights: np.ndarray, slots: np.ndarray) -> float:
    value = 0.0
    for at in slots:
        value += weights[at]
    return value


@kernel
def _shortlist(offsets: np.ndarray, features: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    kept, ends = np.empty(len(features), np.int64), np.zeros(len(offsets), np.int64)
    scores = np.empty(len(features))
    size = 0
    for word in range(len(offsets) - 1):
        start, end = offsets[word], offsets[word + 1]
        for at in range(start, end):
            scores[at] = total(weights, features[at])
        floor = scores[start:end].max() - _MARGIN
        for _ in range(MOST_CANDIDATES):
            best = start + scores[start:end].argmax()
            if scores[best] < floor:
                break
            kept[size], scores[best] = best, -np.inf
            size += 1
        ends[word + 1] = size
    return kept[:size], ends


@inlined
def _distinct_sum(values: np.ndarray, tag: np.ndarray) -> int:
    """A hash of the set of `values[tag]`."""
    result = 0
    for at in range(len(tag)):
        new = True
        for earlier in range(at):
            new &= values[tag[earlier]] != values[tag[at]]
        result += mix(values[tag[at]], 1) * new
    return result


@kernel
def _cues(words: Letters, offsets: np.ndarray, tag: np.ndarray, lemmas: np.ndarray, tags: np.ndarray) -> np.ndarray:
    cues = np.zeros((len(offsets) - 1, SHAPE + 1), np.int64)
    for word in range(len(cues)):
        start, end = words.offsets[word], words.offsets[word + 1]
        own = tag[offsets[word] : offsets[word + 1]]
        row, best = cues[word], tags[own[0]]
        row[WORD] = extend(0, words.codes, start, end)
        row[END2] = extend(0, words.codes, max(start, end - 2), end)
        row[END3] = extend(0, words.codes, max(start, end - 3), end)
        row[ROLES], row[CASES] = _distinct_sum(tags[:, ROLE], own), _distinct_sum(tags[:, CASE], own)
        row[LEMMA], row[GUESS_UPOS], row[GUESS_KIND] = lemmas[offsets[word]], best[UPOS], best[KIND]
        row[GUESS_CASE], row[GUESS] = best[CASE], best[INFLECTION]
        row[GUESS_NUMBER], row[GUESS_GENDER], row[GUESS_VALENCY] = best[NUMBER], best[GENDER], best[VALENCY]
    return cues


@kernel
def _scores(features: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = np.empty(len(rows), np.float32)
    for at, row in enumerate(rows):
        scores[at] = total(weights, features[row])
    return scores


def shortlist(
    words: Sequence[str], found: Candidates, weights: np.ndarray, tags: np.ndarray, marks: dict[str, str]
) -> Lexicon:
    """The lexicon of `words`, whose `lemma` is a row of `found`. `weights` is (alone, in context)."""
    kept, offsets = _shortlist(found.offsets, found.features, weights[0])
    tag, lemmas = found.tag[kept], found.lemma_hash[kept]
    cues = _cues(letters(words, marks), offsets, tag, lemmas, tags)
    unchanged = lemmas == np.repeat(cues[:, WORD], np.diff(offsets))
    return Lexicon(offsets, cues, tag, unchanged, _scores(found.features, kept, weights[1]), kept)

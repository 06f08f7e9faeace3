"""Analogies: how many candidates lie nearer to b - a + c than the answer does.

Questions reuse few words, so each distinct word's cosines with a block of candidates are computed once, and a
question's scores are then two additions each.
"""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from morphbench.compiled import kernel
from morphbench.datasets.dataset import Dataset
from morphbench.embeddings.units import Bags
from morphbench.morphology.word_types import WordTypes
from morphbench.ragged import offsets_of
from morphbench.tasks.outcomes import MISSED, Outcome
from morphbench.tasks.vectors import Vectors

_TIE = np.float32(4e-6)
"""Scores this close are equal: rounding must not order the forms that share a vector."""
_BLOCK = 512


@partial(kernel, fastmath=True)
def _count(
    cosines: np.ndarray,
    first: int,
    given: np.ndarray,
    gold: np.ndarray,
    skip_offsets: np.ndarray,
    skip: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Add the candidates of one block, from `first` on, that beat each question's `gold` score or tie with it."""
    for q in range(len(given)):
        a, b, c = cosines[given[q, 0]], cosines[given[q, 1]], cosines[given[q, 2]]
        above, below = gold[q] + _TIE, gold[q] - _TIE
        better = level = np.int32(0)
        for at in range(len(a)):
            score = b[at] - a[at] + c[at]
            better = np.int32(better + (score > above))
            level = np.int32(level + (score >= below))
        for at in skip[skip_offsets[q] : skip_offsets[q + 1]] if level else skip[:0]:
            if 0 <= at - first < len(a):
                score = b[at - first] - a[at - first] + c[at - first]
                better = np.int32(better - (score > above))
                level = np.int32(level - (score >= below))
        counts[q, 0] += better
        counts[q, 1] += level - better


@partial(kernel, fastmath=True)
def _best_answers(
    words: np.ndarray, given: np.ndarray, candidates: np.ndarray, offsets: np.ndarray, answers: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each question's best score among its right answers, and how many of them reach it."""
    best, reached = np.zeros(len(given), np.float32), np.zeros(len(given), np.int64)
    for q in range(len(given)):
        if offsets[q] < offsets[q + 1]:
            target = words[given[q, 1]] - words[given[q, 0]] + words[given[q, 2]]
            scores = np.array([(candidates[at] * target).sum() for at in answers[offsets[q] : offsets[q + 1]]])
            best[q] = scores.max()
            reached[q] = (scores >= best[q] - _TIE).sum()
    return best, reached


def rank(words: np.ndarray, given: np.ndarray, candidates: np.ndarray, answers: Bags, excluded: Bags) -> np.ndarray:
    """For each question: the candidates above its best answer, those level with it, and the answers among those."""
    gold, reached = _best_answers(words, given, candidates, answers.offsets, answers.rows)
    counts = np.zeros((len(given), 2), np.int64)
    counts[reached == 0, 0] = MISSED
    for first in range(0, len(candidates), _BLOCK):
        # Ever fewer questions are still open, and those are narrowed down at doubling intervals.
        if (first // _BLOCK).bit_count() <= 1:
            live = np.flatnonzero(counts[:, 0] < MISSED)
            distinct, local = np.unique(given[live], return_inverse=True)
            vectors, skip, scores = words[distinct], excluded.take(live), gold[live]
        found = np.zeros((len(live), 2), np.int64)
        _count(
            vectors @ candidates[first : first + _BLOCK].T,
            first,
            local,
            scores,
            skip.offsets,
            skip.rows,
            found,
        )
        counts[live] += found
    return np.stack([np.minimum(counts[:, 0], MISSED), np.maximum(counts[:, 1], reached), reached], axis=1)


def _bags(rows: Iterable[Iterable[int]]) -> Bags:
    lists = [sorted(row) for row in rows]
    return Bags(offsets_of(map(len, lists)), np.array([at for row in lists for at in row], np.int64))


def _matches(keys: Sequence[str], candidate_keys: Sequence[str]) -> list[set[int]]:
    """For each key, the candidates that have it."""
    having: dict[str, set[int]] = {key: set() for key in keys}
    for at, key in enumerate(candidate_keys):
        if key in having:
            having[key].add(at)
    return [having[key] for key in keys]


def solve(dataset: Dataset, vectors: Vectors | None, vocabulary: WordTypes, candidates: Vectors | None) -> Outcome:
    """With no vectors all candidates tie, which gives the scores of chance."""
    questions, listed = dataset.questions, set(vocabulary.words)
    outcome: Outcome = {
        "units": np.unique(questions.reshape(-1, 2), axis=0, return_inverse=True)[1].reshape(-1, 2),
        "sections": dataset.sections,
        "section_names": dataset.section_names,
        "counts": dataset.counts[questions].min(axis=1, initial=2**62),
        "all_candidates": np.array([word in listed for word in dataset.words], bool)[questions].all(axis=1),
    }
    known = vectors.known if vectors else np.ones(len(dataset.words), bool)
    if candidates:
        table, ranked = candidates.table, np.flatnonzero(candidates.known)
        if len(ranked) < len(table):
            vocabulary, table = vocabulary.take(ranked.tolist()), table[ranked]
    askable = known[questions[:, :3]].all(axis=1).tolist()
    same = _matches(dataset.words, vocabulary.words)
    scorings = {"ranks": same}
    if dataset.about["kind"] == "semantic" and dataset.lemmas:
        forms = _matches(dataset.lemmas, vocabulary.lemmas)
        scorings["lemma_ranks"] = [own | others for own, others in zip(same, forms, strict=True)]
    for name, matches in scorings.items():
        skipped = [matches[a] | matches[b] | matches[c] for a, b, c, _ in questions.tolist()]
        rows = zip(questions[:, 3].tolist(), skipped, askable, strict=True)
        answers, excluded = _bags(matches[d] - skip if ask else () for d, skip, ask in rows), _bags(skipped)
        if vectors:
            outcome[name] = rank(vectors.table, questions[:, :3].copy(), table, answers, excluded)
        else:
            outcome[name] = np.stack([0 * answers.sizes, len(vocabulary) - excluded.sizes, answers.sizes], axis=1)
    return outcome | {"covered": outcome["ranks"][:, 2] > 0}

"""The best candidates of a sentence under a conditional random field whose links form a tree."""

from typing import NamedTuple

import numpy as np

from morphbench.compiled import inlined, kernel
from morphbench.morphology.context import CONTEXT_FEATURES, context_slots, link, pair_slots
from morphbench.morphology.lexicon import MOST_CANDIDATES, SHAPE, Lexicon
from morphbench.morphology.tags import COLUMNS, FIRST_COLUMN, UNCHANGED

BEAM = 6.0
"""A candidate this far below the token's best is not followed further: its links seldom make that up."""


class Lattice(NamedTuple):
    """Working space for one sentence, with a row per token."""

    parents: np.ndarray
    gaps: np.ndarray
    slots: np.ndarray
    scores: np.ndarray
    """(tokens, candidates): of each candidate in its context, links aside."""
    columns: np.ndarray
    cues: np.ndarray


@kernel
def new_lattice(offsets: np.ndarray) -> Lattice:
    size = np.diff(offsets).max() if len(offsets) > 1 else 0
    return Lattice(
        np.empty(size, np.int64),
        np.empty(size, np.int64),
        np.empty((size, CONTEXT_FEATURES), np.int64),
        np.empty((size, MOST_CANDIDATES)),
        np.empty(COLUMNS, np.float32),
        np.empty((size + 2, SHAPE + 1), np.int64),
    )


@inlined
def pair_score(weights: np.ndarray, tags: np.ndarray, left: int, right: int, gap: int) -> float:
    score = 0.0
    for at in pair_slots(tags, left, right, gap):
        score += weights[at]
    return score


@inlined
def _sum_rows(weights: np.ndarray, slots: np.ndarray, columns: np.ndarray) -> None:
    columns[:] = 0
    for at in range(0, CONTEXT_FEATURES, 3):
        # Unsigned positions need no check for wrap-around, which lets the loop be vectorised.
        a, b, c = np.uint64(slots[at]), np.uint64(slots[at + 1]), np.uint64(slots[at + 2])
        for column in range(np.uint64(COLUMNS)):
            columns[column] += weights[a + column] + weights[b + column] + weights[c + column]


@kernel
def fill(lattice: Lattice, sentence: np.ndarray, lexicon: Lexicon, tags: np.ndarray, weights: np.ndarray) -> None:
    parents, gaps, slots, scores, columns, cues = lattice
    offsets, all_cues, tag, unchanged, own_score, _ = lexicon
    cues = cues[: len(sentence) + 2]
    cues[-2:] = -1
    for at, form in enumerate(sentence):
        for which in range(SHAPE + 1):
            cues[at, which] = all_cues[form, which]
    link(cues, parents, gaps)
    for at, form in enumerate(sentence):
        start, size = offsets[form], offsets[form + 1] - offsets[form]
        if size == 1:
            scores[at, 0] = 0
            continue
        context_slots(cues, at, slots[at])
        _sum_rows(weights, slots[at], columns)
        for choice in range(size):
            row = start + choice
            score = own_score[row] + columns[UNCHANGED] * unchanged[row]
            position = FIRST_COLUMN
            while tags[tag[row], position] >= 0:
                score += columns[tags[tag[row], position]]
                position += 1
            scores[at, choice] = score


@inlined
def _narrow(scores: np.ndarray, at: int, size: int, kept: np.ndarray) -> int:
    """Move the scores within the beam to the front, note their places in `kept`, and count them."""
    top, count = scores[at, 0], 0
    for choice in range(1, size):
        top = max(top, scores[at, choice])
    for choice in range(size):
        score = scores[at, choice]
        scores[at, count], kept[at, count] = score, choice
        count += score >= top - BEAM
    return count


@kernel
def decode(
    tokens: np.ndarray, offsets: np.ndarray, lexicon: Lexicon, tags: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """For each token, an entry of `lexicon`, the position of its best candidate among the entry's."""
    choices = np.zeros(len(tokens), np.uint8)
    lattice = new_lattice(offsets)
    parents, gaps, scores = lattice.parents, lattice.gaps, lattice.scores
    starts, all_tags = lexicon.offsets, lexicon.tag
    sizes, chosen = np.empty_like(parents), np.empty_like(parents)
    kept, best_given = np.empty(scores.shape, np.uint8), np.empty(scores.shape, np.uint8)
    tag = np.empty(scores.shape, np.int32)
    for index in range(len(offsets) - 1):
        first = offsets[index]
        sentence = tokens[first : offsets[index + 1]]
        fill(lattice, sentence, lexicon, tags, weights)
        for at, form in enumerate(sentence):
            sizes[at] = _narrow(scores, at, starts[form + 1] - starts[form], kept)
            for choice in range(sizes[at]):
                tag[at, choice] = all_tags[starts[form] + kept[at, choice]]
        # From the last token back, each adds to its parent's candidates the best that it can do for them.
        for at in range(len(sentence) - 1, -1, -1):
            parent = parents[at]
            options = sizes[parent] if parent >= 0 else 1
            linked = parent >= 0 and options * sizes[at] > 1
            for option in range(options):
                best = -np.inf
                for choice in range(sizes[at]):
                    score = scores[at, choice]
                    if linked:
                        score += pair_score(weights, tags, tag[parent, option], tag[at, choice], gaps[at])
                    if score > best:
                        best, best_given[at, option] = score, choice
                if linked:
                    scores[parent, option] += best
        for at in range(len(sentence)):
            chosen[at] = best_given[at, chosen[parents[at]] if parents[at] >= 0 else 0]
            choices[first + at] = kept[at, chosen[at]]
    return choices

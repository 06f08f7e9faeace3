"""Weights by AdaGrad on the likelihood that one of a token's correct candidates is chosen."""

from typing import NamedTuple

import numpy as np

from morphbench.compiled import inlined, kernel
from morphbench.morphology.context import pair_slots
from morphbench.morphology.decoding import Lattice, fill, new_lattice, pair_score
from morphbench.morphology.hashing import WEIGHTS
from morphbench.morphology.lexicon import MOST_CANDIDATES, Lexicon, total
from morphbench.morphology.tags import COLUMNS, FIRST_COLUMN, UNCHANGED

_RATE = 0.08
_DAMPING = 1.0
"""Added to AdaGrad's sum of squares, so that a feature seen once takes no full step."""
_NEGLIGIBLE = 1e-3
_WRONG = -1e4


class Targets(NamedTuple):
    """Token `i` is entry `tokens[i]`, and `correct[offsets[i]:offsets[i + 1]]` marks its best candidates."""

    tokens: np.ndarray
    offsets: np.ndarray
    correct: np.ndarray


@kernel
def _new_state() -> np.ndarray:
    """The weights, and each one's sum of squared gradients."""
    state = np.zeros((2, WEIGHTS + COLUMNS), np.float32)
    state[1] = _DAMPING
    return state


@inlined
def _step(state: np.ndarray, at: int, gradient: float) -> None:
    state[1, at] += gradient * gradient
    state[0, at] += _RATE * gradient / np.sqrt(state[1, at])


@inlined
def _normalise(scores: np.ndarray) -> float:
    """Turn scores into probabilities in place, and return the logarithm of the normaliser."""
    top, mass = scores.max(), 0.0
    for at in range(len(scores)):
        scores[at] = np.exp(scores[at] - top)
        mass += scores[at]
    for at in range(len(scores)):
        scores[at] /= mass
    return top + np.log(mass)


@kernel
def fit_alone(offsets: np.ndarray, features: np.ndarray, targets: Targets, order: np.ndarray) -> np.ndarray:
    """The weights that choose without context, from the tokens in `order`."""
    state = _new_state()
    buffer = np.empty((2, np.diff(offsets).max()))
    for token in order:
        start, end = offsets[targets.tokens[token]], offsets[targets.tokens[token] + 1]
        free, held = buffer[0, : end - start], buffer[1, : end - start]
        for choice in range(end - start):
            free[choice] = total(state[0], features[start + choice])
            held[choice] = free[choice] if targets.correct[targets.offsets[token] + choice] else _WRONG
        _normalise(free)
        _normalise(held)
        for choice in range(end - start):
            if abs(held[choice] - free[choice]) > _NEGLIGIBLE:
                for at in features[start + choice]:
                    _step(state, at, held[choice] - free[choice])
    return state[0]


@kernel
def marginals(
    scores: np.ndarray, links: np.ndarray, parents: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The probability of each candidate, and of each pair (token, parent's candidate, own candidate)."""
    inside, single, pairs = scores[: len(sizes)].copy(), np.zeros((len(sizes), MOST_CANDIDATES)), links.copy()
    for at in range(len(sizes) - 1, -1, -1):
        parent = parents[at]
        for option in range(sizes[parent] if parent >= 0 else 1):
            for choice in range(sizes[at]):
                pairs[at, option, choice] += inside[at, choice]
            message = _normalise(pairs[at, option, : sizes[at]])
            if parent >= 0:
                inside[parent, option] += message
    for at in range(len(sizes)):
        parent = parents[at]
        for option in range(sizes[parent] if parent >= 0 else 1):
            for choice in range(sizes[at]):
                pairs[at, option, choice] *= single[parent, option] if parent >= 0 else 1.0
                single[at, choice] += pairs[at, option, choice]
    return single, pairs


@kernel
def _link_scores(
    lattice: Lattice,
    starts: np.ndarray,
    sizes: np.ndarray,
    tag: np.ndarray,
    tags: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    links = np.zeros((len(sizes), MOST_CANDIDATES, MOST_CANDIDATES))
    for at, parent in enumerate(lattice.parents[: len(sizes)]):
        for option in range(sizes[parent] if parent >= 0 else 0):
            for choice in range(sizes[at]):
                left, right = tag[starts[parent] + option], tag[starts[at] + choice]
                links[at, option, choice] = pair_score(weights, tags, left, right, lattice.gaps[at])
    return links


@kernel
def _learn_token(
    state: np.ndarray,
    gradients: np.ndarray,
    start: int,
    slots: np.ndarray,
    lexicon: Lexicon,
    features: np.ndarray,
    tags: np.ndarray,
) -> None:
    columns = np.zeros(COLUMNS)
    for choice, gradient in enumerate(gradients):
        row = start + choice
        if abs(gradient) > _NEGLIGIBLE:
            for at in features[lexicon.lemma[row]]:
                _step(state, at, gradient)
        columns[UNCHANGED] += gradient * lexicon.unchanged[row]
        for column in tags[lexicon.tag[row], FIRST_COLUMN:]:
            if column >= 0:
                columns[column] += gradient
    for column in range(COLUMNS):
        if abs(columns[column]) > _NEGLIGIBLE:
            for first in slots:
                _step(state, first + column, columns[column])


@kernel
def fit_context(
    lexicon: Lexicon,
    features: np.ndarray,
    tags: np.ndarray,
    targets: Targets,
    offsets: np.ndarray,
    order: np.ndarray,
) -> np.ndarray:
    """The weights that choose in context, from sentences in `order`. `lexicon.lemma` indexes `features`."""
    state, lattice = _new_state(), new_lattice(offsets)
    weights, tag = state[0], lexicon.tag
    for index in order:
        first = offsets[index]
        sentence = targets.tokens[first : offsets[index + 1]]
        starts = lexicon.offsets[sentence]
        sizes = lexicon.offsets[sentence + 1] - starts
        for at in range(len(sentence)):
            for row in range(starts[at], starts[at] + sizes[at]):
                lexicon.score[row] = total(weights, features[lexicon.lemma[row]])
        fill(lattice, sentence, lexicon, tags, weights)
        links = _link_scores(lattice, starts, sizes, tag, tags, weights)
        free, free_pairs = marginals(lattice.scores, links, lattice.parents, sizes)
        for at in range(len(sentence)):
            for choice in range(sizes[at]):
                if not targets.correct[targets.offsets[first + at] + choice]:
                    lattice.scores[at, choice] = _WRONG
        held, held_pairs = marginals(lattice.scores, links, lattice.parents, sizes)

        for at, parent in enumerate(lattice.parents[: len(sentence)]):
            if sizes[at] > 1:
                gradients = held[at, : sizes[at]] - free[at, : sizes[at]]
                _learn_token(state, gradients, starts[at], lattice.slots[at], lexicon, features, tags)
            for option in range(sizes[parent] if parent >= 0 else 0):
                for choice in range(sizes[at]):
                    gradient = held_pairs[at, option, choice] - free_pairs[at, option, choice]
                    if abs(gradient) > _NEGLIGIBLE:
                        left, right = tag[starts[parent] + option], tag[starts[at] + choice]
                        for pair in pair_slots(tags, left, right, lattice.gaps[at]):
                            _step(state, pair, gradient)
    return weights

from itertools import combinations, pairwise

import numpy as np
import pytest

from morphbench.morphology.segment_features import (
    SIDE,
    Lexicon,
    count_morphs,
    encode,
    feature_buffer,
    word_features,
)
from morphbench.morphology.segment_lattice import best_path, mark_path, to_probabilities
from morphbench.morphology.segment_words import MAX_LETTERS, adapter_for


def every_path(n):
    """The edges of each segmentation of n letters, with the cells that it passes through."""
    for size in range(n):
        for cuts in combinations(range(1, n), size):
            edges = [0, *cuts, n]
            cells = [(i, i, i) for i in cuts] + [(i, i, j) for i, j in pairwise(edges)]
            yield edges, cells + list(zip(edges, edges[1:], edges[2:], strict=False))


@pytest.mark.parametrize("n", [1, 2, 3, 8])
def test_lattice_agrees_with_enumeration(n):
    scores = np.random.default_rng(n).normal(0, 2, (SIDE, SIDE, SIDE))
    paths = list(every_path(n))
    totals = np.array([sum(scores[cell] for cell in cells) for _, cells in paths])
    assert best_path(scores, n) == sum(1 << at for at in paths[totals.argmax()][0][1:-1])

    expected, marked = np.zeros_like(scores), np.zeros_like(scores)
    for (edges, cells), probability in zip(paths, np.exp(totals) / np.exp(totals).sum(), strict=True):
        mark_path(marked, np.array(edges), probability)
        for cell in cells:
            expected[cell] += probability
    to_probabilities(scores, n)
    np.testing.assert_allclose(marked, expected)
    np.testing.assert_allclose(scores[expected > 0], expected[expected > 0])


def test_morphs_are_counted_by_role_and_fold():
    examples = {"redo": [("re", "do")], "reread": [("re", "read")], "care": [("ca", "re")]}
    _, uses = count_morphs(examples, 2)
    assert sorted(uses.sum(0).tolist()) == [[0, 1, 0, 1]] * 3 + [[2, 0, 1, 4]]
    assert sorted(uses[1].tolist()) == [[0, 0, 0, 0]] * 2 + [[0, 1, 0, 1], [1, 0, 0, 2]]


def test_buffer_holds_the_longest_word_with_every_substring_a_morph():
    keys, uses = count_morphs({"a" * n: [("a" * n,)] for n in range(1, MAX_LETTERS + 1)}, 1)
    words = encode(["a" * MAX_LETTERS], adapter_for("tr"))
    room = len(feature_buffer(words))
    features = word_features(np.empty((4 * room, 2), np.int64), words, 0, Lexicon(keys, uses[0]))
    assert len(features) <= room
    assert 0 <= features[:, 0].min() <= features[:, 0].max() < SIDE**3

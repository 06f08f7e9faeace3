"""The supervised segmenter: a semi-Markov CRF that scores cuts, whole morphs and pairs of morphs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphbench.compiled import kernel
from morphbench.morphology.segment_features import (
    SIDE,
    Lexicon,
    Words,
    count_morphs,
    encode,
    feature_buffer,
    mix,
    word_features,
)
from morphbench.morphology.segment_lattice import best_path, clear, mark_path, to_probabilities
from morphbench.morphology.segment_words import Adapter, cuts_of
from morphbench.ragged import offsets_of
from morphbench.store import Stored

EPOCHS = 30
RATE = 0.1
DROPOUT = 0.4
MARGIN = 1.0
"""What each wrong cut gains in training, so that the gold path has to win clearly."""
FOLDS = 20
"""A training word sees morph counts from the other folds only, or no morph would ever look new."""
MAX_HASH_BITS = 22
_NEGLIGIBLE = 0.003
"""A smaller gradient is skipped: most features belong to hopeless morphs, and would only fill the table."""


class Paths(NamedTuple):
    """Gold segmentations: the word of each, and its edges from 0 to the word's length."""

    word: np.ndarray
    offsets: np.ndarray
    edges: np.ndarray


def train_crf(examples: dict[str, list[tuple[str, ...]]], adapter: Adapter) -> dict[str, np.ndarray]:
    """The model's arrays by name. Every alternative segmentation of a word is one example."""
    words = encode(list(examples), adapter)
    keys, by_fold = count_morphs(examples, FOLDS)
    uses = by_fold.sum(0, dtype=np.int32)
    others = Lexicon(keys, uses - by_fold)
    edges = [[0, *cuts_of(morphs), len(word)] for word, analyses in examples.items() for morphs in analyses]
    owners = np.repeat(np.arange(len(examples)), [len(analyses) for analyses in examples.values()])
    paths = Paths(owners, offsets_of(map(len, edges)), np.concatenate(edges))

    # Each weight lies beside its sum of squared gradients, so an AdaGrad step touches one cache line.
    state = np.zeros((1 << min(MAX_HASH_BITS, len(words.letters).bit_length() + 6), 2), np.float32)
    summed = np.zeros(len(state), np.float32)
    random = np.random.default_rng(0)
    for epoch in range(EPOCHS):
        _train_epoch(state, words, paths, others, random.permutation(len(edges)), epoch)
        if epoch >= EPOCHS // 2:
            summed += state[:, 0]
    # The best path ignores scale. Whole numbers also add up exactly, so every machine finds the same one.
    weights = np.rint(summed * (127 / (np.abs(summed).max() or 1))).astype(np.int8)
    return {"morph_keys": keys, "morph_uses": uses, "weights": weights}


def crf_cuts(model: Stored, words: Sequence[str], adapter: Adapter) -> list[list[int]]:
    """The cuts of each word, which has 1 to MAX_LETTERS letters."""
    if not words:
        return []
    found = _decode(model.weights, encode(words, adapter), Lexicon(model.morph_keys, model.morph_uses))
    return [[at for at in range(bits.bit_length()) if bits >> at & 1] for bits in found.tolist()]


@kernel
def _score(cube: np.ndarray, n: int, features: np.ndarray, weights: np.ndarray) -> None:
    clear(cube, n)
    cells, mask = cube.reshape(-1), len(weights) - 1
    for k in range(len(features)):
        cells[features[k, 0]] += weights[features[k, 1] & mask]


@kernel
def _decode(weights: np.ndarray, words: Words, lexicon: Lexicon) -> np.ndarray:
    cuts = np.zeros(len(words.offsets) - 1, np.int64)
    buffer, cube = feature_buffer(words), np.zeros((SIDE, SIDE, SIDE))
    for w in range(len(cuts)):
        n = words.offsets[w + 1] - words.offsets[w] - 2
        _score(cube, n, word_features(buffer, words, w, lexicon), weights)
        cuts[w] = best_path(cube, n)
    return cuts


@kernel
def _drop_out(features: np.ndarray, salt: np.int64) -> np.ndarray:
    """Dropping by hash, not by row, hides a feature from all rival paths alike."""
    kept = 0
    for k in range(len(features)):
        features[kept, 0], features[kept, 1] = features[k, 0], features[k, 1]
        kept += int((mix(salt, features[k, 1]) & 1023) >= DROPOUT * 1024)
    return features[:kept]


@kernel
def _train_epoch(state: np.ndarray, words: Words, paths: Paths, others: Lexicon, order: np.ndarray, epoch: int) -> None:
    buffer, cube = feature_buffer(words), np.zeros((SIDE, SIDE, SIDE))
    gradients, mask = cube.reshape(-1), len(state) - 1
    for example in order:
        w, edges = paths.word[example], paths.edges[paths.offsets[example] : paths.offsets[example + 1]]
        n, lexicon = edges[-1], Lexicon(others.keys, others.uses[w % FOLDS])
        features = _drop_out(word_features(buffer, words, w, lexicon), mix(epoch, example))
        _score(cube, n, features, state[:, 0])
        for i in range(1, n):
            cube[i, i, i] += -MARGIN if i in edges else MARGIN
        to_probabilities(cube, n)
        mark_path(cube, edges, -1.0)
        for k in range(len(features)):
            gradient, row = gradients[features[k, 0]], features[k, 1] & mask
            if abs(gradient) > _NEGLIGIBLE:
                state[row, 1] += gradient * gradient
                state[row, 0] -= RATE * gradient / np.sqrt(state[row, 1] + 1)

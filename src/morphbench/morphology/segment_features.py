"""What the CRF knows about a word: hashed features of each cut, each morph and each pair of morphs.

A feature is a row (cell, hash), where the cell is a flat index into a cube of `segment_lattice`.
`span[a, b]` is the hash of `letters[a:b]`. Letters start with a space, so the cut at i follows `letters[i]`.
"""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphbench.compiled import inlined, kernel
from morphbench.morphology.segment_words import MAX_LETTERS, Adapter
from morphbench.ragged import offsets_of

Hash = int | np.int64

SIDE = MAX_LETTERS + 1
PREFIX, ROOT, SUFFIX, SUBSTRING = range(4)
_CUT, _CUT_CLUE, _CONTEXT, _MORPH, _KNOWN, _UNKNOWN, _MORPH_CLUE, _PAIR = range(1, 9)
_COUNT_STEPS = (1, 2, 3, 5, 12, 40, 200)
_COMMON_AFFIX = 10
"""Uses outside the root, from which on a morph is a class of its own in pairs."""


class Words(NamedTuple):
    """Each word's letters between two spaces, and the adapter's clues for the cut after each of them."""

    offsets: np.ndarray
    letters: np.ndarray
    clues: np.ndarray


class Lexicon(NamedTuple):
    """The sorted hashes of the gold morphs, and their counts as PREFIX, ROOT, SUFFIX and SUBSTRING."""

    keys: np.ndarray
    uses: np.ndarray


def _letters(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.int32).copy()


def encode(words: Sequence[str], adapter: Adapter) -> Words:
    offsets = offsets_of(len(word) + 2 for word in words)
    clues = np.zeros((offsets[-1], len(adapter.clues(words[0]))), np.uint32)
    for word, start in zip(words, offsets.tolist(), strict=False):
        for channel, labels in enumerate(adapter.clues(word)):
            for at, label in labels.items():
                clues[start + at, channel] = zlib.crc32(label.encode())
    return Words(offsets, _letters("".join(f" {word} " for word in words)), clues)


def count_morphs(examples: dict[str, list[tuple[str, ...]]], folds: int) -> Lexicon:
    """`uses` has a leading axis: word w counts in fold `w % folds`. A word's rarest morph is its root."""
    frequency = Counter(morph for analyses in examples.values() for morphs in analyses for morph in morphs)
    key = {morph: _spans(_letters(morph))[0, -1] for morph in frequency}
    row = {morph: k for k, morph in enumerate(sorted(key, key=key.__getitem__))}
    uses = np.zeros((folds, len(row), 4), np.int32)
    for w, (word, analyses) in enumerate(examples.items()):
        fold = uses[w % folds]
        inside = [row[word[i:j]] for j in range(len(word) + 1) for i in range(j) if word[i:j] in row]
        np.add.at(fold[:, SUBSTRING], inside, len(analyses))
        for morphs in analyses:
            root = morphs.index(min(morphs, key=frequency.__getitem__))
            for k, morph in enumerate(morphs):
                fold[row[morph], PREFIX if k < root else ROOT if k == root else SUFFIX] += 1
    return Lexicon(np.array(sorted(key.values())), uses)


@kernel
def mix(a: Hash, b: Hash) -> np.int64:
    value = (np.uint64(a) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(b)) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(value ^ (value >> np.uint64(32)))


@kernel
def _spans(letters: np.ndarray) -> np.ndarray:
    span = np.ones((len(letters) + 1, len(letters) + 1), np.int64)
    for a in range(len(letters)):
        for b in range(a, len(letters)):
            span[a, b + 1] = mix(span[a, b], letters[b])
    return span


@kernel
def _level(count: int) -> int:
    """A count on a rough log scale, from 0 to 7."""
    level = 0
    for step in _COUNT_STEPS:
        level += count >= step
    return level


@kernel
def _cell(h: int, i: int, j: int) -> int:
    return (h * SIDE + i) * SIDE + j


@inlined
def _emit(out: np.ndarray, size: int, cell: int, group: Hash, values: tuple[Hash, ...]) -> int:
    """Append one feature for each value, and return the new number of rows."""
    for k in range(len(values)):
        out[size + k, 0] = cell
        out[size + k, 1] = mix(mix(group, k), values[k])
    return size + len(values)


@kernel
def _cut_features(out: np.ndarray, size: int, span: np.ndarray, clues: np.ndarray, i: int) -> int:
    cell, after, end = _cell(i, i, i), i + 1, len(span) - 1
    for left in range(min(after, 6) + 1):
        for right in range(min(end - after, 6, 7 - left) + 1):
            size = _emit(out, size, cell, mix(_CUT, left), (span[after - left, after + right],))
    for extra in range(3):
        start_and_more = span[0, min(after + extra, end)]
        rest_and_more = span[max(after - extra, 0), end]
        size = _emit(out, size, cell, mix(_CONTEXT, extra), (start_and_more, rest_and_more))
    for channel in range(clues.shape[1]):
        here, whole_word = clues[i, channel], clues[end - 2, channel]
        values = (
            np.int64(here),
            mix(here, span[after, after + 2]),
            mix(here, span[after - 2, after]),
            mix(whole_word, span[after, end]),
        )
        size = _emit(out, size, cell, mix(_CUT_CLUE, channel), values)
    return size


@kernel
def _morph_features(
    out: np.ndarray, size: int, span: np.ndarray, clues: np.ndarray, lexicon: Lexicon, i: int, j: int
) -> tuple[int, int, int, int]:
    """Also returns the morph's hash (0 if unknown), its usual role and its class, for use in pairs."""
    cell, a, b, end = _cell(i, i, j), i + 1, j + 1, len(span) - 1
    morph, length, place = span[a, b], min(j - i, 9), 2 * (i == 0) + (b + 1 == end)
    row = min(np.searchsorted(lexicon.keys, morph), len(lexicon.keys) - 1)
    prefix, root, suffix = lexicon.uses[row, PREFIX], lexicon.uses[row, ROOT], lexicon.uses[row, SUFFIX]
    total = prefix + root + suffix if lexicon.keys[row] == morph else 0
    known, short = total > 0, min(length, 4)

    shape = (
        mix(4 * length + place, _level(total)),
        mix(2 * short + known, span[max(b - 2, a), b]),
        mix(2 * short + known, span[a, min(a + 2, b)]),
    )
    size = _emit(out, size, cell, _MORPH, shape)
    for channel in range(clues.shape[1]):
        group = mix(_MORPH_CLUE, 2 * channel + known)
        size = _emit(out, size, cell, group, (mix(clues[i, channel], clues[j, channel]),))
        if known:
            with_morph = (mix(morph, clues[end - 2, channel]), mix(morph, clues[i, channel]))
            size = _emit(out, size, cell, ~group, with_morph)
    if not known:
        edges = (span[max(b - 3, a), b], span[a, min(a + 3, b)])
        return _emit(out, size, cell, mix(_UNKNOWN, min(length, 5)), edges), 0, place, 16 * short + place

    values = (
        mix(_level(total), 8 * total // lexicon.uses[row, SUBSTRING]),
        mix(place, 64 * _level(prefix) + 8 * _level(root) + _level(suffix)),
        morph,
        mix(place, morph),
        span[a - 1, b],
        span[a, b + 1],
        span[a - 1, b + 1],
        span[max(a - 2, 0), b],
        span[a, min(b + 2, end)],
        span[0, b],
        span[a, end],
    )
    role = 4 * (1 + (ROOT if 2 * root >= total else PREFIX if prefix > suffix else SUFFIX)) + place
    kind = morph if total - root >= _COMMON_AFFIX else 16 * short + role
    return _emit(out, size, cell, mix(_KNOWN, length), values), morph, role, kind


@kernel
def feature_buffer(words: Words) -> np.ndarray:
    """Room for the features of the longest possible word: 4 a pair, and under 20 + 4 a clue for a morph."""
    return np.empty((SIDE**3 + SIDE**2 * (20 + 4 * words.clues.shape[1]), 2), np.int64)


@kernel
def word_features(out: np.ndarray, words: Words, w: int, lexicon: Lexicon) -> np.ndarray:
    """The features of word `w`, as the first rows of `out`."""
    start, end = words.offsets[w], words.offsets[w + 1]
    span, clues, n = _spans(words.letters[start:end]), words.clues[start:end], end - start - 2
    size = 0
    for i in range(1, n):
        size = _cut_features(out, size, span, clues, i)
    name, role, kind = np.empty((3, n, n + 1), np.int64)
    for i in range(n):
        for j in range(i + 1, n + 1):
            size, name[i, j], role[i, j], kind[i, j] = _morph_features(out, size, span, clues, lexicon, i, j)
            for h in range(i):
                size = _emit(out, size, _cell(h, i, j), _PAIR, (mix(kind[h, i], kind[i, j]),))
                if name[h, i] and name[i, j]:
                    pair = (
                        mix(name[h, i], name[i, j]),
                        mix(name[h, i], role[i, j]),
                        mix(role[h, i], name[i, j]),
                    )
                    size = _emit(out, size, _cell(h, i, j), ~_PAIR, pair)
    return out[:size]

"""A word's distinct candidate analyses, each with the features that need no context."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from morphbench.compiled import inlined, kernel
from morphbench.morphology.hashing import Letters, extend, fill_slots, letters, mix
from morphbench.morphology.proposals import ANALYSER, DICTIONARY, FALLBACK, RULE, TREEBANK, Proposals, Tools, propose
from morphbench.morphology.rules import Rules
from morphbench.morphology.tags import CASE, INFLECTION, KIND, SUFFIX, UPOS, WHOLE, TagTable

FEATURES = 38
_SOURCES = FALLBACK + 1


class Candidates(NamedTuple):
    """Those of word `i` are rows `offsets[i]:offsets[i + 1]`. A lemma is `word[:keep] + tails[tail]`."""

    offsets: np.ndarray
    keep: np.ndarray
    tail: np.ndarray
    tag: np.ndarray
    lemma_hash: np.ndarray
    features: np.ndarray
    """Slots of the weight table, (candidates, FEATURES)."""
    tails: list[str]


class KnownLemmas(NamedTuple):
    """Sorted hashes: see `Rules.lemma_keys`."""

    keys: np.ndarray
    forms: np.ndarray
    dictionary: np.ndarray


@inlined
def _find(keys: np.ndarray, key: int) -> int:
    """The position of a hash among sorted hashes, or -1. They are spread evenly, so its value is a guide."""
    if not len(keys):
        return -1
    low, high = 0, len(keys)
    guess, reach = ((key >> 32) + (1 << 31)) * high >> 32, 256
    if guess >= reach and keys[guess - reach] < key:
        low = guess - reach
    if guess + reach < high and keys[guess + reach] >= key:
        high = guess + reach
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low if low < len(keys) and keys[low] == key else -1


@inlined
def _count_level(count: float) -> int:
    return int(count > 0) + int(count > 1) + int(count > 3) + int(count > 9) + int(count > 40)


@inlined
def _share_level(share: float) -> int:
    coarse = int(share > 0) + int(share > 0.01) + int(share > 0.04) + int(share > 0.12) + int(share > 0.3)
    return coarse + int(share > 0.55) + int(share > 0.8) + int(share > 0.97)


@inlined
def _forms_level(known: KnownLemmas, key: int) -> int:
    at = _find(known.keys, key)
    return _count_level(known.forms[at]) if at >= 0 else 0


@kernel
def _merge(rows: Proposals, words: Letters, tails: Letters) -> tuple[np.ndarray, ...]:
    """Join a word's proposals of one lemma and tag: offsets, first rows, lemma hashes, source strengths."""
    offsets = np.zeros(len(words.offsets), np.int64)
    first, lemmas = np.empty(len(rows.word), np.int64), np.empty(len(rows.word), np.int64)
    strengths = np.zeros((len(rows.word), _SOURCES), np.float32)
    size = 0
    for row in range(len(rows.word)):
        word, tail, source = rows.word[row], rows.tail[row], rows.source[row]
        stem = extend(0, words.codes, words.offsets[word], words.offsets[word] + rows.keep[row])
        lemma = extend(stem, tails.codes, tails.offsets[tail], tails.offsets[tail + 1])
        at, proposed = size, False
        for other in range(offsets[word], size):
            if lemmas[other] == lemma:
                proposed |= rows.source[first[other]] != DICTIONARY
                if rows.tag[first[other]] == rows.tag[row]:
                    at = other
        if source == DICTIONARY and proposed:
            continue
        if at == size:
            first[at], lemmas[at] = row, lemma
            size += 1
        strengths[at, source] += rows.strength[row]
        offsets[word + 1] = size
    return offsets, first[:size], lemmas[:size], strengths[:size]


@inlined
def _edit(word: np.ndarray, keep: int, tail: np.ndarray) -> tuple[int, int, int, int]:
    """The number of letters cut, and hashes of those letters, of the added ones and of the lemma's end."""
    size, stem = keep + len(tail), keep
    while stem < min(len(word), size) and word[stem] == tail[stem - keep]:
        stem += 1
    end = 0
    for at in range(max(size - 3, 0), size):
        end = mix(end, word[at] if at < keep else tail[at - keep])
    return len(word) - stem, extend(0, word, stem, len(word)), extend(0, tail, stem - keep, len(tail)), end


@kernel
def _features(
    offsets: np.ndarray,
    rows: Proposals,
    lemmas: np.ndarray,
    strengths: np.ndarray,
    words: Letters,
    tails: Letters,
    tags: np.ndarray,
    known: KnownLemmas,
) -> np.ndarray:
    features = np.empty((len(lemmas), FEATURES), np.int32)
    lengths = rows.keep + np.diff(tails.offsets)[rows.tail]
    lemma_forms = np.array([_forms_level(known, lemma) for lemma in lemmas])
    for index in range(len(offsets) - 1):
        start, end = offsets[index], offsets[index + 1]
        word = words.codes[words.offsets[index] : words.offsets[index + 1]]
        size = len(word)
        whole, end1 = extend(0, word, 0, size), np.int64(word[size - 1])
        end2, end4 = extend(0, word, max(size - 2, 0), size), extend(0, word, max(size - 4, 0), size)
        listed = extend(0, tails.codes, tails.offsets[index], tails.offsets[index + 1])
        seen, longest = 0.0, 0
        for at in range(start, end):
            seen += strengths[at, TREEBANK]
            if strengths[at, ANALYSER]:
                longest = max(longest, lengths[at])
        # Whether the analyser knows the word (2), guesses (0) or has nothing to say (1).
        analysed = int(np.sign(strengths[start, ANALYSER])) + 1
        state = analysed + 3 * (seen > 0)

        for at in range(start, end):
            lemma, tag = lemmas[at], tags[rows.tag[at]]
            upos, inflection = tag[UPOS], tag[INFLECTION]
            lemma_analysed = lemma_seen = lemma_ruled = tag_analysed = tag_seen = tag_ruled = 0.0
            longer = shorter = 0
            for other in range(start, end):
                # The best-known rival lemmas that leave more, or less, of the word unexplained.
                if lengths[other] > lengths[at]:
                    longer = max(longer, lemma_forms[other])
                elif lengths[other] < lengths[at]:
                    shorter = max(shorter, lemma_forms[other])
                if lemmas[other] == lemma:
                    lemma_analysed += abs(strengths[other, ANALYSER])
                    lemma_seen += strengths[other, TREEBANK]
                    lemma_ruled += strengths[other, RULE]
                if tags[rows.tag[other], SUFFIX] == tag[SUFFIX]:
                    tag_analysed += abs(strengths[other, ANALYSER])
                    tag_seen += strengths[other, TREEBANK]
                    tag_ruled += strengths[other, RULE]
            tail = tails.codes[tails.offsets[rows.tail[at]] : tails.offsets[rows.tail[at] + 1]]
            length, forms = lengths[at], lemma_forms[at]
            cut, removed, added, lemma_end = _edit(word, rows.keep[at], tail)
            edit, changed = mix(removed, added), int(lemma != whole)
            by_analyser = _share_level(abs(strengths[at, ANALYSER]))
            by_dictionary = 0 if not listed else 1 + int(listed == lemma) + 2 * int(listed == whole)
            in_dictionary = int(_find(known.dictionary, lemma) >= 0)
            forms_as_upos = _forms_level(known, lemma + upos) if forms else 0
            sources = int(lemma_analysed > 0) + 2 * int(lemma_seen > 0) + 4 * by_dictionary
            support = int(by_analyser > 0) + 2 * int(strengths[at, TREEBANK] > 0) + 4 * int(tag_analysed > 0)
            evidence = (
                (by_analyser, state),
                (_share_level(lemma_analysed), state),
                (_share_level(tag_analysed), state),
                (_share_level(strengths[at, TREEBANK] / max(seen, 1)), _count_level(seen)),
                (_share_level(lemma_seen / max(seen, 1)), _count_level(seen)),
                (_share_level(tag_seen / max(seen, 1)), _count_level(seen)),
                (_share_level(strengths[at, RULE]), state),
                (_share_level(lemma_ruled), state),
                (_share_level(tag_ruled), state),
                (sources, state),
                (sources, upos),
                (sources, mix(in_dictionary, mix(int(forms > 0), changed))),
                (support, mix(state, upos)),
                (support, inflection),
                (forms, mix(state, changed)),
                (forms_as_upos, mix(state, int(forms > 0))),
                (in_dictionary, mix(state, mix(upos, changed))),
                (min(length, 8), mix(state, changed)),
                (min(max(longest - length, -3), 4) if longest else 9, int(by_analyser > 0)),
                (mix(forms, longer), int(seen > 0)),
                (mix(min(forms, 2), min(longer, 2)), mix(min(shorter, 2), sources)),
                (by_dictionary, tag[SUFFIX]),
            )
            spelling = (
                (mix(removed, int(forms > 0)), int(lemma_analysed > 0)),
                (mix(lemma_end, tag[KIND]), mix(int(forms > 0), int(shorter > 0))),
                (mix(lemma, upos), np.int64(word[size - cut]) if cut else -1),
                (min(cut, 8), upos),
                (edit, 0),
                (edit, tag[SUFFIX]),
                (added, upos),
                (lemma_end, upos),
                (lemma_end, changed),
                (tag[WHOLE], 0),
                (tag[SUFFIX], changed),
                (end1, inflection),
                (end2, inflection),
                (end4, mix(inflection, cut)),
                (lemma, upos),
                (lemma, tag[CASE]),
            )
            fill_slots(features[at], 0, evidence)
            fill_slots(features[at, len(evidence) :], len(evidence), spelling)
    return features


def find_candidates(
    words: Sequence[str],
    tools: Tools,
    rules: Rules,
    dictionary: np.ndarray,
    tags: TagTable,
    marks: dict[str, str],
) -> Candidates:
    """At least one candidate for each lower-cased word, the analyser's first and in its order."""
    proposals, tails = propose(words, tools, rules, tags)
    spelt = letters(words, marks), letters(tails, marks)
    offsets, first, lemmas, strengths = _merge(proposals, *spelt)
    rows = Proposals(*(column[first] for column in proposals))
    known = KnownLemmas(rules.lemma_keys, rules.lemma_forms, np.array(dictionary))
    features = _features(offsets, rows, lemmas, strengths, *spelt, tags.rows, known)
    return Candidates(offsets, rows.keep, rows.tail, rows.tag, lemmas, features, tails)

"""What a treebank says about a word: its own analyses, and those of words that end like it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from morphbench.morphology.edits import EditTags
from morphbench.morphology.hashing import string_hashes
from morphbench.morphology.tags import UPOS, TagTable

_ENDING = 7
"""Endings are compared up to this length, or a little past what a rule cuts off."""
_LONGEST_ENDING = 100
"""`Rules.ranked` recurses once for each letter of an ending."""
_MOST_RULES = 12
_LEAST_PROBABILITY = 0.005

_MAX_PREFIX_LENGTH = 4
_MIN_PREFIX_ENTRIES = 3
_MIN_PREFIXED_SHARE = 0.1
"""Prefixes get rules only in a treebank with at least this share of entries that have one."""
VERSION = 2
"""Version 1, which a stored model's weights may be for, has no `edit_tags` and no `prefixes`."""

Rule = tuple[int, str, str]
"""The number of letters to cut off a word, the letters to add, and the tag."""


class Entry(NamedTuple):
    word: str
    lemma: str
    tag: str
    frequency: int


def _shared_start(word: str, lemma: str) -> int:
    size = min(len(word), len(lemma))
    while not word.startswith(lemma[:size]):
        size -= 1
    return size


def _group_by_prefix(entries: list[Entry]) -> dict[str, list[Entry]]:
    """Return, for each prefix that stands before a lemma's start, its entries without it."""
    groups = defaultdict(list)
    for entry in entries:
        if entry.word[:2] == entry.lemma[:2] and entry.word.startswith(entry.lemma[:-1]):
            continue
        lengths = range(min(_MAX_PREFIX_LENGTH, len(entry.word) - 2) + 1)
        length = max(lengths, key=lambda length: _shared_start(entry.word[length:], entry.lemma), default=0)
        if length and _shared_start(entry.word[length:], entry.lemma) > 1:
            groups[entry.word[:length]].append(entry._replace(word=entry.word[length:]))
    frequent = {prefix: group for prefix, group in groups.items() if len(group) >= _MIN_PREFIX_ENTRIES}
    return frequent if sum(map(len, frequent.values())) >= _MIN_PREFIXED_SHARE * len(entries) else {}


class Rules:
    def __init__(self, entries: Iterable[Entry], tags: TagTable, marks: dict[str, str], version: int = VERSION) -> None:
        self.analyses: dict[str, list[tuple[str, str, float]]] = defaultdict(list)
        self._seen: dict[str, list[Rule | None]] = defaultdict(list, {"": []})
        self._ranked: dict[str, list[tuple[Rule, float]]] = {}
        entries = list(entries)
        for word, lemma, tag, frequency in entries:
            self.analyses[word].append((lemma, tag, frequency))
            stem = _shared_start(word, lemma)
            size, cut = len(word), len(word) - stem
            rule = (cut, lemma[stem:], tag) if stem else None
            for length in range(min(size, _LONGEST_ENDING, max(_ENDING, cut + 2)) + 1):
                # An ending shorter than the cut cannot show that the rule fits.
                self._seen[word[size - length :]].append(rule if length >= cut else None)

        lemmas = string_hashes([entry.lemma for entry in entries], marks)
        ids = tags.ids(entry.tag for entry in entries)
        keys = np.concatenate([lemmas, lemmas + tags.rows[ids, UPOS]])
        self.lemma_keys, self.lemma_forms = np.unique(keys, return_counts=True)
        """For the hash of each lemma, and for that plus its part of speech: how many entries have it."""
        self.edit_tags = EditTags(entry[:3] for entry in entries) if version > 1 else None
        self.prefixes: dict[str, tuple[float, Rules]] = {}
        """For each prefix: the share of the entries starting so that have it, and the rules of what follows it."""
        for prefix, group in (_group_by_prefix(entries) if version > 1 else {}).items():
            share = len(group) / sum(entry.word.startswith(prefix) for entry in entries)
            self.prefixes[prefix] = (share, Rules(group, tags, marks, version=1))

    def analyse_prefixed(self, word: str) -> list[tuple[str, str, float]]:
        """Return each (lemma, tag, probability) under which `word` starts with a prefix."""
        analyses = []
        for length in range(1, min(_MAX_PREFIX_LENGTH, len(word) - 2) + 1):
            if word[:length] in self.prefixes:
                share, rules = self.prefixes[word[:length]]
                rest = word[length:]
                for (cut, added, tag), probability in rules.ranked(rules.ending(rest)):
                    if cut < len(rest):
                        analyses.append((rest[: len(rest) - cut] + added, tag, share * probability))
        return analyses

    def ending(self, word: str) -> str:
        """The longest ending that the word shares with a word of the treebank."""
        seen, start = self._seen, len(word)
        while start and word[start - 1 :] in seen:
            start -= 1
        return word[start:]

    def ranked(self, ending: str) -> list[tuple[Rule, float]]:
        """The likeliest rules, with probabilities smoothed toward the next shorter ending's."""
        if ending not in self._ranked:
            seen = self._seen[ending]
            counts = Counter(seen)
            backoff = len(counts) + 1
            total = len(seen) + backoff
            shorter = self.ranked(ending[1:]) if ending else []
            chances = {rule: chance * backoff / total for rule, chance in shorter}
            for rule, count in counts.items():
                if rule:
                    chances[rule] = chances.get(rule, 0) + count / total
            rules = sorted(chances.items(), key=itemgetter(1), reverse=True)
            best = [pair for pair in rules[:_MOST_RULES] if pair[1] >= _LEAST_PROBABILITY]
            # Any word may be a name or a loan that only looks inflected.
            self._ranked[ending] = best + [pair for pair in rules[len(best) :] if not pair[0][0]][:1]
        return self._ranked[ending]

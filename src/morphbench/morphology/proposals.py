"""Every analysis that the analyser, the treebank or the lemma dictionary proposes for some words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from simplemma.strategies import DEFAULT_DICTIONARY_FACTORY, DefaultStrategy
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

from morphbench.errors import UserError
from morphbench.languages import ANALYSER_PACKAGES, base_code
from morphbench.morphology.edits import EditTags
from morphbench.morphology.rules import Rules
from morphbench.morphology.tags import UNKNOWN_TAG, TagTable
from morphbench.optional import require_package
from morphbench.ragged import offsets_of, positions, take
from morphbench.spelling import Spelling

ANALYSER, TREEBANK, RULE, DICTIONARY, FALLBACK = range(5)
_LONGEST_WORD = 48
_BORROWED_TAGS = 3

Found = Sequence[tuple[str, str, float]]
"""Analyses of one word, each as (lemma, tag, strength)."""


@dataclass(frozen=True)
class Tools:
    """The ready-made sources of a language. Both take a lower-cased word."""

    analyse: Callable[[str], Found]
    look_up: Callable[[str], str]
    """The dictionary's lemma, or an empty string."""

    def cached(self) -> Tools:
        return Tools(cache(self.analyse), cache(self.look_up))


def _safe(word: str) -> bool:
    """An analyser's time can grow exponentially with length, and a lone surrogate cannot be encoded."""
    return len(word) <= _LONGEST_WORD and word.isprintable()


def _dictionary(language: str) -> Mapping[str, str]:
    code = base_code(language)
    return DEFAULT_DICTIONARY_FACTORY.get_dictionary(code) if code in SUPPORTED_LANGUAGES else {}


def load_tools(language: str, analyser: str | None) -> Tools:
    require_package(ANALYSER_PACKAGES.get(analyser or ""), f"The analyser `{analyser}`")
    try:
        candidates = import_module(f"morphbench.languages.{analyser}").candidates if analyser else None
    except (ImportError, AttributeError) as error:
        raise UserError(
            f"Cannot load the analyser {analyser!r} ({error}). Name a module of morphbench.languages that"
            " defines `candidates`, or leave `analyser` out."
        ) from error
    code, lower = base_code(language), Spelling(language).lower
    listed, decompose = _dictionary(language).get, DefaultStrategy().get_lemma
    # simplemma's guesses at unlisted words take time, and add nothing to an analyser's.
    guesses = not analyser and code in SUPPORTED_LANGUAGES

    def analyse(word: str) -> Found:
        return candidates(word) if candidates and _safe(word) else ()

    def look_up(word: str) -> str:
        if not _safe(word):
            return ""
        lemma = listed(word) or listed(word.capitalize())
        if not lemma and guesses:
            lemma = decompose(word, code)
        return "" if not lemma else lemma if lemma.islower() else lower(lemma)

    return Tools(analyse, look_up)


def dictionary_lemmas(language: str) -> list[str]:
    return list(map(Spelling(language).lower, set(_dictionary(language).values())))


class Proposals(NamedTuple):
    """One row per proposal, in order of word and then source. Its lemma is `word[:keep] + tails[tail]`."""

    word: np.ndarray
    keep: np.ndarray
    tail: np.ndarray
    tag: np.ndarray
    source: np.ndarray
    strength: np.ndarray


def _rows(word: np.ndarray, *fields: np.ndarray | float) -> Proposals:
    kinds = [np.int32] * 5 + [np.float32]
    columns = zip(np.broadcast_arrays(word, *fields), kinds, strict=True)
    return Proposals(*(column.astype(kind) for column, kind in columns))


def _add(tails: list[str], new: Sequence[str]) -> np.ndarray:
    tails += new
    return np.arange(len(tails) - len(new), len(tails))


def _listed(found: list[Found], source: int, tags: TagTable, tails: list[str]) -> Proposals:
    word = np.repeat(np.arange(len(found)), np.fromiter(map(len, found), np.int64))
    fields: list[Any] = list(chain.from_iterable(chain.from_iterable(found)))
    return _rows(word, 0, _add(tails, fields[0::3]), tags.ids(fields[1::3]), source, np.array(fields[2::3]))


def _by_rule(words: Sequence[str], rules: Rules, tags: TagTable, tails: list[str]) -> Proposals:
    endings: dict[str, int] = {}
    ending_of = np.array([endings.setdefault(rules.ending(word), len(endings)) for word in words], np.int64)
    ranked = [rules.ranked(ending) for ending in endings]
    pairs: list[Any] = list(chain.from_iterable(chain.from_iterable(ranked)))
    fields = list(chain.from_iterable(pairs[0::2]))
    at, offsets = take(offsets_of(map(len, ranked)), ending_of)
    word = np.repeat(np.arange(len(words)), np.diff(offsets))
    keep = np.array(list(map(len, words)))[word] - np.array(fields[0::3])[at]
    word, at, keep = word[keep > 0], at[keep > 0], keep[keep > 0]
    tail, tag = _add(tails, fields[1::3]), tags.ids(fields[2::3])
    return _rows(word, keep, tail[at], tag[at], RULE, np.array(pairs[1::2])[at])


def _by_dictionary(words: Sequence[str], edit_tags: EditTags, tags: TagTable, tails: list[str]) -> Proposals:
    """The dictionary has no tags, so its lemma takes those of treebank words that lose and gain the same letters."""
    tag_lists = [edit_tags.find_tags(word, lemma) if lemma else [] for word, lemma in zip(words, tails, strict=False)]
    word = np.repeat(np.arange(len(words)), np.fromiter(map(len, tag_lists), np.int64))
    return _rows(word, 0, word, tags.ids(chain.from_iterable(tag_lists)), DICTIONARY, 0)


def propose(words: Sequence[str], tools: Tools, rules: Rules, tags: TagTable) -> tuple[Proposals, list[str]]:
    """The proposals and their tails. The first tails are the dictionary's lemmas, one for each word."""
    tails = list(map(tools.look_up, words))
    listed = np.fromiter(map(bool, tails), bool, len(words))
    analysed = _listed(list(map(tools.analyse, words)), ANALYSER, tags, tails)
    seen = _listed([rules.analyses.get(word, ()) for word in words], TREEBANK, tags, tails)
    ruled = _by_rule(words, rules, tags, tails)

    if rules.edit_tags:
        looked_up = _by_dictionary(words, rules.edit_tags, tags, tails)
    else:
        # In version 1, the dictionary's lemma takes the tags of the word's likeliest rules.
        counts = np.bincount(ruled.word, minlength=len(words))
        best = positions(offsets_of(counts)[:-1], np.minimum(counts, _BORROWED_TAGS) * listed)
        looked_up = _rows(ruled.word[best], 0, ruled.word[best], ruled.tag[best], DICTIONARY, ruled.strength[best])
    prefixed = _listed(list(map(rules.analyse_prefixed, words)) if rules.prefixes else [], RULE, tags, tails)

    covered = np.concatenate([analysed.word, seen.word, ruled.word, prefixed.word, looked_up.word])
    left = np.flatnonzero(np.bincount(covered, minlength=len(words)) == 0)
    own = _add(tails, [tails[word] or words[word] for word in left.tolist()])
    fallback = _rows(left, 0, own, tags.ids([UNKNOWN_TAG]), FALLBACK, 0)

    columns = [
        np.concatenate(parts) for parts in zip(analysed, seen, ruled, prefixed, looked_up, fallback, strict=True)
    ]
    order = np.argsort(columns[0], kind="stable")
    return Proposals(*(column[order] for column in columns)), tails

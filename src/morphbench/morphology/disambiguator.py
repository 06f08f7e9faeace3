"""A trained model that gives each word its lemma and suffix."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from morphbench.errors import UserError
from morphbench.languages import language
from morphbench.morphology.candidates import find_candidates
from morphbench.morphology.decoding import decode
from morphbench.morphology.hashing import row_hashes, string_hashes
from morphbench.morphology.lexicon import Lexicon, join, of_forms, shortlist
from morphbench.morphology.proposals import Tools, load_tools
from morphbench.morphology.rules import Entry, Rules
from morphbench.morphology.tags import Tag, TagTable, parse
from morphbench.ragged import offsets_of
from morphbench.spelling import Spelling
from morphbench.store import Stored

FORMAT = 2
WEIGHT_STEP = 1 / 40
FOLDS = 5
WHOLE_MODEL = FOLDS
"""Model `k < FOLDS` saw nothing of fold `k`. This one saw every fold."""
_BATCH = 50_000


class Analysis(NamedTuple):
    lemma: str
    suffix: str


class StoredModel(Stored):
    format: int
    rules_version: int
    """Absent from a model of version 1."""
    language: str
    analyser: str | None
    columns: list[str]
    """The attributes of a tag that context features have weights for."""
    entries: list[list[str]]
    """Each distinct (word, lemma, tag) of the training sentences."""
    frequencies: np.ndarray
    """(entries, FOLDS)"""
    dictionary: np.ndarray
    """Sorted hashes of the dictionary's lemmas."""
    sentences: np.ndarray
    """Sorted `sentence_keys` of the training sentences."""
    folds: np.ndarray
    """The fold of each of `sentences`."""
    weights: np.ndarray
    """(FOLDS + 1, 2, slots): each model's weights without and with context, in units of `WEIGHT_STEP`."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """Candidates are millions of tuples without cycles, which the garbage collector would scan in vain."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def distinct(values: Iterable[str]) -> tuple[list[str], np.ndarray]:
    """The distinct values in order of appearance, and the position of each value among them."""
    ids: dict[str, int] = {}
    positions = np.array([ids.setdefault(value, len(ids)) for value in values], np.int32)
    return list(ids), positions


def sentence_keys(sentences: Sequence[Sequence[str]], code: str) -> np.ndarray:
    """A hash of each sentence that ignores case and optional marks."""
    forms, tokens = distinct(chain.from_iterable(sentences))
    words = string_hashes(list(map(Spelling(code).lower, forms)), language(code).optional_marks)
    return row_hashes(words[tokens], offsets_of(map(len, sentences)))


def entries_of(entries: Sequence[Sequence[str]], frequencies: np.ndarray) -> list[Entry]:
    rows = zip(entries, frequencies.tolist(), strict=True)
    return [Entry(word, lemma, tag, frequency) for (word, lemma, tag), frequency in rows if frequency]


class Disambiguator:
    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).absolute()
        self._rules: dict[int, Rules] = {}
        self._weights: dict[int, np.ndarray] = {}

    @cached_property
    def stored(self) -> StoredModel:
        stored = StoredModel(self.folder)
        if getattr(stored, "format", None) != FORMAT:
            raise UserError(
                f"{self.folder} holds no disambiguator of format {FORMAT}. Copy the whole folder, or train"
                " it again with this version of morphbench."
            )
        return stored

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.stored.language)

    @cached_property
    def tags(self) -> TagTable:
        return TagTable(self.stored.columns)

    @cached_property
    def _tools(self) -> Tools:
        return load_tools(self.stored.language, self.stored.analyser)

    @property
    def _marks(self) -> dict[str, str]:
        return language(self.stored.language).optional_marks

    def weights(self, model: int = WHOLE_MODEL) -> np.ndarray:
        if model not in self._weights:
            self._weights[model] = self.stored.weights[model] * np.float32(WEIGHT_STEP)
        return self._weights[model]

    def _rules_of(self, model: int) -> Rules:
        if model not in self._rules:
            frequencies = self.stored.frequencies[:, np.arange(FOLDS) != model].sum(axis=1)
            entries = entries_of(self.stored.entries, frequencies)
            self._rules[model] = Rules(entries, self.tags, self._marks, getattr(self.stored, "rules_version", 1))
        return self._rules[model]

    @collector_paused()
    def lexicon(self, forms: Sequence[str], model: int = WHOLE_MODEL) -> tuple[Lexicon, list[str]]:
        """The likely candidates of each form, and their lemmas. Forms of one word are analysed once."""
        words, entries = distinct(self.spelling.lower(form) or "_" for form in forms)
        rules, dictionary = self._rules_of(model), self.stored.dictionary
        parts: list[Lexicon] = []
        lemmas: list[str] = []
        for start in range(0, len(words) or 1, _BATCH):
            batch = words[start : start + _BATCH]
            found = find_candidates(batch, self._tools, rules, dictionary, self.tags, self._marks)
            part = shortlist(batch, found, self.weights(model), self.tags.rows, self._marks)
            owners = np.repeat(np.arange(len(batch)), np.diff(part.offsets)).tolist()
            rows = zip(owners, found.keep[part.lemma].tolist(), found.tail[part.lemma].tolist(), strict=True)
            parts.append(part._replace(lemma=np.arange(len(lemmas), len(lemmas) + len(owners))))
            lemmas += [batch[word][:keep] + found.tails[tail] for word, keep, tail in rows]
        lemmas, ids = distinct(lemmas)
        return of_forms(join(parts)._replace(lemma=ids), entries, forms), lemmas

    def models_for(self, keys: np.ndarray) -> np.ndarray:
        """For each sentence key, the model that saw most without seeing that sentence."""
        known, models = self.stored.sentences, np.full(len(keys), WHOLE_MODEL)
        if len(known):
            at = np.minimum(np.searchsorted(known, keys), len(known) - 1)
            models = np.where(known[at] == keys, self.stored.folds[at], models)
        return models

    def _readings(self, lexicon: Lexicon, lemmas: list[str], rows: np.ndarray) -> list[tuple[str, Tag]]:
        pairs = zip(lexicon.lemma[rows].tolist(), lexicon.tag[rows].tolist(), strict=True)
        return [(lemmas[lemma], parse(self.tags.names[tag])) for lemma, tag in pairs]

    def tag(self, sentences: Sequence[Sequence[str]]) -> list[list[tuple[str, Tag]]]:
        """The lemma and the whole tag of each token."""
        models = self.models_for(sentence_keys(sentences, self.stored.language))
        tagged: list[list[tuple[str, Tag]]] = [[] for _ in sentences]
        for model in np.unique(models).tolist():
            own = np.flatnonzero(models == model).tolist()
            forms, tokens = distinct(form for index in own for form in sentences[index])
            offsets = offsets_of(len(sentences[index]) for index in own)
            lexicon, lemmas = self.lexicon(forms, model)
            choices = decode(tokens, offsets, lexicon, self.tags.rows, self.weights(model)[1])
            readings = self._readings(lexicon, lemmas, lexicon.offsets[tokens] + choices)
            for index, (start, end) in zip(own, pairwise(offsets.tolist()), strict=True):
                tagged[index] = readings[start:end]
        return tagged

    def analyse(self, sentences: Sequence[Sequence[str]]) -> list[list[Analysis]]:
        """Analyse cleaned forms in their original case, each training sentence by a fold that lacks it."""
        return [[Analysis(lemma, tag.suffix) for lemma, tag in sentence] for sentence in self.tag(sentences)]

    def analyse_words(self, words: Sequence[str]) -> list[Analysis]:
        """Each word's likeliest analysis, whatever its case and its neighbours."""
        lexicon, lemmas = self.lexicon(words)
        readings = self._readings(lexicon, lemmas, lexicon.offsets[:-1])
        return [Analysis(lemma, tag.suffix) for lemma, tag in readings]

"""Train a disambiguator on treebank sentences: one model on all of them, and one without each fold."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from morphbench.errors import UserError
from morphbench.languages import language as language_of
from morphbench.morphology.candidates import Candidates, find_candidates
from morphbench.morphology.disambiguator import (
    FOLDS,
    FORMAT,
    WEIGHT_STEP,
    WHOLE_MODEL,
    collector_paused,
    distinct,
    entries_of,
    sentence_keys,
)
from morphbench.morphology.fitting import Targets, fit_alone, fit_context
from morphbench.morphology.hashing import WEIGHTS, string_hashes
from morphbench.morphology.labels import Label, gold_label, in_analyser_terms
from morphbench.morphology.lexicon import of_forms, shortlist
from morphbench.morphology.proposals import Tools, dictionary_lemmas, load_tools
from morphbench.morphology.rules import VERSION, Rules
from morphbench.morphology.tags import COLUMNS, SUFFIX, UNCHANGED, TagTable, agreement, attributes, parse
from morphbench.ragged import offsets_of, take
from morphbench.sources.treebank_tokens import Token, check_lemmas
from morphbench.spelling import Spelling
from morphbench.store import save

_EPOCHS_ALONE = 2
_EPOCHS_IN_CONTEXT = 6
_RUN = 40
"""Folds are dealt runs of sentences: a document's rare words would otherwise be known to every fold."""
_LEMMA_WORTH, _SUFFIX_WORTH = 1000, 100


@dataclass(frozen=True)
class _Data:
    """The training tokens, one after another, and what all models share."""

    forms: list[str]
    labels: list[Label]
    gold_lemmas: np.ndarray
    gold_tags: np.ndarray
    """The treebank's own tags."""
    label_tags: np.ndarray
    """Those of `labels`, in the analyser's terms."""
    offsets: np.ndarray
    folds: np.ndarray
    entries: list[Label]
    frequencies: np.ndarray
    tools: Tools
    dictionary: np.ndarray
    tags: TagTable
    marks: dict[str, str]


def _jackknife(data: _Data, folds: list[int], tokens: np.ndarray) -> tuple[list[str], Candidates, np.ndarray]:
    """Words, their candidates and each token's word. A fold's words get the rules of the other folds.

    The weights then learn how far the treebank can be trusted on text that is not in it.
    """
    fold_of = np.repeat(data.folds, np.diff(data.offsets))[tokens]
    words: list[str] = []
    parts, word_of = [], np.empty(len(tokens), np.int32)
    for fold in folds:
        frequencies = data.frequencies[:, [other for other in folds if other != fold]].sum(axis=1)
        rules = Rules(entries_of(data.entries, frequencies), data.tags, data.marks)
        own, ids = distinct(data.labels[token].word for token in tokens[fold_of == fold].tolist())
        word_of[fold_of == fold] = ids + len(words)
        words += own
        parts.append(find_candidates(own, data.tools, rules, data.dictionary, data.tags, data.marks))
    offsets = offsets_of(np.concatenate([np.diff(part.offsets) for part in parts]))
    keep, tail, tag, lemmas, features = (np.concatenate([part[at] for part in parts]) for at in range(1, 6))
    # Training compares lemmas by hash, and never spells one.
    return words, Candidates(offsets, keep, tail, tag, lemmas, features, []), word_of


def _targets(
    data: _Data,
    tokens: np.ndarray,
    entries: np.ndarray,
    offsets: np.ndarray,
    tag: np.ndarray,
    lemma: np.ndarray,
) -> Targets:
    """A token's best candidates have its lemma if any has, then its suffix, then the closest features."""
    rows, starts = take(offsets, entries)
    owner = np.repeat(tokens, np.diff(starts))
    names = data.tags.names
    pairs, pair_of = np.unique(data.gold_tags[owner] * np.int64(len(names)) + tag[rows], return_inverse=True)
    closeness = [
        agreement(parse(names[pair // len(names)]), parse(names[pair % len(names)])) for pair in pairs.tolist()
    ]
    merit = np.array(closeness)[pair_of] + _LEMMA_WORTH * (data.gold_lemmas[owner] == lemma[rows])
    suffixes = data.tags.rows[:, SUFFIX]
    merit += _SUFFIX_WORTH * (suffixes[data.label_tags[owner]] == suffixes[tag[rows]])
    return Targets(entries, starts, merit == np.repeat(np.maximum.reduceat(merit, starts[:-1]), np.diff(starts)))


def _shuffled(size: int, epochs: int) -> np.ndarray:
    generator = np.random.default_rng(0)
    return np.concatenate([generator.permutation(size) for _ in range(epochs)])


def _fit(data: _Data, model: int) -> np.ndarray:
    """The weights without and with context. At zero, the first candidate wins: the analyser's favourite."""
    weights = np.zeros((2, WEIGHTS + COLUMNS), np.float32)
    tokens, offsets = take(data.offsets, np.flatnonzero(data.folds != model))
    if not len(tokens):
        return weights
    words, found, word_of = _jackknife(data, [fold for fold in range(FOLDS) if fold != model], tokens)
    targets = _targets(data, tokens, word_of, found.offsets, found.tag, found.lemma_hash)
    weights[0] = fit_alone(found.offsets, found.features, targets, _shuffled(len(tokens), _EPOCHS_ALONE))

    lexicon = shortlist(words, found, weights, data.tags.rows, data.marks)
    lexicon = of_forms(lexicon, word_of, [data.forms[token] for token in tokens.tolist()])
    entries = np.arange(len(tokens), dtype=np.int32)
    targets = _targets(data, tokens, entries, lexicon.offsets, lexicon.tag, found.lemma_hash[lexicon.lemma])
    order = _shuffled(len(offsets) - 1, _EPOCHS_IN_CONTEXT)
    weights[1] = fit_context(lexicon, found.features, data.tags.rows, targets, offsets, order)
    return weights


def _keys(sentences: list[list[Token]], language: str) -> np.ndarray:
    return sentence_keys([[token.form for token in sentence] for sentence in sentences], language)


@collector_paused()
def train_disambiguator(
    folder: Path, language: str, analyser: str | None, train: list[list[Token]], held_out: list[list[Token]]
) -> None:
    """Write a model to `folder`. `held_out` serves only to drop its sentences from `train`."""
    keys = _keys(train, language)
    kept = np.flatnonzero(~np.isin(keys, _keys(held_out, language)))
    train = [train[index] for index in kept]
    if not analyser and not any(train):
        raise UserError(
            f"{language}: there is no analyser, and no treebank sentence outside the dev and test sets to"
            " learn lemmas from. Give the language a `treebank` with its own `train` file."
        )
    check_lemmas(train, analyser)
    # Repeats of a sentence go to the fold of its first occurrence.
    sentences, first, sentence_of = np.unique(keys[kept], return_index=True, return_inverse=True)
    folds = first // max(1, min(_RUN, len(train) // (4 * FOLDS))) % FOLDS

    spelling, marks = Spelling(language), language_of(language).optional_marks
    tools = load_tools(language, analyser).cached()
    tokens = [token for sentence in train for token in sentence]
    gold = [gold_label(token, spelling) for token in tokens]
    labels = in_analyser_terms(gold, tools.analyse, spelling) if analyser else gold
    offsets = offsets_of(map(len, train))
    entries = {label: at for at, label in enumerate(sorted({label for label in labels if label.lemma}))}
    frequencies = np.zeros((len(entries), FOLDS), np.int32)
    for label, fold in zip(labels, np.repeat(folds[sentence_of], np.diff(offsets)), strict=True):
        if label.lemma:
            frequencies[entries[label], fold] += 1
    common = Counter(name for label in labels for name in attributes(label.tag)).most_common(UNCHANGED)
    columns = [name for name, _ in common]
    tags = TagTable(columns)
    data = _Data(
        forms=[token.form for token in tokens],
        labels=labels,
        gold_lemmas=string_hashes([label.lemma for label in labels], marks),
        gold_tags=tags.ids(label.tag for label in gold),
        label_tags=tags.ids(label.tag for label in labels),
        offsets=offsets,
        folds=folds[sentence_of],
        entries=list(entries),
        frequencies=frequencies,
        tools=tools,
        dictionary=np.unique(string_hashes(dictionary_lemmas(language), marks)),
        tags=tags,
        marks=marks,
    )
    weights = np.array([_fit(data, model) for model in range(FOLDS + 1)])
    # All the models share one table of features, so their mean is an ensemble that costs nothing to run.
    weights[WHOLE_MODEL] = weights.mean(axis=0)
    steps = np.clip(np.rint(weights / WEIGHT_STEP), -127, 127).astype(np.int8)
    save(folder, language=language, analyser=analyser, columns=columns, dictionary=data.dictionary)
    save(folder, entries=data.entries, frequencies=frequencies, sentences=sentences, folds=folds)
    save(folder, weights=steps, format=FORMAT, rules_version=VERSION)

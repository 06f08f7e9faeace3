"""Classification, tagging and the language model: the folds, the outcome, and the trivial baselines."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from morphbench import ragged
from morphbench.datasets.dataset import TEST, TRAIN, Dataset
from morphbench.sources.spans import spans_of
from morphbench.tasks.outcomes import Outcome
from morphbench.tasks.vectors import Vectors

Predictor = Callable[[Dataset, np.ndarray], np.ndarray]
"""Given one fold's roles, predictions over all labels: label ids, or negative log-probabilities for `lm`."""


def label_places(dataset: Dataset, items: np.ndarray) -> np.ndarray:
    """Where the labels of these sentences or texts are."""
    return items if dataset.about["task"] == "classification" else ragged.take(dataset.offsets, items)[0]


def span_counts(dataset: Dataset, items: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """For each sentence: its right, predicted and gold spans. `predicted` is over all labels."""
    tokens, offsets = ragged.take(dataset.offsets, items)
    names = np.array(dataset.label_names, object)
    found, gold = names[predicted[tokens].astype(int)].tolist(), names[dataset.labels[tokens]].tolist()
    counts = []
    for start, stop in pairwise(offsets.tolist()):
        ours, theirs = set(spans_of(found[start:stop])), set(spans_of(gold[start:stop]))
        counts.append((len(ours & theirs), len(ours), len(theirs)))
    return np.array(counts)


def baseline(dataset: Dataset, roles: np.ndarray) -> np.ndarray:
    """The unigram model, the majority class, or each word's most frequent tag."""
    labels, task = dataset.labels, dataset.about["task"]
    if task == "lm":
        return -np.log(dataset.label_counts / dataset.label_counts.sum())[labels]
    train = label_places(dataset, np.flatnonzero(roles == TRAIN))
    if task == "classification":
        return np.full(len(labels), np.bincount(labels[train]).argmax())
    seen: dict[str, Counter[int]] = defaultdict(Counter)
    for token, label in zip(dataset.tokens[train].tolist(), labels[train].tolist(), strict=True):
        seen[dataset.words[token]][label] += 1
    tags = {word: counts.most_common(1)[0][0] for word, counts in seen.items()}
    # A new word gets the tag that most distinct words have. The commonest among tokens is often punctuation.
    usual = np.bincount(list(tags.values())).argmax()
    return np.array([tags.get(word, usual) for word in dataset.words])[dataset.tokens]


def run(dataset: Dataset, vectors: Vectors | None, predictor: Predictor) -> Outcome:
    predicted = np.zeros(len(dataset.labels))
    for roles in dataset.roles:
        places = label_places(dataset, np.flatnonzero(roles == TEST))
        predicted[places] = predictor(dataset, roles)[places]
    items = np.flatnonzero((dataset.roles == TEST).any(axis=0))
    places, (tokens, offsets) = label_places(dataset, items), ragged.take(dataset.offsets, items)
    outcome: Outcome = {
        "gold": dataset.labels[places],
        "covered": vectors.known[vectors.rows[tokens]] if vectors else np.ones(len(tokens), bool),
    }
    if dataset.about["task"] == "classification":
        outcome["units"] = np.arange(len(items))[:, None]
    else:
        outcome["units"] = np.repeat(np.arange(len(items)), np.diff(offsets))[:, None]
        outcome["counts"] = dataset.counts[dataset.tokens[tokens]]
    if dataset.about["task"] == "lm":
        return outcome | {"losses": predicted[places]}
    if dataset.about["kind"] == "ner":
        outcome["spans"] = span_counts(dataset, items, predicted)
    return outcome | {"predicted": predicted[places].astype(np.int64), "label_names": dataset.label_names}

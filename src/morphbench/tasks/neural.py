"""Fitting a task's model on one fold."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from morphbench.datasets.dataset import DEV, TEST, TRAIN, Dataset
from morphbench.hardware import choose_device
from morphbench.tasks.fitting import Head, fit, predict
from morphbench.tasks.heads import Classifier, LanguageModel, Tagger, TokenTagger
from morphbench.tasks.supervised import label_places, span_counts
from morphbench.tasks.vectors import Vectors


def _with_capitals(dataset: Dataset, vectors: Vectors) -> Vectors:
    flags = np.array([form[0].isupper() for form in dataset.forms], np.float32)
    return replace(vectors, table=np.column_stack([vectors.table, flags]))


def _distinct(vectors: Vectors) -> Vectors:
    """One row for each distinct vector: tokens that share one, as the forms of a lemma may, tune it together."""
    table = np.ascontiguousarray(vectors.table)
    _, kept, rows = np.unique(table.view(f"V{table[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    return Vectors(table[kept], vectors.known[kept], rows[vectors.rows])


def _dev_score(dataset: Dataset, items: np.ndarray, predicted: np.ndarray) -> float:
    """The task's main metric; higher is better."""
    places = label_places(dataset, items)
    if dataset.about["task"] == "lm":
        return -float(predicted[places].mean())
    if dataset.about["kind"] == "ner":
        right, found, gold = span_counts(dataset, items, predicted).sum(axis=0)
        return float(2 * right / max(1, found + gold))
    return float((predicted[places] == dataset.labels[places]).mean())


def fit_and_predict(
    dataset: Dataset, roles: np.ndarray, *, vectors: Vectors, settings: dict[str, Any], device: str, seed: int
) -> np.ndarray:
    torch.manual_seed(seed)
    # The CRF's exponentials underflow, and a CPU is slow on the numbers just above zero.
    torch.set_flush_denormal(True)
    task, place = dataset.about["task"], choose_device(device)
    train, dev, test = (np.flatnonzero(roles == role) for role in (TRAIN, DEV, TEST))
    # The model knows only the training set's labels. Any other is scored as wrong.
    counts = np.bincount(dataset.labels[label_places(dataset, train)], minlength=len(dataset.label_names))
    by_count = np.argsort(-counts, kind="stable")
    classes = by_count[: np.count_nonzero(counts)]
    if settings.get("capitals"):
        vectors = _with_capitals(dataset, vectors)
    if settings.get("finetune"):
        vectors = _distinct(vectors)
    head: Head
    if task == "lm":
        head = LanguageModel(
            dataset, vectors, train, place, labels=dataset.labels, counts=dataset.label_counts, settings=settings
        )
    else:
        model = Classifier if task == "classification" else TokenTagger if vectors.contextual else Tagger
        labels = np.argsort(by_count)[dataset.labels]
        head = model(dataset, vectors, train, place, labels=labels, classes=len(classes), settings=settings)

    def predictions(items: np.ndarray) -> np.ndarray:
        values = predict(head, items, len(dataset.labels))
        return values if task == "lm" else classes[values.astype(int)]

    fit(head.to(place), train, lambda: _dev_score(dataset, dev, predictions(dev)), settings, seed)
    return predictions(test)

"""One cell of the study: an embedding, or the trivial baseline, on a dataset."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from morphbench.datasets.dataset import Dataset
from morphbench.embeddings.embedding import Embedding, unit_length
from morphbench.embeddings.features import Features
from morphbench.morphology.word_types import WordTypes
from morphbench.store import Stored, save
from morphbench.tasks import supervised, word_groups
from morphbench.tasks.outcomes import FORMAT, Outcome
from morphbench.tasks.vectors import Vectors


def static_vectors(embedding: Embedding, types: WordTypes, rows: np.ndarray) -> Vectors:
    table, known = embedding.encode(types)
    return Vectors(unit_length(table), known, rows)


def encoded_vectors(directory: Path) -> Vectors:
    features = Features(directory)
    table = unit_length(features.vectors.astype(np.float32))
    return Vectors(table, features.has_vector, np.arange(len(table)), contextual=True)


def _exclude_phrases(vectors: Vectors, dataset: Dataset) -> Vectors:
    """An entry of several words has no vector under any embedding, though n-grams or pieces would compose one."""
    is_word = np.array([len(word.split()) == 1 for word in dataset.words], bool)
    return replace(vectors, known=vectors.known & is_word)


def _analogy(
    dataset: Dataset, vectors: Vectors | None, embedding: Embedding | None, inputs: dict[str, Path], limit: int
) -> Outcome:
    from morphbench.tasks.analogy import solve

    vocabulary, candidates = WordTypes.stored(Stored(inputs["vocabulary"])).first(limit), None
    if embedding:
        candidates = static_vectors(embedding, vocabulary, np.arange(len(vocabulary)))
    elif "candidates" in inputs:
        candidates = encoded_vectors(inputs["candidates"])
    return solve(dataset, vectors, vocabulary, candidates)


def evaluate(inputs: dict[str, Path], settings: dict[str, Any], seed: int, out: Path) -> None:
    """`inputs` holds a `dataset`, and an `embedding` or an encoder's `features`, or neither for the baseline."""
    dataset, vectors = Dataset(inputs["dataset"]), None
    task = dataset.about["task"]
    embedding = Embedding(inputs["embedding"]) if "embedding" in inputs else None
    if embedding:
        vectors = static_vectors(embedding, WordTypes.stored(dataset), dataset.tokens)
    elif "features" in inputs:
        vectors = encoded_vectors(inputs["features"])
    if vectors and task in ("analogy", "odd-one-out", "similarity"):
        vectors = _exclude_phrases(vectors, dataset)
    if task == "analogy":
        outcome = _analogy(dataset, vectors, embedding, inputs, settings["model"]["candidates"])
    elif task == "odd-one-out":
        outcome = word_groups.odd_one_out(dataset, vectors)
    elif task == "similarity":
        outcome = word_groups.similarity(dataset, vectors)
    elif vectors:
        from morphbench.tasks.neural import fit_and_predict

        options = {
            "vectors": vectors,
            "settings": settings["model"],
            "device": settings["device"],
            "seed": seed,
        }
        outcome = supervised.run(dataset, vectors, partial(fit_and_predict, **options))
    else:
        outcome = supervised.run(dataset, None, supervised.baseline)
    tuned = {"finetune": True, "frozen": settings["frozen"]} if "frozen" in settings else {}
    save(out, about=dataset.about | tuned | {"format": FORMAT}, **outcome)

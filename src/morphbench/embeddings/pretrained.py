"""Ready-made vectors as an embedding."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from morphbench.embeddings.embedding import save_embedding
from morphbench.embeddings.vector_files import VectorFile, read_vector_file
from morphbench.errors import UserError
from morphbench.morphology.word_types import WordTypes
from morphbench.sources.documents import documents
from morphbench.sources.source import sources_of
from morphbench.spelling import Spelling, clean

_MIN_SHARED = 0.01
"""Of the file's words or the corpus's, whichever are fewer."""
_MIN_WORDS = 10
"""Fewer ordinary words than this can miss a corpus by chance."""


def _check_coverage(words: Collection[str], corpus_words: Sequence[str], path: str) -> None:
    """Numbers and punctuation do not count: a file in any language has them."""
    if len(words) < _MIN_WORDS and any(map(str.isalpha, words)):
        return
    corpus_words = [word for word in corpus_words if any(map(str.isalpha, word))]
    shared_count = sum(word in words for word in corpus_words)
    if shared_count < _MIN_SHARED * min(len(words), len(corpus_words)):
        raise UserError(
            f"{path} has vectors for only {shared_count:,} of the corpus's {len(corpus_words):,} words. Its words look "
            f"like {list(islice(words, 5))}. Check its language and `encoding`, or remove tags with `substitute`."
        )


def read_vectors(settings: dict[str, Any], corpus_words: Sequence[str]) -> tuple[VectorFile, dict[str, int]]:
    """Return the source's file, and the row of each normalised word. Of those that become one word, the first wins."""
    files = list(map(read_vector_file, documents(sources_of(settings["source"]))))
    path = settings["source"][0]["paths"][0]
    if len(files) > 1:
        raise UserError(f"{path} holds {len(files)} files of vectors. Choose one with `members` or `path`.")
    file = files[0]
    if not np.isfinite(file.vectors).all():
        raise UserError(f"{path} holds numbers that are not finite. Fetch it again.")
    spelling = Spelling(**settings["spelling"])
    rows: dict[str, int] = {}
    for row, word in enumerate(file.words):
        rows.setdefault(spelling.word(clean(word)), row)
    rows.pop("", None)
    _check_coverage(rows, corpus_words, path)
    return file, rows


def import_vectors(settings: dict[str, Any], out: Path, corpus_words: Sequence[str] = ()) -> None:
    file, rows = read_vectors(settings, corpus_words)
    tables = {"word": list(rows)}
    matrix = file.vectors[list(rows.values())]
    spelling = asdict(Spelling(**settings["spelling"]))
    rule: dict[str, Any] = {"combine": "mean", "ngrams": file.ngram_lengths, "spelling": spelling, "made": settings}
    if file.buckets is not None:
        tables["ngrams"] = []
        rule["buckets"] = len(file.buckets)
        matrix = np.concatenate([matrix, file.buckets])
    save_embedding(out, matrix, tables, rule | {"units": list(tables)}, WordTypes(list(rows)), {})

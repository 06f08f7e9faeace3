"""An encoder's vectors of a list of texts, computed once for each distinct text."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from morphbench import ragged
from morphbench.sources.encoders import locate_encoder
from morphbench.store import Stored, save


class Features(Stored):
    vectors: np.ndarray
    """float16 (token_count, dim)"""
    has_vector: np.ndarray
    """False for a token that the encoder's tokenizer does not know."""


class Encoded(NamedTuple):
    sentences: Sequence[Sequence[str]]
    features: Features


def write_features(
    fetched: Path, sentences: Sequence[Sequence[str]], settings: dict[str, Any], out: Path, done: Encoded | None = None
) -> int:
    """Store a row for each token, and return how many sentences the encoder ran on. Those in `done` are copied."""
    texts, old = list(map(tuple, sentences)), list(map(tuple, done.sentences)) if done else []
    have = set(old)
    new = [text for text in dict.fromkeys(texts) if text not in have]
    parts = [(done.features.vectors, done.features.has_vector)] if done else []
    if new or not done:
        # Importing and loading take seconds, which a dataset that shares all its sentences is spared.
        from morphbench.embeddings.encoder import Encoder

        encoder = Encoder(locate_encoder(fetched), settings["device"], settings["piece"], settings["language"])
        parts.append(encoder.encode_sentences(new))
    numbers = {text: at for at, text in enumerate(chain(old, new))}
    offsets = ragged.offsets_of(map(len, chain(old, new)))
    rows, _ = ragged.take(offsets, np.array([numbers[text] for text in texts], np.int64))
    vectors, has_vector = map(np.concatenate, zip(*parts, strict=True))
    # Frees a copy of the vectors before the next is made.
    parts.clear()
    save(out, vectors=vectors[rows], has_vector=has_vector[rows])
    return len(new)

"""fastText's mapping from character n-grams to a fixed number of matrix rows, its buckets."""

from collections.abc import Iterable, Sequence

import numpy as np

from morphbench.embeddings.units import Bags, collect

_FNV_OFFSET_BASIS = 2166136261
_FNV_PRIME = np.uint32(16777619)


def hash_ngrams(ngrams: Sequence[str]) -> np.ndarray:
    """Return the 32-bit FNV-1a hash of each n-gram's UTF-8 bytes, which fastText sign-extends."""
    encoded = [ngram.encode() for ngram in ngrams]
    byte_counts = np.fromiter(map(len, encoded), np.int64, len(encoded))
    padded = np.array(encoded, bytes)
    hashes = np.full(len(encoded), _FNV_OFFSET_BASIS, np.uint32)
    for index, column in enumerate(padded.view(np.int8).reshape(-1, padded.itemsize).T):
        hashes = np.where(index < byte_counts, (hashes ^ column.astype(np.uint32)) * _FNV_PRIME, hashes)
    return hashes


def find_buckets(ngram_lists: Iterable[Sequence[str]], bucket_count: int) -> Bags:
    """Return a bag of bucket indices for each list of n-grams."""
    ngrams, bags = collect(ngram_lists)
    return bags.renumbered((hash_ngrams(ngrams) % bucket_count).astype(np.int32))

"""The rule that turns a token into rows of a matrix. Training and look-up share it."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count, repeat
from pathlib import Path

import numpy as np

from morphbench import ragged
from morphbench.morphology.word_types import WordTypes

Tables = dict[str, list[str]]
"""For each kind of unit, its names. The matrix holds their rows in this order."""


def ngrams(word: str, shortest: int, longest: int) -> list[str]:
    marked = f"<{word}>"
    # As in fastText, a boundary mark alone is no n-gram.
    letters = list(word) if shortest == 1 else []
    sizes = range(max(shortest, 2), longest + 1)
    return letters + [marked[at : at + size] for size in sizes for at in range(len(marked) - size + 1)]


@dataclass(frozen=True)
class Splitter:
    """Names the units of words."""

    ngrams: Sequence[int] = ()
    pieces: Path | None = None

    def units(self, kind: str, types: WordTypes) -> Iterable[Sequence[str]]:
        if kind == "ngrams":
            return (ngrams(word, *self.ngrams) for word in types.words)
        if kind == "morphemes":
            return types.morphs
        if kind == "pieces":
            from sentencepiece import SentencePieceProcessor

            model = SentencePieceProcessor(model_file=str(self.pieces))
            return model.encode(list(types.words), out_type=str, num_threads=1)
        return zip({"word": types.words, "lemma": types.lemmas, "suffix": types.suffixes}[kind])


@dataclass(frozen=True)
class Bags:
    """Bag `i` is `rows[offsets[i]:offsets[i + 1]]`."""

    offsets: np.ndarray
    rows: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def owners(self) -> np.ndarray:
        """The bag that each of `rows` is in."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.sizes)

    def take(self, bags: np.ndarray) -> Bags:
        positions, offsets = ragged.take(self.offsets, bags)
        return Bags(offsets, self.rows[positions])

    def renumbered(self, ids: np.ndarray) -> Bags:
        """Each row replaced by its entry in `ids`, or dropped where that is negative."""
        return _without_negatives(self.offsets, ids[self.rows])


def _without_negatives(offsets: np.ndarray, rows: np.ndarray) -> Bags:
    return Bags(ragged.offsets_of(rows >= 0)[offsets], rows[rows >= 0].astype(np.int32))


def singles(rows: np.ndarray) -> Bags:
    """A bag for each row, empty where it is negative."""
    return _without_negatives(np.arange(len(rows) + 1), rows)


def joined(parts: Sequence[Bags], first_rows: Iterable[int]) -> Bags:
    """Bag by bag, the rows of all the parts, each part's counted from its first row."""
    order = np.argsort(np.concatenate([part.owners for part in parts]), kind="stable")
    rows = np.concatenate([part.rows + int(first) for part, first in zip(parts, first_rows, strict=False)])
    return Bags(np.sum([part.offsets for part in parts], axis=0), rows[order])


def first_rows(tables: Tables) -> dict[str, int]:
    return dict(zip(tables, ragged.offsets_of(map(len, tables.values())).tolist(), strict=False))


def collect(units: Iterable[Sequence[str]]) -> tuple[list[str], Bags]:
    """Number the distinct units in order of appearance."""
    ids: dict[str, int] = defaultdict(count().__next__)
    rows, offsets = array("i"), array("q", [0])
    for names in units:
        rows.extend(map(ids.__getitem__, names))
        offsets.append(len(rows))
    return list(ids), Bags(np.asarray(offsets), np.asarray(rows))


def look_up(units: Iterable[Sequence[str]], row_of: Callable[[str, int], int]) -> Bags:
    """The rows of the units that have one. `row_of` takes a name and a default, like `dict.get`."""
    rows, offsets = array("i"), array("q", [0])
    for names in units:
        rows.extend(map(row_of, names, repeat(-1)))
        offsets.append(len(rows))
    return _without_negatives(np.asarray(offsets), np.asarray(rows))


def summed(bags: Bags, matrix: np.ndarray) -> np.ndarray:
    """The sum of each bag's rows."""
    if bags.sizes.max(initial=0) <= 1:
        sums = np.zeros((len(bags.sizes), matrix.shape[1]), np.float32)
        sums[bags.sizes > 0] = matrix[bags.rows]
        return sums
    from scipy.sparse import csr_array

    shape = (len(bags.sizes), len(matrix))
    return csr_array((np.ones(len(bags.rows), np.float32), bags.rows, bags.offsets), shape) @ matrix

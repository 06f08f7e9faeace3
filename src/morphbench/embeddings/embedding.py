"""A stored embedding: a matrix, and the rule that turns a token into rows of it."""

import shutil
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from morphbench.embeddings.buckets import find_buckets
from morphbench.embeddings.integrity import TOOLS, check_files, compute_digest, read_signatures
from morphbench.embeddings.units import Splitter, Tables, first_rows, joined, look_up, ngrams, summed
from morphbench.errors import UserError
from morphbench.morphology.word_types import Isolated, WordTypes
from morphbench.optional import require_package
from morphbench.spelling import Spelling, clean
from morphbench.store import Stored, save

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

FORMAT = 1


def unit_length(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def unknown_vector(dim: int) -> np.ndarray:
    """The one vector of all tokens that have none. NumPy never changes this generator's numbers."""
    return unit_length(np.random.RandomState(0).standard_normal(dim)).astype(np.float32)


class Embedding:
    """Word vectors. They take raw words, and normalise and analyse them as training did."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder).absolute()
        if not (self.folder / "embedding.json").is_file():
            raise UserError(f"{folder} holds no embedding. Look in results/STUDY/LANGUAGE/embeddings/NAME/seed1.")
        self._stored = Stored(self.folder)
        self.settings: dict[str, Any] = self._stored.embedding
        if not isinstance(self.settings, dict) or not isinstance(self.settings.get("format"), int):
            raise UserError(f"{folder}: embedding.json has no `format`. Copy or build the embedding again.")
        if self.settings["format"] > FORMAT:
            raise UserError(f"{folder} was written by a newer morphbench. Upgrade to open it.")
        self._signatures = check_files(self._stored)
        self._ids: dict[str, dict[str, int]] = {}

    @property
    def files(self) -> list[Path]:
        """The files that it is stored in."""
        return [self.folder / name for name in self._signatures]

    def __repr__(self) -> str:
        return f"Embedding({str(self.folder)!r})"

    def __reduce__(self) -> tuple[type, tuple[Path], str]:
        """Another process opens the folder for itself: a loaded analyser cannot be pickled."""
        return type(self), (self.folder,), self._compute_digest()

    def __setstate__(self, digest: str) -> None:
        if digest != self._compute_digest():
            raise UserError(f"{self.folder} holds another embedding than the one that was pickled. Use `load`.")

    def _compute_digest(self) -> str:
        self._check_unchanged()
        return compute_digest(self.folder, list(self._signatures))

    def _check_unchanged(self) -> None:
        """Files are read when first needed, and must belong to the matrix that was mapped at the start."""
        if read_signatures(self.folder, list(self._signatures)) != self._signatures:
            raise UserError(f"The files of {self.folder} have changed since it was loaded. Load it again.")

    @property
    def words(self) -> list[str]:
        """The corpus's frequent words that have a vector, most frequent first."""
        return list(self.vocabulary.words)

    def vectors(self, words: str | Iterable[str]) -> np.ndarray:
        """A row for each word, or one vector for one string. Words with no vector share a fixed one."""
        if isinstance(words, str):
            return self.vectors([words])[0]
        return self.encode(self._analysed(words))[0]

    def nearest(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The `k` other words of `words` with the highest cosine to `word`."""
        types = self._analysed([word])
        (vector,), (known,) = self.encode(types)
        if not known:
            raise UserError(f"This embedding has no vector for {word!r}.")
        cosines, words = self._directions @ unit_length(vector), self.vocabulary.words
        cut = max(0, len(cosines) - k - 1)
        near = np.flatnonzero(cosines >= np.partition(cosines, cut)[cut])
        best = near[np.argsort(-cosines[near], kind="stable")[: k + 1]]
        return [(words[at], float(cosines[at])) for at in best if words[at] != types.words[0]][:k]

    def to_gensim(self) -> KeyedVectors:
        """The vectors of `words`."""
        require_package("gensim", "`to_gensim`")
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.matrix.shape[1])
        keyed.add_vectors(self.words, self.encode(self.vocabulary)[0])
        return keyed

    def encode(self, types: WordTypes) -> tuple[np.ndarray, np.ndarray]:
        """Vectors of analysed words, and which are known. A suffix alone makes a vector, but no known word."""
        if "pieces" in self.settings["units"]:
            self._check_unchanged()
        splitter = Splitter(self.settings["ngrams"], self.folder / "pieces.model")
        bucket_count = self.settings.get("buckets")
        kinds = ["word"] if bucket_count else self.settings["units"]
        parts = {kind: look_up(splitter.units(kind, types), self.ids(kind).get) for kind in kinds}
        if bucket_count:
            # The word rows of a fastText file already include their n-grams.
            unknown = [word if size == 0 else None for word, size in zip(types.words, parts["word"].sizes, strict=True)]
            ngram_lists = ([] if word is None else ngrams(word, *splitter.ngrams) for word in unknown)
            parts["ngrams"] = find_buckets(ngram_lists, bucket_count)
        bags = joined(list(parts.values()), [self._stored.first_rows[kind] for kind in parts])
        vectors = summed(bags, self.matrix)
        if self.settings["combine"] == "mean":
            vectors /= np.maximum(bags.sizes, 1)[:, None]
        vectors[bags.sizes == 0] = unknown_vector(vectors.shape[1])
        alone = parts["suffix"].sizes if "suffix" in parts and len(parts) > 1 else 0
        return vectors, bags.sizes > alone

    @property
    def matrix(self) -> np.ndarray:
        return self._stored.matrix

    def names(self, kind: str) -> list[str]:
        """The units of one kind, in the order of their `rows`."""
        self._check_unchanged()
        return getattr(self._stored, f"units_{kind}")

    def rows(self, kind: str) -> np.ndarray:
        first = self._stored.first_rows[kind]
        return self.matrix[first : first + len(self.names(kind))]

    def ids(self, kind: str) -> dict[str, int]:
        if kind not in self._ids:
            self._ids[kind] = {name: at for at, name in enumerate(self.names(kind))}
        return self._ids[kind]

    @cached_property
    def vocabulary(self) -> WordTypes:
        self._check_unchanged()
        vocabulary = WordTypes.stored(Stored(self.folder / "vocabulary"))
        if {len(column) for column in vars(vocabulary).values()} - {0, len(vocabulary.words)}:
            raise UserError(f"The lists in {self.folder}/vocabulary differ in length. Copy or build it again.")
        return vocabulary

    @cached_property
    def _directions(self) -> np.ndarray:
        return unit_length(self.encode(self.vocabulary)[0])

    @cached_property
    def _isolated(self) -> Isolated:
        spelling = Spelling(**{"version": 1} | self.settings["spelling"])
        units = set(self.settings["units"])
        return Isolated(spelling, *(self.folder / t if units & TOOLS[t] else None for t in ("analyser", "segmenter")))

    @cached_property
    def _places(self) -> dict[str, int]:
        return {word: at for at, word in enumerate(self.vocabulary.words)}

    def _analysed(self, raw: Iterable[str]) -> WordTypes:
        isolated = self._isolated
        words = [isolated.spelling.word(clean(word, isolated.spelling.version).strip()) for word in raw]
        # The vocabulary is stored with its analyses, and an analyser takes seconds to load.
        if isolated.analyser and all(word in self._places for word in words):
            return self.vocabulary.take([self._places[word] for word in words])
        if isolated.analyser or isolated.segmenter:
            self._check_unchanged()
        return isolated.analyse(words)


def save_embedding(
    folder: Path,
    matrix: np.ndarray,
    tables: Tables,
    settings: dict[str, Any],
    vocabulary: WordTypes,
    tools: Mapping[str, Path | None],
) -> None:
    """`settings` holds `units`, `combine`, `ngrams` and `spelling`, and anything that says how it was made."""
    firsts = first_rows(tables)
    settings = settings | {"format": FORMAT}
    save(folder, matrix=matrix, first_rows=firsts, embedding=settings)
    save(folder, **{f"units_{kind}": names for kind, names in tables.items()})
    for name, units in TOOLS.items():
        if units & set(tables) and (tool := tools.get(name)):
            (shutil.copytree if tool.is_dir() else shutil.copyfile)(tool, folder / name)
    save(folder / "vocabulary", **vars(vocabulary))
    if "word" not in settings["units"]:
        has_vector = Embedding(folder).encode(vocabulary)[1]
        save(folder / "vocabulary", **vars(vocabulary.take(np.flatnonzero(has_vector).tolist())))

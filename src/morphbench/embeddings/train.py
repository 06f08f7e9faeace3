"""Making an embedding from the corpus: trained by an engine, or left random as a control."""

from pathlib import Path
from typing import Any

import numpy as np

from morphbench.config.methods import Recipe, Training
from morphbench.corpus.arrays import Corpus, frequent
from morphbench.embeddings.embedding import save_embedding, unit_length
from morphbench.embeddings.engines import train_fasttext, train_gensim
from morphbench.embeddings.native.checkpoint import Checkpoint
from morphbench.embeddings.units import Bags, Splitter
from morphbench.embeddings.views import Materials, View, build_view
from morphbench.errors import UserError
from morphbench.morphology.word_types import Isolated
from morphbench.spelling import Spelling

_DIVERGED = 200.0
"""No vector of a sound model is this long."""
_SUSPECTS = 1000


def _matrix(
    view: View, recipe: Recipe, training: Training, seed: int, scratch: Path, checkpoint: Checkpoint
) -> np.ndarray:
    if recipe.method == "random":
        shape = (sum(map(len, view.tables.values())), training.dim)
        return unit_length(np.random.default_rng(seed).standard_normal(shape, np.float32))
    if training.engine == "native":
        from morphbench.embeddings.native.trainer import train

        return train(view, recipe.objective, training, seed, checkpoint)
    engine = train_gensim if training.engine == "gensim" else train_fasttext
    return engine(view, recipe.objective, training, seed, scratch)


def check_converged(matrix: np.ndarray, bags: Bags) -> None:
    """A token's vector is judged, not its rows: a frequent n-gram's row grows long in a sound model too."""
    bags = bags.take(np.flatnonzero(bags.sizes))
    row_lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    bounds = np.bincount(bags.owners, row_lengths[bags.rows]) / bags.sizes
    # A NaN sorts last.
    suspects = [bags.rows[bags.offsets[at] : bags.offsets[at + 1]] for at in np.argsort(bounds)[-_SUSPECTS:]]
    longest = float(np.max([np.linalg.norm(matrix[rows].mean(axis=0)) for rows in suspects]))
    print(f"{len(matrix):,} rows; the longest vector has length {longest:.1f}")
    if not longest < _DIVERGED:
        raise UserError(f"Training diverged: a vector has length {longest:.3g}. Lower `learning_rate`.")


def train_embedding(
    settings: dict[str, Any], materials: Materials, seed: int, threads: int, out: Path, destination: Path | None = None
) -> float:
    """Return the seconds that earlier, interrupted jobs trained for.

    The checkpoint is kept beside `destination`, the path that `out` will be moved to, or else beside `out`.
    """
    recipe = Recipe(**settings["recipe"])
    # A job is given only the settings that change its result.
    training = Training.model_construct(**{"device": "cpu"} | settings["training"], threads=threads)
    corpus, ngrams = Corpus(materials.corpus), settings["training"].get("ngrams", [])
    limits = (training.min_count, training.max_vocab)
    view = build_view(recipe, limits, materials, Splitter(ngrams, materials.pieces))
    out.mkdir(parents=True, exist_ok=True)
    checkpoint = Checkpoint((destination or out).with_name(f".{out.name}.checkpoint"))
    matrix = _matrix(view, recipe, training, seed, out, checkpoint)
    check_converged(matrix, view.inputs)
    words = corpus.words[: len(frequent(corpus.word_counts, *limits))]
    if (analysed := materials.analysed_words()) and len(analysed) >= len(words):
        vocabulary = analysed.first(len(words))
    else:
        vocabulary = Isolated(Spelling(**corpus.spelling), materials.analyser, materials.segmenter).analyse(words)
    rule = {"units": recipe.vector_units, "combine": "mean", "ngrams": ngrams, "spelling": corpus.spelling}
    tools = {
        "analyser": materials.analyser,
        "segmenter": materials.segmenter,
        "pieces.model": materials.pieces,
    }
    save_embedding(out, matrix, view.tables, rule | {"made": settings | {"seed": seed}}, vocabulary, tools)
    checkpoint.discard()
    return checkpoint.earlier_seconds

"""Find which way of handling morphology gives the best word vectors."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from morphbench.embeddings.embedding import Embedding


def load(folder: Path | str) -> Embedding:
    """Open a trained embedding, such as `results/starter/tr/embeddings/fasttext/seed1`."""
    from morphbench.embeddings.embedding import Embedding

    return Embedding(folder)

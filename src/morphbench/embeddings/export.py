"""An embedding's vectors in word2vec's formats."""

from pathlib import Path

import numpy as np
import smart_open
from pydantic_core import to_json
from smart_open.compression import get_supported_extensions

from morphbench.atomic import replace_atomically
from morphbench.embeddings.embedding import Embedding
from morphbench.errors import UserError

_FLOAT32_DIGITS = 9
"""This many significant digits read back as the same float32."""


def _format_numbers(vector: np.ndarray) -> bytes:
    """Return the numbers of `vector` as text. JSON's formatter is faster than Python's or NumPy's."""
    values = vector.astype(np.float64)
    scales = 10.0 ** (_FLOAT32_DIGITS - 1 - np.floor(np.log10(np.abs(values) + (values == 0))))
    return to_json((np.rint(values * scales) / scales).tolist())[1:-1].replace(b",", b" ")


def _write_vectors(embedding: Embedding, path: Path, is_binary: bool) -> None:
    vectors, _ = embedding.encode(embedding.vocabulary)
    with smart_open.open(path, "wb") as out:
        out.write(b"%d %d\n" % vectors.shape)
        for word, vector in zip(embedding.vocabulary.words, vectors, strict=True):
            out.write(word.encode() + b" " + (vector.tobytes() if is_binary else _format_numbers(vector)) + b"\n")


def write_word2vec(embedding: Embedding, path: Path, overwrite: bool = False) -> None:
    """Write binary vectors if `path` ends in .bin, and else text. A further suffix such as .gz compresses them."""
    is_compressed = path.suffix.lower() in get_supported_extensions()
    is_binary = (path.with_suffix("") if is_compressed else path).suffix.lower() == ".bin"
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"{path} cannot be written: expected a file name in a directory that exists.")
    # A pipe or a device has no content to lose, and /dev/stdout leads to a file that the shell has just opened.
    if path.is_fifo() or path.is_char_device() or path == Path("/dev/stdout"):
        _write_vectors(embedding, path, is_binary)
        return
    if path.exists() and any(map(path.samefile, embedding.files)):
        raise UserError(f"{path} is a part of the embedding itself. Choose another output file.")
    if path.exists() and not overwrite:
        raise UserError(f"{path} exists already. Choose another output file, or add --force to replace it.")
    with replace_atomically(path.resolve()) as temporary_path:
        _write_vectors(embedding, temporary_path, is_binary)

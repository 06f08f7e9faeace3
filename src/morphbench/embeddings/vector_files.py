"""Readers of vector files: word2vec's text and binary formats, and fastText's `.bin`."""

import io
import re
import struct
from array import array
from typing import NamedTuple

import numpy as np

from morphbench.embeddings.buckets import find_buckets
from morphbench.embeddings.units import ngrams, summed
from morphbench.sources import limits
from morphbench.sources.archives import DAMAGED
from morphbench.sources.documents import BLOCK, Document

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_FASTTEXT_VERSIONS = (11, 12)
_FASTTEXT_SENTENCE_END = "</s>"
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)|.*\d,\d.*", re.IGNORECASE)
"""Also a number that is no use, so that its line is refused and not taken for a phrase."""
_TEXT_ROW = re.compile(rb"\S+[ \t][-+\d.eE \t]{3,}(\r?\n|\Z)")
_WORDS_PER_BATCH = 50_000


class VectorFile(NamedTuple):
    words: list[str]
    vectors: np.ndarray  # (word_count, dim)
    buckets: np.ndarray | None = None  # (bucket_count, dim)
    ngram_lengths: tuple[int, ...] = ()


def _join_phrase(cells: list[str]) -> list[str]:
    """Return the cells of a line whose entry may hold spaces: all up to the last cell that is no number is one."""
    index = next((index for index in range(len(cells) - 1, 0, -1) if not _NUMBER.fullmatch(cells[index])), 0)
    return [" ".join(cells[: index + 1]), *cells[index + 1 :]]


def _read_text(document: Document) -> VectorFile:
    words = []
    values = array("f")
    expected_count = dim = 0
    for number, line in enumerate(document.lines(), 1):
        # Only a plain space or a tab separates: a word may hold a no-break space.
        cells = line.replace("\t", " ").rstrip(" ").split(" ")
        if not line.strip():
            continue
        if not dim and len(cells) == 2 and all(map(str.isdecimal, cells)):
            expected_count, dim = map(int, cells)
            continue
        if len(cells) != dim + 1:
            cells = _join_phrase(cells)
        dim = dim or len(cells) - 1
        try:
            row = np.array(cells[1:], np.float32)
        except ValueError as error:
            raise document.error(f"expected a word and {dim} numbers ({error}).", number) from error
        if not dim or len(row) != dim or not np.isfinite(row).all():
            raise document.error(f"expected {dim or 'some'} finite numbers, not {np.isfinite(row).sum()}.", number)
        words.append(cells[0])
        values.frombytes(row.tobytes())
    if not words or expected_count not in (0, len(words)):
        problem = f"the header declares {expected_count} vectors, but the file contains {len(words)}"
        raise document.error(f"{problem}. Download the file again.", 1)
    return VectorFile(words, np.asarray(values).reshape(-1, dim))


def _read_bytes(stream: io.BufferedReader, byte_count: int) -> bytearray:
    """Read block by block, so that a false size in a header allocates no more than the file holds."""
    data = bytearray()
    while len(data) < byte_count:
        if not (block := stream.read(min(BLOCK, byte_count - len(data)))):
            raise EOFError(f"it ends {byte_count - len(data):,} bytes early")
        data += block
    return data


def _unpack_fields(stream: io.BufferedReader, layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, _read_bytes(stream, struct.calcsize(layout)))


def _read_word(stream: io.BufferedReader, terminator: bytes) -> str:
    word = bytearray()
    while (byte := stream.read(1)) != terminator:
        if not byte or len(word) > 4 * limits.MAX_FORM:
            raise EOFError("a word has no end")
        word += byte
    return word.decode(errors="replace")


def _read_word2vec(stream: io.BufferedReader) -> VectorFile:
    header = stream.readline(100)
    if _TEXT_ROW.match(stream.peek()) or len(header.split()) > 2:
        raise ValueError("it is text; set the source's `format: vec`")
    word_count, dim = map(int, header.split())
    if min(word_count, dim) < 1:
        raise ValueError(f"the header declares {word_count} vectors of dimension {dim}")
    words = []
    values = bytearray()
    for _ in range(word_count):
        # Some writers end each vector with a line feed.
        words.append(_read_word(stream, b" ").lstrip("\n"))
        values += _read_bytes(stream, 4 * dim)
    if stream.read(BLOCK).strip():
        raise ValueError(f"it has data after its {word_count} vectors")
    return VectorFile(words, np.frombuffer(values, "<f4").reshape(word_count, dim))


def _read_fasttext(stream: io.BufferedReader) -> VectorFile:
    """A word's vector is the mean of its own row and the buckets of its n-grams."""
    _, version = _unpack_fields(stream, "<2i")
    dim, *_, bucket_count, min_length, max_length, _ = _unpack_fields(stream, "<12i8x")
    _, word_count, label_count, _, pruned_count = _unpack_fields(stream, "<3i2q")
    if version not in _FASTTEXT_VERSIONS or label_count or pruned_count >= 0:
        raise ValueError(f"supervised and quantised models, and versions other than {_FASTTEXT_VERSIONS}, are not read")
    words = []
    for _ in range(word_count):
        words.append(_read_word(stream, b"\0"))
        # The word's count and type.
        _unpack_fields(stream, "<qb")
    if _unpack_fields(stream, "<?2q") != (False, word_count + bucket_count, dim):
        raise ValueError("the matrix does not have the shape that the header declares")
    matrix = np.frombuffer(_read_bytes(stream, 4 * dim * (word_count + bucket_count)), "<f4").reshape(-1, dim)
    vectors, buckets = np.split(matrix, [word_count])
    if not bucket_count or max_length < max(1, min_length):
        return VectorFile(words, vectors)
    min_length = max(1, min_length)
    for start in range(0, word_count, _WORDS_PER_BATCH):
        batch = slice(start, start + _WORDS_PER_BATCH)
        ngram_lists = ([] if w == _FASTTEXT_SENTENCE_END else ngrams(w, min_length, max_length) for w in words[batch])
        bags = find_buckets(ngram_lists, bucket_count)
        vectors[batch] = (vectors[batch] + summed(bags, buckets)) / (1 + bags.sizes[:, None])
    return VectorFile(words, vectors, buckets, (min_length, max_length))


def read_vector_file(document: Document) -> VectorFile:
    if document.format != "bin":
        return _read_text(document)
    try:
        stream = document.unpacked()
        return _read_fasttext(stream) if stream.peek(4).startswith(_FASTTEXT_MAGIC) else _read_word2vec(stream)
    except (ValueError, *DAMAGED) as error:
        raise document.error(f"not a whole word2vec or fastText binary ({error}).") from error

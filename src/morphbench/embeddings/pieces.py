"""SentencePiece, learned from running text. From word counts alone, it would miss the commonest pieces."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sentencepiece import SentencePieceTrainer

from morphbench.corpus.arrays import Corpus
from morphbench.errors import UserError

MAX_TOKENS = 12_000_000
"""A larger corpus gives a seeded sample of its sentences of about this size, which bounds time and memory."""
_COVERAGE = 0.9995
_MAX_SENTENCE_BYTES = 2**20


def _sample_sentences(corpus: Corpus) -> Iterator[str]:
    sentence_count = len(corpus.offsets) - 1
    sample_size = min(sentence_count, sentence_count * MAX_TOKENS // len(corpus.tokens))
    words = np.array(corpus.words, object)[corpus.word_of_form]
    for index in np.sort(np.random.default_rng(0).choice(sentence_count, sample_size, replace=False)).tolist():
        yield " ".join(words[corpus.tokens[corpus.offsets[index] : corpus.offsets[index + 1]]])


def train_pieces(corpus: Corpus, size: int, out: Path) -> None:
    model = io.BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=_sample_sentences(corpus),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=_COVERAGE,
            normalization_rule_name="identity",
            max_sentence_length=_MAX_SENTENCE_BYTES,
            # The model depends on the number of threads.
            num_threads=1,
            minloglevel=1,
        )
    except RuntimeError as error:
        if "required_chars" not in str(error) and "vocab_size" not in str(error):
            raise
        raise UserError(f"`pieces: {size}` is too few for a piece for each letter of the corpus. Raise it.") from error
    out.write_bytes(model.getvalue())

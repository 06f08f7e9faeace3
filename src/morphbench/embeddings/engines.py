"""gensim and fastText as trainers. Both read the view from a text file, already cut to its vocabulary."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from morphbench.config.methods import Training
from morphbench.embeddings.buckets import hash_ngrams
from morphbench.embeddings.views import View
from morphbench.errors import UserError

_SENTENCES_AT_ONCE = 20_000
_LONGEST_LINE = 1000
"""Both libraries cut or ignore what lies far into a line."""
_PAD = "\x01"
"""gensim fills a batch to a line past 10,000 words, and trains on the first 10,000 that are in its vocabulary.
With an unknown word for every eight, they all fit. No token holds a control character."""
_MOST_BUCKETS = 2_000_000
_FASTTEXT_THREADS = 11
"""fastText gives each thread a tenth of its matrix to initialise, and leaves the rest as it finds it."""


def token_names(view: View) -> list[str]:
    """Words where n-grams are taken from them, and otherwise numbers: a lemma may be spelled like a suffix."""
    return view.tables["word"] if "ngrams" in view.tables else [str(row) for row in range(len(view.counts))]


@contextmanager
def as_text(view: View, scratch: Path, padded: bool = False) -> Iterator[str]:
    names = np.array(token_names(view), object)
    with TemporaryDirectory(dir=scratch) as folder:
        path = Path(folder, "view.txt")
        with path.open("w", encoding="utf-8") as out:
            for first in range(0, len(view.offsets) - 1, _SENTENCES_AT_ONCE):
                offsets = view.offsets[first : first + _SENTENCES_AT_ONCE + 1]
                items = view.items.take(view.tokens[offsets[0] : offsets[-1]])
                text = names[items.rows].tolist()
                for start, stop in pairwise(items.offsets[offsets - offsets[0]].tolist()):
                    for at in range(start, stop, _LONGEST_LINE):
                        line = text[at : min(stop, at + _LONGEST_LINE)]
                        padding = f" {_PAD}" * (len(line) // 8 + 1) if padded else ""
                        out.write(" ".join(line) + padding + "\n")
        yield str(path)


def _buckets(view: View) -> int:
    return min(_MOST_BUCKETS, 20 * len(view.tables.get("ngrams", ())))


def _matrix(view: View, own_rows: np.ndarray, ngram_rows: np.ndarray | None) -> np.ndarray:
    if ngram_rows is None:
        return own_rows
    return np.concatenate([ngram_rows if kind == "ngrams" else own_rows for kind in view.tables])


def gensim_options(objective: str, training: Training, seed: int) -> dict[str, Any]:
    return {
        "sg": int(objective == "skipgram"),
        "vector_size": training.dim,
        "epochs": training.epochs,
        "window": training.window,
        "negative": training.negatives,
        "ns_exponent": training.negative_power,
        "alpha": training.learning_rate,
        "sample": training.sample,
        "min_count": 1,
        "workers": training.threads,
        "seed": seed,
    }


def train_gensim(view: View, objective: str, training: Training, seed: int, scratch: Path) -> np.ndarray:
    from gensim.models import FastText, Word2Vec
    from gensim.utils import RULE_DEFAULT, RULE_DISCARD

    options = gensim_options(objective, training, seed)
    options["trim_rule"] = lambda word, *_: RULE_DISCARD if word == _PAD else RULE_DEFAULT
    with as_text(view, scratch, padded=True) as path:
        if "ngrams" not in view.tables:
            return Word2Vec(corpus_file=path, **options).wv[token_names(view)]
        shortest, longest = training.ngrams
        vectors = FastText(corpus_file=path, min_n=shortest, max_n=longest, bucket=_buckets(view), **options).wv
    words = vectors.vectors_vocab[[vectors.key_to_index[word] for word in token_names(view)]]
    buckets = hash_ngrams(view.tables["ngrams"]) % vectors.bucket
    return _matrix(view, words, vectors.vectors_ngrams[buckets])


def fasttext_options(objective: str, training: Training) -> dict[str, Any]:
    """fastText always draws negatives by the square root of the count."""
    return {
        "model": objective,
        "dim": training.dim,
        "epoch": training.epochs,
        "ws": training.window,
        "neg": training.negatives,
        "lr": training.learning_rate,
        "t": training.sample or 1.0,
        "minCount": 1,
        # No token holds a space, so none is taken for a label.
        "label": " ",
    }


def _run_fasttext(options: dict[str, Any]) -> Any:
    """Do what `fasttext.train_unsupervised` does, which passes no `seed` on to the binding."""
    from fasttext import FastText

    arguments = FastText._build_args(FastText.unsupervised_default | options, set())
    model = FastText._FastText(args=arguments)
    try:
        FastText.fasttext.train(model.f, arguments)
    except RuntimeError as error:
        if "NaN" not in str(error):
            raise
        raise UserError("Training diverged: fastText encountered a NaN. Lower `learning_rate`.") from error
    return model


def train_fasttext(view: View, objective: str, training: Training, seed: int, scratch: Path) -> np.ndarray:
    shortest, longest = training.ngrams if "ngrams" in view.tables else (0, 0)
    options = fasttext_options(objective, training) | {"thread": max(training.threads, _FASTTEXT_THREADS)}
    # Thread `t` is seeded with `seed + t`, so consecutive seeds would share their random numbers.
    options["seed"] = int(np.random.default_rng(seed).integers(2**30))
    with as_text(view, scratch) as path:
        model = _run_fasttext(options | {"input": path, "minn": shortest, "maxn": longest, "bucket": _buckets(view)})
    matrix = model.get_input_matrix()
    own = matrix[[model.get_word_id(name) for name in token_names(view)]]
    ngrams = matrix[[model.get_subword_id(ngram) for ngram in view.tables["ngrams"]]] if longest else None
    return _matrix(view, own, ngrams)

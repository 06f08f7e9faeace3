"""The native trainer's speed and memory against gensim and fastText: the same text, settings and threads.

    python benchmarks/training.py --study results/starter

Each run is one epoch in a process of its own. Only the training is timed: not scanning the vocabulary, nor filling
the matrices. Words are counted before subsampling. `--share` keeps a part of the text but the whole vocabulary.
benchmarks/quality.py compares the vectors.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from timeit import timeit
from typing import Any
from unittest.mock import Mock, patch

import numpy as np
from peers import DEFAULTS, MODELS

from morphbench import ragged
from morphbench.config.methods import Recipe, Training
from morphbench.corpus.arrays import Corpus, frequent
from morphbench.embeddings.engines import as_text, fasttext_options, gensim_options
from morphbench.embeddings.units import Splitter
from morphbench.embeddings.views import Materials, build_view
from morphbench.meter import Meter
from morphbench.store import save

CASES: dict[str, dict[str, Any]] = {
    "default": {},
    "one-thread": {"threads": 1},
    "dim-100": {"dim": 100},
    "window-10": {"window": 10},
    "negatives-10": {"negatives": 10},
    "million-words": {},
}


def some_sentences(offsets: np.ndarray, share: float, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The places of their tokens, and their offsets. They are runs of 100, so that words still come in bursts."""
    runs = random.random(len(offsets)) < share
    return ragged.take(offsets, np.flatnonzero(runs[np.arange(len(offsets) - 1) // 100]))


def write_text(corpus: Corpus, share: float, million: bool, out: Path) -> int:
    """A corpus for the native trainer and a text file for its peers. Returns its number of tokens."""
    random = np.random.default_rng(0)
    size = len(frequent(corpus.word_counts, DEFAULTS["training"]["min_count"], None))
    words, counts = corpus.words[:size], corpus.word_counts[:size]
    places, offsets = some_sentences(corpus.offsets, share, random)
    tokens = corpus.word_of_form[corpus.tokens[places]]
    if million:
        # Real words with the endings of others, drawn by Zipf's law as in a corpus of a billion.
        pairs = random.integers(size, size=(1_100_000, 2)).tolist()
        words = list(dict.fromkeys(words + [words[stem] + words[other][-3:] for stem, other in pairs]))[:1_000_000]
        counts = (8e7 / (np.arange(len(words)) + 3)).astype(np.int64)
        tokens = random.choice(len(words), len(tokens), p=counts / counts.sum())
    word_of_form = np.arange(max(len(words), len(corpus.words)))
    arrays = {"tokens": tokens.astype(np.int32), "offsets": offsets, "word_of_form": word_of_form}
    save(out, words=words, word_counts=counts, spelling=corpus.spelling, **arrays)
    with as_text(build_view(Recipe(), (1, None), Materials(out), Splitter()), out) as numbered:
        lines = (" ".join(words[int(row)] for row in line.split()) for line in Path(numbered).read_text().splitlines())
        (out / "text").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return len(tokens)


def native(text: Path, recipe: Recipe, training: Training) -> float:
    from morphbench.embeddings.native import trainer
    from morphbench.embeddings.native.schedule import schedule
    from morphbench.embeddings.train import train_embedding

    create_backend = trainer.create_backend
    seconds = []

    def create_timed_backend(text: Any, model: Any, training: Training) -> Any:
        model.matrix[:] += 0  # The system hands out pages of zeros only when they are first written.
        backend = create_backend(text, model, training)
        # This loads the compiled kernel, and on a GPU also torch's.
        warm_up = schedule(text.sentences, training, 1, 0)
        list(backend.run_epoch(warm_up if training.device == "cuda" else warm_up._make(c[:1] for c in warm_up)))
        backend.read_rows(1)
        start = time.perf_counter()
        list(backend.run_epoch(schedule(text.sentences, training, 1, 0)))
        backend.read_rows(1)
        seconds.append(time.perf_counter() - start)
        return Mock(run_epoch=lambda _: [], read_rows=backend.read_rows)

    settings = {"recipe": recipe.model_dump(), "training": training.model_dump(exclude={"threads"})}
    with (
        patch.object(trainer, "create_backend", create_timed_backend),
        patch("sys.stdout"),
        tempfile.TemporaryDirectory() as out,
    ):
        train_embedding(settings, Materials(text), 1, training.threads, Path(out))
    return seconds[0]


def beyond_setting_up(run: Callable[[int], object]) -> float:
    """The time of one epoch, less that of none."""
    return timeit(lambda: run(1), number=1) - timeit(lambda: run(0), number=1)


def gensim(text: Path, recipe: Recipe, training: Training) -> float:
    from gensim.models import FastText, Word2Vec

    corpus, options = Corpus(text), gensim_options(recipe.objective, training, 1)
    model = (FastText if "ngrams" in recipe.units else Word2Vec)(**options)
    model.build_vocab_from_freq(dict(zip(corpus.words, corpus.word_counts.tolist(), strict=True)))
    model.syn1neg += 0
    with (text / "text").open(encoding="utf-8") as lines:
        words = sum(len(line.split()) for line in lines)
    (text / "nothing").write_text(corpus.words[0] + "\n", encoding="utf-8")

    def train(file: Path) -> None:
        model.train(corpus_file=str(file), total_words=words, epochs=1)

    # FastText composes every word's vector after training, which is not timed.
    with patch.object(model, "_clear_post_train"):
        return beyond_setting_up(lambda epochs: train(text / ("text" if epochs else "nothing")))


def fasttext(text: Path, recipe: Recipe, training: Training) -> float:
    """It takes its vocabulary from the text, which helps it."""
    from fasttext import train_unsupervised

    options = fasttext_options(recipe.objective, training) | {"thread": training.threads, "verbose": 0}
    return beyond_setting_up(lambda epochs: train_unsupervised(str(text / "text"), **options | {"epoch": epochs}))


def measured(engine: Any, *arguments: Any) -> tuple[float, float]:
    """Seconds, and the process's peak of memory in MB, mapped files aside."""
    meter = Meter(lambda: None)
    return engine(*arguments), meter.costs()["peak_mb"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--study", type=Path, default=Path("results/starter"), help="a study's results")
    parser.add_argument("--language", default="tr")
    parser.add_argument("--share", type=float, default=0.15)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"], help="of the native trainer")
    parser.add_argument("--cases", nargs="+", default=list(CASES), choices=CASES)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    os.environ["TQDM_DISABLE"] = "1"
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("forkserver"), max_tasks_per_child=1)
    for case in options.cases:
        changes = {"epochs": 1, "threads": options.threads, "device": options.device} | CASES[case]
        training = Training(**DEFAULTS["training"] | changes)
        with tempfile.TemporaryDirectory() as folder:
            corpus = Corpus(options.study / options.language / "corpus")
            tokens = write_text(corpus, options.share, case == "million-words", Path(folder))
            for name, label in MODELS.items():
                recipe, row, times = Recipe(**DEFAULTS["embeddings"][name]), f"{case:14}{label:18}", []
                peers = [gensim, fasttext] if name == "fasttext" and case in ("default", "one-thread") else [gensim]
                if name == "surface":
                    # Compiling takes memory too, but only once for each width of row.
                    pool.submit(native, Path(folder), recipe, training).result()
                for engine in [native] if options.no_peers else [native, *peers]:
                    seconds, peak = pool.submit(measured, engine, Path(folder), recipe, training).result()
                    row += f"{engine.__name__} {tokens / seconds:9,.0f} words/s {peak:5,.0f} MB   "
                    times.append(seconds)
                print(row + (f"{min(times[1:]) / times[0]:.1f}x" if times[1:] else ""), flush=True)
    pool.shutdown()


if __name__ == "__main__":
    main()

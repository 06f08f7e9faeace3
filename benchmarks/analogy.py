"""Analogies against gensim's `evaluate_word_analogies`, on one thread, and their memory at 300,000 candidates.

python benchmarks/analogy.py

The vectors are drawn, so that no corpus limits their number. As in real sets, the questions combine the word pairs
of a section. Many answers rank high, which is the slow case here: a question is dropped once 40 candidates beat it.
"""

import tempfile
import time
import tracemalloc
from itertools import permutations
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors
from threadpoolctl import threadpool_limits

from morphbench.datasets.dataset import Dataset
from morphbench.embeddings.embedding import unit_length
from morphbench.morphology.word_types import WordTypes
from morphbench.store import save
from morphbench.tasks.analogy import MISSED, solve
from morphbench.tasks.vectors import Vectors

DIM, SECTIONS, PAIRS = 300, 4, 30
ASKED = SECTIONS * PAIRS * 2


def draw(size: int, folder: Path) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Words, their vectors and the rows of those in questions. The questions go to `folder` in both formats."""
    random = np.random.default_rng(0)
    table, words = random.standard_normal((size, DIM), np.float32), [f"W{at}" for at in range(size)]
    asked, questions = random.choice(size, ASKED, replace=False), []
    for pairs in np.arange(ASKED).reshape(SECTIONS, PAIRS, 2):
        first, second = asked[pairs.T]
        table[second] = table[first] + random.standard_normal(DIM) + 3.5 * random.standard_normal((PAIRS, DIM))
        questions += [[*one, *other] for one, other in permutations(pairs.tolist(), 2)]
    names = [words[at] for at in asked]
    lines = (" ".join(names[at] for at in question) for question in questions)

    fields = {"sections": np.zeros(len(questions), int), "section_names": ["all"], "counts": np.ones(ASKED, int)}
    save(folder, about={"kind": "syntactic"}, words=names, questions=np.array(questions), **fields)
    (folder / "questions.txt").write_text("\n".join([": all", *lines]))
    return words, table, asked


def ranks(folder: Path, words: list[str], table: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """For each question, how many candidates beat its answer."""
    units = unit_length(table)
    given, candidates = (Vectors(t, np.ones(len(t), bool), np.arange(len(t))) for t in (units[asked], units))
    return solve(Dataset(folder), given, WordTypes(words), candidates)["ranks"][:, 0]


def speed(folder: Path) -> None:
    words, table, asked = draw(100_000, folder)
    keyed = KeyedVectors(DIM)
    keyed.add_vectors(words, table)
    ranks(folder, words, table, asked)  # Compiles the kernels.
    started = time.perf_counter()
    better = ranks(folder, words, table, asked)
    own, started = time.perf_counter() - started, time.perf_counter()
    _, sections = keyed.evaluate_word_analogies(str(folder / "questions.txt"), restrict_vocab=len(words))
    theirs = time.perf_counter() - started
    dataset = Dataset(folder)
    right = {tuple(dataset.words[at] for at in question) for question in dataset.questions[better == 0]}
    assert right == set(sections[0]["correct"])
    print(f"{len(better):,} questions, {len(words):,} candidates; {(better < MISSED).mean():.0%} in the top {MISSED}")
    print(f"both answer the same {len(right):,}; gensim {theirs:.1f} s, morphbench {own:.2f} s: {theirs / own:.0f}x")


def memory(folder: Path) -> None:
    words, table, asked = draw(300_000, folder)
    tracemalloc.start()
    questions = len(ranks(folder, words, table, asked))
    peak, whole = tracemalloc.get_traced_memory()[1], 4 * questions * len(words)
    print(
        f"{len(words):,} candidates: a peak of {peak >> 20} MB, of which their unit vectors are "
        f"{table.nbytes >> 20} MB; all scores at once would be {whole >> 20:,} MB"
    )
    assert peak < 1.5 * table.nbytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        speed(Path(scratch, "speed"))
        memory(Path(scratch, "memory"))

"""Format 1, written out by hand. What users have stored must open in every later release."""

import json
import sys

import numpy as np
import pytest

import morphbench
from morphbench.errors import UserError
from morphbench.statistics.metrics import Outcomes, metrics_of


def write_folder(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        if isinstance(content, np.ndarray):
            np.save(folder / f"{name}.npy", content)
        else:
            (folder / f"{name}.json").write_text(json.dumps(content))


def test_an_embedding_of_format_1(tmp_path):
    spelling = {"language": "tr", "lowercase": True, "fold_marks": True}
    write_folder(
        tmp_path,
        embedding={"format": 1, "units": ["word", "ngrams"], "combine": "mean", "ngrams": [3, 3], "spelling": spelling},
        matrix=np.array([[3, 0], [0, 3], [6, 3]], np.float32),
        first_rows={"word": 0, "ngrams": 1},
        units_word=["ka"],
        units_ngrams=["<ka", "ka>"],
    )
    write_folder(tmp_path / "vocabulary", words=["ka"], lemmas=[], suffixes=[], morphs=[])
    embedding = morphbench.load(tmp_path)
    assert embedding.words == ["ka"]
    assert embedding.vectors(["KÂ", "kar"]).tolist() == [[3, 2], [0, 3]]


def test_an_embedding_of_format_1_from_a_fasttext_file_opens_without_gensim(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    settings = {"format": 1, "units": ["word", "ngrams"], "combine": "mean", "ngrams": [3, 3], "buckets": 100}
    write_folder(
        tmp_path,
        embedding=settings | {"spelling": {"language": "tr"}},
        matrix=np.array([[-1], *([bucket] for bucket in range(100))], np.float32),
        first_rows={"word": 0, "ngrams": 1},
        units_word=["ka"],
        units_ngrams=[],
    )
    write_folder(tmp_path / "vocabulary", words=["ka"], lemmas=[], suffixes=[], morphs=[])
    # fastText hashes `<ç>` to 1,005,071,897.
    assert morphbench.load(tmp_path).vectors(["ka", "ç"]).tolist() == [[-1], [97]]


def test_outcomes_of_format_1(tmp_path):
    write_folder(
        tmp_path,
        about={"format": 1, "task": "analogy", "kind": "syntactic", "derived": False, "min_count": 5, "notes": {}},
        units=np.array([[0, 1], [1, 2]]),
        ranks=np.array([[0, 2, 1], [4, 1, 1]]),
        counts=np.array([7, 200]),
        covered=np.array([True, True]),
        all_candidates=np.array([True, False]),
        sections=np.array([0, 0]),
        section_names=["plural"],
    )
    found = {metric.name: metric.value(metric.terms.sum(axis=0)) for metric in metrics_of(Outcomes(tmp_path))}
    assert [found[name] for name in ("top1", "top3", "top5", "top1_candidates", "top1:plural")] == [
        0.25,
        0.5,
        1,
        0.5,
        0.25,
    ]


@pytest.mark.parametrize("about", [{"format": 2}, {}])
def test_outcomes_of_another_format_are_refused(tmp_path, about):
    write_folder(tmp_path, about=about)
    with pytest.raises(UserError, match="reads format 1"):
        Outcomes(tmp_path)


def test_an_embedding_of_format_1_keeps_the_spelling_rules_that_it_was_stored_under(tmp_path):
    words = ["ştiinţă", "știință", "\ufb01r", "fir", "a\u0640b"]
    settings = {"format": 1, "units": ["word"], "combine": "mean", "ngrams": [], "spelling": {"language": "ro"}}
    matrix = np.arange(5, dtype=np.float32)[:, None]
    write_folder(tmp_path, embedding=settings, matrix=matrix, first_rows={"word": 0}, units_word=words)
    write_folder(tmp_path / "vocabulary", words=words, lemmas=[], suffixes=[], morphs=[])
    assert (morphbench.load(tmp_path).vectors(words) == matrix).all()

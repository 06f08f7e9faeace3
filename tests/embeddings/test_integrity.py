"""Damaged or replaced embeddings, and exports that must lose no file."""

import pickle
import shutil

import numpy as np
import pytest

import morphbench
from morphbench.embeddings import export
from morphbench.embeddings.embedding import save_embedding
from morphbench.embeddings.export import write_word2vec
from morphbench.errors import UserError
from morphbench.morphology.word_types import WordTypes
from morphbench.store import save

TABLES = {"word": ["ev", 'a", ', "su"], "ngrams": ["<ev", "ev>"]}


def write_embedding(directory, seed=0):
    shutil.rmtree(directory, ignore_errors=True)
    settings = {"units": list(TABLES), "combine": "mean", "ngrams": [3, 3], "spelling": {"language": "tr"}}
    matrix = np.random.default_rng(seed).random((5, 4), np.float32)
    save_embedding(
        directory, matrix, TABLES, settings | {"made": {"training": {"dim": 4}}}, WordTypes(["ev", "su"]), {}
    )
    return directory


@pytest.fixture
def directory(tmp_path):
    return write_embedding(tmp_path / "embedding")


def test_each_missing_file_is_named_by_load(directory):
    paths = [path for path in directory.rglob("*") if path.is_file() and path.name != "embedding.json"]
    assert len(paths) == 8
    for path in paths:
        content = path.read_bytes()
        path.unlink()
        with pytest.raises(UserError, match=path.name):
            morphbench.load(directory)
        path.write_bytes(content)


@pytest.mark.parametrize(
    "fields",
    [
        {"matrix": np.zeros((4, 4), np.float32)},
        {"matrix": np.zeros((6, 4), np.float32)},
        {"matrix": np.zeros((5, 3), np.float32)},
        {"matrix": np.zeros(5, np.float32)},
        {"units_word": ["ev", "su"]},
        {"units_ngrams": []},
        {"first_rows": {"word": 0}},
    ],
)
def test_shapes_that_disagree_are_refused_by_load(directory, fields):
    save(directory, **fields)
    with pytest.raises(UserError, match="damaged"):
        morphbench.load(directory)


@pytest.mark.parametrize("name", ["matrix.npy", "units_ngrams.json", "embedding.json"])
def test_a_truncated_file_is_refused_by_load(directory, name):
    (directory / name).write_bytes((directory / name).read_bytes()[:-3])
    with pytest.raises(UserError, match="damaged"):
        morphbench.load(directory)


def test_a_pickle_opens_only_the_same_vectors(directory):
    embedding = morphbench.load(directory)
    expected = embedding.vectors("ev")
    content = pickle.dumps(embedding)
    write_embedding(directory)
    assert (pickle.loads(content).vectors("ev") == expected).all()
    write_embedding(directory, seed=1)
    with pytest.raises(UserError, match="another embedding"):
        pickle.loads(content)


def test_an_open_embedding_reads_no_file_of_its_replacement(directory):
    embedding = morphbench.load(directory)
    write_embedding(directory, seed=1)
    with pytest.raises(UserError, match="Load it again"):
        embedding.vectors("ev")


def test_an_export_replaces_a_file_only_when_forced_and_never_its_own(directory, tmp_path):
    embedding = morphbench.load(directory)
    (path := tmp_path / "corpus.txt").write_text("mine")
    with pytest.raises(UserError, match="--force"):
        write_word2vec(embedding, path)
    assert path.read_text() == "mine"
    write_word2vec(embedding, path, overwrite=True)
    assert path.read_text().startswith("2 4\nev ")
    with pytest.raises(UserError, match="part of the embedding"):
        write_word2vec(embedding, directory / "matrix.npy", overwrite=True)


def test_a_failed_export_keeps_the_earlier_file(directory, tmp_path, monkeypatch):
    def fail_to_write(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(export, "_format_numbers", fail_to_write)
    (path := tmp_path / "vectors.txt").write_text("earlier")
    with pytest.raises(OSError, match="No space"):
        write_word2vec(morphbench.load(directory), path, overwrite=True)
    assert path.read_text() == "earlier"
    assert {child.name for child in tmp_path.iterdir()} == {"embedding", "vectors.txt"}

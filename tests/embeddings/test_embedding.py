import random
import shutil

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from typer.testing import CliRunner

import morphbench
from morphbench.cli import app
from morphbench.config.methods import Recipe, Training
from morphbench.embeddings.derive import rotation, suffix_offsets
from morphbench.embeddings.embedding import save_embedding, unit_length, unknown_vector
from morphbench.embeddings.engines import train_fasttext
from morphbench.embeddings.pieces import train_pieces
from morphbench.embeddings.train import check_converged, train_embedding
from morphbench.embeddings.units import Bags, Splitter, ngrams
from morphbench.embeddings.views import Materials, build_view
from morphbench.errors import UserError
from morphbench.morphology.word_types import WordTypes
from morphbench.store import read_json, save, write_json
from morphbench.tasks.evaluate import evaluate
from morphbench.tasks.outcomes import Outcomes

TOPICS = [["ırmak", "deniz", "göl", "dere", "kıyı"], ["kalem", "defter", "silgi", "okul", "sınıf"]]


@pytest.fixture
def corpus(build_corpus):
    draw = random.Random(6)
    return build_corpus("\n".join(" ".join(draw.choices(draw.choice(TOPICS), k=8)) for _ in range(2000)) + " nadir")


@pytest.fixture
def trained(corpus, defaults, tmp_path):
    def trained(recipe, threads=1, **changes):
        training = defaults["training"] | {"dim": 20, "epochs": 3, "sample": 0} | changes
        del training["threads"]
        settings = {"recipe": recipe, "training": training | {"max_vocab": None}}
        train_embedding(settings, Materials(corpus.folder), 1, threads, tmp_path / "embedding")
        return morphbench.load(tmp_path / "embedding")

    return trained


@pytest.mark.parametrize("engine", ["native", pytest.param("gensim", marks=pytest.mark.gensim), "fasttext"])
@pytest.mark.parametrize("objective", ["cbow", "skipgram"])
@pytest.mark.parametrize("units", [["word"], ["ngrams", "word"]])
def test_every_engine_learns_which_words_go_together(trained, engine, objective, units):
    embedding = trained({"objective": objective, "units": units}, threads=2, engine=engine)
    for topic in TOPICS:
        assert {word for word, _ in embedding.nearest(topic[0], 4)} == set(topic[1:])
    if "ngrams" in units:
        assert embedding.nearest("defterler", 1)[0][0] in TOPICS[1]
    assert "nadir" not in embedding.words


@pytest.mark.gensim
def test_ngrams_are_those_of_fasttext():
    from gensim.models.fasttext import compute_ngrams

    for word in ("a", "ev", "sokaklarda", "книгами"):
        assert sorted(ngrams(word, 3, 6)) == sorted(compute_ngrams(word, 3, 6))


def test_a_copied_folder_takes_raw_words_and_gives_the_mean_of_their_units(trained, tmp_path):
    shutil.move(trained({"units": ["word", "ngrams"]}).folder, tmp_path / "elsewhere")
    embedding = morphbench.load(tmp_path / "elsewhere")
    rows = [embedding.rows("ngrams")[embedding.ids("ngrams")[ngram]] for ngram in ngrams("ırmak", 3, 6)]
    own = embedding.rows("word")[embedding.ids("word")["ırmak"]]
    np.testing.assert_allclose(embedding.vectors("IRMAK"), np.mean([own, *rows], axis=0), atol=1e-6)
    assert (embedding.vectors(["xyz", "qqq"]) == unknown_vector(20)).all()
    assert embedding.vectors([]).shape == (0, 20)
    with pytest.raises(UserError, match="no vector"):
        embedding.nearest("xyz")


@pytest.mark.parametrize("name", ["out.txt", "out.bin", "out.vec.gz", "out.bin.gz"])
@pytest.mark.gensim
def test_exports_load_in_gensim_with_the_same_neighbours(trained, tmp_path, name):
    from gensim.models import KeyedVectors

    embedding = trained({"units": ["word", "ngrams"]})
    assert CliRunner().invoke(app, ["export", str(embedding.folder), str(tmp_path / name)]).exit_code == 0
    keyed = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    assert keyed.index_to_key == embedding.words
    assert (keyed.vectors == embedding.vectors(embedding.words)).all()
    printed = CliRunner().invoke(app, ["nearest", str(embedding.folder), "Deniz", "-k", "5"]).stdout
    assert printed.split()[::2] == [word for word, _ in keyed.most_similar("deniz", topn=5)]


@pytest.mark.gensim
def test_text_holds_floats_of_any_size_exactly(trained, tmp_path):
    from gensim.models import KeyedVectors

    folder, draw = trained({"method": "random"}).folder, np.random.default_rng(0)
    shape = np.load(folder / "matrix.npy").shape
    matrix = (draw.standard_normal(shape) * 10.0 ** draw.integers(-44, 37, shape)).astype(np.float32)
    save(folder, matrix=matrix)
    assert CliRunner().invoke(app, ["export", str(folder), str(tmp_path / "out.txt")]).exit_code == 0
    assert (KeyedVectors.load_word2vec_format(tmp_path / "out.txt").vectors == matrix).all()


@pytest.mark.parametrize("k", [1, 3, 50])
def test_neighbours_that_tie_come_in_order_of_frequency(trained, k):
    folder = trained({"method": "random"}).folder
    save(folder, matrix=np.ones_like(np.load(folder / "matrix.npy")))
    embedding = morphbench.load(folder)
    *others, last = embedding.words
    assert [word for word, _ in embedding.nearest(last, k)] == others[:k]


def test_a_diverged_model_is_not_saved(trained, tmp_path):
    with pytest.raises(UserError, match="diverged"):
        trained({"units": ["word", "ngrams"]}, learning_rate=50)
    with pytest.raises(UserError, match="holds no embedding"):
        morphbench.load(tmp_path / "embedding")


def test_long_rows_that_cancel_are_no_divergence_but_a_nan_is():
    matrix, bags = np.array([[250.0, 1], [-240, 1], [1, 1]]), Bags(np.array([0, 2, 3]), np.arange(3))
    check_converged(matrix, bags)
    for damaged in (np.abs(matrix), matrix * [[1], [1], [np.nan]]):
        with pytest.raises(UserError, match="diverged"):
            check_converged(damaged, bags)


def test_a_newer_format_is_refused(trained):
    file = trained({"method": "random"}).folder / "embedding.json"
    write_json(file, read_json(file) | {"format": 99})
    with pytest.raises(UserError, match="newer morphbench"):
        morphbench.load(file.parent)


def text_of(view):
    names = [name for table in view.tables.values() for name in table]
    return [names[item] for item in view.items.take(view.tokens).rows]


def test_views_rewrite_the_text(build_corpus, tmp_path):
    corpus = build_corpus("yüzü yüzü ev yüzü")
    save(
        tmp_path / "readings",
        tokens=np.array([0, 1, 2, 0]),
        counts=np.array([2, 1, 1]),
        form_of=np.array([0, 0, 1]),
        lemma_of=np.array([0, 0, 1]),
        suffix_of=np.array([0, 1, 2]),
        lemmas=["yüz", "ev"],
        suffixes=["Acc", "Poss", "Nom"],
    )

    def view(min_count=1, **recipe):
        materials = Materials(corpus.folder, readings=tmp_path / "readings")
        return build_view(Recipe(**recipe), (min_count, None), materials, Splitter())

    assert text_of(view(view="lemmas")) == ["yüz", "yüz", "ev", "yüz"]
    assert text_of(view(view="lemma-suffix")) == ["yüz", "Acc", "yüz", "Poss", "ev", "Nom", "yüz", "Acc"]
    assert text_of(view(2, view="lemma-suffix")) == ["yüz", "Acc", "yüz", "yüz", "Acc"]
    lexical = view(2, units=["word", "suffix"])
    names, items = lexical.tables["word"] + lexical.tables["suffix"], lexical.items.take(lexical.tokens).rows
    assert [names[row] for row in lexical.inputs.take(items).rows] == ["yüzü", "Acc", "yüzü", "Poss", "yüzü", "Acc"]
    assert lexical.outputs[items].tolist() == [0, 0, 0]


def test_pieces_join_back_into_the_text_even_when_too_many_are_asked_for(build_corpus, tmp_path):
    text = "книга книгами столами стол " * 200
    corpus = build_corpus(text, "ru")
    train_pieces(corpus, 32_000, tmp_path / "model")
    view = build_view(Recipe(view="pieces"), (1, None), Materials(corpus.folder), Splitter(pieces=tmp_path / "model"))
    assert "".join(text_of(view)).replace("▁", " ").split() == text.split()


def test_pieces_are_those_of_the_running_text(build_corpus, tmp_path):
    generator = random.Random(0)
    words = [stem + ending for topic in TOPICS for stem in topic for ending in ("", "ler", "de", "lerde")]
    lines = [" ".join([*generator.choices(words, range(40, 0, -1), k=6), "."]) for _ in range(500)]
    train_pieces(build_corpus("\n".join(lines)), 50, tmp_path / "actual.model")
    (tmp_path / "text").write_text("\n".join(lines), encoding="utf-8")
    options = {"vocab_size": 50, "hard_vocab_limit": False, "num_threads": 1, "minloglevel": 2}
    SentencePieceTrainer.train(input=tmp_path / "text", model_prefix=tmp_path / "expected", **options)
    actual, expected = (
        SentencePieceProcessor(model_file=str(tmp_path / f"{name}.model")).encode(lines, out_type=str)
        for name in ("actual", "expected")
    )
    assert actual == expected
    assert actual[0][-1] == "▁."


def test_too_few_pieces_are_refused(corpus, tmp_path):
    with pytest.raises(UserError, match="`pieces: 8` is too few"):
        train_pieces(corpus, 8, tmp_path / "model")


def test_fasttext_seeds_are_independent_and_its_divergence_names_the_key(corpus, defaults, tmp_path):
    view = build_view(Recipe(), (5, None), Materials(corpus.folder), Splitter())
    training = Training(**defaults["training"] | {"dim": 100, "epochs": 1, "sample": 0})
    first, second = (unit_length(train_fasttext(view, "skipgram", training, seed, tmp_path)) for seed in (1, 2))
    assert abs((first * second).sum(axis=1).mean()) < 0.4
    with pytest.raises(UserError, match="`learning_rate`"):
        train_fasttext(view, "skipgram", training.model_copy(update={"learning_rate": 1e30}), 1, tmp_path)


def test_a_phrase_is_not_covered_by_ngrams_either(trained, tmp_path):
    embedding = trained({"method": "random", "units": ["word", "ngrams"]})
    types = vars(WordTypes(["deniz", "göl", "deniz kıyı"]))
    arrays = {"tokens": np.arange(3), "counts": np.ones(3), "questions": np.array([[0, 1], [2, 1]])}
    save(tmp_path / "dataset", about={"task": "similarity"}, ratings=np.ones(2), **types, **arrays)
    evaluate({"dataset": tmp_path / "dataset", "embedding": embedding.folder}, {}, 1, tmp_path / "outcomes")
    assert Outcomes(tmp_path / "outcomes").covered.tolist() == [True, False]


def test_a_suffix_is_the_mean_of_its_words_offsets(tmp_path):
    words = ["ev", "evde", "yol", "yolda"]
    matrix = np.array([[1, 0], [2, 1], [0, 5], [3, 5]], np.float32)
    save_embedding(tmp_path, matrix, {"word": words}, {"units": ["word"]}, WordTypes(words), {})
    triples = {("Loc", "evde", "ev"), ("Loc", "yolda", "yol"), ("Loc", "suda", "su"), ("Nom", "ev", "ev")}
    names, offsets = suffix_offsets(morphbench.load(tmp_path), triples)
    assert dict(zip(names, offsets.tolist(), strict=True)) == {"Loc": [2, 0.5], "Nom": [0, 0]}


def test_the_rotation_is_procrustes():
    source, target = unit_length(np.random.default_rng(2).normal(size=(2, 50, 6)))
    np.testing.assert_allclose(rotation(source, target), orthogonal_procrustes(source, target)[0], atol=1e-9)

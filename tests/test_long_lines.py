"""The trainers' libraries drop what lies far into a line. No word of a corpus may be lost that way."""

import random

import pytest
from sentencepiece import SentencePieceProcessor

import morphbench
from morphbench.embeddings.pieces import train_pieces
from morphbench.embeddings.train import train_embedding
from morphbench.embeddings.views import Materials


@pytest.mark.parametrize("engine", ["native", pytest.param("gensim", marks=pytest.mark.gensim), "fasttext"])
def test_the_end_of_a_line_of_12000_words_is_trained_on(build_corpus, defaults, tmp_path, engine):
    draw = random.Random(1)
    topics = [[f"{letter}{number}" for number in range(4)] for letter in "abc"]
    words = [f"w{draw.randrange(50)}" for _ in range(10_200)] + [w for t in topics for w in draw.choices(t, k=600)]
    corpus = build_corpus(" ".join(words))
    training = defaults["training"] | {"dim": 16, "epochs": 10, "sample": 0, "engine": engine, "max_vocab": None}
    del training["threads"]
    settings = {"recipe": {"objective": "skipgram"}, "training": training}
    train_embedding(settings, Materials(corpus.folder), 1, 1, tmp_path / "embedding")
    embedding = morphbench.load(tmp_path / "embedding")
    for first, *others in topics:
        assert {word for word, _ in embedding.nearest(first, 3)} == set(others)


def test_sentencepiece_learns_from_a_line_of_3000_cyrillic_letters(build_corpus, tmp_path):
    train_pieces(build_corpus("книга книгами столами стол " * 112, "ru"), 100, tmp_path / "model")
    assert len(SentencePieceProcessor(model_file=str(tmp_path / "model")).encode("книгами")) <= 3

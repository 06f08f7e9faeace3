import gzip
import random
import shutil
import struct
import subprocess
import sys

import fasttext
import numpy as np
import pytest

import morphbench
from morphbench.embeddings.buckets import hash_ngrams
from morphbench.embeddings.export import write_word2vec
from morphbench.embeddings.pretrained import import_vectors
from morphbench.errors import UserError


@pytest.fixture
def imported(write, tmp_path):
    def imported(name, content, corpus_words=()):
        settings = {"source": [vars(write(name, content))], "spelling": {"language": "tr"}}
        import_vectors(settings, tmp_path / "out", corpus_words)
        return morphbench.load(tmp_path / "out")

    return imported


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_text_vectors_are_normalised_and_the_first_of_a_word_wins(imported, header):
    embedding = imported("a.vec", f"{header}IRMAK 1 2 \r\n10\u00a0000 3 4\nırmak 5 6\nev 7 8e0")
    assert embedding.words == ["ırmak", "10\u00a0000", "ev"]
    assert embedding.vectors(["ırmak", "Ev"]).tolist() == [[1, 2], [7, 8]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.vec", "3 2\na 1 2\nb 3 4", r"a\.vec, line 1: the header declares 3 vectors, but the file contains 2"),
        ("a.vec", "a 1 2\nb nan 4", "line 2: expected 2 finite numbers, not 1"),
        ("a.vec", "a 1 2\nb 4", "line 2"),
        ("a.bin", b"2 2\na " + bytes(8), "not a whole"),
        ("a.bin", b"1 2\na " + bytes(8) + b"b " + bytes(8), "data after its 1 vectors"),
        ("a.vec", "a 1 2\nb 3 4 5", "line 2"),
        ("a.vec", "a 1,5 2,5", "line 1"),
        ("a.bin", "2 1\nev 0.5\nsu 1.5\n", "`format: vec`"),
        ("a.bin", "ev 0.5 1\nsu 1.5 1\n", "`format: vec`"),
        ("a.bin", b"1 99999999999\na " + bytes(8), "bytes early"),
    ],
)
def test_damaged_files_are_refused(imported, name, content, message):
    with pytest.raises(UserError, match=message):
        imported(name, content)


@pytest.mark.gensim
@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress)])
def test_binary_files_give_gensims_vectors(imported, tmp_path, suffix, pack):
    from gensim.models import FastText, KeyedVectors
    from gensim.models.fasttext import save_facebook_model

    model = FastText([["ev", "evler", "sokak"]] * 20, vector_size=6, bucket=500, sample=0)
    save_facebook_model(model, str(tmp_path / "fasttext"))
    words = ["evler", "sokaklarda", "çağ"]
    embedding = imported(f"a.bin{suffix}", pack((tmp_path / "fasttext").read_bytes()))
    np.testing.assert_allclose(embedding.vectors(words), model.wv[words], atol=1e-6)
    KeyedVectors.save_word2vec_format(model.wv, str(tmp_path / "plain"), binary=True)
    embedding = imported(f"b.bin{suffix}", pack((tmp_path / "plain").read_bytes()))
    assert (embedding.vectors("evler") == model.wv["evler"]).all()


def test_binary_vectors_may_end_in_a_line_feed(imported):
    content = b"2 2\nev " + struct.pack("<2f", 1, 2) + "\nçağ ".encode() + struct.pack("<2f", 3, 4) + b"\n"
    assert imported("a.bin", content).vectors(["ev", "çağ"]).tolist() == [[1, 2], [3, 4]]


TRAIN_FASTTEXT = """
import sys, fasttext
options = {"dim": 6, "bucket": 500, "minn": int(sys.argv[2]), "maxn": 4, "thread": 11, "verbose": 0}
getattr(fasttext, sys.argv[1])("text", **options).save_model("model.bin")
"""


def train_fasttext(directory, function="train_unsupervised", min_length=3):
    (directory / "text").write_text("__label__a ev evler sokak дом\n" * 50 if "_sup" in function else "ev дом\n" * 50)
    subprocess.run([sys.executable, "-c", TRAIN_FASTTEXT, function, str(min_length)], cwd=directory, check=True)
    return directory / "model.bin"


@pytest.mark.parametrize("min_length", [1, 3])
def test_a_fasttext_model_gives_its_own_vectors_without_gensim(imported, tmp_path, monkeypatch, min_length):
    monkeypatch.setitem(sys.modules, "gensim", None)
    path = train_fasttext(tmp_path, min_length=min_length)
    model = fasttext.load_model(str(path))
    words = ["ev", "дом", "</s>", "sokaklarda", "домами", "𐰚𐰇𐰚"]
    actual = imported("a.bin", path.read_bytes()).vectors(words)
    np.testing.assert_allclose(actual, [model[word] for word in words], atol=1e-6)


def test_a_truncated_or_supervised_fasttext_model_is_refused(imported, tmp_path):
    content = train_fasttext(tmp_path).read_bytes()
    for size in (10, 70, 95, 140, len(content) // 2):
        with pytest.raises(UserError, match="not a whole"):
            imported("a.bin", content[:size])
    with pytest.raises(UserError, match="supervised"):
        imported("a.bin", train_fasttext(tmp_path, "train_supervised").read_bytes())


@pytest.mark.gensim
def test_ngram_hashes_are_gensims():
    from gensim.models.fasttext import ft_hash_bytes

    generator = random.Random(0)
    ngrams = ["".join(generator.choices("<>a\0çğдом語𐰚", k=generator.randint(1, 8))) for _ in range(2000)]
    assert hash_ngrams(ngrams).tolist() == [ft_hash_bytes(ngram.encode()) for ngram in ngrams]
    assert hash_ngrams([]).tolist() == []


@pytest.mark.parametrize("header", ["", "3 2\n"])
def test_an_entry_may_hold_spaces(imported, header):
    embedding = imported("a.vec", f"{header}eski köy 1 2\nköy 3 4\n. . . 5 6\n")
    assert embedding.vectors(["eski köy", "köy", ". . ."]).tolist() == [[1, 2], [3, 4], [5, 6]]


def test_a_file_that_shares_no_words_with_the_corpus_is_refused(imported):
    content = "köy_NOUN 1 2\n. 3 4\n1990 5 6\n"
    with pytest.raises(UserError, match=r"only 0 of the corpus's 2 words.*köy_noun.*`substitute`"):
        imported("a.vec", content, ["köy", ".", "1990", "su"])
    content = "".join(f"kö{letter} 1 2\n" for letter in "bdfgklmnsy")
    with pytest.raises(UserError, match="only 0"):
        imported("a.vec", content, ["su"])
    assert len(imported("a.vec", content, ["köy", *(f"w{number}" for number in range(1000))]).words) == 10


@pytest.mark.parametrize("name", ["v.bin", "v.bin.bz2", "v.bin.xz", "v.vec.gz"])
def test_an_export_reads_back_the_same(imported, tmp_path, name):
    write_word2vec(imported("a.vec", "ev 0.1 -2e-7\nçağ 3 4\n"), tmp_path / f"export-{name}")
    content = (tmp_path / f"export-{name}").read_bytes()
    assert name != "v.bin" or content.endswith(struct.pack("<2f", 3, 4) + b"\n")
    shutil.rmtree(tmp_path / "out")
    assert (imported(name, content).vectors(["ev", "çağ"]) == np.float32([[0.1, -2e-7], [3, 4]])).all()

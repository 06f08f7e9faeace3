"""Input past a stated limit is refused early, and no pickle is ever opened."""

import gzip
import io
import pickle
import re
import tarfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pytest

from morphbench.corpus.extract import paragraphs
from morphbench.embeddings.pretrained import import_vectors
from morphbench.errors import UserError
from morphbench.sources import limits
from morphbench.sources.columns import read_columns
from morphbench.sources.conllu import read_conllu
from morphbench.sources.documents import documents
from morphbench.sources.tables import read_fields
from morphbench.sources.wikitext import paragraphs_of
from morphbench.sources.word_lists import read_analogies
from morphbench.store import Stored

MEGABYTE = gzip.compress(b"a" * (1 << 20))


def read(reader, source):
    return [row for document in documents([source]) for row in reader(document)]


def unpacked_size(document):
    yield sum(map(len, document.blocks()))


def test_a_bomb_of_ten_gigabytes_is_refused_after_its_first_megabytes(write):
    seen = []
    with pytest.raises(UserError, match="unpacks to over 200 times"):
        seen.extend(
            read(lambda document: map(seen.append, map(len, document.blocks())), write("a.gz", MEGABYTE * 10_000))
        )
    assert sum(seen) <= limits.FREE_EXPANSION


def test_an_archive_is_refused_by_the_sizes_that_it_declares(write):
    member = tarfile.TarInfo("a.txt")
    member.size = 1 << 32
    with pytest.raises(UserError, match="unpacks to over"):
        read(unpacked_size, write("a.tar.gz", gzip.compress(member.tobuf()) + MEGABYTE, members=["other"]))


def test_many_small_bombs_in_an_archive_add_up_but_real_text_passes(write, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION", 3 << 20)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(5):
            archive.writestr(f"{number}.txt.gz", MEGABYTE)
    with pytest.raises(UserError, match="unpacks to over"):
        read(unpacked_size, write("a.zip", stream.getvalue()))
    text = " ".join(map(str, range(700_000))).encode()
    assert read(unpacked_size, write("a.gz", gzip.compress(text, 1))) == [len(text)]


def test_a_record_past_the_limit(write):
    source = write("a.jsonl.gz", gzip.compress(b'{"text": "a"}\n') + MEGABYTE * 100)
    with pytest.raises(UserError, match="line 2: the line has over 67,108,864"):
        read(lambda document: read_fields(document, ["text"]), source)
    assert sum(len(line) - 1 for line in paragraphs(write("a.txt.gz", MEGABYTE * 70))) == 70 << 20


@pytest.mark.parametrize(
    ("reader", "row"),
    [(read_columns, "{} O\n"), (read_conllu, "2\t{}\t_\tX\t_\t_\t_\t_\t_\t_\n"), (read_analogies, "a b c {}\n")],
)
def test_tokens_and_sentences_past_the_limit(write, reader, row):
    assert len(read(reader, write("a.txt", row.format("x" * limits.MAX_FORM)))) == 1
    with pytest.raises(UserError, match="line 1: a token has over 10,000"):
        read(reader, write("a.txt", row.format("x" * (limits.MAX_FORM + 1))))
    if reader is not read_analogies:
        with pytest.raises(UserError, match="line 10001: a sentence has over"):
            read(reader, write("a.txt", row.format("x") * 20_000))


@pytest.mark.parametrize(
    "opening", ["{{a|", "[[a|", "<ref>", "<div>", "<b a='", "[http://a ", "{|\n", "<!--", "{{{", "(("]
)
def test_a_page_of_unclosed_markup_is_no_stall(opening):
    started = time.process_time()
    assert next(paragraphs_of("Giriş\n\n" + f"{opening} söz " * 20_000, ())) == "Giriş"
    assert time.process_time() - started < 5


class Trap:
    """Unpickling it makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", ["a.model", "a.kv", "a.pkl.gz", "a.bin", "a.vec", "a"])
def test_pickled_vectors_are_refused_unopened(write, tmp_path, name):
    payload = pickle.dumps(Trap(tmp_path / "sprung"))
    source = write(name, gzip.compress(payload) if name.endswith("gz") else payload)
    with pytest.raises(UserError, match=re.escape(source.paths[0])):
        import_vectors({"source": [vars(source)], "spelling": {"language": "tr"}}, tmp_path / "out")
    assert not (tmp_path / "sprung").exists()
    pickle.loads(payload)
    assert (tmp_path / "sprung").exists()


def test_a_pickle_in_a_stored_embedding_is_refused_unopened(tmp_path):
    np.save(tmp_path / "matrix.npy", np.array([Trap(tmp_path / "sprung")]), allow_pickle=True)
    (tmp_path / "other.npy").write_bytes(pickle.dumps(Trap(tmp_path / "sprung")))
    for field in ("matrix", "other"):
        with pytest.raises(UserError, match="damaged"):
            getattr(Stored(tmp_path), field)
    assert not (tmp_path / "sprung").exists()

"""Real files of each format, read with no `format` key, against their known sizes."""

from collections import Counter

import pytest

from morphbench.corpus.extract import paragraphs
from morphbench.datasets.labelled import read_parts
from morphbench.errors import UserError
from morphbench.sources.conllu import read_treebank
from morphbench.sources.documents import documents
from morphbench.sources.segmentations import read_segmentations
from morphbench.sources.similarity_pairs import read_pairs
from morphbench.sources.source import Source
from morphbench.sources.tables import read_fields
from morphbench.sources.wikipedia import read_pages
from morphbench.sources.word_lists import read_analogies, read_groups
from morphbench.spelling import Spelling


@pytest.fixture(scope="module")
def find(mirror):
    files = sorted(path for path in mirror.rglob("*") if path.is_file())

    def find(pattern, **options):
        paths = [str(path) for path in files if path.match(pattern)]
        assert paths
        return Source(paths, **options)

    return find


def read(reader, source, *options):
    return [row for document in documents([source]) for row in reader(document, *options)]


def examples(source, **settings):
    return read_parts({"source": [vars(source)], "max_words": 20} | settings, Counter())["source"]


@pytest.mark.parametrize(
    ("pattern", "sentences", "words"),
    [("tr_imst-ud-test.conllu", 1100, 10032), ("fi_tdt-ud-dev.conllu", 1364, 18308), ("ru_pud*.conllu", 1000, 19355)],
)
def test_treebanks(find, pattern, sentences, words):
    treebank = read_treebank([find(pattern)])
    assert (len(treebank), sum(len(token.words) for tokens in treebank for token in tokens)) == (sentences, words)


@pytest.mark.parametrize(
    ("pattern", "tokens", "types"),
    [
        ("gungor.ner.dev*", 39187, 3),
        ("ru_pud*.iob2", 19355, 3),
        ("conll/test.tsv", 21064, 6),
        ("test.conll", 17275, 19),
    ],
)
def test_entity_columns(find, pattern, tokens, types):
    tags = [tag for example in examples(find(pattern), task="tagging", kind="ner") for tag in example.labels]
    assert (len(tags), len({tag for tag in tags if tag.startswith("B-")})) == (tokens, types)


def test_brat_with_windows_line_ends(find):
    found = examples(find("Collection5/*"), task="tagging", kind="ner")
    assert sum(tag.startswith("B-") for example in found for tag in example.labels) == 18


def test_a_folder_per_class_in_a_legacy_encoding(find):
    with pytest.raises(UserError, match="`encoding`"):
        examples(find("apriori_algorithm/*/*"), task="classification")
    source = find("apriori_algorithm/*/*", encoding="cp1254", exclude=["ekonomi/1.txt"])
    sizes = Counter(example.labels for example in examples(source, task="classification"))
    assert sorted(sizes.values()) == [229, 230, 230, 230, 230]


@pytest.mark.parametrize(
    ("pattern", "column", "records", "words"),
    [
        ("vkk/dev.csv.bz2", "sentence", 3000, 51344),
        ("FinCORE/*/*/*", "2", 445, 399619),
        ("ng_0*", "content", 999, 831368),
    ],
)
def test_tables(find, pattern, column, records, words):
    rows = read(read_fields, find(pattern), [column])
    assert (len(rows), sum(len(text.split()) for (text,) in rows)) == (records, words)


@pytest.mark.parametrize(("pattern", "pages"), [("ruwiki*", 2), ("bgwiki*", 3), ("enwiki*", 206)])
def test_dumps(find, pattern, pages):
    assert len(read(read_pages, find(pattern))) == pages
    text = b"".join(paragraphs(find(pattern, max_bytes=500_000))).decode()
    assert len(text.split()) > 1000
    assert not [mark for mark in ("{{", "[[", "<ref", "'''", "&nbsp;", "thumb|") if mark in text]


def test_word_lists(find):
    assert [len(read(read_analogies, find(name))) for name in ("SynAnalogyTr.txt", "ANA_*")] == [206, 1037]
    assert len({section for section, _ in read(read_groups, find("FinSemEvl/archive/*"))}) == 16
    assert len(read(read_pairs, find("wordsim353-russian.txt"), False)) == 350
    pairs = read(read_pairs, find("FinnSim_*"), True)
    assert (len(pairs), pairs.count(None)) == (300, 8)


def test_segmentations(find):
    source = find("goldstd_combined.*", substitute=dict(zip("CGIOSU", "çğıöşü", strict=True)))
    assert len(read_segmentations([source], Spelling("tr"))) == 1760

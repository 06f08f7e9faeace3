import bz2
import csv
import gzip
import io
import lzma
import random
import re
import tarfile
import zipfile
from collections import Counter

import pytest
from seqeval.metrics.sequence_labeling import get_entities

from morphbench.datasets.labelled import read_parts
from morphbench.datasets.renaming import Renaming
from morphbench.errors import UserError
from morphbench.sources.brat import read_brat
from morphbench.sources.columns import read_columns
from morphbench.sources.conllu import read_conllu, read_treebank
from morphbench.sources.documents import documents
from morphbench.sources.similarity_pairs import read_pairs
from morphbench.sources.source import Source
from morphbench.sources.spans import iob2, spans_of
from morphbench.sources.tables import read_fields
from morphbench.sources.word_lists import read_analogies, read_groups

TEXT = "ışık\x85bir\u2028satır\r\nikinci\rüçüncü"
LINES = ["ışık\x85bir\u2028satır", "ikinci", "üçüncü"]


def read(reader, source, *options):
    return [row for document in documents([source]) for row in reader(document, *options)]


def lines(source):
    return read(lambda document: document.lines(), source)


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(members):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode("utf-8-sig")),
        ("a.txt", TEXT.encode("utf-16")),
        ("a.txt.gz", gzip.compress(TEXT.encode())),
        ("a.txt.bz2", bz2.compress(TEXT.encode())),
        ("a.txt.xz", lzma.compress(TEXT.encode())),
        ("a.zip", zipped({"a.txt": TEXT, "__MACOSX/._a.txt": "junk"})),
        ("пут ь/a.tar.gz", tarred({"x/a.txt": TEXT})),
        ("a.zip", zipped({"a.txt": TEXT, ".cache/b.txt": "junk", "x/.svn/text/a.txt": "junk", ".DS_Store": "junk"})),
        ("a.tgz", tarred({"./a.txt": TEXT, "./.cache/b.txt": "junk"})),
        *(("download", pack(TEXT.encode())) for pack in (gzip.compress, bz2.compress, lzma.compress)),
        ("download", zipped({"a": gzip.compress(TEXT.encode())})),
        ("get.php", zipped({"a.txt": TEXT})),
        ("1234.5", tarred({"a.txt": TEXT})),
        ("download", gzip.decompress(tarred({"a.txt": TEXT}))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text_is_the_same_however_it_is_stored(write, name, content):
    assert lines(write(name, content)) == LINES


def test_members_and_exclude_select_from_an_archive(write):
    archive = tarred({"r/a/1.txt": "one", "r/a/2.txt": "two", "r/b.md": "other"})
    assert lines(write("a.tgz", archive, members=["*.txt"], exclude=["2.txt"])) == ["one"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "привет".encode("cp1251"), r"a\.txt.*`encoding`"),
        ("a.txt", "<!DOCTYPE html>\n<html>", "web page"),
        ("a.txt.gz", gzip.compress(b"words " * 1000)[:-20], "cut short"),
        ("download", gzip.compress(b"words " * 1000)[:-20], "cut short"),
        ("download", zipped({"a.txt": "x"})[:-20], "cut short"),
        ("a.tar.gz", b"not an archive", "damaged"),
        ("a.zip", zipped({"../up.txt": "x"}), "outside the archive"),
        ("a.zip", zipped({"..\\up.txt": "x"}), "outside the archive"),
        ("a.tgz", tarred({"/etc/up.txt": "x"}), "outside the archive"),
        ("a.txt", b"ok\n" * 500_000 + "ışık".encode("cp1254"), r"line 500001: .*`encoding`"),
        ("a.txt", "дом стоит у реки".encode("utf-16-le"), "utf-16-le"),
        ("a.txt", "<?xml version='1.0'?><!-- x -->\n<html lang=tr>", "web page"),
        ("a.csv", "version https://git-lfs.github.com/spec/v1\noid", "LFS pointer"),
        ("a.xlsx", zipped({"a": "x"}), "Save it as CSV"),
        ("a.tar", gzip.decompress(tarred({"a.txt": "x", "b.txt": "y"}))[:1024], "cut short"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_bad_files_are_named_with_their_cause(write, name, content, message):
    with pytest.raises(UserError, match=message):
        lines(write(name, content))


def test_encoding_and_substitute_apply(write):
    assert lines(write("a.txt", "дом_S".encode("cp1251"), encoding="cp1251", substitute={"_[A-Z]+": ""})) == ["дом"]


def test_conllu_gives_surface_tokens(write):
    rows = [("1-2", "evdeydi", "_"), ("1", "evde", "ev"), ("2", "ydi", "i"), ("2.1", "_", "_"), ("3", "10 000", "x")]
    text = "# text\n" + "\n".join("\t".join([*row, "X", "_", "_", "_", "_", "_", "_"]) for row in rows)
    ((first, second),) = read_treebank([write("a.conllu", text)])
    assert (first.form, first.lemma, len(first.words), second.form) == ("evdeydi", "ev", 2, "10 000")
    with pytest.raises(UserError, match="line 2"):
        read_treebank([write("b.conllu", "# text\n1 ev ev")])


@pytest.mark.parametrize("delimiter", ",;\t")
def test_tables_as_spreadsheets_save_them(write, delimiter):
    draw = random.Random(3)
    rows = [["a" + "".join(draw.choices('ab ,;"\n\t', k=9)), draw.choice(["NA", "iyi"])] for _ in range(50)]
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([["Reviews"], [], ["METİN", "durum"], *rows, ["", ""]])
    assert read(read_fields, write("a.csv", stream.getvalue().encode("utf-16")), ["Metin", "Durum"]) == rows


def test_a_table_with_a_missing_column_or_a_stray_delimiter_is_an_error(write):
    with pytest.raises(UserError, match="no header has the columns"):
        read(read_fields, write("a.csv", "body,label\nx,y"), ["text", "label"])
    with pytest.raises(UserError, match="line 3"):
        read(read_fields, write("a.csv", "text,label\nx,y\nwell, yes,y"), ["text", "label"])


@pytest.mark.parametrize(
    "tags",
    ["I-A I-A O I-B", "B-A I-A O B-B", "B-A L-A O U-B", "B-A E-A O S-B", "A A O B"],
)
def test_tagging_schemes_give_the_same_spans(tags):
    assert spans_of(tags.split()) == [(0, 2, "A"), (3, 4, "B")]


def test_spans_agree_with_seqeval():
    draw = random.Random(4)
    for _ in range(500):
        tags = draw.choices(["O", "B-A", "I-A", "E-A", "S-A", "B-B", "I-B"], k=8)
        spans = spans_of(tags)
        assert spans == [(start, last + 1, kind) for kind, start, last in get_entities(tags)]
        assert spans_of(iob2(spans, 8)) == spans


@pytest.mark.parametrize(
    "text",
    [
        "-DOCSTART- O\n\nİzmir B-LOC\n# O\n\n5 O",
        "İzmir\tNN\tB-LOC\r\n#\tSYM\tO\r\n\r\n\r\n5\tCD\tO\r\n",
        "# sent_id = 1\n1\tİzmir\tB-LOC\t-\n2\t#\tO\t-\n\n1\t5\tO\t-\n",
        "idx token tag\n0 İzmir B-LOC\n1 # O\n\n0 5 O",
        "1 İzmir B-LOC\n2 # O\n\n3 5 O",
    ],
)
def test_columns(write, text):
    assert read(read_columns, write("a.txt", text)) == [(["İzmir", "#"], ["B-LOC", "O"]), (["5"], ["O"])]


@pytest.mark.parametrize("stored", ["\r\n", "\n"])
def test_brat_counts_line_ends_and_keeps_the_outermost_wanted_span(write, stored):
    text = write("a.txt", f"Но́вость{stored}Мэр Нижнего Новгорода пришёл. Да")
    rows = ["T1\tJOB 10 31\tМэр Нижнего Новгорода", "T2\tCITY 14 31\tНижнего Новгорода", "T3\tCITY 22 31\tНовгорода"]
    source = Source(text.paths + write("a.ann", "\n".join([*rows, "R1\tX Arg1:T1 Arg2:T2"])).paths)
    assert list(read_brat(documents([source]), Renaming({"CITY": "LOC"}).spans)) == [
        (["Новость"], ["O"]),
        (["Мэр", "Нижнего", "Новгорода", "пришёл", "."], ["O", "B-LOC", "I-LOC", "O", "O"]),
        (["Да"], ["O"]),
    ]


def test_analogy_sections_come_from_headings_or_the_file_name(write):
    found = read(read_analogies, write("çoğul.txt", "a b c d\n: the other one\ne;f;g;h\n"))
    assert found == [("çoğul", list("abcd")), ("the other one", list("efgh"))]
    with pytest.raises(UserError, match="line 1"):
        read(read_analogies, write("a.txt", "a b c"))


@pytest.mark.parametrize(
    "text",
    [
        "a b 1.5\nc d 2",
        "a, b, 1.5\nc, d, 2",
        "Word 1\tWord 2\tScore\na\tb\t1.5\nc\td\t2",
        "Title\nw1;w2;sim\na;b;1,5\n;;\nc;d;2",
        "word1\tword2\tPOS\tSimLex999\tconc\na\tb\tN\t1.5\t4\nc\td\tV\t2\t3",
        ",word1,word2,score\n0,a,b,1.5\n1,c,d,2",
        "w1,w2,score,raters\na,b,1.5,9\nc,d,2,9",
    ],
)
def test_similarity_lists(write, text):
    assert read(read_pairs, write("a.csv", text), False) == [("a", "b", 1.5), ("c", "d", 2.0)]


@pytest.mark.parametrize("line", ["a, b, c, d", '"a";"b";"c";"d"', "a\tb\tc\td"])
def test_analogies_as_spreadsheets_save_them(write, line):
    assert read(read_analogies, write("q.csv", line)) == [("q", list("abcd"))]


@pytest.mark.parametrize("score", ["1.elo", "NaN", "n/a", "", "#DIV/0!", "Aug-01", "01.08.2024", "45505", "about 1.5"])
def test_a_damaged_score_is_neither_a_number_nor_a_header(write, score):
    source = write("a.csv", f"a;b;{score}\nc;d;2\ne;f;3")
    with pytest.raises(UserError, match="line 1"):
        read(read_pairs, source, False)
    assert read(read_pairs, source, True) == [None, ("c", "d", 2.0), ("e", "f", 3.0)]


@pytest.mark.parametrize("skip_invalid", [False, True])
def test_half_of_a_quoted_cell_is_no_word(write, skip_invalid):
    with pytest.raises(UserError, match="line 1: a quote is not closed"):
        read(read_pairs, write("a.csv", '"a\nb",c,1\nd,e,2'), skip_invalid)


def test_a_row_after_the_header_is_no_second_header(write):
    with pytest.raises(UserError, match="line 2"):
        read(read_pairs, write("a.csv", "w1,w2,score\na,b,high\nc,d,2"), False)
    with pytest.raises(UserError, match="in that order"):
        read(read_pairs, write("a.csv", "2,a,b"), False)


@pytest.mark.parametrize(
    "text", ["a,New York,c,d", "a\tNew York\tc\td", "Capitals\n\nnote;Word 4;Word 3;Word 2;Word 1\nx;d;c;New York;a"]
)
def test_an_entry_of_a_table_may_hold_a_space(write, text):
    assert read(read_analogies, write("q.csv", text)) == [("q", ["a", "New York", "c", "d"])]


def test_a_topic_may_hold_an_entry_with_a_space(write):
    assert [words for _, words in read(read_groups, write("a.txt", "Oslo\nRio de Janeiro\nRoma"))] == [
        ["Oslo"],
        ["Rio de Janeiro"],
        ["Roma"],
    ]


def test_a_folder_is_read_without_its_notes(write):
    paths = [write(name, name).paths[0] for name in ("README.md", "LICENSE", "Thumbs.db", "a.txt", "b.md")]
    assert lines(Source(paths)) == ["a.txt", "b.md"]
    assert lines(Source(paths, members=["*.md"], exclude=["b.*"])) == ["README.md"]
    assert lines(Source(paths[:1])) == ["README.md"]
    with pytest.raises(UserError, match="no file is left"):
        lines(Source(paths[3:4], exclude=["a.txt"]))


def test_lines_do_not_depend_on_where_blocks_end(write, monkeypatch):
    draw = random.Random(6)
    for _ in range(200):
        text = "a" + "".join(draw.choices("aş𝔞 \r\n\x85", k=30)) + "z"
        monkeypatch.setattr("morphbench.sources.documents.BLOCK", draw.randint(1, 9))
        source = write("a.txt", text.encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"])))
        assert lines(source) == re.split("\r\n|\r|\n", text)


ROW = "{}\t{}\t_\tX\t_\t_\t0\troot\t_\t_\n"


def test_joined_treebanks_keep_their_sentences_apart(write):
    first = ROW.format("1-2", "ab") + ROW.format(1, "a") + ROW.format(2, "b")
    text = f'{first}\ufeff"# text = c, d"\t\t\n{ROW.format(1, "c")}' + ROW.format(2, '""""') + first
    assert [[t.form for t in tokens] for tokens in read_treebank([write("a.conllu", text)])] == [
        ["ab"],
        ["c", '"'],
        ["ab"],
    ]
    with pytest.raises(UserError, match="holds no words"):
        read_treebank([write("a.conllu", ROW.format(1, "_"))])


@pytest.mark.parametrize(
    ("text", "expected"),
    [("# c\r\n" + ROW.format(1, "a"), "conllu"), ('{"text": "a"}', "jsonl"), ("1\ta\tO\n", "txt"), ("{a}", "txt")],
)
def test_the_opening_shows_the_format_where_the_suffix_does_not(write, text, expected):
    assert read(lambda document: [document.format, *document.lines()], write("a.txt", text)) == [
        expected,
        *text.splitlines(),
    ]


def test_a_table_without_a_header_or_without_quoting(write):
    rows = [["x", '"Well", he said'], ["y", '"open'], ["x", "plain"], ["y", 'closed"']]
    for part in (rows, rows[1:]):
        assert read(read_fields, write("a.tsv", "\n".join(map("\t".join, part))), ["1", "2"]) == part
    late = "x\ty\n" * 3000 + 'x\t"a" b'
    with pytest.raises(UserError, match=r"line 3001.*quotes: false"):
        read(read_fields, write("a.tsv", late), ["2"])
    assert read(read_fields, write("a.tsv", late, quotes=False), ["2"])[-1] == ['"a" b']
    assert read(read_fields, write("a.csv", 'text\n"a\nb"\ntext\nc'), ["text"]) == [["a\nb"], ["c"]]


@pytest.mark.parametrize("layout", ["{}\n{}", "[{},\n{}]"])
def test_json_records(write, layout):
    text = layout.format('{"Text": "a\\ud83d", "label": 1}', '{"text": "b", "label": NaN}')
    assert read(read_fields, write("a.json", text), ["text", "label"]) == [["a", "1"], ["b", ""]]


@pytest.mark.parametrize("line", ["[" * 100_000, '{"text": ["a"]}', "7", '{"text": "a"'], ids=lambda line: line[:9])
def test_other_json_is_refused_with_its_line(write, line):
    with pytest.raises(UserError, match="line 2"):
        read(read_fields, write("a.jsonl", '{"text": "a"}\n' + line), ["text"])


def test_columns_by_number(write):
    text = "word pos chunk ner\nEU NNP B-NP B-ORG\nrejects VBZ B-VP O"
    assert read(read_columns, write("a.txt", text, columns={"tag": "3"})) == [(["EU", "rejects"], ["B-NP", "B-VP"])]
    with pytest.raises(UserError, match="line 2: there is no column 5"):
        read(read_columns, write("a.txt", text, columns={"tag": "5"}))


@pytest.mark.parametrize(("row", "message"), [("1-2 ab X", "row 1-2 is a multiword"), ("b X", "there is no column 3")])
def test_an_odd_row_of_a_numbered_file_is_named(write, row, message):
    with pytest.raises(UserError, match=f"line 21: {message}"):
        read(read_columns, write("a.txt", "1 a X\n\n" * 10 + row))


def test_each_piece_of_a_discontinuous_entity_is_an_entity(write):
    source = Source(write("a.TXT", "\ufeffVan ve Tuz Gölü").paths + write("a.ANN", "T1\tL 1 4;12 16\tVan Gölü").paths)
    assert list(read_brat(documents([source]))) == [(["Van", "ve", "Tuz", "Gölü"], ["B-L", "O", "O", "B-L"])]


def test_two_entities_side_by_side_are_not_one():
    assert not set(spans_of(["U-LOC", "U-LOC"])) & set(spans_of(["B-LOC", "L-LOC"]))


def test_no_reader_crashes_on_a_scrambled_file(write):
    draw = random.Random(7)
    pieces = [ROW.format(1, "a"), ROW.format("1-2", "b"), "text,label\n", "word1", "ş", "1,5", *'\t\n\n ,;"#:{}[]1\x00']
    readers = [
        (read_conllu,),
        (read_columns,),
        (read_columns, "pos"),
        (read_columns, "ner"),
        (read_analogies,),
        (read_groups,),
        (read_pairs, True),
        (read_fields, ["text"]),
        (read_fields, ["2"]),
    ]
    outcomes = set()
    for _ in range(400):
        source = write(draw.choice(["a.txt", "a.csv", "a.json"]), "".join(draw.choices(pieces, k=draw.randrange(12))))
        for reader, *options in readers:
            try:
                outcomes.add("rows" if read(reader, source, *options) else "none")
            except UserError as error:
                outcomes.add("named" if str(error).startswith(source.paths[0]) else str(error))
    assert outcomes == {"rows", "none", "named"}


def test_labels_as_fasttext_and_pandas_write_them(write):
    def labelled(source, **more):
        settings = {"task": "classification", "max_words": 5, "source": [vars(source)]} | more
        return read_parts(settings, Counter())["source"]

    expected = [(["iyi"], ("1",)), (["kötü"], ("0",))]
    assert labelled(write("a.txt", "__label__1 iyi\n\n__label__0\tkötü")) == expected
    assert labelled(write("a.csv", "text,label\niyi,1.0\nyok,\nkötü,0.0")) == expected
    assert labelled(write("a.csv", "text,label\niyi,A\nkötü,a"), labels={"A": "1", "a": "0"}) == expected

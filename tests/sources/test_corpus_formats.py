"""One corpus in each downloadable format, and paths with pattern characters."""

from pathlib import Path

import pytest

from morphbench.corpus.extract import paragraphs
from morphbench.errors import UserError
from morphbench.planning.sources import escape_input_path, local_files
from morphbench.sources.archives import matcher
from morphbench.sources.wikitext import paragraphs_of

TEI = """<?xml version="1.0"?><!-- a note --><!DOCTYPE TEI SYSTEM "tei.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>Licence</p></teiHeader>
<text><body><head>Serçe</head><p>K<hi>u</hi>ş<note><p>A note</p></note>
  <choice> <orig>da&#108;a</orig> <reg>ağaca</reg> </choice><lb/>kon-
  <lb break="no"/>du&hellip;</p></body></text></TEI>"""


def read_corpus(source):
    return b"".join(paragraphs(source)).decode().splitlines()


@pytest.mark.parametrize(
    ("name", "text", "columns"),
    [
        ("a.xml", TEI, {}),
        ("a.xml", "<TEI><text><s><w>Serçe</w></s><p><w>Kuş</w><w>dala</w><w>kondu…</w></p></text></TEI>", {}),
        ("wiki_07", '<doc id="3" title="a>b">\nSerçe\n\nKuş &lt;a href="d"&gt;dala&lt;/a&gt; kondu…\n</doc>\n', {}),
        ("wiki_07", '{"id": "3", "text": "Serçe\\nKuş dala kondu…"}', {}),
        ("a.txt", "8\tSerçe\n9\tKuş dala kondu…\n", {}),
        ("a.txt", "id\ttext\n8\tSerçe\n9\tKuş dala kondu…\n", {}),
        ("a.txt", "8\t2020\tSerçe\n9\t2021\tKuş dala kondu…\n", {"text": "3"}),
        ("a.conllup", "# global.columns = UPOS FORM\nX\tSerçe\n\nX\tKuş\nX\tdala\nX\tkondu…\n", {}),
        ("a.conll", "Serçe O\n\nKuş O\ndala O\nkondu… O\n", {}),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_formats_give_the_same_text(write, name, text, columns):
    assert read_corpus(write(name, text, columns=columns)) == ["Serçe", "Kuş dala kondu…"]


def test_numbers_in_running_text_stay(write):
    assert read_corpus(write("a.txt", "1\tGiriş\n1923 yılı\n")) == ["1\tGiriş", "1923 yılı"]
    assert read_corpus(write("a.txt", "1\tGiriş\n", format="txt")) == ["1\tGiriş"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("a.txt", "1\t2020\tKuş\n", r"`columns: \{text: INDEX\}`"), ("a.xml", TEI[:-9], "line 5: the XML is damaged")],
    ids=["table", "xml"],
)
def test_an_ambiguous_or_damaged_corpus_is_refused(write, name, text, message):
    with pytest.raises(UserError, match=message):
        read_corpus(write(name, text))


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{convert|2|-|4|kg|lb|0}}", "2 - 4 kg"),
        ("{{cvt|5|ft|3|in|m}}", "5 ft 3 in"),
        ("{{muunna|18|km2|sqmi}}", "18 km2"),
        ("{{val|9.8|u=m/s}}", "9.8 m/s"),
        ("{{birth date|1950|3|4}}", ""),
    ],
)
def test_a_measure_template_leaves_its_quantity_and_unit(template, expected):
    assert list(paragraphs_of(f"about {template}", [])) == [f"about {expected}".strip()]


def test_a_recursive_glob_skips_results_and_cached_downloads(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "x/y/b{1}.txt", "results/s/c.txt", f"downloads/{'a' * 12}/{'b' * 64}/d.txt"):
        write(name, "kuş")
    assert local_files("**/*.txt") == ["a.txt", "x/y/b{1}.txt"]
    assert local_files("results/**/*.txt") == ["results/s/c.txt"]
    assert all(map(matcher(["**/*.txt"]), ["a.txt", "x/y/b.txt"]))


def test_a_path_with_braces_is_declared_through_a_link(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("a{1}.txt", "kuş")
    link = escape_input_path("a{1}.txt")
    assert "{" not in link
    assert Path(link).samefile("a{1}.txt")
    assert escape_input_path("a.txt") == "a.txt"

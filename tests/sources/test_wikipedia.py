import bz2
import random
import re
import tracemalloc
from xml.sax.saxutils import escape

import pytest

from morphbench.config.study import SourceConfig
from morphbench.corpus.extract import paragraphs
from morphbench.errors import UserError
from morphbench.planning.sources import Locator
from morphbench.sources import limits
from morphbench.sources.wikitext import paragraphs_of

START = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><namespaces>
<namespace key="0"/><namespace key="6">Dosya</namespace><namespace key="14">Kategori</namespace>
</namespaces></siteinfo>"""
END = "</mediawiki>"


def page(text, namespace=0, more=""):
    return (
        f"<page><ns>{namespace}</ns>{more}<revision><comment>no</comment><text>{escape(text)}</text></revision></page>"
    )


def read(source):
    return b"".join(paragraphs(source)).decode().splitlines()


CASES = {
    "Nüfus {{formatnum:4200}} kişi": "Nüfus 4200 kişi",
    "{{biçimnum:1234.5|R}} km": "1234.5 km",
    "{{Kutu|ad=[[a]]|b={{c|d}}}}Köy ({{coord|1|2}}) küçük": "Köy küçük",
    "{{lang|la|aqua}} {{lang-el|νερό}} {{nobr|[[su]] içti}} {{convert|5|km|mi}}": "aqua νερό su içti 5 km",
    "Su<ref name=a>{{kaynak|x}} ''açık</ref> akar<ref name=a/>.<!-- {{ -->": "Su akar.",
    "[[Van Gölü|göl]]de [[ev]]ler [[Star Wars: Bir]]": "gölde evler Star Wars: Bir",
    "[[Dosya:a.jpg|küçük|Bir [[ev]]]]ev[[Resim:b.PNG|sağ]][[kategori:Evler|E]][[en:House]]": "ev",
    "'''Van''''da ''çok'' '''''iyi'''''": "Van'da çok iyi",
    "''Sis'''in sonu": "Sis'in sonu",
    "{| class=x\n|-\n| a\n{|\n| b\n|}\nhücre\n|}\nson": "son",
    "{{tablo başı}}\n|-\n| a || b\n|}\n<table><tr><td>c</td></tr></table>son": "son",
    "== Tarih ==\n* bir\n#: iki<br>üç": "Tarih\nbir\niki\nüç",
    "[http://a.example/b site] http://a.example [http://a.example]": "site",
    "__NOTOC__1&nbsp;000 &amp; <small>az</small> <math>x^{2}</math><gallery>\na.jpg|b\n</gallery>": "1 000 & az",
}


@pytest.mark.parametrize(("wikitext", "prose"), CASES.items())
def test_only_prose_is_left(write, wikitext, prose):
    assert read(write("dump.xml", START + page(wikitext) + END)) == prose.split("\n")


def test_no_markup_survives_however_it_is_broken():
    draw = random.Random(5)
    pieces = [*CASES, "{{", "}}", "[[", "]]", "<ref>", "</ref>", "<div>", "''", "\n", "\n", "\n{|", " söz "]
    for _ in range(300):
        prose = "\n".join(paragraphs_of("Giriş\n" + "".join(draw.choices(pieces, k=8)), {"dosya", "kategori"}))
        assert prose.startswith("Giriş")
        assert not re.search(r"\{\{|\}\}|\[\[|\]\]|</?[a-z]+[^<>]*>", prose)


def test_redirects_and_other_namespaces_are_left_out(write):
    pages = [page("#YÖNLENDİRME [[a]]", more='<redirect title="a"/>'), page("talk", 1), page(""), page("ev_N")]
    dump = bz2.compress((START + pages[0]).encode()) + bz2.compress(("".join(pages[1:]) + END).encode())
    assert read(write("trwiki-multistream1.xml-p1p9.bz2", dump, substitute={"_N": ""})) == ["ev"]


def test_a_dump_cut_at_max_bytes_gives_its_whole_pages(write):
    pages = [page(text) for text in ("ağ", "çığ", "şiş")]
    ends = [len((START + "".join(pages[:count])).encode()) for count in (1, 2, 3)]
    dump = (START + "".join(pages) + END).encode()
    for most in range(ends[0], len(dump) + 2):
        expected = ["ağ", "çığ", "şiş"][: sum(end <= most for end in ends)]
        assert read(write("dump.xml", dump, max_bytes=most)) == expected


def test_a_dump_cut_short_is_an_error_unless_the_cut_is_past_max_bytes(write):
    dump = (START + page("bir") + page("iki") + END).encode()
    with pytest.raises(UserError, match=f"cut short inside a page.*max_bytes: {len(dump) - 30}"):
        read(write("dump.xml", dump[:-30]))
    assert read(write("dump.xml", dump[:-30], max_bytes=len(dump) - 30)) == ["bir"]
    with pytest.raises(UserError, match="cut short"):
        read(write("dump.xml.bz2", bz2.compress(dump)[:-10]))
    with pytest.raises(UserError, match="line 3: the XML is damaged"):
        read(write("dump.xml", dump.replace(b"</text>", b"</txet>")))


def test_memory_does_not_follow_the_dump(write):
    source = write("dump.xml", START + page("x" * 20_000, 1) * 1500 + page("son") + END)
    tracemalloc.start()
    assert read(source) == ["son"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15_000_000
    with pytest.raises(UserError, match="a page has over"):
        read(write("dump.xml", START + page("x" * (limits.MAX_PAGE + (3 << 20))) + END))


def test_the_part_of_a_dump_that_is_downloaded_holds_all_that_is_read(write, monkeypatch):
    monkeypatch.setattr("morphbench.planning.sources._READ_AHEAD", 200_000)
    monkeypatch.setattr("morphbench.sources.documents.BLOCK", 10_000)
    draw, locate = random.Random(8), Locator("results", generated=False)
    dump = bz2.compress((START + "".join(page(draw.randbytes(500).hex()) for _ in range(900)) + END).encode(), 1)
    locate([SourceConfig(url="http://127.0.0.1:9/trwiki.xml.bz2", max_bytes="50kB")])
    (pin,) = locate.downloads.values()
    assert pin["first_bytes"] < len(dump)
    whole = read(write("whole.xml.bz2", dump, max_bytes=50_000))
    assert read(write("part.xml.bz2", dump[: pin["first_bytes"]], max_bytes=50_000)) == whole
    assert len(whole) == 46

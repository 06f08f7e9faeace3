import pytest

from morphbench.errors import UserError
from morphbench.sources.segmentations import read_segmentations
from morphbench.sources.source import Source
from morphbench.spelling import Spelling


def read(tmp_path, text, spelling=None, **options):
    path = tmp_path / "gold.txt"
    path.write_text(text, encoding="utf-8")
    return read_segmentations([Source([str(path)], **options)], spelling or Spelling("en"))


@pytest.mark.parametrize(
    "line",
    [
        "unzips\tun/zip/s",
        "Unzips\tUn:PREF/zip:ROOT/s:END\r",
        "unzips\tun:un_p zip:zip_V ~:+NULL s:+3SG",
        "unzips\tun zip s\t12",
        "u n * z i p * s",
    ],
)
def test_every_layout_reads_the_same(tmp_path, line):
    assert read(tmp_path, f"# a comment\n\n{line}\n") == {"unzips": [("un", "zip", "s")]}


@pytest.mark.parametrize("text", ["word;morphs\ncats;cat/s", 'cats,"cat/s"', "cats cat + s", "cats\tcat @@s\t100"])
def test_lists_as_spreadsheets_and_shared_tasks_write_them(write, text):
    assert read_segmentations([write("a.csv", text)], Spelling("en")) == {"cats": [("cat", "s")]}


def test_alternatives_are_merged_in_order(tmp_path):
    text = "axes\tax:N es:+PL, axe:N s:+PL, axe:V s:+3SG\naxes\taxes\naxes\tax/es\n"
    assert read(tmp_path, text) == {"axes": [("ax", "es"), ("axe", "s"), ("axes",)]}


def test_hyphens_and_escaped_colons_are_letters(tmp_path):
    text = "x-rays\tx:ROOT/-:HYPH/ray:ROOT/s:END\ntv:n\ttv:tv \\:n:+GEN\n"
    assert read(tmp_path, text) == {"x-rays": [("x", "-", "ray", "s")], "tv:n": [("tv", ":n")]}


def test_words_are_normalised_after_substitution(tmp_path):
    assert read(tmp_path, "KIxA\tKIx/A\n", Spelling("tr"), substitute={"x": "ş"}) == {"kışa": [("kış", "a")]}
    assert read(tmp_path, "Ёлками\tЁлк/ами\n", Spelling("ru", fold_marks=True)) == {"елками": [("елк", "ами")]}
    assert read(tmp_path, "ΚΟΣΜΟΣ\tΚΟΣ/ΜΟΣ\n", Spelling("el")) == {"κοσμος": [("κοσ", "μος")]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cats\tcat/s\nran\trun/ed\n", "line 2: the morphs 'run/ed' do not join into 'ran'"),
        ("cat/s\n", "line 1: this is not a segmentation"),
        ("cats\t\n", "line 1: this is not a segmentation"),
        ("\n", "holds no segmentations"),
    ],
)
def test_bad_files_name_the_place(tmp_path, text, message):
    with pytest.raises(UserError, match=f"gold.txt.*{message}"):
        read(tmp_path, text)

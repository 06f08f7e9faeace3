"""Treebanks and words that nobody planned for still get an analysis."""

import time

import pytest

from morphbench.morphology.accuracy import score_disambiguator
from morphbench.morphology.disambiguator import Disambiguator
from morphbench.morphology.training import train_disambiguator
from morphbench.sources.conllu import read_treebank
from morphbench.spelling import clean
from morphbench.tokenise import tokenise

LONG = ["ev" + "lerindeki" * 9, "ab" * 2500, "дом" * 1700]


def trained(write, tmp_path, rows, language="kmr", analyser=None):
    text = "".join(f"1\t{form}\t{lemma}\t{upos}\t_\t{feats}\t_\t_\t_\t_\n\n" for form, lemma, upos, feats in rows)
    treebank = read_treebank([write("a.conllu", text)])
    train_disambiguator(tmp_path / "model", language, analyser, treebank, [])
    return Disambiguator(tmp_path / "model"), treebank


@pytest.mark.parametrize(
    "rows",
    [
        [(form, "mal" if form == "mal" else "_", "NOUN", "Case=Nom") for form in ("mal", "malan", "dar", "daran")],
        [(form, form[:3], "_", "_") for form in ("mal", "malan", "dar", "daran")],
        [("malan", "mal", "N N", "odd|Case = Obl"), ("a b", "", "", ""), ("#", "#", "SYM", "_")],
        [(form, "x", "X", "_") for form in LONG] + [("mal", "mal", "NOUN", "_")],
    ],
    ids=["few lemmas", "no tags", "odd columns", "long words"],
)
def test_an_odd_treebank_trains(write, tmp_path, rows):
    model, treebank = trained(write, tmp_path, rows)
    words = ["malan", "სახლი", "家", *LONG]
    assert [bool(lemma and suffix) for lemma, suffix in model.analyse_words(words)] == [True] * len(words)
    assert model.analyse_words(["mal"])[0].lemma == "mal"
    assert all(0 <= value <= 1 for _, value, _ in score_disambiguator(model, treebank))


@pytest.mark.parametrize(("language", "analyser"), [("tr", "turkish"), ("ru", "russian")])
def test_long_words_stall_no_analyser(write, tmp_path, language, analyser):
    model, _ = trained(write, tmp_path, [("ev", "ev", "NOUN", "_")], language, analyser)
    model.analyse([["ev", "дом"]])
    started = time.process_time()
    assert len(model.analyse([[*LONG, "ev" + "lerindeki" * 5]])[0]) == 4
    assert time.process_time() - started < 2


def test_a_name_has_one_lemma_whatever_its_apostrophe(tmp_path):
    train_disambiguator(tmp_path, "tr", "turkish", [], [])
    sentences = [tokenise(clean(f"Ankara{apostrophe}da")) for apostrophe in "'\u2019\x92"]
    assert Disambiguator(tmp_path).analyse(sentences) == [[("ankara", "Loc")]] * 3

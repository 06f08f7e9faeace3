"""The Turkish and Russian adapters, alone and with a real treebank."""

import pytest

from morphbench.languages import russian, turkish
from morphbench.morphology.accuracy import score_disambiguator
from morphbench.morphology.disambiguator import Disambiguator
from morphbench.morphology.tags import parse
from morphbench.morphology.training import train_disambiguator
from morphbench.sources.conllu import read_treebank
from morphbench.sources.source import Source


@pytest.mark.parametrize(
    ("adapter", "word", "lemma", "suffix"),
    [
        (turkish, "sokak", "sokak", "Bare"),
        (turkish, "sokaklarımızda", "sokak", "A3pl+P1pl+Loc"),
        (turkish, "evleri", "ev", "A3pl+P3pl"),
        (turkish, "gelmedik", "gel", "Neg+Past+A1pl"),
        (turkish, "gidelim", "git", "Opt+A1pl"),
        (turkish, "gidemem", "git", "NegAbil+Aor+A1sg"),
        (turkish, "okumayın", "oku", "Neg+Imp+A2pl"),
        (turkish, "bakanlığı'na", "bakanlık", "P3sg+Dat"),
        (russian, "книгами", "книга", "Plur+Ins"),
        (russian, "столами", "стол", "Plur+Ins"),
        (russian, "читала", "читать", "Past+Fem+Sing"),
        (russian, "читаем", "читать", "Pres+1+Plur"),
        (russian, "новую", "новый", "Fem+Sing+Acc"),
        (russian, "#лесу", "лес", "Sing+Loc"),
    ],
)
def test_an_adapter_proposes_the_analysis(adapter, word, lemma, suffix):
    assert (lemma, suffix) in [(found, parse(tag).suffix) for found, tag, _ in adapter.candidates(word)]


def test_russian_guesses_are_marked():
    assert all(strength > 0 for *_, strength in russian.candidates("книгами"))
    assert all(strength < 0 for *_, strength in russian.candidates("бутявками"))


def test_without_a_treebank_the_analyser_ranks(tmp_path):
    train_disambiguator(tmp_path, "tr", "turkish", [], [])
    model = Disambiguator(tmp_path)
    words = ["Ankara'dan", "IRMAKLAR", "1990'da", "ev" + "lerindeki" * 9, "\ud800"]
    expected = [("ankara", "Abl"), ("ırmak", "A3pl"), ("1990", "Loc"), (words[3], "Bare"), (words[4], "Bare")]
    assert model.analyse_words(words) == model.analyse([words])[0] == expected


def test_a_small_treebank_teaches_russian_case(mirror, tmp_path):
    sentences = read_treebank([Source([str(next(mirror.rglob("ru_gsd-ud-dev.conllu")))])])
    train_disambiguator(tmp_path, "ru", "russian", sentences[:400], [])
    model = Disambiguator(tmp_path)
    scores = {metric: value for metric, value, _ in score_disambiguator(model, sentences[400:])}
    assert scores["lemma_accuracy"] > 0.96
    assert scores["feats_accuracy"] > 0.9
    without, towards = model.analyse([["Он", "жил", "без", "лошади"], ["Он", "подошёл", "к", "лошади"]])
    assert (without[-1], towards[-1]) == (("лошадь", "Sing+Gen"), ("лошадь", "Sing+Dat"))

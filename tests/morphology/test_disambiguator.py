"""The disambiguator on an invented language, where only the word before tells two readings apart."""

import json
import os
import random
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from morphbench.errors import UserError
from morphbench.morphology import corpus as stages
from morphbench.morphology.accuracy import score_disambiguator
from morphbench.morphology.disambiguator import Analysis, Disambiguator
from morphbench.morphology.readings import Readings
from morphbench.morphology.training import train_disambiguator
from morphbench.ragged import offsets_of
from morphbench.sources.conllu import Token, Word
from morphbench.store import save

GENITIVE, PLURAL = "Case=Gen|Number=Sing", "Case=Nom|Number=Plur"


def token(form, lemma, upos, feats="_"):
    return Token(form, [Word(1, lemma, upos, feats, 0, "dep")])


def treebank(size, seed):
    """-en is a genitive after `av`, and a plural elsewhere. Each seed has nouns of its own."""
    rng = random.Random(seed)
    stems = ["".join(rng.choice("bdgkt") + rng.choice("aiou") for _ in range(3)) + "l" for _ in range(40)]
    sentences = []
    for _ in range(size):
        subject, owner, place = rng.sample(stems, 3)
        phrases = [
            [token(subject + "en", subject, "NOUN", PLURAL)],
            [token("av", "av", "ADP"), token(owner + "en", owner, "NOUN", GENITIVE)],
            [token(place + "issa", place, "NOUN", "Case=Ine|Number=Sing")],
            [token("went", "go", "VERB", "Tense=Past")],
        ]
        rng.shuffle(phrases)
        sentences.append([*(one for phrase in phrases for one in phrase), token(".", ".", "PUNCT")])
    return sentences


def forms(sentences):
    return [[one.form for one in sentence] for sentence in sentences]


ODD = [token("av", "av", "ADP"), token("mice", "mouse", "NOUN", GENITIVE)]
HELD_OUT = [token("av", "av", "ADP"), token("geese", "goose", "NOUN", GENITIVE)]
TRAIN = [ODD, *treebank(200, 1), HELD_OUT, ODD]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    train_disambiguator(folder, "xx", None, TRAIN, [[token("Av", "av", "ADP"), HELD_OUT[1]]])
    return Disambiguator(folder)


def test_context_decides_between_the_readings_of_an_unseen_word(model):
    first, second = model.analyse([["Av", "Zimulen", "went"], ["zimulen", "went"]])
    assert first == [("av", "Bare"), ("zimul", GENITIVE), ("go", "Tense=Past")]
    assert second[0] == Analysis("zimul", PLURAL)


def test_scores_on_unseen_lemmas(model):
    assert score_disambiguator(model, treebank(50, 2)) == [
        ("lemma_accuracy", 1.0, 250),
        ("feats_accuracy", 1.0, 150),
    ]


def test_scoring_ignores_case_compound_marks_punctuation_and_missing_lemmas(model):
    gold = [
        token("av", "wrong", "ADP"),
        token("zimulen", "Zi#mul", "NOUN", GENITIVE + "|Person[psor]=1"),
        token("kodulissa", "_", "NOUN", "Case=Ine|Gender=Fem|Number=Sing"),
        token(".", "wrong", "PUNCT"),
    ]
    assert score_disambiguator(model, [gold]) == [("lemma_accuracy", 0.5, 2), ("feats_accuracy", 0.5, 2)]
    assert score_disambiguator(model, []) == []


def test_a_training_sentence_is_analysed_by_a_fold_that_never_saw_it(model):
    seen, recased, new = model.analyse([["av", "mice"], ["Av", "MICE"], ["went", "av", "mice"]])
    assert new[-1].lemma == "mouse"
    assert "mouse" not in (seen[-1].lemma, recased[-1].lemma)


def test_held_out_sentences_are_not_learned(model):
    assert model.analyse_words(["geese"])[0].lemma != "goose"


def test_a_word_alone_does_not_depend_on_the_other_words(model):
    words = ["av", "zimulen", "went", "kodulissa", "Zimulen"]
    together = model.analyse_words(words)
    assert together == [model.analyse_words([word])[0] for word in words]
    assert together[3] == ("kodul", "Case=Ine|Number=Sing")


def test_any_string_gets_a_lemma_and_a_suffix(model):
    words = ["", " ", "en", "issa", "a b", "\ud800", "😀", "12,5", "x" * 5000]
    for lemma, suffix in model.analyse_words(words) + model.analyse([words, []])[0]:
        assert lemma
        assert suffix.split() == [suffix]
    assert model.analyse([[]]) == [[]]
    assert model.analyse([]) == model.analyse_words([]) == []


def test_a_copied_folder_works_and_a_wrong_one_is_refused(model, tmp_path):
    shutil.copytree(model.folder, tmp_path / "copy")
    assert Disambiguator(tmp_path / "copy").analyse(forms(TRAIN)) == model.analyse(forms(TRAIN))
    with pytest.raises(UserError, match="train it again"):
        Disambiguator(tmp_path).analyse_words(["av"])


def test_nothing_to_learn_from_is_an_error(tmp_path):
    with pytest.raises(UserError, match="treebank"):
        train_disambiguator(tmp_path, "xx", None, [ODD], [ODD])
    with pytest.raises(UserError, match="klingon"):
        train_disambiguator(tmp_path, "xx", "klingon", [ODD], [])


def test_one_sentence_is_enough_to_train(tmp_path):
    train_disambiguator(tmp_path, "xx", None, [ODD], [])
    assert Disambiguator(tmp_path).analyse_words(["mice"]) == [("mouse", GENITIVE)]
    assert Disambiguator(tmp_path).analyse([["av", "mice"]]) == [[("av", "Bare"), ("mice", "Bare")]]


RETRAIN = """
import json, pathlib, sys
from morphbench.morphology.training import train_disambiguator
from morphbench.sources.conllu import Token, Word
train = [[Token(form, [Word(*words[0])]) for form, words in sentence] for sentence in json.load(sys.stdin)]
train_disambiguator(pathlib.Path(sys.argv[1]), "xx", None, train, train[-2:-1])
"""


def test_training_does_not_depend_on_the_hash_seed(model, tmp_path):
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    command = [sys.executable, "-c", RETRAIN, str(tmp_path)]
    subprocess.run(command, input=json.dumps(TRAIN), text=True, env=environment, check=True)
    assert contents(tmp_path) == contents(model.folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write_corpus(folder, sentences):
    names = [form for form, _ in Counter(form for sentence in sentences for form in sentence).most_common()]
    words = sorted({form.lower() for form in names})
    save(
        folder,
        forms=names,
        word_of_form=np.array([words.index(form.lower()) for form in names], np.int32),
        tokens=np.array([names.index(form) for sentence in sentences for form in sentence], np.int32),
        offsets=offsets_of(map(len, sentences)),
    )
    return names


def run_stages(model, corpus, out, shares, shards):
    lexicons = [out / f"lexicon{share}" for share in range(shares)]
    decided = [out / f"shard{shard}" for shard in range(shards)]
    for share, folder in enumerate(lexicons):
        stages.analyse_forms(model.folder, corpus, share, shares, folder)
    for shard, folder in enumerate(decided):
        stages.disambiguate_shard(model.folder, corpus, lexicons, shard, shards, folder)
    stages.merge_shards(corpus, lexicons[::-1], decided[::-1], out / "readings")
    return Readings(out / "readings")


def test_the_corpus_stages_agree_with_analyse_however_they_are_sharded(model, tmp_path, monkeypatch):
    sentences = forms([*treebank(30, 3), *TRAIN[:5], *treebank(30, 4), ODD])
    sentences += [["Av", "Zimulen"], ["went", "av", "mice"]]
    names = write_corpus(tmp_path / "corpus", sentences)
    readings = run_stages(model, tmp_path / "corpus", tmp_path / "one", 1, 1)
    spelt = [
        (names[form], readings.lemmas[lemma], readings.suffixes[suffix])
        for form, lemma, suffix in zip(readings.form_of, readings.lemma_of, readings.suffix_of, strict=True)
    ]
    expected = [
        (form, *analysis)
        for sentence, analyses in zip(sentences, model.analyse(sentences), strict=True)
        for form, analysis in zip(sentence, analyses, strict=True)
    ]
    assert [spelt[reading] for reading in readings.tokens] == expected
    assert sorted(zip(spelt, readings.counts, strict=True)) == sorted(Counter(expected).items())
    assert readings.tokens.dtype == readings.form_of.dtype == readings.lemma_of.dtype == np.int32

    monkeypatch.setattr(stages, "_CHUNK", 16)
    sharded = run_stages(model, tmp_path / "corpus", tmp_path / "many", 3, 4)
    assert contents(sharded.folder) == contents(readings.folder)


def test_more_shards_than_sentences_and_missing_shards(model, tmp_path):
    corpus = tmp_path / "corpus"
    write_corpus(corpus, [["av", "zimulen"]])
    readings = run_stages(model, corpus, tmp_path, 3, 3)
    assert [readings.lemmas[lemma] for lemma in readings.lemma_of[readings.tokens]] == ["av", "zimul"]
    lexicons = sorted(tmp_path.glob("lexicon*"))
    with pytest.raises(UserError, match="every shard"):
        stages.merge_shards(corpus, lexicons, [tmp_path / "shard0"], tmp_path / "out")
    with pytest.raises(UserError, match="every share"):
        stages.disambiguate_shard(model.folder, corpus, lexicons[1:], 0, 1, tmp_path / "out")

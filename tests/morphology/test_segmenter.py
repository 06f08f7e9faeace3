import json
import os
import random
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from morphbench.errors import UserError
from morphbench.morphology import segment_training
from morphbench.morphology.segment_accuracy import score_segmenter
from morphbench.morphology.segment_training import train_segmenter
from morphbench.morphology.segmenter import Segmenter
from morphbench.spelling import Spelling

ODD_WORDS = ["", ".", "?!", "3,14", "x", "'", "a'", "-a-", "привет", "😀", "İİ", "e\u0301", "a b", "ka" * 20]
ODD_WORDS += ["ev" + "lerindeki" * 9, "ab-" * 1700, "q" * 5000]


def invented_gold(seed, stems):
    """Words of an invented language: a random stem and up to two suffixes."""
    rng = random.Random(seed)
    gold = {}
    for _ in range(stems):
        stem = "".join(rng.choice("bdgkmprt") + rng.choice("aeiou") for _ in range(rng.randint(2, 3)))
        for _ in range(6):
            morphs = (stem, rng.choice(["", "lar", "nik"]), rng.choice(["", "ssa", "von", "hu"]))
            gold["".join(morphs)] = [tuple(filter(None, morphs))]
    return gold


def train(folder, gold=None, held_out=(), counts=None, language="xx"):
    train_segmenter(folder, Spelling(language), gold or {}, set(held_out), counts or {})
    return Segmenter(folder)


def files(model):
    return {path.name: path.read_bytes() for path in model.folder.iterdir()}


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    gold = invented_gold(0, 100)
    return {
        "crf": train(tmp_path_factory.mktemp("crf"), gold),
        "morfessor": train(tmp_path_factory.mktemp("morfessor"), counts=dict.fromkeys(gold, 3)),
        "tr": train(tmp_path_factory.mktemp("tr"), gold, language="tr"),
        "ru": train(tmp_path_factory.mktemp("ru"), gold, language="ru"),
    }


@pytest.mark.parametrize(("method", "least"), [("crf", 0.97), ("morfessor", 0.7)])
def test_words_with_new_stems_are_segmented(models, method, least):
    (_, f1, _), _ = score_segmenter(models[method], invented_gold(1, 50))
    assert f1 > least


@pytest.mark.parametrize("name", ["crf", "morfessor", "tr", "ru"])
def test_any_token_joins_back_whatever_its_company(models, name):
    words = ODD_WORDS + list(invented_gold(2, 5))
    together = models[name].segment(words)
    assert ["".join(morphs) for morphs in together] == words
    assert all(all(morphs) for morphs in together)
    assert together == [models[name].segment([word])[0] for word in reversed(words)][::-1]
    assert models[name].segment([]) == []


def test_case_is_kept_and_what_the_model_cannot_read_stays_whole(models):
    assert models["crf"].segment(["BAKULARssa", "bakuvon-timolar", "3,14", "...", "%70", "привет"]) == [
        ("BAKU", "LAR", "ssa"),
        ("baku", "von", "-", "timo", "lar"),
        ("3,14",),
        ("...",),
        ("%", "70"),
        ("привет",),
    ]


def test_training_ignores_order_and_held_out_words(models, tmp_path):
    gold, extra = invented_gold(0, 100), invented_gold(3, 10)
    shuffled = dict(reversed((gold | extra).items()))
    state = random.getstate()
    assert files(train(tmp_path / "a", shuffled, extra)) == files(models["crf"])
    assert files(train(tmp_path / "b", None, extra, dict.fromkeys(shuffled, 3))) == files(models["morfessor"])
    assert random.getstate() == state


def test_morfessor_learns_from_the_most_frequent_words_only(tmp_path, monkeypatch):
    monkeypatch.setattr(segment_training, "MORFESSOR_WORDS", 2)
    model = train(tmp_path, counts={",": 90, "1990": 50, "xyz": 1, "abc": 9, "def": 5})
    assert model.morph_counts == {"abc": 1, "def": 1}


def test_a_copy_gives_the_same_in_another_process_without_torch(models, tmp_path):
    words = ["sokaklarda", "yapabileceğini", *invented_gold(4, 10)]
    shutil.copytree(models["tr"].folder, tmp_path / "copy")
    code = (
        "import json, sys; from morphbench.morphology.segmenter import Segmenter;"
        "print(json.dumps(Segmenter(sys.argv[1]).segment(sys.argv[2:]))); assert 'torch' not in sys.modules"
    )
    command = [sys.executable, "-c", code, tmp_path / "copy", *words]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert list(map(tuple, json.loads(output))) == models["tr"].segment(words)


def test_scores_use_the_closest_alternative():
    model = SimpleNamespace(segment=lambda words: [("a", "bc"), ("d", "e", "fg"), ("hi",)])
    gold = {"abc": [("ab", "c"), ("a", "bc")], "defg": [("def", "g"), ("d", "efg")], "hi": [("h", "i")]}
    # Two of three found boundaries are right, and two of three gold ones are found.
    assert score_segmenter(model, gold) == [("boundary_f1", 2 / 3, 3), ("word_accuracy", 1 / 3, 3)]


def test_bad_input_names_the_remedy(models, tmp_path):
    with pytest.raises(UserError, match=r"segmentation\.train"):
        train(tmp_path, {"cats": [("cat", "s")]}, ["cats"])
    with pytest.raises(UserError, match="corpus has no words"):
        train(tmp_path, counts={"12": 3, "!": 9})
    with pytest.raises(UserError, match="train it again"):
        Segmenter(tmp_path / "missing").segment(["cats"])
    with pytest.raises(UserError, match=r"segmentation\.test"):
        score_segmenter(models["crf"], {})

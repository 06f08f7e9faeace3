from collections import Counter
from pathlib import Path

import pytest

from morphbench.config.loading import load_study, read_yaml
from morphbench.datasets.labelled import read_parts
from morphbench.datasets.questions import read_questions
from morphbench.errors import UserError
from morphbench.planning.plan import Plan
from morphbench.sources.download import fetch
from morphbench.spelling import Spelling

CONFIG = Path(__file__).parents[1] / "config"
URL = "http://127.0.0.1:9/data.txt"


def plan(language=None, code="hu", **study):
    config = {"study": "s", "languages": {code: {"corpus": URL} | (language or {})}} | study
    return Plan(load_study(CONFIG / "defaults.yaml", config))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"seed": 1}, "unknown key `seed`. Did you mean `seeds`"),
        ({"training": {"epoch": 1}}, "training: unknown key `epoch`. Did you mean `epochs`"),
        ({"language": {"corpus": {"url": URL, "sha": "1"}}}, "Did you mean `sha256`"),
        ({"language": {"corpus": "absent/*.txt"}}, "No file matches `absent"),
        ({"language": {"training": {"dim": 0}}}, "languages.hu.training.dim"),
        ({"language": {"analyser": "turkce"}}, "Did you mean `turkish`"),
        ({"language": {"datasets": {"d": {"task": "tagging", "source": URL}}}}, "pos, chunk, ner"),
        ({"select": {"embeddings": ["fastext"]}}, "Did you mean `fasttext`"),
        ({"language": {"corpus": "http://me:secret@127.0.0.1:9/a.txt"}}, "netrc"),
        ({"text": {"lowercase": None}}, "text.lowercase: this key is required"),
        ({"embeddings": {"derived": {"offsets": "fasttext"}}}, "only a part of its vector"),
        ({"language": {"datasets": {"d": {"task": "analogy", "source": URL, "label": "x"}}}}, "no meaning"),
        ({"language": {"datasets": {"d": {"task": "classification", "source": URL, "labels": {True: "x"}}}}}, "quotes"),
        ({"study": "../up"}, "names a folder"),
        ({"code": "a/b"}, "names a folder"),
        ({"embeddings": {"x": {"view": "pieces", "units": ["ngrams"]}}}, "has only the units"),
        ({"embeddings": {"x": {"method": "reuse", "base": "surface", "units": "lemma"}}}, "has no rows for"),
        ({"embeddings": {"derived": {"dim": 50}}}, "`dim` has no meaning .* Set it on `lemma`"),
        ({"embeddings": {"lemma-suffix-mean": {"objective": "skipgram"}}}, "Set it on `lemma-suffix-lemma`"),
        ({"embeddings": {"derived": {"units": "lemma"}}}, "`units` has no meaning with `method: offsets`"),
        ({"embeddings": {"bert": {"dim": 64}}}, "`dim` has no meaning with `method: encoder`"),
        ({"embeddings": {"random": {"epochs": 3}}}, "`epochs` has no meaning with `method: random`"),
        pytest.param({"training": {"engine": "gensim"}}, "gensim engine cannot train", marks=pytest.mark.gensim),
        ({"training": {"engine": "fasttext"}}, "fasttext engine cannot train `morph`"),
    ],
)
def test_a_faulty_config_is_refused_with_its_cause(changes, message):
    with pytest.raises(UserError, match=message):
        plan(**changes)


def test_values_are_read_as_typed():
    made = plan(code=False, seeds="2", training={"sample": "1e-4"}, select={"embeddings": "surface"})
    assert made.seeds == [1, 2]
    assert made.languages["no"].embeddings == ["surface"]
    assert made.jobs["train/no/surface"]["training"]["sample"] == 0.0001


def test_an_embeddings_setting_beats_the_languages_which_beats_the_studys():
    made = plan({"treebank": URL, "training": {"window": 3}}, training={"window": 2, "dim": 7})
    surface, suffixed = (made.jobs[f"train/hu/{name}"]["training"] for name in ("surface", "lemma-suffix-lemma"))
    assert (surface["window"], surface["dim"], suffixed["window"]) == (3, 7, 9)


def test_a_corpus_alone_runs_what_it_can_and_says_what_it_cannot():
    language = plan().languages["hu"]
    assert list(language.datasets) == ["lm"]
    assert "morph" in language.embeddings
    assert "lemma" not in language.embeddings
    assert any("`lemma`: it needs lemmas" in reason for reason in language.left_out)


def test_analogies_are_not_derived_from_what_the_analyser_trained_on():
    assert "derived-analogy" not in plan({"treebank": URL}).languages["hu"].datasets
    assert "derived-analogy" in plan({"treebank": {"train": URL, "test": URL + "2"}}).languages["hu"].datasets


def test_the_encoders_tagger_has_settings_of_its_own():
    before, after = (plan({"treebank": URL}, tasks={"tagging": {"encoder": {"hidden": n}}}).jobs for n in (8, 9))
    assert {key for key in after if after[key] != before[key]} == {"evaluate/hu/bert/pos", "evaluate/hu/bert/chunk"}
    assert after["evaluate/hu/bert/pos"]["model"]["learning_rate"] == 1e-4


def test_additions_leave_the_settings_of_earlier_jobs_alone():
    before = plan({"treebank": URL}, select={"embeddings": ["derived"], "tasks": ["tagging"]}, seeds=1).jobs
    after = plan({"treebank": URL, "datasets": {"d": {"task": "similarity", "source": URL}}}).jobs
    assert before.items() < after.items()
    changed = plan({"treebank": URL}, training={"ngrams": [2, 4]}).jobs
    assert {key for key in changed if changed[key] != after[key]} == {
        f"train/hu/{name}" for name in ("fasttext", "fasttext-cbow", "morph-ng")
    }


def test_the_starter_studys_files_match_their_pins_and_published_sizes(mirror, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    starter = Plan(load_study(CONFIG / "defaults.yaml", read_yaml(CONFIG / "config.yaml")))
    for file, pin in starter.locate.downloads.items():
        assert pin["sha256"]
        fetch(pin, Path(starter.results, "sources", file), tmp_path, str(mirror))

    def size(dataset, part=None):
        settings, notes = starter.jobs[f"dataset/{dataset}"], Counter()
        found = read_parts(settings, notes)[part] if part else read_questions(settings, Spelling("tr"), set(), notes)
        return len(found) + notes.total()

    assert [size("tr/syntactic"), size("tr/semantic"), size("ru/syntactic")] == [34503 - 1128, 7742, 47500]
    assert [size("tr/wordsimtr"), size("ru/russe-hj"), size("ru/simlex999")] == [140, 398, 999]
    assert [size("tr/topic", "source"), size("tr/sentiment", "source")] == [13 * 150, 11428]
    assert [size("tr/ner", "train"), size("tr/pos", "test"), size("ru/topic", "test")] == [17967, 1100, 204]
    nerel = read_parts(starter.jobs["dataset/ru/ner"], Counter())["test"]
    assert {tag[2:] for example in nerel for tag in example.labels} == {"", "PER", "ORG", "LOC"}


def test_null_removes_a_standard_embedding():
    assert set(plan().study.embeddings) - set(plan(embeddings={"bert": None}).study.embeddings) == {"bert"}
    selected = plan(embeddings={"surface": None}, select={"embeddings": ["skipgram"]})
    assert selected.languages["hu"].embeddings == ["skipgram"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"embeddings": {"surface": None}}, "embeddings.derived needs `surface`.*remove: derived, derived-aligned"),
        ({"embeddings": {"brt": None}}, "Did you mean `bert`"),
        ({"embeddings": {"bert": None}, "select": {"embeddings": "bert"}}, "`bert` is removed"),
        ({"language": {"corpus": {"url": URL, "text": "a", "columns": {"text": "b"}}}}, "`text: a` conflicts"),
        ({"language": {"corpus": {"url": URL, "columns": {"text": 0}}}}, "an index from 1"),
    ],
)
def test_contradictory_keys_are_refused(changes, message):
    with pytest.raises(UserError, match=message):
        plan(**changes)


def test_label_must_agree_with_columns():
    dataset = {"task": "tagging", "kind": "pos", "source": {"url": URL, "columns": {"tag": 4}}}
    settings = plan({"datasets": {"d": dataset | {"label": 4}}}).languages["hu"].datasets["d"]
    assert settings["source"][0]["columns"] == {"tag": "4"}
    with pytest.raises(UserError, match="`label: 5` conflicts"):
        plan({"datasets": {"d": dataset | {"label": 5}}})

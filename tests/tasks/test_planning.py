from pathlib import Path

import pytest

from morphbench.config.loading import load_study
from morphbench.errors import UserError
from morphbench.planning.plan import Plan

URL = "http://127.0.0.1:9/data"
TUNED = {"tasks": {"lm": {"finetune": True}}}


def plan(**study):
    language = {"corpus": f"{URL}.txt", "treebank": f"{URL}.conllu", "pretrained": {"big": f"{URL}.vec"}}
    config = {"study": "s", "languages": {"hu": language}} | study
    return Plan(load_study(Path(__file__).parents[2] / "config/defaults.yaml", config))


def test_fine_tuning_adds_jobs_and_changes_none():
    frozen, tuned = plan(), plan(**TUNED)
    assert frozen.jobs.items() < tuned.jobs.items()
    names = set(frozen.languages["hu"].embeddings) - {"bert"}
    assert "big" in names
    assert tuned.jobs.keys() - frozen.jobs.keys() == {f"evaluate/hu/{name}+finetune/lm" for name in names}
    supervised = tuned.describe()["languages"]["hu"]["supervised"]
    assert "lemma+finetune" in supervised
    assert "surface+finetune" not in supervised


def test_an_embedding_cannot_take_a_fine_tuned_name():
    with pytest.raises(UserError, match="Rename"):
        plan(embeddings={"surface+finetune": {"dim": 10}}, **TUNED)


def test_the_piece_is_an_encoders_setting():
    jobs = plan(embeddings={"bert": {"piece": "last"}}).jobs
    assert jobs["encode_dataset/hu/bert/pos"]["piece"] == "last"
    with pytest.raises(UserError, match="no meaning"):
        plan(embeddings={"surface": {"piece": "last"}})


@pytest.mark.parametrize(
    ("study_device", "task_device", "expected"),
    [("auto", None, "cpu"), ("cuda", None, "cuda"), ("auto", "cuda", "cuda"), ("cuda", "cpu", "cpu")],
)
def test_task_models_use_a_gpu_only_when_asked(study_device, task_device, expected):
    jobs = plan(training={"device": study_device}, tasks={"tagging": {"device": task_device}}).jobs
    assert jobs["evaluate/hu/surface/pos"]["device"] == jobs["evaluate/hu/bert/pos"]["device"] == expected
    assert jobs["encode_dataset/hu/bert/pos"]["device"] == study_device

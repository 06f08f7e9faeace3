"""A small study with a job of every stage, for the tests that run it in more than one way."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from morphbench.synthetic.files import write_language

ROOT = Path(__file__).parents[2]
DATA = "results/small/data/tr"


@pytest.fixture(scope="session")
def every_stage(tmp_path_factory, tiny_encoder):
    data = tmp_path_factory.mktemp("data")
    write_language(data, "tr", 30_000)
    return {
        "study": "s",
        "seeds": 1,
        "text": {"held_out": 20, "shards": 1},
        "training": {"dim": 32, "epochs": 2, "threads": 1},
        "embeddings": {"bert": {"model": str(tiny_encoder)}},
        "select": {"embeddings": ["lemma-suffix-mean", "bert"], "tasks": ["similarity", "classification"]},
        "tasks": {"classification": {"epochs": 1, "hidden": 8, "max_train": 100}},
        "languages": {
            "xx": {
                "corpus": str(data / "corpus.txt"),
                "treebank": {"train": str(data / "dev.conllu")},
                "segmentation": {"train": str(data / "morphs-test.tsv")},
                "datasets": {
                    "pairs": {"task": "similarity", "source": str(data / "similarity.tsv")},
                    "topic": {"task": "classification", "source": str(data / "topic.csv")},
                },
            }
        },
    }


@pytest.fixture(scope="session")
def undisturbed(tmp_path_factory, snakemake, every_stage):
    """The results of that study on this machine."""
    folder = tmp_path_factory.mktemp("undisturbed")
    snakemake(folder, every_stage)
    return folder / "results/s"


@pytest.fixture
def start(tmp_path, every_stage):
    """Start that study in the background. Every run appends to the test's run.log."""
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(every_stage))
    runs = []

    def begin(folder, *options):
        command = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *options]
        with (tmp_path / "run.log").open("a") as log:
            options = {"cwd": folder, "stdout": log, "stderr": log, "process_group": 0}
            runs.append(subprocess.Popen([*command, "--configfile", tmp_path / "study.yaml"], **options))
        return runs[-1]

    yield begin
    for run in runs:
        if run.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


@pytest.fixture(scope="session")
def config(tiny_encoder):
    """A study of generated Turkish with every task. fingerprints.json depends on it."""

    def parts(pattern):
        return {part: f"{DATA}/{pattern.format(part)}" for part in ("train", "dev", "test")}

    datasets = {
        "syntactic": {"task": "analogy", "kind": "syntactic", "source": f"{DATA}/syntactic.txt"},
        "semantic": {"task": "analogy", "kind": "semantic", "source": f"{DATA}/semantic.txt"},
        "pairs": {"task": "similarity", "source": {"path": f"{DATA}/similarity.tsv", "cite": "<script>x</script>"}},
        "topic": {"task": "classification", "kind": "topic", "source": f"{DATA}/topic.csv"},
        "ner": {"task": "tagging", "kind": "ner", **parts("ner-{}.txt")},
    }
    trained = ["surface", "fasttext", "morph", "derived-aligned", "lemma-suffix-mean", "sentencepiece"]
    head = {"epochs": 8, "hidden": 48, "learning_rate": 0.01}
    return {
        "study": "small",
        "seeds": 1,
        "synthetic": {"tokens": 150_000},
        "text": {"held_out": 100, "shards": 2},
        "training": {"dim": 32, "pieces": 500, "threads": 1},
        "select": {"embeddings": [*trained, "random", "bert"]},
        "embeddings": {"bert": {"model": str(tiny_encoder)}},
        "tasks": {
            "classification": head | {"epochs": 3},
            "tagging": head,
            "lm": head | {"epochs": 2, "max_train": 1500},
        },
        "languages": {
            "tr": {
                "corpus": f"{DATA}/corpus.txt",
                "treebank": parts("{}.conllu"),
                "segmentation": {"train": f"{DATA}/morphs-train.tsv", "test": f"{DATA}/morphs-test.tsv"},
                "datasets": datasets,
                "probes": {"words": ["OKULDA", "qqq"], "analogies": ["kitap kitaplar okul"]},
            }
        },
    }


@pytest.fixture(scope="session")
def results(tmp_path_factory, snakemake, config):
    folder = tmp_path_factory.mktemp("çalışma with spaces")
    output = snakemake(folder, config)
    assert str(folder / "results/small/report.html") in output
    assert re.search(r"^  ner +\S+ +span F1: \d", output, re.MULTILINE)
    return folder / "results/small"

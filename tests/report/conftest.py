"""A made-up study: the outcomes and records of a finished run, with nothing trained."""

import zlib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from morphbench.config.loading import load_study
from morphbench.planning.plan import Plan
from morphbench.planning.provenance import get_record_path
from morphbench.planning.records import Run
from morphbench.report.page import write_report
from morphbench.statistics.scores import write_scores
from morphbench.store import save, write_json

DEFAULTS = Path(__file__).parents[2] / "config/defaults.yaml"
HOSTILE = ["<script>alert(1)</script>", "=SUM(A1)", "a_b%", "$x$", "[1] & \\input{~^#}", "İğdır ёлка"]
ACCURACY = {"surface": 0.5, "skipgram": 0.5, "fasttext": 0.8, "morph": 0.8, "random": 0.2, "baseline": 0.1}
SECONDS = {"surface": 10, "skipgram": 20, "fasttext": 90, "morph": 40, "random": 1}


def outcome(task, accuracy, random):
    """Embeddings with the same accuracy get the same items right, but for a few."""
    items = 1200
    luck = np.where(random.random(items) < 0.01, random.random(items), np.random.default_rng(0).random(items))
    right, at = luck < accuracy, np.arange(items)
    common = {"covered": np.ones(items, bool), "counts": np.array([0, 10, 1000])[at % 3], "units": at[:, None] // 4}
    if task == "tagging":
        return common | {"gold": 0 * at, "predicted": 1 - right, "label_names": ["A", "B"]}
    ranks = np.column_stack([np.where(right, 0, at % 40 + 1), 0 * at + 1, 0 * at + 1])
    sections = {"sections": at % len(HOSTILE), "section_names": HOSTILE}
    return common | sections | {"ranks": ranks, "all_candidates": at % 2 == 0}


@pytest.fixture(scope="session")
def made_up(tmp_path_factory):
    results = tmp_path_factory.mktemp("made up")
    source = {"url": "https://example.org/a_b%20c.txt", "sha256": "ab" * 32, "cite": " ".join(HOSTILE), "licence": "=1"}
    datasets = {
        "çekim_1": {"task": "analogy", "kind": "syntactic", "source": source},
        "метки": {"task": "tagging", "kind": "pos", "source": source},
    }
    config = {
        "study": "made_up",
        "select": {"embeddings": list(SECONDS), "tasks": ["analogy", "tagging"]},
        "languages": {"tr": {"corpus": source, "datasets": datasets}},
    }
    plan = Plan(load_study(DEFAULTS, config))
    run = Run(plan.describe(), results)
    notes = {
        "test": 300,
        "test sentences checked for overlap": 200,
        "of those, in the corpus": 5,
        "in the training set": 0,
    }
    for dataset, entry in datasets.items():
        about = {"task": entry["task"], "kind": entry["kind"], "derived": False, "min_count": 5, "notes": notes}
        for name, folders in run.outcomes("tr", dataset).items():
            for folder in folders:
                random = np.random.default_rng(zlib.crc32(f"{name}{folder.name}".encode()))
                save(folder, about=about | {"format": 1}, **outcome(entry["task"], ACCURACY[name], random))
    for name, seconds in SECONDS.items():
        cell = {"language": "tr", "embedding": name}
        record = {"rule": "train", "wildcards": cell, "output": name, "settings": plan.settings("train", cell)}
        record |= {"settings_digest": run.study["jobs"][f"train/tr/{name}"], "seconds": seconds, "device": "cpu"}
        write_json(get_record_path(results / name), record)
    save(results / "tr/corpus", summary={"tokens": 12345})
    write_json(results / "tr/morphology.json", [["treebank", "lemma_accuracy", 0.975, 800]])
    examples = {
        "searched": 100,
        "words": [[word, word, word, word, 3] for word in HOSTILE[:2]],
        "questions": [HOSTILE[2:]],
        "replies": {name: [HOSTILE, None, HOSTILE] for name in SECONDS},
        "sizes": {name: {"rows": 10 * seconds, "megabytes": 1.5 * seconds} for name, seconds in SECONDS.items()},
        "sentences": [[[word] * 4 for word in HOSTILE]],
    }
    write_json(results / "examples.json", {"tr": examples})
    run = Run(plan.describe(), results)
    write_scores(run, results / "scores.csv", results / "comparisons.csv")
    write_report(run, results, results)
    return SimpleNamespace(run=run, folder=results, hostile=HOSTILE)

"""The task rules, run through Snakemake, and what their jobs record."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from morphbench.embeddings.embedding import Embedding
from morphbench.morphology.word_types import WordTypes
from morphbench.planning.provenance import find_records, read_record
from morphbench.store import Stored, read_json
from morphbench.tasks.evaluate import evaluate, static_vectors

DATA = "results/jobs/data/tr"
SCRIPTS = Path(__file__).parents[2] / "workflow/scripts"


@pytest.fixture(scope="module")
def results(tmp_path_factory, snakemake, tiny_encoder):
    language = {
        "corpus": f"{DATA}/corpus.txt",
        "treebank": {part: f"{DATA}/{part}.conllu" for part in ("train", "dev", "test")},
        "segmentation": f"{DATA}/morphs-train.tsv",
    }
    study = {
        "study": "jobs",
        "seeds": 1,
        "synthetic": {"tokens": 20_000},
        "text": {"held_out": 20, "shards": 1},
        "select": {"embeddings": ["random", "bert"], "tasks": ["tagging", "analogy"]},
        "embeddings": {"bert": {"model": str(tiny_encoder)}},
        "tasks": {"tagging": {"epochs": 2, "max_train": 600, "finetune": True}},
        "languages": {"tr": language},
    }
    folder = tmp_path_factory.mktemp("jobs")
    assert "Fine-tuning `bert`" in snakemake(folder, study, "results/jobs/scores.csv")
    return folder / "results/jobs"


def test_fine_tuned_cells_stand_beside_the_frozen_ones(results):
    language = read_json(results / "study/resolved.json")["languages"]["tr"]
    assert language["finetuned"] == {"random+finetune": "random"}
    assert language["embeddings"] == ["bert", "random", "random+finetune"]
    assert [dataset for name, dataset in language["cells"] if name == "random+finetune"] == ["pos", "chunk"]
    frozen, tuned = (Stored(results / f"tr/outcomes/pos/{name}/seed1") for name in ("random", "random+finetune"))
    assert tuned.about == frozen.about | {"finetune": True, "frozen": "random"}
    assert "finetune" not in frozen.about
    assert (tuned.gold == frozen.gold).all()
    assert (tuned.predicted != frozen.predicted).any()


def test_scaling_an_embedding_by_ten_leaves_its_scores_alone(results, tmp_path):
    scaled = shutil.copytree(results / "tr/embeddings/random/seed1", tmp_path / "scaled")
    np.save(scaled / "matrix.npy", np.load(scaled / "matrix.npy") * 10)
    outcomes = {}
    for name in ("pos", "derived-analogy"):
        inputs = {"dataset": results / "tr/datasets" / name, "vocabulary": results / "tr/vocabulary"}
        settings = read_record(results / f"tr/outcomes/{name}/random/seed1")["settings"]
        evaluate(inputs | {"embedding": scaled}, settings, 1, tmp_path / name)
        outcomes[name] = Stored(results / f"tr/outcomes/{name}/random/seed1"), Stored(tmp_path / name)
    before, after = outcomes["derived-analogy"]
    assert before.covered.any()
    np.testing.assert_array_equal(before.ranks, after.ranks)
    types = WordTypes.stored(Stored(results / "tr/datasets/pos"))
    folders = results / "tr/embeddings/random/seed1", scaled
    given = (static_vectors(Embedding(folder), types, np.arange(0)).table for folder in folders)
    np.testing.assert_allclose(*given, atol=1e-6)
    # Unlike a power of two, ten changes the last bit of some numbers, and training carries that on.
    before, after = ((outcome.predicted == outcome.gold).mean() for outcome in outcomes["pos"])
    assert after == pytest.approx(before, abs=0.02)


def test_chunking_reuses_the_encoders_vectors_of_pos(results):
    pos, chunk = (read_record(results / f"tr/features/bert/datasets/{name}") for name in ("pos", "chunk"))
    assert pos["result"]["encoded"] > 500
    assert chunk["result"]["encoded"] == 0
    np.testing.assert_array_equal(*(np.load(results / job["output"] / "vectors.npy") for job in (pos, chunk)))


def test_each_job_keeps_to_its_one_thread(results):
    records = [record for _, record in find_records(results)]
    assert {"dataset", "encode_dataset", "encode_candidates", "evaluate"} < {record["rule"] for record in records}
    for record in records:
        assert record["threads"] == 1
        # Unlike the share of wall time, this shows a second busy thread on a loaded machine too.
        assert record["cpu_seconds"] < 1.05 * record["main_thread_seconds"] + 0.1, record


JOB = """
import os, sys, threading, time
from types import SimpleNamespace
import job

def burn(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until:
        pass

Meter, job.Meter = job.Meter, lambda report: Meter(report, period=0.2)
os.environ["MORPHBENCH_SNAKEMAKE_PID"] = str(os.getppid())
output = ["results/s/out"]
fake = SimpleNamespace(input={}, output=output, params={}, wildcards={}, log=["job.log"], threads=1, rule="test")
with job.running(fake) as running_job:
    running_job.output.touch()
    print(time.process_time(), file=open("imports", "w"))
    print("\\r 10%|#  |\\r 50%|## |", end="", flush=True)
    burn(0.5)
    import slow
    worker = threading.Thread(target=burn, args=[0.5])
    worker.start()
    worker.join()
"""


def test_a_job_records_its_late_imports_and_other_threads_and_shows_its_progress(tmp_path):
    (tmp_path / "slow.py").write_text("from __main__ import burn\nburn(1)")
    command = [sys.executable, "-c", f"import sys; sys.path.append({str(SCRIPTS)!r})" + JOB]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    record, imports = read_record(tmp_path / "results/s/out"), float((tmp_path / "imports").read_text())
    assert record["startup_seconds"] - imports == pytest.approx(1, abs=0.2)
    assert record["cpu_seconds"] - imports == pytest.approx(2, abs=0.2)
    assert record["cpu_seconds"] - record["main_thread_seconds"] == pytest.approx(0.5, abs=0.2)
    assert set(done.stderr.splitlines()) == {"job.log:  50%|## |"}

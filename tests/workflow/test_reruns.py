"""What runs again, on a language that has only a corpus."""

import ast
import hashlib
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import yaml
from safetensors.numpy import load_file, save_file

import morphbench
from morphbench.config.loading import merged
from morphbench.digests import hash_file
from morphbench.planning import machine
from morphbench.planning.provenance import get_record_path, read_record
from morphbench.store import read_json, write_json

ROOT = Path(__file__).parents[2]
PAIRS = {"task": "similarity", "source": "pairs.tsv"}
STUDY = {
    "study": "s",
    "seeds": 1,
    "text": {"shards": 1},
    "training": {"dim": 32, "epochs": 1},
    "select": {"embeddings": ["surface", "lemma", "ready"], "tasks": ["similarity"]},
    "languages": {"no": {"corpus": "corpus.txt", "pretrained": {"ready": "ready.vec"}, "datasets": {"pairs": PAIRS}}},
}
REPORTING = {"describe": 1, "scores": 1, "costs": 1, "examples": 1, "report": 1, "all": 1}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, snakemake):
    folder = tmp_path_factory.mktemp("reruns")
    (folder / "corpus.txt").write_text("en hund og en katt\net hus med et tak\n" * 50)
    (folder / "pairs.tsv").write_text("hund\tkatt\t9\nhus\ttak\t6\nhund\ttak\t1\n")
    (folder / "ready.vec").write_text("hund 1 0\nkatt 1 0.1\nhus 0.5 1\ntak 0 1\n")
    assert "Left out for no: `lemma`: it needs lemmas" in snakemake(folder, STUDY)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return Path(shutil.copytree(finished, tmp_path / "copy"))


@pytest.fixture
def planned(folder, snakemake):
    def planned(changes):
        counts = re.findall(r"^(\w+) +(\d+)$", snakemake(folder, merged(STUDY, changes), "--dry-run"), re.MULTILINE)
        return {rule: int(count) for rule, count in counts if rule != "total"}

    return planned


def test_a_pretrained_file_is_scored_beside_the_trained_vectors(finished):
    scores = pd.read_csv(finished / "results/s/scores.csv").set_index("embedding").value
    assert set(scores.index) == {"surface", "ready", "baseline"}
    assert (scores["ready"], scores["baseline"]) == (1, 0)


def test_additions_run_only_the_new_jobs(planned):
    assert planned({"seeds": 2}) == {"train": 1, "evaluate": 2} | REPORTING
    assert planned({"select": {"embeddings": ["surface", "skipgram"]}}) == {"train": 1, "evaluate": 1} | REPORTING
    more = {"languages": {"no": {"datasets": {"more": PAIRS}}}}
    assert planned(more) == {"dataset": 1, "baseline": 1, "evaluate": 2} | REPORTING


def test_a_changed_setting_or_file_reruns_what_depends_on_it(planned, folder):
    assert planned({"training": {"epochs": 2}}) == {"train": 1, "evaluate": 1} | REPORTING
    assert {"extract", "corpus", "train"} < set(
        planned({"languages": {"no": {"corpus": {"path": "corpus.txt", "max_bytes": 999}}}})
    )
    (folder / "pairs.tsv").write_text("hund\tkatt\t1\nhus\ttak\t2\n")
    assert set(planned({})) == {"dataset", "baseline", "evaluate", *REPORTING} - {"describe"}


def test_new_weights_in_an_encoders_folder_give_new_vectors(folder, snakemake, tiny_encoder):
    weights = shutil.copytree(tiny_encoder, folder / "encoder{1}") / "model.safetensors"
    study = merged(STUDY, {"embeddings": {"bert": {"model": "encoder{1}"}}, "select": {"embeddings": ["bert"]}})

    def encoded():
        snakemake(folder, study, "download")
        snakemake(folder, study, features := "results/s/no/features/bert/datasets/pairs")
        return (folder / features / "vectors.npy").read_bytes()

    before = encoded()
    save_file({name: 2 * values for name, values in load_file(weights).items()}, weights, {"format": "pt"})
    assert encoded() != before


def test_a_lower_min_count_keeps_its_words_among_morphemes_too(folder, snakemake):
    with (folder / "corpus.txt").open("a") as corpus:
        corpus.write("en sjelden hund\n")
    changes = {"embeddings": {"morph": {"min_count": 1}}, "select": {"embeddings": ["morph"]}}
    snakemake(folder, merged(STUDY, changes), "embeddings")
    embedding = morphbench.load(folder / "results/s/no/embeddings/morph/seed1")
    assert embedding.words[-1] == "sjelden"
    np.testing.assert_array_equal(embedding.encode(embedding.vocabulary)[0][-1], embedding.vectors("sjelden"))


def test_a_newer_script_reruns_nothing(planned):
    script = ROOT / "workflow/scripts/train.py"
    before = script.stat()
    try:
        script.touch()
        assert planned({}) == {}
    finally:
        os.utime(script, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_touch_keeps_the_report(folder, snakemake, planned):
    snakemake(folder, STUDY, "--touch", "--forcerun", "dataset")
    assert (folder / "results/s/report.html").exists()
    assert planned({}) == {}


def test_a_new_corpus_with_an_old_timestamp_gives_new_scores_and_a_new_checksum(folder, snakemake):
    corpus = folder / "corpus.txt"
    before = corpus.stat()
    corpus.write_text(corpus.read_text().replace("katt", "geit"))
    os.utime(corpus, ns=(before.st_atime_ns, before.st_mtime_ns))
    snakemake(folder, STUDY)
    assert "geit" in morphbench.load(folder / "results/s/no/embeddings/surface/seed1").words
    assert hashlib.sha256(corpus.read_bytes()).hexdigest() in (folder / "results/s/tables/sources.csv").read_text()


def test_timestamps_logs_and_snakemakes_metadata_decide_nothing(folder, planned):
    for name in (".snakemake", "results/s/logs", "results/s/benchmarks"):
        shutil.rmtree(folder / name)
    for name in ("corpus.txt", "pairs.tsv"):
        os.utime(folder / name, (time.time() + 1000,) * 2)
    assert planned({}) == {}
    assert planned({"training": {"epochs": 2}}) == {"train": 1, "evaluate": 1} | REPORTING


def test_a_renamed_study_reruns_only_what_changed(folder, planned):
    (folder / "results/s").rename(folder / "results/renamed")
    assert planned({"study": "renamed"}) == REPORTING
    assert planned({"study": "renamed", "training": {"epochs": 2}}) == {"train": 1, "evaluate": 1} | REPORTING


@pytest.mark.parametrize("damage", [lambda data: data[:128] + bytes(len(data) - 128), lambda data: data[:200]])
def test_a_damaged_matrix_is_detected(folder, planned, damage):
    matrix = folder / "results/s/no/embeddings/surface/seed1/matrix.npy"
    matrix.write_bytes(damage(matrix.read_bytes()))
    assert planned({}) == {"train": 1, "evaluate": 1} | {rule: 1 for rule in REPORTING if rule != "describe"}


def test_a_rerun_repairs_damage_and_keeps_the_users_files(folder, finished, snakemake):
    results = folder / "results/s"
    directories = ["figures", "tables/no", "partial", "study", "no/embeddings/surface/seed1"]
    paths = [results / directory / "mine.json" for directory in directories]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    assert "Nothing to be done" in snakemake(folder, STUDY)
    figure = next(results.glob("figures/no/*.svg"))
    figure.write_text("edited")
    (results / "no/embeddings/surface/seed1/matrix.npy").write_bytes(b"")
    assert f"kept as {figure.stem}.edited.svg" in snakemake(folder, STUDY | {"report": {"quote_text": True}})
    assert [path.read_text() for path in paths] == ["mine"] * len(paths)
    assert figure.with_suffix(".edited.svg").read_text() == "edited"
    assert "<svg" in figure.read_text()
    assert morphbench.load(results / "no/embeddings/surface/seed1").nearest("hund")


def test_the_report_quotes_a_local_corpus_only_on_request(tmp_path, snakemake):
    words = ["hund", "katt", "hus", "tak", "sol", "vei"]
    lines = (" ".join(sentence) + " ." for sentence in permutations(words))
    (tmp_path / "corpus.txt").write_text("\n".join(lines))
    (tmp_path / "pairs.tsv").write_text("hund\tkatt\t9\nhus\ttak\t6\n")
    study = STUDY | {"select": {"embeddings": "random", "tasks": "similarity"}}
    study["languages"] = {"no": {"corpus": "corpus.txt", "datasets": {"pairs": PAIRS}}}
    for is_quoted in (False, True):
        snakemake(tmp_path, study | ({"report": {"quote_text": True}} if is_quoted else {}))
        assert bool(read_json(tmp_path / "results/s/examples.json")["no"]["sentences"]) is is_quoted
        assert ("Sample analyses" in (tmp_path / "results/s/report.html").read_text(encoding="utf-8")) is is_quoted


def test_a_changed_or_another_mirror_gives_the_new_file(tmp_path, snakemake):
    def fetch_corpus(mirror, text):
        (tmp_path / mirror / "127.0.0.1:9").mkdir(parents=True, exist_ok=True)
        (tmp_path / mirror / "127.0.0.1:9/a.txt").write_text(text)
        os.utime(tmp_path / mirror / "127.0.0.1:9/a.txt", (0, 0))
        languages = {"no": {"corpus": "http://127.0.0.1:9/a.txt"}}
        study = STUDY | {"mirror": mirror, "select": {"embeddings": "surface"}, "languages": languages}
        snakemake(tmp_path, study, "download")
        (link,) = tmp_path.glob("results/s/sources/*/a.txt")
        assert read_record(link)["result"]["sha256"] == hashlib.sha256(text.encode()).hexdigest()
        return link.read_text()

    assert [fetch_corpus("a", "en"), fetch_corpus("a", "to"), fetch_corpus("b", "tre")] == ["en", "to", "tre"]
    shutil.rmtree(tmp_path / "b")
    assert fetch_corpus("a", "to") == "to"


def start_training(folder, epochs):
    """Start Snakemake, and return it with its `train` job once that job has opened its staging directory."""
    (folder / "long.yaml").write_text(yaml.safe_dump(merged(STUDY, {"training": {"epochs": epochs}})))
    command = [sys.executable, "-m", "snakemake", "-c1", "-s", ROOT / "Snakefile", "--configfile", "long.yaml"]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    while not list(folder.glob("results/s/no/embeddings/surface/.seed1.staging-*")):
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.01)
    return process, psutil.Process(process.pid).children(recursive=True)[-1]


def test_a_job_does_not_outlive_its_snakemake(folder):
    embedding = folder / "results/s/no/embeddings/surface/seed1"
    record = read_record(embedding)
    process, job = start_training(folder, epochs=10**8)
    process.kill()
    try:
        deadline = time.monotonic() + 60
        with suppress(psutil.NoSuchProcess):
            while job.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline
                time.sleep(0.05)
    finally:
        with suppress(psutil.NoSuchProcess):
            job.kill()
        process.communicate()
    assert read_record(embedding) == record
    assert not list(embedding.parent.glob(".*.staging-*"))


def test_a_source_that_changes_during_the_run_leaves_no_report(folder):
    process, _ = start_training(folder, epochs=2)
    (folder / "pairs.tsv").write_text("hund\tkatt\t1\nhus\ttak\t2\n")
    assert "went out of date during the run: pairs.tsv changed" in process.communicate()[0]
    assert process.returncode
    assert not (folder / "results/s/report.html").exists()


def test_a_request_follows_its_input_up_to_the_machines_memory(folder, snakemake):
    def asked(dim, *options):
        output = snakemake(folder, merged(STUDY, {"training": {"dim": dim}}), "embeddings", "--dry-run", *options)
        return int(re.search(r"resources: .*mem_mb=(\d+)", output)[1])

    corpus = folder / "results/s/no/corpus"
    np.save(corpus / "word_counts.npy", np.full(1_000_000, 9))
    record = read_record(corpus)
    record["files"]["corpus/word_counts.npy"] = hash_file(corpus / "word_counts.npy")
    write_json(get_record_path(corpus), record)
    small, large, huge = (asked(dim, "--resources", "mem_mb=10000000") for dim in (300, 600, 10_000))
    assert 2400 < small < large < 3 * 4800 < 80_000 < huge
    assert asked(10_000) == min(machine.megabytes(), huge)
    for limit in ("mem_mb=1000", "mem=1GB"):
        assert asked(600, "--resources", limit) == 1000
    assert asked(600, "--set-resources", "train:mem_mb=700") == 700


@pytest.mark.parametrize("jobs", [[], ["--jobs", "2"]])
def test_the_users_limits_replace_those_of_the_machine(folder, snakemake, jobs):
    def limits(*options):
        output = snakemake(folder, STUDY, "embeddings", "--forcerun", "embeddings", "--verbose", *jobs, *options)
        return ast.literal_eval(re.search(r"Resources before job selection: (.*)", output)[1]).items()

    assert limits("--resources", "mem_mb=300") >= {("mem_mb", 300), ("gpu_users", 4 * max(1, machine.gpus()))}
    assert limits("--resources", "gpu_users=7") >= {("mem_mb", machine.megabytes()), ("gpu_users", 7)}


def test_with_no_network_a_download_says_what_to_do(tmp_path, snakemake):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url, started = f"http://127.0.0.1:{closed.getsockname()[1]}/corpus.txt", time.monotonic()
        study = {"study": "s", "select": {"embeddings": ["surface"]}, "languages": {"hu": {"corpus": url}}}
        output = snakemake(tmp_path, study, "download", succeeds=False)
    assert time.monotonic() - started < 60
    assert all(part in output for part in (f"Could not download {url}", "MORPHBENCH_MIRROR", "make demo"))
    assert "Traceback" not in output


@pytest.fixture
def with_fetch(finished, tmp_path):
    """A study with one pinned file, whose name looks like a wildcard."""
    pairs = Path(shutil.copy(finished / "pairs.tsv", tmp_path / "pairs{1}.tsv"))
    pinned = PAIRS | {"source": {"path": str(pairs), "sha256": hashlib.sha256(pairs.read_bytes()).hexdigest()}}
    language = {"corpus": str(finished / "corpus.txt"), "datasets": {"pairs": pinned}}
    return STUDY | {"select": {"embeddings": ["surface"]}, "languages": {"no": language}}


def test_another_mirror_fetches_nothing_again(with_fetch, tmp_path, snakemake):
    assert "localrule fetch:" in snakemake(tmp_path, with_fetch, "download")
    assert "Nothing to be done" in snakemake(tmp_path, with_fetch | {"mirror": "elsewhere"}, "download")


def test_sources_are_fetched_first_and_the_scheduler_wakes_only_when_a_job_ends(with_fetch, tmp_path, snakemake):
    # There is memory for one job at a time, so trainings wait for each other.
    study = with_fetch | {"seeds": 3}
    output = snakemake(tmp_path, study, "embeddings", "download", "--verbose", "--resources", "mem_mb=100")
    jobs = re.findall(r"^localrule (\w+):", output, re.MULTILINE)
    assert re.search(r"Ready jobs: 2\n(?s:.*?)Selected jobs: (\d+)", output)[1] == "1"
    assert jobs[0] == "fetch"
    assert "train" in jobs
    assert 0 < output.count("Resources before job selection") <= len(jobs)


def test_a_wrong_key_stops_the_run_before_any_job(tmp_path, snakemake):
    output = snakemake(tmp_path, STUDY | {"trainig": {}}, succeeds=False)
    assert "Did you mean `training`?" in output
    assert "Traceback" not in output
    assert not (tmp_path / "results").exists()

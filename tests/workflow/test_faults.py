"""After a fault, the same command finishes the study as if nothing had happened."""

import os
import re
import signal
import subprocess
import time
from collections import Counter
from functools import partial
from glob import glob

import pytest

from morphbench.planning.provenance import find_records

pytestmark = pytest.mark.system
FIRST_FILES = [
    "xx/.analyser.staging-*/analyser/*",
    "xx/shards/.text.txt.staging-*/text.txt",
    "xx/shards/.tokens0.staging-*/tokens0/*/*",
    "xx/.corpus.staging-*/corpus/*",
    "xx/shards/.choices0.staging-*/choices0/*",
    "xx/.readings.staging-*/readings/*",
    "xx/embeddings/lemma-suffix-lemma/.seed1.staging-*/seed1/*",
    "xx/outcomes/topic/lemma-suffix-mean/.seed1.staging-*/seed1/*",
    ".report.html.staging-*/tables/*",
]
"""What each stage writes first: once it is there, the stage's output is partial."""


def find_files(directory, patterns):
    return [path for pattern in patterns for path in glob(pattern, root_dir=directory)]  # noqa: PTH207


def check(folder, log, undisturbed):
    """The scores are those of an undisturbed run, and no job finished twice."""
    assert (folder / "results/s/scores.csv").read_text() == (undisturbed / "scores.csv").read_text()
    assert (folder / "results/s/report.html").exists()
    finished = Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", log.read_text()))
    jobs = Counter(record["rule"] for _, record in find_records(undisturbed))
    assert not list(folder.rglob(".*.staging-*"))
    assert finished["train"] == 1
    assert finished <= jobs + Counter(["all"])


def test_kill_9_in_each_stage(start, tmp_path, undisturbed):
    for pattern in FIRST_FILES:
        # A small stage may commit between two polls. It is then killed before Snakemake knows that it ended.
        patterns = [pattern, re.sub(r"\.[^/]*staging-\*/", "", pattern)]
        written = partial(find_files, tmp_path / "results/s", patterns)
        assert not written(), "The stages are listed in the order in which they run."
        run = start(tmp_path, "--cores", "1")
        while not written():
            assert run.poll() is None, (tmp_path / "run.log").read_text()
            time.sleep(0.002)
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        assert start(tmp_path, "--unlock").wait() == 0
    assert start(tmp_path, "--cores", "2").wait() == 0, (tmp_path / "run.log").read_text()
    check(tmp_path, tmp_path / "run.log", undisturbed)


@pytest.fixture
def disk(tmp_path):
    """A file system of its own, and a function that sets its size."""
    (folder := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4k", "tmpfs", folder]).returncode:
        pytest.skip("needs the right to mount")
    yield folder, lambda size: subprocess.run(["mount", "-o", f"remount,size={size}", folder], check=True)
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk(start, tmp_path, disk, undisturbed):
    folder, resize = disk
    whole = sum(file.stat().st_size for file in undisturbed.rglob("*") if file.is_file())
    for size in (400_000, whole // 2):
        resize(size)
        assert start(folder, "--cores", "2").wait(300) != 0
    assert "No space left" in (tmp_path / "run.log").read_text()
    resize(10 * whole)
    assert start(folder, "--cores", "2").wait(300) == 0, (tmp_path / "run.log").read_text()
    check(folder, tmp_path / "run.log", undisturbed)

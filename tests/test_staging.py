"""Committing outputs, the digest cache, masking, and `init`, without Snakemake."""

import os
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from morphbench import digests
from morphbench.cli import app
from morphbench.config.files import DEFAULTS
from morphbench.config.loading import load_study
from morphbench.errors import UserError
from morphbench.masking import mask_url
from morphbench.planning.plan import Plan
from morphbench.planning.staging import commit_outputs, is_revoked, open_staging_directory

OUTPUT = Path("results/figures")


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def read_files(directory):
    return {path.relative_to(directory).as_posix(): path.read_text() for path in directory.rglob("*") if path.is_file()}


def commit_files(files):
    with open_staging_directory(OUTPUT) as staging_directory:
        write_files(staging_directory / OUTPUT.name, files)
        return commit_outputs(staging_directory, [OUTPUT], {})


def test_a_commit_removes_only_unchanged_files_of_the_earlier_one():
    commit_files({"tr/old.svg": "1", "a.svg": "1", "b.svg": "1"})
    write_files(OUTPUT, {"mine.svg": "mine", "b.svg": "edit", "c.svg": "also mine"})
    assert len(commit_files({"a.svg": "2", "b.svg": "2", "c.svg": "2"})) == 2
    write_files(OUTPUT, {"b.svg": "second edit"})
    commit_files({"a.svg": "3"})
    expected = {
        "mine.svg": "mine",
        "b.edited.svg": "edit",
        "b.edited-2.svg": "second edit",
        "c.edited.svg": "also mine",
    }
    assert read_files(OUTPUT) == expected | {"a.svg": "3"}
    assert not (OUTPUT / "tr").exists()


def test_without_a_record_only_files_from_before_the_jobs_end_are_removed():
    write_files(OUTPUT, {"old.svg": "1", ".snakemake_timestamp": ""})
    time.sleep(0.05)
    write_files(OUTPUT, {"mine.svg": "mine"})
    os.utime(OUTPUT / "mine.svg", (0, 0))
    commit_files({"a.svg": "2"})
    assert read_files(OUTPUT) == {"a.svg": "2", "mine.svg": "mine"}


def test_a_job_whose_outputs_were_taken_over_cannot_commit():
    with open_staging_directory(OUTPUT) as orphan_directory:
        commit_files({"a.svg": "new"})
        write_files(orphan_directory / OUTPUT.name, {"a.svg": "old"})
        assert is_revoked(orphan_directory)
        with pytest.raises(FileNotFoundError):
            commit_outputs(orphan_directory, [OUTPUT], {})
    assert read_files(OUTPUT) == {"a.svg": "new"}


def test_a_file_is_read_again_only_when_it_changes(monkeypatch):
    hashed = []
    hash_file = digests.hash_file
    monkeypatch.setattr(digests, "hash_file", lambda path: hashed.append(path) or hash_file(path))
    monkeypatch.setattr(digests, "_is_settled", lambda _: True)
    path = Path("corpus.txt")
    results = []
    for text in ("one", "two"):
        time.sleep(0.05)
        path.write_text(text)
        os.utime(path, (0, 0))
        results += [digests.compute_digests([path])[path] for _ in range(2)]
    assert len(hashed) == 2
    assert results[0] == results[1] != results[2] == results[3]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", ""),
        ("?token=abc&X-Amz-Signature=a%2Fb=", "?token=***&X-Amz-Signature=***"),
        ("?abc", "?***"),
        ("?YWJjZA==", "?***"),
        ("?a=b c#key", "?a=***#***"),
    ],
)
def test_query_values_are_masked(query, expected):
    assert mask_url(f"https://example.org/a.txt{query}") == f"https://example.org/a.txt{expected}"


@pytest.mark.parametrize(
    "language", [{"corpus": "ftp://example.org/a?t=SECRET"}, "https://example.org/a/long/path/to/a/file?t=SECRET"]
)
def test_a_config_error_shows_no_query_value(language):
    with pytest.raises(UserError, match=r"t=\*\*\*") as caught:
        load_study(DEFAULTS, {"study": "s", "languages": {"hu": language}})
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize(
    ("corpus", "report", "expected"),
    [
        (["https://example.org/a.txt"], {}, True),
        (["https://example.org/a.txt", "private.txt"], {}, False),
        (["private.txt"], {"quote_text": True}, True),
    ],
)
def test_a_local_corpus_is_quoted_only_on_request(corpus, report, expected):
    Path("private.txt").write_text("text")
    plan = Plan(load_study(DEFAULTS, {"study": "s", "report": report, "languages": {"hu": {"corpus": corpus}}}))
    assert plan.describe()["languages"]["hu"]["quote_text"] is expected


def test_init_replaces_no_file():
    files = {"study.schema.json": "mine", "profiles/slurm/config.yaml": "mine"}
    write_files(Path(), files)
    assert "Kept the existing study.schema.json" in CliRunner().invoke(app, ["init"]).stdout
    assert read_files(Path()).items() > files.items()

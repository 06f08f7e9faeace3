"""The command line on a small study of local files, without running it."""

import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from morphbench.cli import app
from morphbench.config.files import WORKFLOW
from morphbench.errors import UserError

STUDY = """study: mine
languages:
  no:
    corpus: данные/my text.txt
    datasets:
      reviews: {task: classification, train: train.csv, test: test.csv}
"""


def table(numbers, labels=("ja", "nei")):
    return "text,label\n" + "".join(f"tekst {number},{labels[number % len(labels)]}\n" for number in numbers)


@pytest.fixture
def check(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MORPHBENCH_MIRROR", raising=False)
    corpus = "".join(f"Dette er blå setning {number}.\n" for number in range(30))
    files = {
        "study.yaml": STUDY,
        "данные/my text.txt": corpus,
        "train.csv": table(range(20)),
        "test.csv": table(range(19, 30)),
    }

    def check(changes):
        for name, content in (files | changes).items():
            write(name, content)
        result = CliRunner().invoke(app, ["check"], catch_exceptions=False)
        return result.output

    return check


def test_check_says_what_will_run_and_what_will_not(check):
    output = check({})
    for part in (
        "no: 51 evaluations",
        "corpus: 180 tokens",
        "reviews (classification): train: 20, test: 11",
        "classes: nei (16), ja (15)",
        "warning: train and test overlap: 1 of 11",
        "left out: `lemma`: it needs lemmas",
        "left out: The tagging task",
        "No fault found",
    ):
        assert part in output


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"study.yaml": STUDY.replace("datasets", "dataset")}, "languages.no: unknown key `dataset`. Did you mean"),
        ({"study.yaml": STUDY.replace("train.csv", "trian.csv")}, "Did you mean `train.csv`"),
        ({"study.yaml": STUDY + "study: other"}, "study.yaml, line 7: `study` is given twice"),
        ({"study.yaml": STUDY.replace("  no:", "\tno:")}, "study.yaml, line 3: .*not tabs"),
        ({"study.yaml": STUDY.encode("cp1251")}, "Save it as UTF-8"),
        ({"study.yaml": ""}, "must hold keys"),
        ({"test.csv": "body,label\na,ja"}, "test.csv: no header has the columns"),
        ({"test.csv": table(range(9))}, "9 of 9 test sentences are also in train"),
        ({"test.csv": table([40], ["Ja."])}, "are the labels 'Ja.' and 'ja' one class"),
        ({"train.csv": table(range(20), ["ja"]), "test.csv": table([30], ["ja"])}, "train.csv: every label is 'ja'"),
        (
            {
                "study.yaml": STUDY.replace("test.csv", "test.csv, labels: {+1: good, -1: bad, 0: fair}"),
                "train.csv": table(range(20), ["+1", "-1", "0"]),
                "test.csv": table(range(20, 30), ["+1", "-1", "0"]),
            },
            r"the key '1' of `labels` matches no label. The nearest is '\+1'.*quotes",
        ),
        ({"данные/my text.txt": ""}, "my text.txt holds no text"),
        ({"данные/my text.txt": "bare noen ord"}, "my text.txt: no word occurs 5 times"),
        ({"данные/my text.txt": "en og samme setning\n" * 9}, "needs 20 distinct sentences"),
        (
            {"данные/my text.txt": b"ord\n" * 300_000 + b"bl\xe5\n", "test.csv": "<html>"},
            r"(?s)my text.txt, line 300001: .*`encoding`.*test.csv: this is a web page",
        ),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_check_names_each_fault(check, changes, message):
    with pytest.raises(UserError, match=message):
        check(changes)


def test_check_counts_entities_and_not_their_tokens(check):
    study = STUDY + "      names: {task: tagging, kind: ner, source: names.txt}\n"
    names = "".join(f"Ny B-LOC\nBy I-LOC\n{number} O\nOla B-PER\nKari B-PER\n\n" for number in range(20))
    assert "classes: PER (40), LOC (20)\n" in check({"study.yaml": study, "names.txt": names})


def test_check_reads_the_mirror_and_fetches_nothing(check):
    study = "mirror: mirror\n" + STUDY.replace(
        "test.csv", "{url: 'http://127.0.0.1:9/t.csv', sha256: " + "a" * 64 + "}"
    )
    assert "reviews (classification): not read" in check({"study.yaml": study, "mirror/other": ""})
    with pytest.raises(UserError, match=r"(?s)wrong checksum.*no header"):
        check({"study.yaml": study, "mirror/127.0.0.1:9/t.csv": "a,b"})


@pytest.mark.parametrize(
    "study",
    [
        STUDY.replace("\n", "\r\n").encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        STUDY.replace("данные/", "данные\\"),
        STUDY.replace("train.csv", unicodedata.normalize("NFD", "blå.csv")),
    ],
    ids=["notepad", "powershell", "backslash", "decomposed"],
)
def test_a_study_as_other_systems_save_it(check, study):
    assert check({"study.yaml": study, "blå.csv": table(range(20))}) == check({})


@pytest.fixture
def handed(tmp_path, monkeypatch):
    """The command line that Snakemake gets."""
    commands = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)
    monkeypatch.setattr(os, "execv", lambda _, command: commands.append(command))
    Path("study.yaml").write_text(STUDY, encoding="utf-8")

    def handed(*arguments):
        CliRunner().invoke(app, arguments)
        return commands.pop()

    return handed


def test_run_hands_snakemake_the_study_in_utf8_and_keeps_targets_apart(handed):
    Path("mine.yaml").write_text(STUDY, encoding="utf-16")
    Path("more.yaml").write_text("seeds: 1")
    command = handed("run", "-c", "2", "--configfile", "mine.yaml", "more.yaml", "download", "-n")
    *_, target, cores, two, dry, option, first, second = command
    assert [target, cores, two, dry, option] == ["download", "-c", "2", "-n", "--configfile"]
    assert [yaml.safe_load(Path(name).read_text()) for name in (first, second)] == [yaml.safe_load(STUDY), {"seeds": 1}]


@pytest.mark.parametrize("options", ["-j 2", "-j2", "--jobs=2", "-e slurm", "--executor slurm", "--profile p", "-k"])
def test_run_takes_all_cores_unless_the_options_say_where_jobs_run(handed, options):
    assert ("--cores" in handed("run", *options.split())) == (options == "-k")


def test_a_file_given_to_the_demo_is_laid_over_it(handed, tmp_path):
    (tmp_path / "more.yaml").write_text("seeds: 7")
    *_, option, first, second = handed("demo", "--configfile", "more.yaml")
    assert option == "--configfile"
    assert [yaml.safe_load(Path(name).read_bytes())["seeds"] for name in (first, second)] == [1, 7]


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", "import morphbench.cli"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pydantic", "snakemake", "torch", "yaml"}


def test_the_paper_study_is_planned_with_no_network(tmp_path, snakemake):
    study = yaml.safe_load((WORKFLOW / "config/paper.yaml").read_text(encoding="utf-8"))
    output = snakemake(tmp_path, study | {"seeds": 1}, "--dry-run")
    assert all(part in output for part in ("ruwiki-latest", "ft-big", "results/paper/report.html"))
    assert not (tmp_path / "downloads").exists()


def test_a_study_file_may_be_utf16_with_a_byte_order_mark(check):
    assert "No fault found" in check({"study.yaml": STUDY.encode("utf-16")})
    with pytest.raises(UserError, match="Save it as UTF-8"):
        check({"study.yaml": STUDY.encode("utf-16-le")})

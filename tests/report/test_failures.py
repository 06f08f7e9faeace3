"""The report through Snakemake, when a job fails."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

STUDY = {
    "study": "s",
    "seeds": 2,
    "text": {"shards": 1},
    "select": {"embeddings": ["good", "spoilt"], "tasks": ["similarity"]},
    "languages": {
        "no": {
            "corpus": "corpus.txt",
            "pretrained": {"good": "good.vec", "spoilt": "spoilt.vec"},
            "datasets": {"pairs": {"task": "similarity", "source": "pairs.tsv"}},
        }
    },
}
VECTORS = "hund 1 0\nkatt 1 0.1\nhus 0.5 1\ntak 0 1\n"


@pytest.fixture(scope="module")
def finished(tmp_path_factory, snakemake):
    folder = tmp_path_factory.mktemp("failures")
    (folder / "corpus.txt").write_text("en hund og en katt\net hus med et tak\n" * 50)
    (folder / "pairs.tsv").write_text("hund\tkatt\t9\nhus\ttak\t6\nhund\ttak\t1\n")
    for name in ("good", "spoilt"):
        (folder / f"{name}.vec").write_text(VECTORS)
    snakemake(folder, STUDY)
    return folder


def test_a_failed_job_leaves_a_report_of_the_rest_and_no_stale_score(finished, tmp_path, snakemake):
    folder = Path(shutil.copytree(finished, tmp_path / "copy"))
    results = folder / "results/s"
    (folder / "spoilt.vec").write_text("hund 1 0\nkatt 1\n")
    assert f"Partial report: {results}/partial/report.html" in snakemake(folder, STUDY, "-k", succeeds=False)
    assert (results / "no/outcomes/pairs/spoilt/seed1/about.json").exists()
    assert set(pd.read_csv(results / "partial/scores.csv").embedding) == {"good", "baseline"}
    assert pd.read_csv(results / "partial/tables/missing.csv").to_numpy().tolist() == [
        ["no", "pairs", "spoilt", "1, 2"]
    ]
    page = (results / "partial/report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("The run did not finish", "<td>spoilt</td>"))
    assert not [name for name in ("report.html", "scores.csv", "tables", "figures") if (results / name).exists()]

    (folder / "spoilt.vec").write_text(VECTORS)
    snakemake(folder, STUDY)
    assert (results / "scores.csv").read_text() == (finished / "results/s/scores.csv").read_text()
    assert not (results / "partial").exists()


def test_snakemakes_own_report_holds_the_tables_and_the_figures(finished, snakemake):
    snakemake(finished, STUDY, "--report", "workflow.html")
    page = (finished / "workflow.html").read_text(encoding="utf-8")
    assert all(name in page for name in ("report.html", "scores-pairs.csv", "scores-pairs.svg"))

import csv
import re
import resource
import shutil
from copy import deepcopy
from itertools import combinations
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import psutil
import pytest
from matplotlib.colors import to_rgb

from morphbench.planning.records import Run
from morphbench.report.claims import read_literature
from morphbench.report.entrants import COLOURS, CONTROL_COLOURS, entrants_of
from morphbench.report.findings import read_findings
from morphbench.report.page import write_report
from morphbench.report.partial import salvage
from morphbench.report.summary import answers, headline
from morphbench.statistics.scores import write_scores
from morphbench.store import read_json, save


@pytest.fixture(scope="module")
def page(made_up):
    return (made_up.folder / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def findings(made_up):
    return read_findings(made_up.run, "tr", made_up.folder)


def test_the_answer_names_the_best_its_equals_and_the_cheapest_of_them(findings, made_up):
    for answer in answers(findings):
        assert {answer.best, *answer.close} == {"fasttext", "morph"}
        assert (answer.cheapest, answer.seconds, answer.controls) == ("morph", 40, [])
    assert headline(findings).startswith("`fasttext` and `morph` are each best, or not shown to be worse")
    assert re.search(r"метки +\w+ +accuracy: \S+ +1 +morph", (made_up.folder / "summary.txt").read_text("utf-8"))


def test_a_control_is_never_the_answer_but_is_not_hidden(findings):
    board = findings.datasets["метки"]
    for name in ("fasttext", "morph", "surface", "skipgram"):
        board.scores["accuracy"][name] = board.scores["accuracy"][name]._replace(value=0.05)
        for control in ("random", "baseline"):
            board.comparisons["accuracy", control, name] = board.versus(name, control)._replace(verdict="better")
    answer = answers(findings)[1]
    assert answer.best not in ("random", "baseline")
    assert answer.controls == ["random", "baseline"]
    assert "On 1 of the datasets, the best is not shown to beat the trivial baseline." in headline(findings)


def test_scoring_keeps_few_files_open(made_up, tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (psutil.Process().num_fds() + 25, limits[1]))
    try:
        write_scores(made_up.run, tmp_path / "scores.csv", tmp_path / "comparisons.csv")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert (tmp_path / "scores.csv").read_bytes() == (made_up.folder / "scores.csv").read_bytes()


def test_the_tables_hold_the_scores(made_up, page):
    scores = pd.read_csv(made_up.folder / "scores.csv").query("dataset == 'метки'").set_index(["metric", "embedding"])
    table = pd.read_csv(made_up.folder / "tables/tr/scores-метки.csv").set_index("Embedding")
    expected = 100 * scores.loc["accuracy"].loc[table.index, ["value", "low", "high"]]
    np.testing.assert_allclose(table[["accuracy", "Low", "High"]], expected, rtol=1e-5)
    assert table.loc["fasttext", ["Against", "Verdict"]].tolist() == ["skipgram", "better"]
    assert f"{expected.low['morph']:.1f} to {expected.high['morph']:.1f}</td>" in page
    bands = pd.read_csv(made_up.folder / "tables/tr/frequency-метки.csv").set_index("Embedding")
    assert bands["unseen (400)"]["morph"] == pytest.approx(100 * scores.value["accuracy_unseen", "morph"])
    assert pd.read_csv(made_up.folder / "tables/tr/datasets.csv")["In corpus (%)"].tolist() == [2.5, 2.5]
    assert "one seed" not in page


def test_every_table_and_figure_is_linked_in_both_its_formats(made_up, page):
    linked = {unquote(link) for link in re.findall(r'href="((?:tables|figures)/[^"]*)"', page)}
    files = {str(path.relative_to(made_up.folder)) for path in made_up.folder.glob("[tf]*s/**/*.*")}
    assert linked == files
    for first, second in ((".csv", ".tex"), (".svg", ".pdf")):
        assert all(name.replace(first, second) in files for name in files)
    assert len([name for name in files if name.endswith(".pdf")]) == 9


def test_a_users_text_stays_text(made_up, page):
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    for path in (made_up.folder / "tables").rglob("*.csv"):
        with path.open(encoding="utf-8") as stream:
            assert not [cell for row in csv.reader(stream) for cell in row if cell.startswith("=")]
    assert "'=SUM(A1) (200)" in (made_up.folder / "tables/tr/sections-çekim_1.csv").read_text(encoding="utf-8")
    latex = (made_up.folder / "tables/tr/sections-çekim_1.tex").read_text(encoding="utf-8")
    assert all(text in latex for text in (r"a\_b\%", r"\$x\$", r"\textbackslash{}input\{", r"\toprule"))
    drawn = {element.text for element in ElementTree.parse(made_up.folder / "figures/tr/sections-çekim_1.svg").iter()}
    assert {f"{text} (200)" for text in made_up.hostile} < drawn


def test_an_embedding_keeps_its_colour(made_up, page):
    study = deepcopy(made_up.run.study)
    study["languages"]["tr"] |= {"embeddings": ["morph", "morph+finetune"], "finetuned": {"morph+finetune": "morph"}}
    entrants = entrants_of(Run(study, made_up.folder), "tr")
    assert entrants["morph+finetune"].finetuned
    assert set(re.findall(r'--c:(#\w+)">morph<', page)) == {entrants["morph"].colour, entrants["morph+finetune"].colour}
    for figure in ("scores-метки", "frequency-метки", "top-n-çekim_1", "cost-time"):
        assert entrants["morph"].colour in (made_up.folder / f"figures/tr/{figure}.svg").read_text(encoding="utf-8")


# Machado, Oliveira and Fernandes's matrices for full protanopia, deuteranopia and tritanopia.
SIGHTS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]
TO_XYZ = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


@pytest.mark.parametrize("sight", SIGHTS)
def test_the_colours_stay_apart_for_the_colour_blind(sight):
    rgb = np.array([to_rgb(colour) for colour in COLOURS + CONTROL_COLOURS])
    linear = np.where(rgb < 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(TO_XYZ @ np.clip(sight @ linear.T, 0, 1))
    lab = np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])
    assert min(np.linalg.norm(a - b) for a, b in combinations(lab, 2)) > 12


def test_a_partial_report_uses_the_seeds_that_finished(made_up, tmp_path):
    results = shutil.copytree(made_up.folder, tmp_path / "results")
    cells = [f"метки/morph/seed{seed}" for seed in (2, 3)] + ["метки/baseline"]
    unfinished = [*(results / "tr/outcomes" / cell for cell in cells), *results.glob("tr/outcomes/çekim_1/*/seed*")]
    salvage(made_up.run.study, results, [*unfinished, results / "tr/vocabulary", results / "tr/corpus"])
    scores = pd.read_csv(results / "partial/scores.csv").groupby(["dataset", "embedding"]).seeds.first()
    assert scores["метки"].to_dict() == {"fasttext": 3, "morph": 1, "random": 3, "skipgram": 3, "surface": 3}
    assert list(scores["çekim_1"].index) == ["baseline"]
    page = (results / "partial/report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("1 of 3 seeds", "Cells with missing results: 7."))


def test_a_control_that_is_not_beaten_shows_while_its_claim_is_closed(made_up, tmp_path, monkeypatch):
    literature = read_literature()
    test = literature.claims[0].tests[0].model_copy(update={"these": ["fasttext"], "control": "morph"})
    literature.claims[:] = [literature.claims[0].model_copy(update={"tests": [test]})]
    monkeypatch.setattr("morphbench.report.page.read_literature", lambda: literature)
    results = shutil.copytree(made_up.folder, tmp_path / "results")
    write_report(Run(made_up.run.study, results), results, results)
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "supported (morph not beaten)" in re.search(r'(?s)class="claim">\s*<summary>.*?</summary>', page)[0]
    assert pd.read_csv(results / "tables/claims.csv").tr.tolist() == ["supported (morph not beaten)"]


def test_a_study_with_nothing_to_score_says_so(made_up, tmp_path):
    results = shutil.copytree(made_up.folder, tmp_path / "results")
    study = deepcopy(made_up.run.study)
    study["languages"]["tr"] |= {"datasets": ["метки"], "cells": []}
    save(results / "tr/outcomes/метки/baseline", units=np.zeros((0, 1), int))
    run = Run(study, results)
    write_scores(run, results / "scores.csv", results / "comparisons.csv")
    write_report(run, results, results)
    page = (results / "report.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("No embedding was scored.", "not scored: no test items"))


def test_an_embedding_without_coverage_is_never_best_and_a_large_overlap_is_beside_the_score(made_up, tmp_path):
    results = shutil.copytree(made_up.folder, tmp_path / "results")
    for directory in (path.parent for path in results.glob("tr/outcomes/метки/**/about.json")):
        about = read_json(directory / "about.json")
        about["notes"]["of those, in the corpus"] = 150
        save(directory, about=about, covered=np.full(1200, directory.parent.name not in ("fasttext", "morph")))
    run = Run(made_up.run.study, results)
    write_scores(run, results / "scores.csv", results / "comparisons.csv")
    write_report(run, results, results)
    summary = (results / "summary.txt").read_text(encoding="utf-8")
    assert re.search(r"метки +(surface|skipgram) .*75% of its test sentences are in the corpus", summary)
    assert re.search("cannot be best: (fasttext, morph|morph, fasttext)", summary)
    page = (results / "report.html").read_text(encoding="utf-8")
    assert re.search(r'accuracy: [\d.]+</small><small class="warning">75% of its test sentences', page)

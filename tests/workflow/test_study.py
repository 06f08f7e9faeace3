"""A small study on generated Turkish, run once through Snakemake and then examined."""

import pickle
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import morphbench
from morphbench.corpus.arrays import Corpus
from morphbench.datasets.dataset import Dataset
from morphbench.datasets.prepare import Tools, prepare
from morphbench.morphology.word_types import WordTypes
from morphbench.planning.provenance import read_record
from morphbench.statistics.metrics import Outcomes
from morphbench.store import Stored, read_json
from morphbench.tasks.evaluate import evaluate

TRAINED = ["surface", "fasttext", "morph", "derived-aligned", "lemma-suffix-mean", "sentencepiece"]


@pytest.fixture(scope="module")
def score(results):
    return pd.read_csv(results / "scores.csv").set_index(["dataset", "metric", "embedding"]).value.sort_index()


def test_every_cell_has_a_score_inside_its_interval(results):
    scores = pd.read_csv(results / "scores.csv")
    assert " ".join(scores.columns) == "language embedding task dataset metric value low high items coverage seeds"
    assert scores.task.nunique() == 6
    assert len(scores.groupby(["embedding", "dataset"])) == 9 * 9 - 1
    assert scores.notna().all().all()
    main = scores[scores.metric.isin(["accuracy", "f1", "top1", "spearman", "perplexity"])]
    assert main.value.between(main.low, main.high).all()


@pytest.mark.parametrize("name", TRAINED)
def test_trained_embeddings_beat_random_ones(score, name):
    for cell in [("pos", "coarse_accuracy"), ("topic", "accuracy"), ("pairs", "spearman")]:
        assert score[cell][name] > score[cell]["random"] + 0.05
    assert score["lm", "perplexity"][name] < score["lm", "perplexity"]["baseline"]


def test_subwords_beat_whole_words_on_unseen_forms(score):
    unseen = score["pos", "accuracy_unseen"]
    assert min(unseen["fasttext"], unseen["morph"], unseen["lemma-suffix-mean"]) > unseen["surface"] + 0.1
    assert score["ner", "f1"]["fasttext"] > score["ner", "f1"]["random"] + 0.1


def test_the_other_tables(results):
    measured = pd.read_csv(results / "morphology.csv").set_index("metric").value
    assert set(measured.index) == {"lemma_accuracy", "feats_accuracy", "boundary_f1", "word_accuracy"}
    assert measured.min() > 0.8
    costs = pd.read_csv(results / "costs.csv")
    assert " ".join(costs.columns[:7]) == "rule language embedding seed seconds threads peak_mb"
    assert {"surface", "lemma"} < set(costs.embedding[costs.rule == "train"])
    assert (costs[["seconds", "peak_mb"]] > 0).all().all()
    comparisons = pd.read_csv(results / "comparisons.csv").set_index(["dataset", "embedding", "other"])
    assert comparisons.verdict["topic", "surface", "baseline"] == "better"


def test_the_report_is_one_honest_file(results, score):
    page = (results / "report.html").read_text(encoding="utf-8")
    assert "The data is synthetic" in page
    assert "one seed" in page
    assert read_json(results / "encoders/bert.json")["revision"] in page
    assert f">{100 * score['ner', 'f1']['fasttext']:.1f}</td>" in page
    assert "<script>" not in page
    assert {url[:10] for url in re.findall(r'src="([^"]*)', page)} == {"data:image"}


@pytest.mark.parametrize("name", ["surface", "fasttext", "morph"])
@pytest.mark.gensim
def test_the_reports_neighbours_and_answers_are_gensims(results, name):
    neighbours, unknown, answers = read_json(results / "examples.json")["tr"]["replies"][name]
    keyed = morphbench.load(results / f"tr/embeddings/{name}/seed1").to_gensim()
    assert neighbours == [word for word, _ in keyed.most_similar("okulda", topn=5)]
    assert answers == [word for word, _ in keyed.most_similar(["kitaplar", "okul"], ["kitap"], topn=5)]
    assert unknown is None or name != "surface"
    assert ", ".join(neighbours) in (results / "tables/tr/neighbours.csv").read_text(encoding="utf-8")


def test_the_report_shows_analyses_and_what_a_derived_embedding_costs(results):
    analyses = pd.read_csv(results / "tables/tr/analyses.csv").set_index("From")
    assert analyses.loc["probe word", ["Word", "Lemma", "Morphs"]].iloc[0].tolist() == ["okulda", "okul", "okul · da"]
    assert "sentence 1" in analyses.index
    cost = pd.read_csv(results / "tables/tr/cost.csv").set_index("Embedding")
    jobs = pd.read_csv(results / "costs.csv").eval("seconds = seconds - startup_seconds")
    made = jobs.query("rule in ['train', 'derive']").set_index("embedding").seconds
    rules = jobs.groupby("rule").seconds.sum()
    analyser = rules[["train_analyser", "analyse_forms", "disambiguate", "readings"]].sum()
    expected = {
        "surface": made["surface"],
        "sentencepiece": made["sentencepiece"] + rules["pieces"],
        "derived-aligned": made[["derived-aligned", "lemma", "surface"]].sum() + analyser,
    }
    assert dict(cost["Training (s)"][list(expected)]) == pytest.approx(expected, abs=0.1)
    assert np.isnan(cost["Training (s)"]["bert"])
    assert (cost["Size (MB)"] > 0).all()


@pytest.mark.parametrize("name", TRAINED)
def test_a_copied_embedding_gives_the_vectors_that_tasks_got(results, tmp_path, name):
    original = morphbench.load(results / f"tr/embeddings/{name}/seed1")
    shutil.copytree(original.folder, tmp_path / "copy")
    words = Dataset(results / "tr/datasets/syntactic")
    expected, _ = original.encode(WordTypes.stored(words))
    capitalised = [word.replace("i", "İ").upper() for word in words.words]
    np.testing.assert_allclose(morphbench.load(tmp_path / "copy").vectors(capitalised), expected, atol=1e-6)


@pytest.mark.parametrize("name", ["lemma-suffix-mean", "derived-aligned"])
def test_a_word_has_one_vector_whether_its_analysis_is_stored_or_made(results, name):
    embedding = morphbench.load(results / f"tr/embeddings/{name}/seed1")
    stored = embedding.vectors(embedding.words)
    assert (embedding.vectors([*embedding.words, "qqq"])[:-1] == stored).all()
    assert (pickle.loads(pickle.dumps(embedding)).vectors(embedding.words) == stored).all()


def test_the_language_models_inputs_do_not_depend_on_later_words(results, tmp_path):
    folder = results / "tr"
    corpus, tools = (
        Corpus(folder / "corpus"),
        (Stored(folder / "vocabulary"), folder / "analyser", folder / "segmenter"),
    )
    # The form is an accusative before a verb, and a possessive after a genitive or before a postposition.
    continuations = [["gördü", "."], ["için", "geldi"], ["çok", "büyük"]]
    sentences = [["Öğretmen", "evi", *rest] for rest in continuations]
    corpus.held_out = {"dev": sentences, "test": sentences}
    settings = {"task": "lm", "max_train": 5, "max_words": 20, "targets": 50, "min_count": 5}
    prepare("lm", settings, Tools(corpus, *tools), tmp_path)
    for dataset in (Dataset(tmp_path), Dataset(folder / "datasets/lm")):
        assert len(set(dataset.forms)) == len(dataset.forms)
    assert len({tuple(row[:2]) for row in Dataset(tmp_path).tokens[-12:].reshape(3, 4)}) == 1
    in_context = Dataset(folder / "datasets/ner")
    assert len(set(in_context.forms)) < len(in_context.forms)


def test_an_encoder_gets_names_with_their_capitals(results):
    vocabulary, questions = Stored(results / "tr/vocabulary"), Dataset(results / "tr/datasets/semantic")
    assert {"Ankara", "Türkiye"} <= set(questions.forms) <= set(vocabulary.forms)
    assert "ankara" in questions.words


def test_the_language_model_has_the_same_targets_under_every_embedding(results):
    first, *others = (Outcomes(results / f"tr/outcomes/lm/{name}/seed1").gold for name in TRAINED)
    assert all((gold == first).all() for gold in others)


@pytest.mark.parametrize(("dataset", "field"), [("pos", "predicted"), ("semantic", "ranks")])
def test_scaling_an_embedding_changes_no_outcome(results, tmp_path, dataset, field):
    scaled = Path(shutil.copytree(results / "tr/embeddings/surface/seed1", tmp_path / "scaled"))
    np.save(scaled / "matrix.npy", np.load(scaled / "matrix.npy") * 16)
    settings = read_record(results / f"tr/outcomes/{dataset}/surface/seed1")["settings"]
    inputs = {"dataset": results / "tr/datasets" / dataset, "vocabulary": results / "tr/vocabulary"}
    for name, folder in {"before": results / "tr/embeddings/surface/seed1", "after": scaled}.items():
        evaluate(inputs | {"embedding": folder}, settings, 1, tmp_path / name)
    assert (getattr(Outcomes(tmp_path / "before"), field) == getattr(Outcomes(tmp_path / "after"), field)).all()


def test_a_second_run_does_nothing(results, snakemake, config):
    assert "Nothing to be done" in snakemake(results.parents[1], config)

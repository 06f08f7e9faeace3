"""Each CUDA path against the CPU. `make test-gpu` runs these."""

import csv
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from morphbench.config.methods import Recipe, Training
from morphbench.embeddings.embedding import unit_length
from morphbench.embeddings.encoder import Encoder
from morphbench.embeddings.native.checkpoint import Checkpoint
from morphbench.embeddings.native.trainer import train
from morphbench.embeddings.units import Splitter
from morphbench.embeddings.views import Materials, build_view
from morphbench.ragged import offsets_of
from morphbench.synthetic.files import write_language
from morphbench.tasks.heads import Classifier, LanguageModel, Tagger, TokenTagger
from morphbench.tasks.vectors import Vectors

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize("units", [["word"], ["word", "ngrams"]], ids="+".join)
@pytest.mark.parametrize("objective", ["cbow", "skipgram"])
def test_the_trainer_learns_the_same_similarities(build_corpus, defaults, tmp_path, objective, units):
    generator = np.random.default_rng(0)
    # Words are numbers on a circle, and a sentence draws from a short arc of it.
    numbers = (generator.integers(2000, size=(100_000, 1)) + generator.integers(40, size=(100_000, 10))) % 2000
    names = np.array(["".join(letters) for letters in generator.choice(list("abcdefghijklmnop"), (2000, 7))])
    corpus = build_corpus("\n".join(map(" ".join, names[numbers].tolist())))
    view = build_view(Recipe(units=units), (1, None), Materials(corpus.folder), Splitter((3, 4)))
    cosines = []
    for device in ("cpu", "cuda"):
        training = Training(**defaults["training"] | {"dim": 100, "epochs": 5, "threads": 1, "device": device})
        rows = train(view, objective, training, 1, Checkpoint(tmp_path / device))
        vectors = unit_length(np.add.reduceat(rows[view.inputs.rows], view.inputs.offsets[:-1]))
        cosines.append((vectors @ vectors.T).ravel())
    assert np.corrcoef(*cosines)[0, 1] > 0.9


@pytest.mark.parametrize("finetune", [False, True])
@pytest.mark.parametrize("model", [Classifier, Tagger, TokenTagger, LanguageModel])
def test_a_task_model_has_the_same_loss_gradients_and_predictions(defaults, monkeypatch, model, finetune):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    generator = np.random.default_rng(0)
    lengths = np.sort(generator.integers(1, 20, 30))[::-1]
    dataset = SimpleNamespace(offsets=offsets_of(lengths))
    table = generator.standard_normal((50, 32), np.float32)
    vectors = Vectors(table, np.ones(50, bool), generator.integers(50, size=lengths.sum()))
    settings = defaults["tasks"]["lm"] | defaults["tasks"]["tagging"] | {"dropout": 0, "finetune": finetune}
    options = {"counts": np.arange(1, 301)} if model is LanguageModel else {"classes": 300}
    options |= {"labels": generator.integers(300, size=lengths.sum()), "settings": settings}
    items = np.arange(len(lengths))
    results = []
    for device in map(torch.device, ("cpu", "cuda")):
        torch.manual_seed(0)
        head = model(dataset, vectors, items, device, **options).to(device)
        loss = head.loss(items)
        gradients = torch.autograd.grad(loss, [*head.parameters(), *[head.table] * finetune])
        with torch.no_grad():
            results.append([loss, *(gradient.to_dense() for gradient in gradients), head.predict(items)[1].float()])
    for expected, actual in zip(*results, strict=True):
        assert actual.dtype == torch.float32
        assert (actual.cpu() - expected).norm() <= 0.005 * expected.norm()


def test_the_encoder_gives_the_same_vectors(tiny_encoder):
    sentences = [["sokaklarda", "ev", "var"], ["su"], ["Ali", "geldi"] * 40]
    expected, actual = (Encoder(tiny_encoder, device).encode_sentences(sentences)[0] for device in ("cpu", "cuda"))
    cosines = (unit_length(expected.astype(np.float32)) * unit_length(actual.astype(np.float32))).sum(axis=1)
    assert cosines.min() > 0.999


@pytest.mark.parametrize(
    ("device", "expected_rules"), [("auto", {"encode_dataset"}), ("cuda", {"encode_dataset", "train", "evaluate"})]
)
def test_a_study_records_the_jobs_that_ran_on_the_gpu(snakemake, tiny_encoder, tmp_path, device, expected_rules):
    write_language(tmp_path / "data", "tr", 30_000)
    topic = {"task": "classification", "source": "data/topic.csv"}
    study = {
        "study": "s",
        "seeds": 1,
        "text": {"held_out": 20, "shards": 1},
        "training": {"dim": 32, "epochs": 2, "device": device},
        "embeddings": {"bert": {"model": str(tiny_encoder)}},
        "select": {"embeddings": ["fasttext", "bert"], "tasks": ["classification"]},
        "tasks": {"classification": {"epochs": 1, "max_train": 100}},
        "languages": {"xx": {"corpus": "data/corpus.txt", "datasets": {"topic": topic}}},
    }
    snakemake(tmp_path, study)
    with (tmp_path / "results/s/costs.csv").open() as stream:
        rules = {row["rule"] for row in csv.DictReader(stream) if row["device"] == torch.cuda.get_device_name()}
    assert rules == expected_rules
    assert torch.cuda.get_device_name() in (tmp_path / "results/s/report.html").read_text(encoding="utf-8")

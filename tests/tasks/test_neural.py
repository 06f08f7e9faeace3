from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy

from morphbench.datasets.dataset import DEV, TEST, TRAIN
from morphbench.embeddings.embedding import unit_length
from morphbench.errors import UserError
from morphbench.hardware import choose_device
from morphbench.ragged import offsets_of
from morphbench.tasks import supervised
from morphbench.tasks.fitting import fit, predict
from morphbench.tasks.heads import LanguageModel, Tagger, sample_targets
from morphbench.tasks.neural import fit_and_predict
from morphbench.tasks.vectors import Vectors

CPU = torch.device("cpu")
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]
SETTINGS = {
    "epochs": 6,
    "patience": 3,
    "min_gain": 0.001,
    "weight_decay": 0.0,
    "crf_states": 256,
    "sampled_targets": 512,
    "finetune_factor": 10,
    "learning_rate": 0.02,
    "batch_tokens": 64,
    "hidden": 24,
    "dropout": 0.05,
    "radius": 1,
    "capitals": False,
}


def toy(task):
    """Six words. A tag is the word before, a class is the first word, and for `lm` the words count upward."""
    random = np.random.default_rng(10)
    lengths = random.integers(2, 8, 500)
    offsets = offsets_of(lengths)
    tokens = random.integers(6, size=offsets[-1])
    labels = np.roll(tokens, 1)
    labels[offsets[:-1]] = 0
    if task == "lm":
        labels = tokens = np.arange(offsets[-1]) % 6
    dataset = SimpleNamespace(
        about={"task": task, "kind": None},
        forms=list("abcdeF"),
        words=list("abcdef"),
        counts=np.arange(6),
        tokens=tokens,
        offsets=offsets,
        labels=tokens[offsets[:-1]] if task == "classification" else labels,
        label_names=list("0123456"),
        label_counts=np.ones(6),
        roles=np.repeat([TRAIN, DEV, TEST], [400, 50, 50])[None],
    )
    return dataset, Vectors(unit_length(random.normal(size=(6, 16)).astype(np.float32)), np.ones(6, bool), tokens)


def outcome_of(dataset, vectors, device="cpu", **changes):
    predictor = partial(fit_and_predict, vectors=vectors, settings=SETTINGS | changes, device=device, seed=1)
    return supervised.run(dataset, vectors, predictor)


@pytest.mark.parametrize("task", ["tagging", "classification"])
def test_models_learn_on_a_cpu_without_bfloat16(task, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    outcome = outcome_of(*toy(task))
    assert (outcome["predicted"] == outcome["gold"]).mean() > 0.95


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("task", ["tagging", "classification"])
def test_models_learn_from_context(task, device):
    outcome = outcome_of(*toy(task), device)
    assert (outcome["predicted"] == outcome["gold"]).mean() > 0.95


@pytest.mark.parametrize("device", DEVICES)
def test_the_language_model_learns_the_next_word_but_cannot_see_it(device):
    outcome = outcome_of(*toy("lm"), device)
    opening = np.diff(outcome["units"][:, 0], prepend=-1) > 0
    assert outcome["losses"][~opening].mean() < 0.1
    assert outcome["losses"][opening].mean() == pytest.approx(np.log(6), abs=0.2)


def test_contextual_vectors_are_tagged_token_by_token():
    dataset, vectors = toy("tagging")
    table = vectors.table[dataset.labels]
    outcome = outcome_of(dataset, Vectors(table, np.ones(len(table), bool), np.arange(len(table)), contextual=True))
    assert (outcome["predicted"] == outcome["gold"]).all()


def test_the_capital_flag_tells_equal_vectors_apart():
    dataset, vectors = toy("tagging")
    dataset.labels, vectors.table[5] = (dataset.tokens == 5).astype(int), vectors.table[4]
    plain, flagged = (outcome_of(dataset, vectors, capitals=capitals) for capitals in (False, True))
    assert (plain["predicted"] == plain["gold"]).mean() < 0.9
    assert (flagged["predicted"] == flagged["gold"]).all()


def test_test_labels_change_no_prediction_and_an_unseen_one_is_wrong():
    dataset, vectors = toy("tagging")
    before = outcome_of(dataset, vectors, epochs=2)
    dataset.labels[dataset.offsets[450] :] = 6
    after = outcome_of(dataset, vectors, epochs=2)
    assert (after["predicted"] == before["predicted"]).all()
    assert not (after["predicted"] == after["gold"]).any()


def test_test_labels_change_neither_the_dev_scores_nor_the_chosen_epoch(capsys):
    dataset, vectors = toy("classification")
    runs = []
    for labels in (dataset.labels[450:].copy(), 6):
        dataset.labels[450:] = labels
        runs.append((outcome_of(dataset, vectors, learning_rate=0.002)["predicted"].tolist(), capsys.readouterr().out))
    assert runs[0] == runs[1]
    assert len({line.split()[-1] for line in runs[0][1].splitlines()}) > 2


@pytest.mark.parametrize(
    ("scores", "epochs", "best"), [([0.1, 0.5, 0.4, 0.5, 0.3, 0.9], 5, 1), ([0.5, 0.5002, 0.5006, 0.5004, 0.9], 4, 2)]
)
def test_training_stops_after_its_patience_and_returns_to_the_best_epoch(scores, epochs, best):
    dataset, vectors = toy("tagging")
    head, states = Tagger(dataset, vectors, np.arange(40), CPU, labels=dataset.labels, classes=6, settings=SETTINGS), []

    def dev_score():
        states.append(head.output.weight.detach().clone())
        return scores[len(states) - 1]

    assert len(fit(head, np.arange(40), dev_score, SETTINGS, 1)) == epochs
    assert torch.equal(head.output.weight, states[best])


def test_a_model_that_diverges_is_an_error():
    head = language_model(*toy("lm"))
    with pytest.raises(UserError, match="learning_rate"):
        fit(head, np.arange(40), lambda: np.nan, SETTINGS, 1)


def test_rare_tags_that_share_a_state_are_still_told_apart():
    outcome = outcome_of(*toy("tagging"), crf_states=2)
    assert (outcome["predicted"] == outcome["gold"]).mean() > 0.95


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("task", ["tagging", "classification", "lm"])
def test_fine_tuning_makes_up_for_poor_vectors(task, device):
    dataset, vectors = toy(task)
    # Two clusters of three words that only fine-tuning can pull apart.
    vectors.table[:] = np.array([0, 1e-4, 2e-4, 1, 1 + 1e-4, 1 + 2e-4])[:, None]
    given = vectors.table.copy()
    frozen, tuned = (outcome_of(dataset, vectors, device, finetune=flag) for flag in (False, True))
    if task == "lm":
        assert tuned["losses"].mean() < frozen["losses"].mean() - 0.05
    else:
        assert (frozen["predicted"] == frozen["gold"]).mean() < 0.6
        assert (tuned["predicted"] == tuned["gold"]).mean() > 0.95
    assert (vectors.table == given).all()


def test_words_that_share_a_vector_still_share_it_when_fine_tuned():
    dataset, vectors = toy("tagging")
    dataset.labels, vectors.table[5] = (dataset.tokens == 5).astype(int), vectors.table[4]
    outcome = outcome_of(dataset, vectors, finetune=True)
    assert (outcome["predicted"] == outcome["gold"]).mean() < 0.9


def test_two_adjacent_entities_are_not_one():
    dataset = SimpleNamespace(offsets=np.array([0, 2]), labels=np.array([0, 0]), label_names=["B-LOC", "I-LOC"])
    assert supervised.span_counts(dataset, np.array([0]), np.array([0, 1])).tolist() == [[0, 1, 2]]


def language_model(dataset, vectors, **changes):
    options = {"labels": dataset.labels, "counts": dataset.label_counts, "settings": SETTINGS | changes}
    return LanguageModel(dataset, vectors, np.arange(400), CPU, **options)


def test_the_language_models_loss_and_gradients_are_those_of_torchs_rnn(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    dataset, vectors = toy("lm")
    head, items = language_model(dataset, vectors).eval(), np.argsort(-np.diff(dataset.offsets))[::100]
    expected = 0
    for item in items:
        tokens = np.arange(*dataset.offsets[item : item + 2])
        states, _ = head.rnn(head.embed(np.array([-1, *tokens[:-1]])))
        expected += cross_entropy(head.output(states), torch.tensor(dataset.labels[tokens]), reduction="sum")
    loss = head.loss(items)
    assert [loss.item(), head.predict(items)[1].sum().item()] == pytest.approx([expected.item()] * 2)
    ours, stock = (torch.autograd.grad(value / 2, list(head.parameters())) for value in (loss, expected))
    torch.testing.assert_close(ours, stock)


def test_a_sample_of_targets_sums_like_all_of_them():
    torch.manual_seed(0)
    counts, values, wanted = 1000 / torch.arange(1, 301), torch.rand(300), torch.tensor([0, 7, 250])
    samples = [sample_targets(wanted, counts, 64) for _ in range(2000)]
    assert all(sample[:3].equal(wanted) and len(sample.unique()) == 64 for sample, _ in samples)
    sums = [values[sample] @ weights for sample, weights in samples]
    assert np.mean(sums) == pytest.approx(values.sum().item(), rel=0.015)


def test_the_sampled_loss_is_close_to_the_full_one(monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    torch.manual_seed(0)
    dataset, vectors = toy("lm")
    dataset.labels, dataset.label_counts = dataset.labels * 100, 1 / np.arange(1, 1001)
    head, items = language_model(dataset, vectors, sampled_targets=100).eval(), np.array([3])
    sampled = [head.loss(items).item() for _ in range(100)]
    assert len(set(sampled)) > 1
    assert np.mean(sampled) == pytest.approx(head.predict(items)[1].sum().item(), rel=0.002)


def test_a_sentences_losses_do_not_depend_on_its_batch():
    dataset, vectors = toy("lm")
    head, size = language_model(dataset, vectors), len(dataset.labels)
    alone = sum(predict(head, np.array([at]), size) for at in range(20))
    np.testing.assert_allclose(predict(head, np.arange(20), size), alone, atol=0.02)


def test_dropout_drops_its_share_and_keeps_the_mean():
    head = language_model(*toy("lm"), dropout=0.25)
    dropped, again = (head.drop(torch.ones(50_000, 8)) for _ in range(2))
    assert ((dropped == 0) & (again == 0)).float().mean() == pytest.approx(0.25**2, abs=0.01)
    np.testing.assert_allclose((dropped == 0).float().mean(0), 0.25, atol=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


def test_baselines():
    dataset, _ = toy("tagging")
    dataset.labels = dataset.tokens % 2
    outcome = supervised.run(dataset, None, supervised.baseline)
    assert (outcome["predicted"] == outcome["gold"]).all()
    assert supervised.run(toy("lm")[0], None, supervised.baseline)["losses"] == pytest.approx(np.log(6))


def test_asking_for_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device("auto") == CPU
    with pytest.raises(UserError, match="no usable GPU"):
        choose_device("cuda")

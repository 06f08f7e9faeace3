import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import morphbench
from morphbench.embeddings.native import checkpoint
from morphbench.embeddings.native.checkpoint import Checkpoint
from morphbench.embeddings.native.cpu import CpuBackend, hot_rows, new_buffers
from morphbench.embeddings.native.kernel import BLOCK, train_batch
from morphbench.embeddings.native.model import new_model
from morphbench.embeddings.native.sampling import GAP, USES, draw
from morphbench.embeddings.native.schedule import schedule
from morphbench.embeddings.native.text import alias_table, new_text
from morphbench.embeddings.native.trainer import train
from morphbench.embeddings.train import train_embedding
from morphbench.embeddings.views import Materials
from morphbench.errors import UserError

SEED = np.uint64(1)


def obvious_batch(inputs, outputs, view, batch, size, window, cbow, rate):
    """The kernel's update, a position at a time."""

    def bag(t):
        return view.inputs.take(batch.items[t : t + 1]).rows

    def learn(contexts, targets):
        for block in range(0, len(targets), BLOCK):
            places = [k for k in range(block, min(block + BLOCK, len(targets))) if k == 0 or targets[k] != targets[0]]
            rows = targets[places]
            steps = rate * ((np.array(places) == 0) - 1 / (1 + np.exp(-contexts @ outputs[rows].T)))
            change = steps @ outputs[rows]
            np.add.at(outputs, rows, steps.T @ contexts)
            contexts = contexts + change
        return contexts

    vectors, first = np.zeros((size, inputs.shape[1])), {}
    for t in range(-window, size + window):
        if t + window < size:
            vectors[t + window] = first[t + window] = inputs[bag(t + window)].mean(axis=0)
        if 0 <= t < size:
            around = [c for c in range(batch.first[t], batch.last[t] + 1) if c != t]
            contexts = vectors[around].mean(axis=0, keepdims=True) if cbow else vectors[around]
            vectors[around] += learn(contexts, batch.targets[t]) - contexts
        if t - window >= 0:
            np.add.at(inputs, bag(t - window), vectors[t - window] - first[t - window])


@pytest.mark.parametrize("cbow", [True, False])
@pytest.mark.parametrize(("negatives", "window"), [(5, 5), (1, 1), (13, 8)])
def test_the_kernel_matches_the_obvious_update(view, settings, randomise, cbow, negatives, window):
    training = settings(negatives=negatives, window=window)
    model, unit_rows = new_model(view, training, cbow, 0)
    start, outputs = randomise(model, 20).rows.copy(), len(view.counts)
    # The obvious update has a row for each unit, where the kernel has one for several.
    assert len(set(unit_rows)) < len(unit_rows)
    expected = start[unit_rows].astype(float), start[:outputs].astype(float)
    scratch, batch = new_buffers(model, negatives, 1000)
    size = draw(new_text(view, training), 0, 20, window, SEED, batch)
    train_batch(model, scratch, batch, size, np.float32(0.05))
    obvious_batch(*expected, view, batch, size, window, cbow, 0.05)
    assert np.abs(model.rows - start)[outputs:].max() > 0.1
    np.testing.assert_allclose(model.rows[unit_rows], expected[0], atol=2e-3)
    np.testing.assert_allclose(model.rows[:outputs], expected[1], atol=2e-3)
    assert not model.rows[:, 20:].any()


def test_the_kernel_is_right_on_a_cpu_without_wide_vectors(tmp_path):
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_the_kernel_matches_the_obvious_update"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "6 passed" in done.stdout, done.stdout


def test_draws_follow_word2vec(view, settings):
    training = settings(sample=0.01)
    _, batch = new_buffers(new_model(view, training, True, 0)[0], 5, len(view.tokens))
    long_sentences = new_text(view, training)._replace(sentences=np.array([0, len(view.tokens)]))
    size = draw(long_sentences, 0, 1, 5, SEED, batch)
    share = view.counts / view.counts.sum()
    kept = np.minimum(1, (np.sqrt(share / 0.01) + 1) * 0.01 / share)
    np.testing.assert_allclose(np.bincount(batch.items[:size]) / view.counts, kept, atol=0.05)
    drawn = np.bincount(batch.targets[:size, 1:].ravel()) / (5 * size)
    np.testing.assert_allclose(drawn, share**0.75 / (share**0.75).sum(), atol=0.01)
    radii = (batch.last[:size] - np.arange(size))[:-5]
    np.testing.assert_allclose(np.bincount(radii) / len(radii), [0] + [0.2] * 5, atol=0.02)


def test_windows_stay_inside_their_sentence(view, settings):
    _, batch = new_buffers(new_model(view, settings(), True, 0)[0], 5, len(view.tokens))
    size = draw(new_text(view, settings()), 0, len(view.offsets) - 1, 5, SEED, batch)
    lengths = np.diff(view.offsets)
    sentence = np.repeat(np.arange(len(lengths)), np.where(lengths > 1, lengths, 0))
    assert size == len(sentence)
    assert (sentence[batch.first[:size]] == sentence).all()
    assert (sentence[batch.last[:size]] == sentence).all()


def test_the_alias_table_is_exact():
    weights = np.random.default_rng(1).pareto(1, 500)
    thresholds, others = alias_table(weights).T
    own = thresholds / 2.0**32
    np.testing.assert_allclose((own + np.bincount(others, 1 - own, 500)) / 500, weights / weights.sum(), atol=1e-9)


def test_a_negative_returns_only_outside_the_window(view, settings):
    text = new_text(view, settings())
    text = text._replace(alias=alias_table(np.ones(10**5)))
    _, batch = new_buffers(new_model(view, settings(), True, 0)[0], 5, 3000)
    size = draw(text, 0, 300, 5, SEED, batch)
    negatives = batch.targets[:size, 1:]
    assert len(np.unique(negatives)) == pytest.approx(negatives.size / USES, rel=0.1)
    assert all((negatives[gap:] == negatives[:-gap]).mean() < 0.01 for gap in range(1, GAP))


def test_each_epoch_covers_the_text_once_at_a_falling_rate(view, settings):
    first, second = (schedule(view.offsets, settings(epochs=2), 1, epoch) for epoch in (0, 1))
    for pieces in (first, second):
        sentences = np.concatenate([np.arange(*ends) for ends in zip(pieces.starts, pieces.stops, strict=True)])
        assert sorted(sentences) == list(range(len(view.offsets) - 1))
    assert (first.starts != second.starts).any()
    rates = np.concatenate([first.rates, second.rates])
    np.testing.assert_allclose(rates, np.linspace(0.025, 0, len(rates)), atol=0.0015)


def test_one_thread_and_one_seed_give_the_same_bits(view, settings, tmp_path):
    runs = [("first", 1), ("again", 1), ("other", 2)]
    first, again, other = (
        train(view, "skipgram", settings(epochs=2), seed, Checkpoint(tmp_path / name)) for name, seed in runs
    )
    assert (first == again).all()
    assert not (first == other).all()


def test_a_threads_copies_of_hot_rows_are_merged_halfway(view, settings, randomise):
    training = settings(threads=8)
    text = new_text(view, training)
    hot, one_piece = hot_rows(text, 8), schedule(view.offsets, training, 1, 0)
    one_piece = one_piece._make(column[:1] for column in one_piece)
    alone, shared = (randomise(new_model(view, training, False, 0, 8 * hot)[0], 20) for _ in range(2))
    start = alone.rows.copy()
    list(CpuBackend(text, alone, settings()).run_epoch(one_piece))
    list(CpuBackend(text, shared, training).run_epoch(one_piece))
    assert 0 < hot <= len(view.counts)
    assert hot_rows(text, 1) == 0
    assert np.abs(alone.rows[:hot] - start[:hot]).max() > 0.1
    np.testing.assert_allclose(shared.rows[:hot], (alone.rows[:hot] + start[:hot]) / 2, atol=1e-6)
    np.testing.assert_array_equal(shared.rows[hot : -8 * hot], alone.rows[hot : -8 * hot])


def test_text_past_two_billion_tokens_trains_as_it_does_at_the_start(view, settings, tmp_path):
    # A sparse file: the first two billion tokens take no room.
    tokens = np.lib.format.open_memmap(tmp_path / "tokens.npy", "w+", np.int32, (2**31 + len(view.tokens),))
    tokens[2**31 :] = view.tokens
    models = []
    for placed in (view, replace(view, tokens=tokens, offsets=view.offsets + 2**31)):
        model, pieces = new_model(placed, settings(), True, 0)[0], schedule(view.offsets, settings(), 1, 0)
        list(CpuBackend(new_text(placed, settings()), model, settings()).run_epoch(pieces))
        models.append(model.matrix)
    assert (models[0] == models[1]).all()
    assert models[0][0] != 0


class TestCheckpoints:
    @pytest.fixture
    def epochs_run(self, monkeypatch):
        """Records each epoch, and dies once, in the third."""
        ran = []
        run_epoch = CpuBackend.run_epoch

        def run(*arguments):
            ran.append(arguments)
            yield from run_epoch(*arguments)
            if len(ran) == 3:
                raise KeyboardInterrupt

        monkeypatch.setattr(checkpoint, "INTERVAL", 0)
        monkeypatch.setattr(CpuBackend, "run_epoch", run)
        return ran

    def test_a_killed_job_resumes_to_the_same_bits(self, view, settings, tmp_path, epochs_run):
        def job(name):
            made = {"recipe": {}, "training": settings(epochs=4).model_dump(exclude={"threads"})}
            return train_embedding(made, Materials(tmp_path / "corpus0/corpus"), 1, 1, tmp_path / name)

        with pytest.raises(KeyboardInterrupt):
            job("seed1")
        (saved,) = tmp_path.glob(".seed1.checkpoint/*/2-*.npy")
        saved.rename(saved.with_name("2-600.npy"))
        shutil.rmtree(tmp_path / "seed1")
        assert job("seed1") == 600
        assert len(epochs_run) == 3 + 2
        assert not list(tmp_path.glob(".*"))
        assert job("whole") == 0
        assert (tmp_path / "seed1/matrix.npy").read_bytes() == (tmp_path / "whole/matrix.npy").read_bytes()

    @pytest.mark.parametrize("change", ["text", "rate", "seed", "objective"])
    def test_another_training_starts_afresh(self, view, settings, tmp_path, epochs_run, change):
        with pytest.raises(KeyboardInterrupt):
            train(view, "cbow", settings(epochs=4), 1, Checkpoint(tmp_path / "c"))
        train(
            replace(view, tokens=view.tokens[::-1]) if change == "text" else view,
            "skipgram" if change == "objective" else "cbow",
            settings(epochs=4, learning_rate=0.02 if change == "rate" else 0.025),
            2 if change == "seed" else 1,
            Checkpoint(tmp_path / "c"),
        )
        assert len(epochs_run) == 3 + 4


def test_words_too_short_for_any_ngram_are_passed_over(build_corpus, settings, tmp_path):
    materials = Materials(build_corpus("uzun kelime , uzun kelime o\n" * 20).folder)
    made = {"recipe": {"units": ["ngrams"]}, "training": settings(ngrams=(4, 6)).model_dump(exclude={"threads"})}
    train_embedding(made, materials, 1, 1, tmp_path / "embedding")
    assert sorted(morphbench.load(tmp_path / "embedding").words) == ["kelime", "uzun"]
    made["training"]["ngrams"] = (9, 9)
    with pytest.raises(UserError, match="Check `ngrams`"):
        train_embedding(made, materials, 1, 1, tmp_path / "other")

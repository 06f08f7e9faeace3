"""The GPU trainer. Without a GPU, its kernel runs in Triton's interpreter."""

import os
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from morphbench.embeddings.native import checkpoint
from morphbench.embeddings.native.checkpoint import Checkpoint
from morphbench.embeddings.native.gpu_sampling import BatchSampler
from morphbench.embeddings.native.model import new_model
from morphbench.embeddings.native.schedule import schedule
from morphbench.embeddings.native.text import new_text
from morphbench.embeddings.native.trainer import train
from morphbench.errors import UserError

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
MAJOR_CAPABILITY = torch.cuda.get_device_capability()[0] if DEVICE.type == "cuda" else 9
if DEVICE.type == "cpu":
    os.environ["TRITON_INTERPRET"] = "1"
gpu = pytest.importorskip("morphbench.embeddings.native.gpu", reason="Triton is for Linux")


@pytest.fixture(autouse=True)
def use_test_device(monkeypatch):
    monkeypatch.setattr(gpu, "choose_device", lambda _: DEVICE)
    monkeypatch.setattr(gpu, "PROGRAMS_PER_MULTIPROCESSOR", 1)
    properties = SimpleNamespace(major=MAJOR_CAPABILITY, multi_processor_count=1)
    cuda = SimpleNamespace(get_device_properties=lambda _: properties)
    monkeypatch.setattr(gpu, "torch", SimpleNamespace(**vars(torch) | {"cuda": cuda}))


def sample_epoch(view, training, is_cbow=True):
    """Return the model, the row of each unit, the schedule, the batch, and the item at each of its positions."""
    text = new_text(view, training)
    model, unit_rows = new_model(view, training, is_cbow, 0)
    work_chunks = schedule(view.offsets, training, 1, 0)
    batch = BatchSampler(text, model, DEVICE).sample_batch(work_chunks)
    return model, unit_rows, work_chunks, batch, np.argsort(text.outputs)[batch.targets.cpu().numpy()]


def compute_reference_update(rows, bags, batch, centres, is_cbow, negative_count, learning_rate):
    """Return the update of all rows for one tile, computed one pair at a time."""
    update = np.zeros_like(rows)
    for centre in centres:
        window = [
            index for index in range(batch.window_firsts[centre], batch.window_lasts[centre] + 1) if index != centre
        ]
        pool = [row for row in batch.negatives[centres] if row != batch.targets[centre]]
        for contexts in [window] if is_cbow and window else [[index] for index in window]:
            predictor = np.mean([rows[bags[index]].mean(axis=0) for index in contexts], axis=0)
            outputs = np.array([batch.targets[centre], *pool])
            errors = learning_rate * ((np.arange(len(outputs)) == 0) - 1 / (1 + np.exp(-rows[outputs] @ predictor)))
            errors[1:] *= negative_count / len(centres)
            np.add.at(update, outputs, np.outer(errors, predictor))
            np.add.at(update, np.concatenate([bags[index] for index in contexts]), errors @ rows[outputs])
    return update


@pytest.mark.parametrize("is_cbow", [True, False])
@pytest.mark.parametrize(("negative_count", "window", "dim", "major"), [(5, 5, 70, 9), (13, 20, 16, 9), (2, 12, 16, 7)])
def test_the_kernel_matches_the_reference(view, settings, randomise, is_cbow, negative_count, window, dim, major):
    if major == 9 and MAJOR_CAPABILITY < 8:
        pytest.skip("this GPU has too little shared memory")
    block_sizes = gpu.choose_block_sizes(major)
    training = settings(negatives=negative_count, window=window, dim=dim)
    model, unit_rows, _, batch, items = sample_epoch(view, training, is_cbow)
    sentence_starts = batch.window_firsts.unique()
    sentence_starts = sentence_starts[batch.window_firsts[sentence_starts] == sentence_starts]
    learning_rates = torch.tensor([0.03, 1, 0.015], device=DEVICE)
    batch = batch._replace(work_chunk_offsets=sentence_starts[[0, 12, 12, 15]], learning_rates=learning_rates)
    initial = randomise(model, dim).rows
    damping = np.random.default_rng(1).uniform(0.5, 1, len(initial)).astype(np.float32)
    matrix = torch.tensor(initial, device=DEVICE)
    options = {"model": model, "negative_count": negative_count, "block_sizes": block_sizes}
    gpu.launch_kernel(matrix, torch.tensor(damping, device=DEVICE), batch, **options)

    # The reference has a row for every unit, where the model shares rows between equivalent units.
    output_count = len(view.counts)
    model_rows = np.concatenate([np.arange(output_count), unit_rows])
    expected = initial[model_rows].astype(float)
    batch = batch._make(tensor.cpu().numpy() for tensor in batch)
    offsets = batch.work_chunk_offsets
    bags = [output_count + view.inputs.take(items[index : index + 1]).rows for index in range(offsets[-1])]
    centre_count = block_sizes["TILE"] - 2 * window
    for start, stop, learning_rate in zip(offsets[:-1], offsets[1:], batch.learning_rates, strict=True):
        for first_centre in range(start, stop, centre_count):
            centres = np.arange(first_centre, min(stop, first_centre + centre_count))
            update = compute_reference_update(expected, bags, batch, centres, is_cbow, negative_count, learning_rate)
            expected += damping[model_rows, None] * update
    assert offsets[1] > centre_count
    assert np.abs(expected - initial[model_rows])[output_count:].max() > 0.05
    np.testing.assert_allclose(matrix.cpu().numpy()[model_rows], expected, atol=3e-3)


def test_sampling_follows_word2vec(view, settings):
    *_, batch, items = sample_epoch(view, settings(sample=0.01))
    frequencies = view.counts / view.counts.sum()
    keep_probabilities = np.minimum(1, (np.sqrt(frequencies / 0.01) + 1) * 0.01 / frequencies)
    np.testing.assert_allclose(np.bincount(items) / view.counts, keep_probabilities, atol=0.05)
    noise = batch.negatives.bincount().cpu().numpy() / len(items)
    np.testing.assert_allclose(noise, frequencies**0.75 / (frequencies**0.75).sum(), atol=0.012)


def test_windows_stay_inside_their_sentence_and_work_chunks_keep_their_text(view, settings):
    _, _, work_chunks, batch, items = sample_epoch(view, settings(window=2))
    batch = batch._make(tensor.cpu().numpy() for tensor in batch)
    ranges = list(zip(work_chunks.starts, work_chunks.stops, strict=True))
    sentences = np.concatenate([np.arange(*bounds) for bounds in ranges])
    sentence_ids = np.repeat(sentences, np.diff(view.offsets)[sentences])
    positions = np.arange(len(items))
    assert (sentence_ids[batch.window_firsts] == sentence_ids).all()
    assert (sentence_ids[batch.window_lasts] == sentence_ids).all()
    has_full_window = sentence_ids[2:] == sentence_ids[:-2]
    assert (batch.window_lasts - positions)[:-2][has_full_window].mean() == pytest.approx(1.5, abs=0.03)
    assert (positions - batch.window_firsts)[2:][has_full_window].mean() == pytest.approx(1.5, abs=0.03)
    for actual, (start, stop) in zip(np.split(items, batch.work_chunk_offsets[1:-1]), ranges, strict=True):
        assert (actual == view.items.take(view.tokens[view.offsets[start] : view.offsets[stop]]).rows).all()


def test_only_contended_rows_are_damped(view, settings):
    model, unit_rows, _, batch, _ = sample_epoch(view, settings())
    demand = new_text(view, settings()).demand
    assert (gpu.compute_damping(batch, demand, len(model.rows), 1) == 1).all()
    factors = gpu.compute_damping(batch, demand, len(model.rows), 1000 * gpu.MAX_CONCURRENT_UPDATES).cpu().numpy()
    np.testing.assert_allclose(factors[unit_rows[:12]], 0.001 * view.counts.sum() / view.counts, rtol=1e-4)


def test_the_text_streams_in_batches_and_checkpoints_hold_the_devices_matrix(view, settings, tmp_path, monkeypatch):
    targets = []

    def launch_kernel(matrix, damping, batch, **_):
        targets.append(batch.targets.cpu())
        matrix += 1

    monkeypatch.setattr(gpu, "check_kernel", lambda *_, **__: None)
    monkeypatch.setattr(gpu, "launch_kernel", launch_kernel)
    monkeypatch.setattr(gpu, "WORK_CHUNKS_PER_PROGRAM", 3)
    monkeypatch.setattr(checkpoint, "INTERVAL", 0)
    rows = train(view, "cbow", settings(device="cuda", epochs=2), 1, Checkpoint(tmp_path / "c"))
    assert max(map(len, targets)) < len(view.tokens) / 3
    assert (torch.cat(targets).bincount().numpy() == 2 * view.counts).all()
    np.testing.assert_allclose(rows, len(targets), atol=0.06)
    (saved,) = tmp_path.glob("c/*/2-*.npy")
    np.testing.assert_allclose(np.load(saved), len(targets), atol=0.06)


@pytest.mark.parametrize("is_cbow", [True, False])
def test_a_kernel_that_differs_from_the_cpu_stops_training(view, settings, monkeypatch, is_cbow):
    training = settings(device="cuda")
    text = new_text(view, training)
    model, _ = new_model(view, training, is_cbow, 0)
    gpu.GpuBackend(text, model, training)
    launch_kernel = gpu.launch_kernel

    def launch_faulty_kernel(matrix, damping, batch, **options):
        launch_kernel(matrix, damping, batch._replace(negatives=batch.negatives // 2), **options)

    monkeypatch.setattr(gpu, "launch_kernel", launch_faulty_kernel)
    with pytest.raises(UserError, match="differs from the CPU's"):
        gpu.GpuBackend(text, model, training)


def test_a_window_wider_than_a_tile_is_refused(view, settings, tmp_path):
    with pytest.raises(UserError, match=r"`window` is at most (24|12)"):
        train(view, "cbow", settings(device="cuda", window=25), 1, Checkpoint(tmp_path / "c"))


COMPILE = """
import sys
import triton
from triton.backends.compiler import GPUTarget
from morphbench.embeddings.native.gpu import COMPILER_OPTIONS, choose_block_sizes, train_work_chunks

types = "*fp32 *fp32 *fp16 *i32 *i32 *i32 *fp32 *i32 *i32 *i32 *i32 *i32 *fp32 i32 i32 fp32".split()
alignments = {(index,): [["tt.divisibility", 16]] for index, name in enumerate(types) if name[0] == "*"}
for is_cbow in (True, False):
    constants = {"CBOW": is_cbow, "WIDTH": 304, **choose_block_sizes(int(sys.argv[1]) // 10)}
    signature = dict(zip(train_work_chunks.arg_names, types + ["constexpr"] * len(constants), strict=True))
    source = triton.compiler.ASTSource(train_work_chunks, signature, constants, alignments)
    kernel = triton.compile(source, GPUTarget("cuda", int(sys.argv[1]), 32), COMPILER_OPTIONS)
    assert kernel.asm["cubin"]
    print(kernel.metadata.shared)
"""


@pytest.mark.system
@pytest.mark.parametrize(("capability", "max_shared_kib"), [(75, 64), (80, 163), (90, 227), (100, 227)])
def test_the_kernel_compiles_and_fits_in_shared_memory(tmp_path, capability, max_shared_kib):
    environment = os.environ | {"TRITON_INTERPRET": "0", "TRITON_CACHE_DIR": str(tmp_path)}
    output = subprocess.check_output([sys.executable, "-c", COMPILE, str(capability)], env=environment)
    assert max(map(int, output.split())) <= max_shared_kib * 1024

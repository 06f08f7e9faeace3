"""The loop over epochs, on either device."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from tqdm import tqdm

from morphbench.config.methods import Training
from morphbench.embeddings.native.checkpoint import Checkpoint
from morphbench.embeddings.native.cpu import CpuBackend, hot_rows
from morphbench.embeddings.native.model import Model, new_model
from morphbench.embeddings.native.schedule import Schedule, schedule
from morphbench.embeddings.native.text import Text, new_text
from morphbench.embeddings.views import View
from morphbench.errors import UserError
from morphbench.store import Stored, appending

_ROWS_AT_ONCE = 500


class Backend(Protocol):
    """Trains a `Model` on one device."""

    def run_epoch(self, schedule: Schedule) -> Iterator[int]:
        """Train on the work chunks of `schedule`, and periodically yield how many are done."""

    def read_rows(self, row_count: int) -> np.ndarray:
        """Return the first `row_count` rows of the matrix, after all training so far."""


def create_backend(text: Text, model: Model, training: Training) -> Backend:
    if training.device != "cuda":
        return CpuBackend(text, model, training)
    from morphbench.embeddings.native.gpu import GpuBackend

    return GpuBackend(text, model, training)


def train(view: View, objective: str, training: Training, seed: int, checkpoint: Checkpoint) -> np.ndarray:
    """The rows of the view's units. With one thread, one seed gives the same bits each time, resumed or not."""
    text = new_text(view, training)
    token_count = int(view.offsets[-1])
    spare_count = hot_rows(text, training.threads) * training.threads
    model, unit_rows = new_model(view, training, objective == "cbow", seed, spare_count)
    row_count = len(model.rows) - spare_count
    identity = [*text, *model[1:], seed, dict(training) | {"threads": None}]
    first_epoch = checkpoint.restore(model.rows[:row_count], identity)
    backend = create_backend(text, model, training)
    total = token_count * training.epochs
    with tqdm(total=total, initial=token_count * first_epoch, unit=" words", unit_scale=True) as progress:
        for epoch in range(first_epoch, training.epochs):
            work_chunks = schedule(text.sentences, training, seed, epoch)
            for done_count in backend.run_epoch(work_chunks):
                progress.update(int((epoch + done_count / len(work_chunks.starts)) * token_count) - progress.n)
            if not np.isfinite(backend.read_rows(1)).all():
                raise UserError(f"Training diverged in epoch {epoch + 1}. Lower `learning_rate`.")
            if checkpoint.is_due():
                checkpoint.save(backend.read_rows(row_count), epoch + 1)
    rows = backend.read_rows(row_count)
    # By way of a file, since a row for every unit would more than double the peak of memory.
    with appending(checkpoint.folder / "units.npy", np.float32, len(unit_rows), training.dim) as add:
        for start in range(0, len(unit_rows), _ROWS_AT_ONCE):
            add(rows[unit_rows[start : start + _ROWS_AT_ONCE], : training.dim])
    return Stored(checkpoint.folder).units

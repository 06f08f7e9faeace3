"""Training on a GPU. The matrix stays on the device for all epochs, and the text streams through it in batches."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor
from triton.errors import TritonError

from morphbench.config.methods import Training
from morphbench.embeddings.native.gpu_check import check_kernel
from morphbench.embeddings.native.gpu_kernel import train_work_chunks
from morphbench.embeddings.native.gpu_sampling import BatchSampler, DeviceBatch
from morphbench.embeddings.native.model import Model
from morphbench.embeddings.native.schedule import Schedule
from morphbench.embeddings.native.text import Text
from morphbench.errors import UserError
from morphbench.hardware import choose_device

BLOCK_SIZES = {"TILE": 64, "COLUMN_BLOCK": 64, "ENTRY_BLOCK": 64}
SMALL_BLOCK_SIZES = {"TILE": 32, "COLUMN_BLOCK": 64, "ENTRY_BLOCK": 32}
"""These fit the 64 KiB of shared memory of a GPU before compute capability 8."""
COMPILER_OPTIONS = {"num_warps": 8, "num_stages": 1, "maxnreg": 255, "enable_fp_fusion": True}
PROGRAMS_PER_MULTIPROCESSOR = 1
WORK_CHUNKS_PER_PROGRAM = 16
"""In one batch: about 4 million tokens on an H100."""
MAX_CONCURRENT_UPDATES = 32
"""How many updates of one row may be under way at once at their full size. docs/trainer.md gives the reason."""


def choose_block_sizes(major_capability: int) -> dict[str, int]:
    return BLOCK_SIZES if major_capability >= 8 else SMALL_BLOCK_SIZES


def compute_damping(batch: DeviceBatch, output_demand: np.ndarray, row_count: int, concurrent_count: int) -> Tensor:
    """Return a factor (row_count,) for each row's updates, with `concurrent_count` positions trained at once.

    None of those sees the others' updates. Their updates of a frequent row all make the same correction, so the sum
    would overshoot many times over.
    """
    demand = torch.bincount(batch.entry_rows, minlength=row_count).float() / max(1, len(batch.targets))
    demand[: len(output_demand)] = torch.from_numpy(output_demand)
    return (MAX_CONCURRENT_UPDATES / (concurrent_count * demand)).clamp_(max=1)


def launch_kernel(
    matrix: Tensor,
    damping: Tensor,
    batch: DeviceBatch,
    *,
    model: Model,
    negative_count: int,
    block_sizes: dict[str, int],
    program_count: int = 1,
) -> None:
    """Start training `matrix` (row_count, width) on `batch`, and return without waiting for it."""
    width = matrix.shape[1]
    train_work_chunks[(program_count,)](
        matrix,
        damping,
        matrix.new_empty((program_count, block_sizes["TILE"], width), dtype=torch.float16),
        *batch,
        len(batch.learning_rates),
        model.window,
        float(negative_count),
        model.cbow,
        width,
        **block_sizes,
        **COMPILER_OPTIONS,
    )


class GpuBackend:
    def __init__(self, text: Text, model: Model, training: Training) -> None:
        device = choose_device("cuda")
        properties = torch.cuda.get_device_properties(device)
        block_sizes = choose_block_sizes(properties.major)
        # A quarter of a tile is left for its centres.
        max_window = 3 * block_sizes["TILE"] // 8
        if model.window > max_window:
            raise UserError(f"`window` is at most {max_window} on this GPU, not {model.window}. Set `device: auto`.")
        self._centre_count = block_sizes["TILE"] - 2 * model.window
        self._max_program_count = PROGRAMS_PER_MULTIPROCESSOR * properties.multi_processor_count
        self._launch = partial(launch_kernel, model=model, negative_count=training.negatives, block_sizes=block_sizes)
        self._output_demand = text.demand
        self._host_rows = model.rows
        self._damping: Tensor | None = None
        try:
            check_kernel(self._launch, device, model, self._centre_count, training.negatives)
            self._sampler = BatchSampler(text, model, device)
            self._matrix = torch.tensor(model.rows, device=device)
        except (TritonError, RuntimeError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise UserError(f"The GPU trainer could not start ({cause}). Set `device: auto` to use the CPU.") from error

    def run_epoch(self, schedule: Schedule) -> Iterator[int]:
        work_chunk_count = len(schedule.starts)
        program_count = min(self._max_program_count, work_chunk_count)
        batch_size = program_count * WORK_CHUNKS_PER_PROGRAM
        for start in range(0, work_chunk_count, batch_size):
            # This batch's tokens are gathered on the host while the previous batch's kernel runs.
            batch = self._sampler.sample_batch(Schedule(*(column[start : start + batch_size] for column in schedule)))
            if self._damping is None:
                concurrent_count = program_count * self._centre_count
                self._damping = compute_damping(batch, self._output_demand, len(self._matrix), concurrent_count)
            self._launch(self._matrix, self._damping, batch, program_count=program_count)
            yield start
        yield work_chunk_count

    def read_rows(self, row_count: int) -> np.ndarray:
        rows = self._host_rows[:row_count]
        torch.from_numpy(rows).copy_(self._matrix[:row_count])
        return rows

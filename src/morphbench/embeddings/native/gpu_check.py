"""A comparison of one GPU update with the CPU's. The kernel is compiled on the user's machine, for the user's GPU."""

from collections.abc import Callable

import torch
from torch import Tensor

from morphbench.embeddings.native.gpu_sampling import DeviceBatch
from morphbench.embeddings.native.model import Model
from morphbench.errors import UserError

_ROW_COUNT = 256
_MAX_RELATIVE_ERROR = 0.02
"""Float16 operands account for about 0.001."""


def _compute_update(matrix: Tensor, batch: DeviceBatch, is_cbow: bool, negative_count: int) -> Tensor:
    """Return the update of `matrix` (row_count, width) for a `batch` that fills at most one tile."""
    positions = torch.arange(len(batch.targets))
    identity = torch.eye(len(positions))
    in_window = (positions >= batch.window_firsts[:, None]) & (positions <= batch.window_lasts[:, None])
    contexts = in_window * (1 - identity)  # (centres, positions)
    members = contexts if is_cbow else identity  # (predictors, positions)
    pairs = identity * contexts.any(1) if is_cbow else contexts.T  # (predictors, centres)
    entry_members = members[:, batch.entry_positions]
    predictors = (entry_members * batch.entry_shares) @ matrix[batch.entry_rows] / members.sum(1, True).clamp(min=1)

    output_rows = torch.cat([batch.targets, batch.negatives])
    negative_weights = pairs @ (batch.targets[:, None] != batch.negatives).float() * negative_count / len(positions)
    probabilities = (predictors @ matrix[output_rows].T).sigmoid()
    errors = torch.cat([pairs, 0 * pairs], 1) - torch.cat([pairs, negative_weights], 1) * probabilities
    update = torch.zeros_like(matrix).index_add_(0, output_rows, errors.T @ predictors)
    return update.index_add_(0, batch.entry_rows, entry_members.T @ errors @ matrix[output_rows])


def _draw_batch(position_count: int, window: int, generator: torch.Generator) -> DeviceBatch:
    """Return one sentence whose positions have bags of three random rows, at learning rate 1."""

    def draw_rows(count: int) -> Tensor:
        return torch.randint(_ROW_COUNT, (count,), generator=generator, dtype=torch.int32)

    positions = torch.arange(position_count, dtype=torch.int32)
    return DeviceBatch(
        entry_offsets=3 * torch.arange(position_count + 1, dtype=torch.int32),
        entry_positions=positions.repeat_interleave(3),
        entry_rows=draw_rows(3 * position_count),
        entry_shares=torch.full((3 * position_count,), 1 / 3),
        window_firsts=(positions - window).clamp(min=0),
        window_lasts=(positions + window).clamp(max=position_count - 1),
        targets=draw_rows(position_count),
        negatives=draw_rows(position_count),
        work_chunk_offsets=torch.tensor([0, position_count], dtype=torch.int32),
        learning_rates=torch.ones(1),
    )


def check_kernel(
    launch: Callable[[Tensor, Tensor, DeviceBatch], None],
    device: torch.device,
    model: Model,
    position_count: int,
    negative_count: int,
) -> None:
    """Raise `UserError` unless `launch(matrix, damping, batch)` updates a random matrix as the CPU does."""
    generator = torch.Generator().manual_seed(0)
    width = model.rows.shape[1]
    matrix = torch.randn((_ROW_COUNT, width), generator=generator) / width**0.25
    batch = _draw_batch(position_count, model.window, generator)
    expected = _compute_update(matrix, batch, model.cbow, negative_count)
    updated = matrix.to(device, copy=True)
    launch(updated, updated.new_ones(_ROW_COUNT), DeviceBatch(*(tensor.to(device) for tensor in batch)))
    relative_error = float((updated.cpu() - matrix - expected).norm() / expected.norm())
    if not relative_error < _MAX_RELATIVE_ERROR:
        raise UserError(
            f"The GPU kernel's update differs from the CPU's by a relative error of {relative_error:.3g}, so training "
            "was not started. Set `device: auto` to train on the CPU, or try another version of Triton."
        )

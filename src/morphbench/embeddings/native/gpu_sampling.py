"""The random choices of training on a GPU: subsampling, window sizes and negatives."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from morphbench import ragged
from morphbench.embeddings.native.model import Model
from morphbench.embeddings.native.schedule import Schedule
from morphbench.embeddings.native.text import Text


class DeviceBatch(NamedTuple):
    """Work chunks after subsampling. A position is a retained item, and an entry is one row of a position's bag."""

    entry_offsets: Tensor  # (position_count + 1,)
    entry_positions: Tensor  # (entry_count,)
    entry_rows: Tensor  # (entry_count,)
    entry_shares: Tensor  # (entry_count,)
    window_firsts: Tensor  # (position_count,)
    window_lasts: Tensor  # (position_count,), inclusive
    targets: Tensor  # (position_count,)
    negatives: Tensor  # (position_count,)
    work_chunk_offsets: Tensor  # (work_chunk_count + 1,)
    learning_rates: Tensor  # (work_chunk_count,)


def _expand_rows(offsets: Tensor, rows: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Select `rows` of a ragged array. Return each value's index, its index in `rows`, and the new offsets."""
    starts = offsets[rows]
    sizes = offsets[rows + 1] - starts
    new_offsets = torch.nn.functional.pad(sizes.cumsum(0, dtype=torch.int32), (1, 0))
    owners = torch.repeat_interleave(sizes)
    indices = (starts - new_offsets[:-1])[owners]
    indices += torch.arange(len(owners), dtype=torch.int32, device=owners.device)
    return indices, owners, new_offsets


class BatchSampler:
    """Holds the look-up tables of `text` and `model` on `device`. The tokens stay on the host."""

    def __init__(self, text: Text, model: Model, device: torch.device) -> None:
        self._text = text
        self._window = model.window
        self._device = device
        self._item_offsets = self._upload(text.item_offsets)
        self._items = self._upload(text.items[:, 0])
        self._keep_probabilities = self._upload((text.items[:, 1] + 1.0) / 2**32)
        self._outputs = self._upload(text.outputs)
        self._alias_thresholds = self._upload((text.alias[:, 0] + 1.0) / 2**32)
        self._alias_rows = self._upload(text.alias[:, 1])
        self._bag_offsets = self._upload(model.bag_offsets)
        self._bag_rows = self._upload(model.bag_rows)
        self._bag_shares = self._upload(model.bag_shares)

    def _upload(self, array: np.ndarray) -> Tensor:
        dtype = np.float32 if array.dtype.kind == "f" else np.int32
        return torch.from_numpy(np.require(array, dtype, ["C", "W"])).to(self._device)

    def sample_batch(self, schedule: Schedule) -> DeviceBatch:
        """Subsample the work chunks of `schedule`, and draw a window and a negative for each position."""
        text = self._text
        # All host work comes before the first transfer, which waits for the previous batch's kernel.
        token_ranges = zip(text.sentences[schedule.starts], text.sentences[schedule.stops], strict=True)
        tokens = np.concatenate([text.tokens[start:stop] for start, stop in token_ranges])
        sentence_counts = schedule.stops - schedule.starts
        sentences = ragged.positions(schedule.starts, sentence_counts)
        token_offsets = ragged.offsets_of(text.sentences[sentences + 1] - text.sentences[sentences])
        generator = torch.Generator(self._device).manual_seed(int(schedule.seeds[0]))

        def draw_fractions(count: int) -> Tensor:
            return torch.rand(count, generator=generator, device=self._device)

        def draw_integers(limit: int, count: int) -> Tensor:
            return torch.randint(limit, (count,), generator=generator, device=self._device, dtype=torch.int32)

        item_indices, token_indices, _ = _expand_rows(self._item_offsets, self._upload(tokens))
        retained = (draw_fractions(len(item_indices)) < self._keep_probabilities[item_indices]).nonzero()[:, 0]
        items = self._items[item_indices[retained]]
        sentence_offsets = torch.searchsorted(token_indices[retained], self._upload(token_offsets), out_int32=True)
        sentence_ids = torch.repeat_interleave(sentence_offsets.diff(), output_size=len(items))

        positions = torch.arange(len(items), dtype=torch.int32, device=self._device)
        radii = 1 + draw_integers(self._window, len(items))
        alias_indices = draw_integers(len(self._alias_rows), len(items))
        keeps_index = draw_fractions(len(items)) < self._alias_thresholds[alias_indices]
        bag_indices, entry_positions, entry_offsets = _expand_rows(self._bag_offsets, items)
        return DeviceBatch(
            entry_offsets=entry_offsets,
            entry_positions=entry_positions,
            entry_rows=self._bag_rows[bag_indices],
            entry_shares=self._bag_shares[bag_indices],
            window_firsts=torch.maximum(positions - radii, sentence_offsets[sentence_ids]),
            window_lasts=torch.minimum(positions + radii, sentence_offsets[sentence_ids + 1] - 1),
            targets=self._outputs[items],
            negatives=torch.where(keeps_index, alias_indices, self._alias_rows[alias_indices]),
            work_chunk_offsets=sentence_offsets[self._upload(ragged.offsets_of(sentence_counts))],
            learning_rates=self._upload(schedule.rates),
        )

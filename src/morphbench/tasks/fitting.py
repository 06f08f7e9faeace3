"""The one training loop of all neural tasks."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from morphbench import ragged
from morphbench.datasets.dataset import Dataset
from morphbench.errors import UserError
from morphbench.hardware import has_bfloat16
from morphbench.tasks.vectors import Vectors

_FEWEST_STEPS = 32
"""Small sets get smaller batches, so that an epoch, and so the patience, is still worth something."""
_PREDICTION_TOKENS = 2048
_MASKS = 2**18


def _standardised(table: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Each dimension with mean 0 and variance 1 over the `seen` rows.

    Subword and encoder vectors share a long common direction, which would only slow their models down.
    """
    weights = (np.bincount(seen, minlength=len(table)) / len(seen)).astype(np.float32)
    centred = table - weights @ table
    spread = np.sqrt(np.einsum("r,rd,rd->d", weights, centred, centred))
    return centred / np.where(spread > 1e-5, spread, 1)


class Head(nn.Module):
    """A task's model. Its methods take sentence numbers, longest sentence first."""

    def __init__(
        self, dataset: Dataset, vectors: Vectors, train: np.ndarray, device: torch.device, *, settings: dict[str, Any]
    ) -> None:
        super().__init__()
        self.dropout, self.noise = settings["dropout"], torch.empty(0)
        self.device, self.offsets, self.lengths = device, dataset.offsets, np.diff(dataset.offsets)
        self.dim = vectors.table.shape[1]
        # On a GPU, autocast would run the LSTM in float16, which needs loss scaling.
        self.dtype = torch.bfloat16 if device.type == "cpu" and has_bfloat16(device) else torch.float32
        table = _standardised(vectors.table, vectors.rows[ragged.take(self.offsets, train)[0]])
        table = np.vstack([table, np.zeros_like(table[:1])])
        # Fine-tuning takes steps that bfloat16 would round away.
        tuned = settings.get("finetune", False)
        self.table: Tensor
        self.register_buffer("table", torch.from_numpy(table).to(device, torch.float32 if tuned else self.dtype), tuned)
        self.table.requires_grad_(tuned)
        self.rows = np.append(vectors.rows, len(vectors.table))

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def embed(self, tokens: np.ndarray) -> Tensor:
        """The vectors of tokens; token -1 is padding, and zero."""
        rows = self.tensor(self.rows[tokens])
        return nn.functional.embedding(rows, self.table, padding_idx=-1, sparse=True).to(self.dtype)

    def grid(self, items: np.ndarray) -> np.ndarray:
        """Token numbers, as steps x sentences."""
        steps = np.arange(self.lengths[items[0]])[:, None]
        return np.where(steps < self.lengths[items], self.offsets[items] + steps, -1)

    def drop(self, values: Tensor) -> Tensor:
        """Dropout, by a random stretch of one long mask: on a CPU, drawing a new one takes longer than the layers."""
        if not self.training or not self.dropout:
            return values
        if len(self.noise) < values.numel() + _MASKS:
            ones = torch.ones(values.numel() + 2 * _MASKS, device=self.device)
            self.noise = nn.functional.dropout(ones, self.dropout).to(self.dtype)
        start = int(torch.randint(_MASKS, ()))
        return values * self.noise[start : start + values.numel()].view(values.shape)

    def loss(self, items: np.ndarray) -> Tensor:
        raise NotImplementedError

    def predict(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        """The numbers of labels, and a prediction for each."""
        raise NotImplementedError


def rounded_up(tokens: np.ndarray) -> np.ndarray:
    """Padded to one of few lengths, since the CPU library compiles a product for each shape that it meets."""
    padding = np.full((-len(tokens) % 64, *tokens.shape[1:]), -1)
    return np.concatenate([tokens, padding])


def batched(items: np.ndarray, lengths: np.ndarray, tokens: int, noise: Any = 0) -> list[np.ndarray]:
    """Sentences of about one length, about `tokens` tokens at a time."""
    ordered = items[np.argsort(np.log(lengths[items]) + noise, kind="stable")]
    cuts = np.flatnonzero(np.diff(ragged.offsets_of(lengths[ordered])[:-1] // tokens)) + 1
    return [batch[np.argsort(-lengths[batch], kind="stable")] for batch in np.split(ordered, cuts)]


def _mixed_precision(head: Head) -> torch.autocast:
    return torch.autocast(head.device.type, torch.bfloat16, enabled=head.dtype == torch.bfloat16)


@torch.no_grad()
def predict(head: Head, items: np.ndarray, size: int) -> np.ndarray:
    """An array over all `size` labels, filled in for those of `items`."""
    head.eval()
    predictions = np.zeros(size)
    with _mixed_precision(head):
        for batch in batched(items, head.lengths, _PREDICTION_TOKENS):
            places, values = head.predict(batch)
            predictions[places] = values.cpu().numpy()
    return predictions


class _Adam:
    """torch's fused Adam, without `torch.optim.Adam`, whose first use takes a second to import a compiler."""

    def __init__(self, parameters: list[Tensor]) -> None:
        self.parameters = parameters
        self.means, self.squares = ([torch.zeros_like(p) for p in parameters] for _ in range(2))
        self.steps = [p.new_zeros(()) for p in parameters]

    def step(self, rate: float, decay: float) -> None:
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad.contiguous() for p in self.parameters]
        options: dict[str, Any] = {
            "beta1": 0.9,
            "beta2": 0.99,
            "eps": 1e-8,
            "weight_decay": decay,
            "decoupled_weight_decay": True,
            "fused": True,
        }
        with torch.no_grad():
            state: Any = self.means, self.squares, [], self.steps
            adam(self.parameters, gradients, *state, lr=rate, amsgrad=False, maximize=False, **options)


def fit(
    head: Head, train: np.ndarray, dev_score: Callable[[], float], settings: dict[str, Any], seed: int
) -> list[float]:
    """Leave `head` at its best epoch, and return each epoch's dev score.

    An epoch that gains less than `min_gain` on the last one that did halves the rate, and uses up patience.
    """
    random, optimiser = np.random.default_rng(seed), _Adam(list(head.parameters()))
    # Only the vectors of a batch's own words move.
    tuner = torch.optim.SparseAdam([head.table], betas=(0.9, 0.99)) if head.table.requires_grad else None
    tokens = min(settings["batch_tokens"], int(head.lengths[train].sum()) // _FEWEST_STEPS + 1)
    rate, best, gained = settings["learning_rate"], {}, 0
    scores: list[float] = []
    for epoch in range(settings["epochs"]):
        head.train()
        batches = batched(train, head.lengths, tokens, random.normal(0, 0.2, len(train)))
        for at in random.permutation(len(batches)):
            with _mixed_precision(head):
                loss = head.loss(batches[at]) / tokens
            loss.backward()
            optimiser.step(rate, settings["weight_decay"])
            head.zero_grad()
            if tuner:
                tuner.param_groups[0]["lr"] = rate * settings["finetune_factor"]
                tuner.step()
                tuner.zero_grad()
        scores.append(dev_score())
        print(f"epoch {epoch + 1}: dev {scores[-1]:.4f}", flush=True)
        if not np.isfinite(scores[-1]):
            raise UserError("The task's model diverged. Lower its `learning_rate` under `tasks`.")
        if np.argmax(scores) == epoch:
            best = {name: value.clone() for name, value in head.state_dict().items()}
        if not epoch or scores[-1] > scores[gained] + settings["min_gain"]:
            gained = epoch
        elif epoch - gained >= settings["patience"]:
            break
        else:
            rate /= 2
    head.load_state_dict(best)
    return scores

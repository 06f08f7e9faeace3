"""The task models."""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, linear, relu

from morphbench import ragged
from morphbench.tasks.crf import Packing, SharingCRF, pack
from morphbench.tasks.fitting import Head, rounded_up


class Classifier(Head):
    """A one-layer LSTM. The mean of its states gives the class."""

    def __init__(self, *data: Any, labels: np.ndarray, classes: int, settings: dict[str, Any]) -> None:
        super().__init__(*data, settings=settings)
        self.labels = labels
        self.lstm = nn.LSTM(self.dim, settings["hidden"])
        self.output = nn.Linear(settings["hidden"], classes)

    def forward(self, items: np.ndarray) -> Tensor:
        grid = self.grid(items)
        states, _ = self.lstm(self.drop(self.embed(grid)))  # steps x texts x hidden
        weights = self.tensor(((grid >= 0) / self.lengths[items]).astype(np.float32))
        return self.output(self.drop((states * weights[..., None]).sum(0)))

    def loss(self, items: np.ndarray) -> Tensor:
        return cross_entropy(self(items), self.tensor(self.labels[items]), reduction="sum")

    def predict(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        return items, self(items).argmax(1)


class Tagger(Head):
    """A convolution, a dense layer and a CRF. Tags are numbered from the most frequent."""

    def __init__(self, *data: Any, labels: np.ndarray, classes: int, settings: dict[str, Any]) -> None:
        super().__init__(*data, settings=settings)
        self.labels, hidden = labels, settings["hidden"]
        self.reach = np.arange(-settings["radius"], settings["radius"] + 1)
        # As a product with each token's window, the convolution spends nothing on padding.
        self.convolution = nn.Linear(len(self.reach) * self.dim, hidden)
        self.dense, self.output = nn.Linear(hidden, hidden), nn.Linear(hidden, classes)
        self.crf = SharingCRF(min(classes, settings["crf_states"]))

    def forward(self, items: np.ndarray) -> tuple[np.ndarray, Tensor, Packing]:
        packing = pack(self.lengths[items], self.device)
        sentences, steps = items[packing.sentences, None], packing.steps[:, None] + self.reach
        windows = np.where((steps >= 0) & (steps < self.lengths[sentences]), self.offsets[sentences] + steps, -1)
        inputs = self.drop(self.embed(rounded_up(windows)).flatten(1))
        hidden = relu(self.dense(self.drop(relu(self.convolution(inputs)))))
        return windows[:, len(self.reach) // 2], self.output(hidden)[: len(windows)], packing

    def loss(self, items: np.ndarray) -> Tensor:
        tokens, emissions, packing = self(items)
        return self.crf.packed_loss(emissions, self.tensor(self.labels[tokens]), packing)

    def predict(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        tokens, emissions, packing = self(items)
        return tokens, self.crf.packed_decode(emissions, packing)


class TokenTagger(Head):
    """Two dense layers, for vectors that already hold their context."""

    def __init__(self, *data: Any, labels: np.ndarray, classes: int, settings: dict[str, Any]) -> None:
        super().__init__(*data, settings=settings)
        self.labels = labels
        self.dense, self.output = (
            nn.Linear(self.dim, settings["hidden"]),
            nn.Linear(settings["hidden"], classes),
        )

    def forward(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        tokens, _ = ragged.take(self.offsets, items)
        hidden = relu(self.dense(self.drop(self.embed(rounded_up(tokens)))))
        return tokens, self.output(hidden)[: len(tokens)]

    def loss(self, items: np.ndarray) -> Tensor:
        tokens, scores = self(items)
        return cross_entropy(scores, self.tensor(self.labels[tokens]), reduction="sum")

    def predict(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        tokens, scores = self(items)
        return tokens, scores.argmax(1)


class _SummedCrossEntropy(torch.autograd.Function):
    """Cross-entropy that turns its softmax into its gradient in place. Over thousands of words, torch's spends
    twice as long on temporary tensors as the model does on its products. Rows past the targets are padding."""

    @staticmethod
    def forward(ctx: Any, scores: Tensor, targets: Tensor) -> Tensor:
        ctx.gradient, rows = scores.softmax(1, dtype=scores.dtype), torch.arange(len(targets), device=scores.device)
        right = ctx.gradient[rows, targets]
        ctx.gradient[rows, targets] = right - 1
        ctx.gradient[len(targets) :] = 0
        return -right.float().log().sum()

    @staticmethod
    def backward(ctx: Any, weight: Tensor) -> tuple[Tensor, None]:
        return ctx.gradient.mul_(weight), None


class _Recurrence(torch.autograd.Function):
    """`nn.RNN`'s loop over steps x sentences x hidden, as one node: autograd costs more than each small step."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor) -> Tensor:
        states = inputs.to(weight.dtype, copy=True)
        states[0].tanh_()
        for before, here in pairwise(states.unbind()):
            here.addmm_(before, weight.T).tanh_()
        ctx.save_for_backward(states, weight)
        ctx.dtype = inputs.dtype
        return states

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        states, weight = ctx.saved_tensors
        gradient, slopes = gradient.clone(), 1 - states.square()
        gradient[-1] *= slopes[-1]
        for (after, _), (here, slope) in pairwise(reversed(list(zip(gradient, slopes, strict=True)))):
            here.addmm_(after, weight).mul_(slope)
        gradient = gradient.to(ctx.dtype)
        return gradient, gradient[1:].flatten(0, 1).T @ states[:-1].flatten(0, 1).to(ctx.dtype)


def sample_targets(wanted: Tensor, counts: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """The distinct `wanted` targets, then others drawn by count up to `size`; and how many each stands for.

    This is priority sampling: a sum over the sample, so weighted, is on average the sum over all targets.
    """
    priorities = (counts / (1 - torch.rand_like(counts))).index_fill_(0, wanted, 0)
    highest, drawn = priorities.topk(size - len(wanted) + 1)
    weights = (highest[-1] / counts[drawn[:-1]]).clamp_(min=1)
    return torch.cat([wanted, drawn[:-1]]), torch.cat([weights.new_ones(len(wanted)), weights])


class LanguageModel(Head):
    """A one-layer RNN that predicts each word from those before it. It starts out as the unigram model."""

    def __init__(self, *data: Any, labels: np.ndarray, counts: np.ndarray, settings: dict[str, Any]) -> None:
        super().__init__(*data, settings=settings)
        self.labels, self.sampled, hidden = labels, settings["sampled_targets"], settings["hidden"]
        self.counts = self.tensor(counts.astype(np.float32))
        self.rnn, self.output = nn.RNN(self.dim, hidden), nn.Linear(hidden, len(counts))
        with torch.no_grad():
            self.output.bias.copy_(torch.from_numpy(np.log(counts / counts.sum())))

    def forward(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        """The tokens, and the state before each."""
        grid = self.grid(items)
        earlier = np.concatenate([np.full_like(grid[:1], -1), grid[:-1]])
        into, across, *biases = self.rnn.parameters()
        inputs = linear(self.drop(self.embed(rounded_up(earlier.ravel()))), into, biases[0] + biases[1])
        states = _Recurrence.apply(inputs[: grid.size].unflatten(0, grid.shape), across)
        places = np.flatnonzero(grid >= 0)
        states = states.flatten(0, 1).index_select(0, self.tensor(rounded_up(places) % grid.size))
        return grid.ravel()[places], self.drop(states.to(self.dtype))

    def loss(self, items: np.ndarray) -> Tensor:
        """The softmax runs over the batch's targets and a sample of the others, which stands for them all."""
        tokens, states = self(items)
        targets = self.tensor(self.labels[tokens])
        wanted, among_wanted = targets.unique(return_inverse=True)
        size = -(-(len(wanted) + self.sampled) // 64) * 64
        if size >= len(self.counts):
            return _SummedCrossEntropy.apply(self.output(states), targets)
        sample, weights = sample_targets(wanted, self.counts, size)
        scores = linear(states, self.output.weight.index_select(0, sample), self.output.bias[sample] + weights.log())
        return _SummedCrossEntropy.apply(scores, among_wanted)

    def predict(self, items: np.ndarray) -> tuple[np.ndarray, Tensor]:
        """The negative log-probability of each token, among all targets."""
        tokens, states = self(items)
        losses = [
            cross_entropy(self.output(part)[: len(gold)].float(), gold, reduction="none")
            for part, gold in zip(states.split(64), self.tensor(self.labels[tokens]).split(64), strict=True)
        ]
        return tokens, torch.cat(losses)

"""pytorch-crf's model, computed on packed sentences by matrix products.

The stock normaliser builds a batch x tags x tags tensor at each step. Here a step is one product of
exponentials, rescaled to sum to 1, and the gradient comes from the backward algorithm. Packed means that the
first tokens of all sentences come first, then the second ones, with the sentences sorted longest first.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torchcrf import CRF

from morphbench.ragged import offsets_of, positions

_WIDEST = 30.0
"""While transition scores span less than this, no path that underflows in float32 can come to matter."""
_FEW_TAGS = 128
"""Below this, converting to bfloat16 at each step costs more than its products save."""


@dataclass(frozen=True)
class Packing:
    sizes: list[int]
    """How many sentences reach each step."""
    steps: np.ndarray
    sentences: np.ndarray
    """The step and the sentence of each packed token."""
    previous: Tensor
    """For each token after the first step, the one before it."""
    last: Tensor


def pack(lengths: np.ndarray, device: torch.device) -> Packing:
    """`lengths` must not increase."""
    sizes = (lengths[None, :] > np.arange(lengths[0])[:, None]).sum(axis=1)
    starts = offsets_of(sizes)
    previous, last = positions(starts[:-2], sizes[1:]), starts[lengths - 1] + np.arange(len(lengths))
    steps, sentences = np.repeat(np.arange(len(sizes)), sizes), positions(0 * sizes, sizes)
    return Packing(sizes.tolist(), steps, sentences, *(torch.as_tensor(at, device=device) for at in (previous, last)))


class _Loss(torch.autograd.Function):
    """The summed negative log-likelihood. `dtype` is that of the matrix products."""

    @staticmethod
    def forward(
        ctx: Any, scores: Tensor, transitions: Tensor, tags: Tensor, packing: Packing, dtype: torch.dtype
    ) -> Tensor:
        peaks = scores.amax(1, keepdim=True)
        emit = (scores - peaks).exp_()
        # Every entry lies within _WIDEST of this one, so none overflows.
        shift = transitions[0, 0]
        step = (transitions - shift).exp_().to(dtype)
        alpha, totals = emit.clone(), torch.empty_like(peaks)
        before = None
        for here, total in zip(alpha.split(packing.sizes), totals.split(packing.sizes), strict=True):
            if before is not None:
                here *= before[: len(here)].to(dtype) @ step
            here /= torch.sum(here, 1, keepdim=True, out=total)
            before = here
        ctx.saved = alpha, emit.div_(totals), step, tags, packing
        moves = transitions[tags[packing.previous], tags[packing.sizes[0] :]] - shift
        return (totals.log() + peaks - scores.gather(1, tags[:, None])).sum() - moves.sum()

    @staticmethod
    def backward(ctx: Any, weight: Tensor) -> tuple[Tensor | None, ...]:
        alpha, emit, step, tags, packing = ctx.saved
        first = packing.sizes[0]
        beta = torch.full_like(alpha, 1).mul_(weight)
        rows = list(zip(beta.split(packing.sizes), emit.split(packing.sizes), strict=True))
        back = step.T
        for (here, emitted), (before, _) in pairwise(reversed(rows)):
            before[: len(here)] = (here * emitted).to(step.dtype) @ back
        arriving = (beta[first:] * emit[first:]).to(step.dtype)
        moves = (alpha[packing.previous].to(step.dtype).T @ arriving).mul_(step).to(alpha.dtype)
        moves.index_put_((tags[packing.previous], tags[first:]), -weight, accumulate=True)
        marginals = beta.mul_(alpha)
        marginals[torch.arange(len(tags), device=tags.device), tags] -= weight
        return marginals, moves, None, None, None


class PackedCRF(CRF):
    def _with_ends(self, emissions: Tensor, packing: Packing) -> Tensor:
        scores = emissions.to(self.transitions.dtype, copy=True)
        scores[: packing.sizes[0]] += self.start_transitions
        return scores.index_add_(0, packing.last, self.end_transitions.expand(len(packing.last), -1))

    def packed_loss(self, emissions: Tensor, tags: Tensor, packing: Packing) -> Tensor:
        """The sentences' summed negative log-likelihood. Large products are taken in the type of `emissions`."""
        lowest, highest = self.transitions.detach().aminmax()
        if highest - lowest < _WIDEST:
            with torch.autocast(emissions.device.type, enabled=False):
                dtype = self.transitions.dtype if self.num_tags < _FEW_TAGS else emissions.dtype
                return _Loss.apply(self._with_ends(emissions, packing), self.transitions, tags, packing, dtype)
        parts = emissions.to(self.transitions.dtype), tags, torch.ones_like(tags, dtype=torch.bool)
        padded = (torch.nn.utils.rnn.pad_sequence(list(part.split(packing.sizes)), True) for part in parts)
        return -self(*padded)

    @torch.no_grad()
    def packed_decode(self, emissions: Tensor, packing: Packing) -> Tensor:
        """The best tags, exactly. Only tags that can still beat the leading one are carried forward."""
        transitions, scores = self.transitions, self._with_ends(emissions, packing)
        floors, ceilings = transitions.aminmax(dim=1)
        steps = scores.split(packing.sizes)
        for before, here in pairwise(steps):
            reaching = before[: len(here)]
            assured = (reaching + floors).amax(1, keepdim=True)
            sentence, tag = (reaching + ceilings >= assured).nonzero(as_tuple=True)
            best = torch.full_like(here, -torch.inf)
            # In slices, so that memory stays bounded when nothing can be pruned.
            for rows, tags in zip(sentence.split(1024), tag.split(1024), strict=True):
                paths = transitions.index_select(0, tags).add_(reaching[rows, tags, None])
                best.scatter_reduce_(0, rows[:, None].expand_as(paths), paths, "amax")
            here += best
        into, chosen = transitions.T.contiguous(), [steps[-1].argmax(1)]
        for here in steps[-2::-1]:
            here[: len(chosen[-1])] += into[chosen[-1]]
            chosen.append(here.argmax(1))
        return torch.cat(chosen[::-1])


class SharingCRF(PackedCRF):
    """A CRF over more tags than it has states: the tags from its last state on share that state's transitions.

    It is exactly the full CRF with those rows and columns tied. Most of a thousand morphological tags occur a few
    times, which is too few to learn transitions from, while the cost grows with the square of their number.
    """

    def packed_loss(self, emissions: Tensor, tags: Tensor, packing: Packing) -> Tensor:
        last = self.num_tags - 1
        if emissions.shape[1] == self.num_tags:
            return super().packed_loss(emissions, tags, packing)
        own, shared = emissions.split([last, emissions.shape[1] - last], dim=1)
        # One tag's score, less its log-probability among those that share, is their log-sum-exp.
        place = (tags - last).clamp(min=0)[:, None]
        within = shared.log_softmax(1, dtype=torch.float32).gather(1, place)
        pooled = (shared.gather(1, place) - within).to(own.dtype)
        paths = super().packed_loss(torch.cat([own, pooled], 1), tags.clamp(max=last), packing)
        return paths - (within[:, 0] * (tags >= last)).sum()

    def packed_decode(self, emissions: Tensor, packing: Packing) -> Tensor:
        last = self.num_tags - 1
        best, which = emissions[:, last:].max(1, keepdim=True)
        states = super().packed_decode(torch.cat([emissions[:, :last], best], 1), packing)
        return torch.where(states == last, last + which[:, 0], states)

"""The noise between seeds. Three seeds say little about it, so the embeddings of a table inform each other.

The method is the empirical Bayes estimate of variances in Smyth's moderated t-test.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import digamma, polygamma

_MOST_BORROWED = 10
"""Degrees of freedom. A table is too small to show that its embeddings are equally noisy."""


class SeedNoise(NamedTuple):
    variance: float
    """Of the mean over seeds."""
    in_draws: float
    """The part of it that is luck on single items, which drawing items shows too."""
    seeds: int
    freedom: float

    @property
    def beyond_draws(self) -> float:
        return max(self.variance - self.in_draws, 0)


def seed_noise(values: np.ndarray, from_items: np.ndarray) -> SeedNoise:
    """From each seed's score, and the variance that the items give its distance from the seeds' mean."""
    seeds = len(values)
    in_draws = from_items.sum() / (seeds - 1)
    return SeedNoise(float(values.var(ddof=1)) / seeds, float(in_draws) / seeds, seeds, seeds - 1)


def _prior(noises: list[SeedNoise]) -> tuple[float, float]:
    """The usual variance of one seed's score, and the degrees of freedom that it is worth."""
    halves = np.array([noise.freedom for noise in noises]) / 2
    logs = np.log([noise.variance * noise.seeds for noise in noises]) - digamma(halves) + np.log(halves)
    # How much more the variances differ than chance would make them.
    spread = logs.var(ddof=1) - polygamma(1, halves).mean()
    half = min(_MOST_BORROWED / 2, halves.sum() - halves.max())
    if spread > polygamma(1, half):
        half = brentq(lambda x: polygamma(1, x) - spread, 1e-3, half)
    return float(np.exp(logs.mean() + digamma(half) - np.log(half))), 2 * half


def moderated(noises: dict[str, SeedNoise]) -> dict[str, SeedNoise]:
    """A variance below the table's usual one is raised toward it. None is lowered: a model may be truly unstable."""
    varying = [noise for noise in noises.values() if noise.variance > 1e-16]
    if len(varying) < 2:
        return noises
    usual, borrowed = _prior(varying)

    def informed(own: SeedNoise) -> SeedNoise:
        blend = (borrowed * usual / own.seeds + own.freedom * own.variance) / (borrowed + own.freedom)
        return own._replace(variance=max(own.variance, blend), freedom=own.freedom + borrowed)

    # Seeds with the same outcome on every item, as of a pretrained file on a word task, have no noise.
    return {name: informed(own) if own.variance + own.in_draws > 1e-16 else own for name, own in noises.items()}

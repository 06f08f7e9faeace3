"""A score and its uncertainty: a bootstrap over test items, widened by the noise between seeds.

Seeds are not resampled. The mean of three values, drawn again and again, never leaves their range, and the truth
lies outside that one time in four. Their variance enters by Student's t instead.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from morphbench.statistics.metrics import Metric
from morphbench.statistics.seeds import SeedNoise, moderated, seed_noise

DRAWS = 1000
LEVEL = 0.05
_NOTHING = 1e-6
"""Rounding in the draws stays below this."""
_BLOCK = 1024
"""Weights are made for this many groups at a time, which spares a second copy of them all."""


def _item_variance(draws: np.ndarray) -> np.ndarray:
    """Along the last axis, which holds the draws of units and then, where items have two units, those of groups.

    A product of two draws has three times the variance of one, so it counts each group's own luck three times. The
    draws of groups show that luck alone: it is taken out twice, and is the least that remains.
    """
    of_units = np.nanvar(draws[..., :DRAWS], axis=-1)
    if draws.shape[-1] == DRAWS:
        return of_units
    of_groups = np.nanvar(draws[..., DRAWS:], axis=-1)
    return np.maximum(of_units - 2 * of_groups, of_groups)


@dataclass(frozen=True)
class Estimate:
    value: float
    draws: np.ndarray
    """The mean over seeds on each draw of items; NaN where a draw holds none of a small subset."""
    items: int
    units: int
    """How many resampled units those items come from."""
    noise: tuple[SeedNoise, ...] = ()

    def __sub__(self, other: Estimate) -> Estimate:
        """Paired on items. Seeds are not paired, which is conservative where both come from one training."""
        units = min(self.units, other.units)
        return Estimate(self.value - other.value, self.draws - other.draws, self.items, units, self.noise + other.noise)

    @property
    def _unit_freedom(self) -> int:
        return max(self.units - 1, 1)

    @cached_property
    def _in_draws(self) -> float:
        return float(_item_variance(self.draws)) * self.units / self._unit_freedom

    @cached_property
    def _beyond_draws(self) -> float:
        """The seeds' variance, and that of one more item won and one more lost: a few items may agree by chance."""
        return sum(noise.beyond_draws for noise in self.noise) + 2 / self.items**2

    @cached_property
    def _error(self) -> float:
        return float(np.sqrt(self._in_draws + self._beyond_draws))

    @cached_property
    def _freedom(self) -> float:
        """The seeds' degrees of freedom (Welch's), over their share of the variance, and at most the units'.

        Satterthwaite divides by the square of the share, which trusts seeds too much when they happen to agree.
        """
        variance = sum(noise.variance for noise in self.noise)
        if variance < _NOTHING**2:
            return self._unit_freedom
        welch = variance**2 / sum(noise.variance**2 / noise.freedom for noise in self.noise)
        return min(welch * max(self._error**2 / variance, 1), self._unit_freedom)

    def interval(self) -> tuple[float, float]:
        """Each side keeps the share that the draws give it, so a score near 0 has a lopsided interval."""
        tail, draws = 1 - LEVEL / 2, self.draws[:DRAWS][np.isfinite(self.draws[:DRAWS])]
        sides = (np.quantile(draws, [1 - tail, tail]) - self.value) / ndtri(tail) / max(draws.std(), _NOTHING)
        below, above = stdtrit(self._freedom, tail) * np.sqrt(sides**2 * self._in_draws + self._beyond_draws)
        return self.value - float(below), self.value + float(above)

    def p_value(self) -> float:
        """That the true value is 0. Counting draws could not reach the small values that a correction asks for."""
        all_one_way = 2.0 ** (1 - self.units)
        return max(float(2 * stdtr(self._freedom, -abs(self.value) / self._error)), all_one_way)


class Resampler:
    """One set of draws for a whole table, which makes its comparisons paired.

    Items with the same units are a group. One with two units, such as an analogy's two word pairs, counts as often as
    the product of their draws; and in a second set of draws, each such group counts twice or not at all.
    """

    def __init__(self, units: np.ndarray) -> None:
        distinct, ids = np.unique(units, return_inverse=True)
        self._ids, random = ids.reshape(units.shape), np.random.default_rng(0)
        groups, self._group_of = np.unique(np.sort(self._ids), axis=0, return_inverse=True)
        counts = random.multinomial(len(distinct), np.full(len(distinct), 1 / len(distinct)), DRAWS)
        counts = np.ascontiguousarray(counts.T, np.float32)
        self._weights = np.empty((len(groups), DRAWS * units.shape[1]), np.float32)  # groups x draws
        for start in range(0, len(groups), _BLOCK):
            block = self._weights[start : start + _BLOCK]
            block[:, :DRAWS] = counts[groups[start : start + _BLOCK]].prod(axis=1)
            block[:, DRAWS:] = 2 * random.integers(2, size=block[:, DRAWS:].shape, dtype=np.int8)

    def _units(self, metric: Metric) -> int:
        """Of two columns, the one with fewer: questions that all start from one word pair share its luck."""
        return min(int(np.count_nonzero(np.bincount(column))) for column in self._ids[metric.terms.any(axis=1)].T)

    def _draws(self, metrics: list[Metric]) -> np.ndarray:
        columns = [np.bincount(self._group_of, column) for metric in metrics for column in metric.terms.T]
        cuts = np.cumsum([metric.terms.shape[1] for metric in metrics])[:-1]
        sums = np.split((np.array(columns, np.float32) @ self._weights).T.astype(float), cuts, axis=1)
        return np.array([metric.value(part) for metric, part in zip(metrics, sums, strict=True)])

    def _own_estimates(self, seeds: list[list[Metric]]) -> dict[str, Estimate]:
        values = np.array([[metric.value(metric.terms.sum(axis=0)) for metric in metrics] for metrics in seeds])
        draws = np.array([self._draws(metrics) for metrics in seeds])  # seeds x metrics x draws
        apart = draws - draws.mean(axis=0)
        return {
            metric.name: Estimate(
                float(values[:, at].mean()),
                draws[:, at].mean(axis=0),
                metric.items,
                self._units(metric),
                (seed_noise(values[:, at], _item_variance(apart[:, at])),) if len(seeds) > 1 else (),
            )
            for at, metric in enumerate(seeds[0])
        }

    def estimates(self, table: Iterable[tuple[str, list[list[Metric]]]]) -> dict[str, dict[str, Estimate]]:
        """From each embedding's metrics under each seed: for each metric, each embedding's mean over seeds."""
        by_metric: dict[str, dict[str, Estimate]] = {}
        with np.errstate(divide="ignore", invalid="ignore"):
            for name, seeds in table:
                for metric, estimate in self._own_estimates(seeds).items():
                    by_metric.setdefault(metric, {})[name] = estimate
        for estimates in by_metric.values():
            for name, noise in moderated({name: e.noise[0] for name, e in estimates.items() if e.noise}).items():
                estimates[name] = replace(estimates[name], noise=(noise,))
        return by_metric

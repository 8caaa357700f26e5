"""Up the tree of models: the moments of the coefficients over all the models below each node.

The moments are central and are pooled as in a parallel variance. Raw second moments would cancel
when a coefficient is millions of standard deviations from zero.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lecture_code.arrays import Array
from lecture_code.numerics import linalg
from lecture_code.selection.branching import Selector
from lecture_code.selection.evidence import Shrunk

_TINY = np.finfo(float).tiny


@dataclass(frozen=True, eq=False)
class Pooled:
    """For each node, along the last axis: the weight below it, in units of exp(log_unit).

    `mean` and `spread` describe the undecided coefficients followed by −s, where s is the
    shrinkage. `spread` is their covariance, and leaves s out if it is known. `noise` is the mean
    of sσ².
    """

    log_unit: float
    weight: Array
    noise: Array
    mean: Array
    spread: Array

    @classmethod
    def of_leaves(cls, log_weight: Array, shrunk: Shrunk) -> Self:
        """Nodes that are single models."""
        unit, count = log_weight.max(), len(log_weight)
        mean = np.broadcast_to(-shrunk.mean, (1, count))
        variance = shrunk.variance
        spread = cls._spread_of(variance)[None, None] if variance.ndim else np.empty((0, 0, count))
        return cls(unit, np.exp(log_weight - unit), shrunk.shrunk_noise, mean, spread)

    @classmethod
    def joined(cls, parts: list[Self]) -> Self:
        """Batches of nodes, side by side."""
        if len(parts) == 1:
            return parts[0]
        unit = max(part.log_unit for part in parts)
        fields = [(p.weight * np.exp(p.log_unit - unit), p.noise, p.mean, p.spread) for p in parts]
        return cls(unit, *(np.concatenate(field, axis=-1) for field in zip(*fields, strict=True)))

    def __getitem__(self, nodes: Selector) -> Self:
        return self._with(*(field[..., nodes] for field in self._fields))

    def solved(self, rows: Array) -> Self:
        """The same with the coefficients of these rows of the factor, by back substitution."""
        wider = self._widened(len(rows))
        for i in reversed(range(len(rows))):
            later, inverse = slice(i + 1, None), -1 / rows[i, i]
            slopes = rows[i, later] * inverse
            np.einsum("jn,jn->n", slopes, wider.mean[later], out=wider.mean[i])
            wider._fill_spread(i, slopes[: len(wider.spread) - i - 1], self.noise * inverse**2)
        return wider

    def parents(self, count: int, allowed: Selector, rows: Array) -> Self:
        """The level above, which undoes `Nodes.children`. `rows` are the allowed nodes' first."""
        without, with_term = self[slice(count)], self[slice(count, None)].solved(rows)
        pooled = without[allowed]._pooled_with(with_term)
        if isinstance(allowed, slice):
            return pooled
        result = without._widened(len(rows))
        for whole, part in zip(result._fields, pooled._fields, strict=True):
            whole[..., allowed] = part
        return result

    def variances(self, loadings: Array) -> Array:
        """At the first node, the variance of each entry of loadings @ the coefficients."""
        size = loadings.shape[1]
        return np.maximum(np.vecdot(loadings @ self.spread[:size, :size, 0], loadings), 0)

    @property
    def _fields(self) -> tuple[Array, ...]:
        return self.weight, self.noise, self.mean, self.spread

    def _with(self, *fields: Array) -> Self:
        return type(self)(self.log_unit, *fields)

    def _widened(self, width: int) -> Self:
        """The same with more coefficients in front, which are zero."""
        size, count = len(self.spread) + width, len(self.weight)
        mean, spread = np.empty((len(self.mean) + width, count)), np.empty((size, size, count))
        mean[:width] = spread[:width] = spread[width:, :width] = 0
        mean[width:], spread[width:, width:] = self.mean, self.spread
        return self._with(self.weight, self.noise, mean, spread)

    def _pooled_with(self, wider: Self) -> Self:
        """Pool with nodes that have more coefficients, which are zero here. Overwrites `wider`."""
        shared = slice(len(wider.mean) - len(self.mean), None)
        weight, mean = self.weight + wider.weight, wider.mean
        scale = 1 / np.maximum(weight, _TINY)
        own, share = self.weight * scale, wider.weight * scale
        gap = mean[: len(wider.spread)].copy()
        gap[shared] -= self.mean[: len(self.spread)]
        spread = self._pooled_spread(own, wider.spread, share, gap)
        mean *= share
        mean[shared] += own * self.mean
        return self._with(weight, own * self.noise + share * wider.noise, mean, spread)

    @staticmethod
    def _spread_of(variance: Array) -> Array:
        return variance

    def _fill_spread(self, i: int, slopes: Array, variance: Array) -> None:
        """Make coefficient i slopes @ the later ones, plus independent noise of this variance."""
        cov, later = self.spread, slice(i + 1, None)
        cov[later, i] = cov[i, later] = np.einsum("jkn,kn->jn", cov[later, later], slopes)
        cov[i, i] = np.einsum("jn,jn->n", slopes, cov[i, later]) + variance

    def _pooled_spread(self, own: Array, wider: Array, share: Array, gap: Array) -> Array:
        """The spread of a mixture of this and `wider`, whose means are `gap` apart."""
        shared = slice(len(wider) - len(self.spread), None)
        wider += (gap * own)[:, None] * gap
        wider *= share
        wider[shared, shared] += own * self.spread
        return wider


class PooledRoots(Pooled):
    """The same, but `spread` is a matrix F with FFᵀ the covariance.

    Near copies have huge coefficients that cancel in their sum. A covariance loses twice as many
    digits to that as its root does, but is several times as quick.
    """

    def variances(self, loadings: Array) -> Array:
        return np.square(loadings @ self.spread[: loadings.shape[1], :, 0]).sum(axis=1)

    @staticmethod
    def _spread_of(variance: Array) -> Array:
        return np.sqrt(np.maximum(variance, 0))

    def _fill_spread(self, i: int, slopes: Array, variance: Array) -> None:
        root, later = self.spread, slice(i + 1, None)
        root[i, later] = np.einsum("jkn,jn->kn", root[later, later], slopes)
        root[i, i] = np.sqrt(variance)

    def _pooled_spread(self, own: Array, wider: Array, share: Array, gap: Array) -> Array:
        narrower = np.pad(self.spread, ((len(wider) - len(self.spread), 0), (0, 0), (0, 0)))
        parts = wider * np.sqrt(share), narrower * np.sqrt(own), gap[:, None] * np.sqrt(own * share)
        return linalg.square_roots(np.concatenate(parts, axis=1))

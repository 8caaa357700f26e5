"""The one shape that every posterior takes, and what follows from that shape.

β = centre + basis @ θ. Given σ², and given a mixing variable t if there is one, the θ_j are
independent normals. t is log σ² for the independent normal prior and log g for a prior on g.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lecture_code.arrays import Array
from lecture_code.distributions import (
    Distribution,
    InvGammaMixture,
    Marginal,
    PointMass,
)
from lecture_code.numerics.linalg import affine
from lecture_code.numerics.mixture import Mixtures
from lecture_code.numerics.quadrature import Quadrature
from lecture_code.solvers.flat import FlatPart
from lecture_code.solvers.noise import variance_inflation
from lecture_code.solvers.spectrum import Spectrum

_DRAW_CELLS = 15_000
_BLOCK_CELLS = 2**17  # rows times nodes handled at once; keeps the work in cache


@dataclass(frozen=True, eq=False)
class Components:
    """For each of K values of t: θ_j | σ² ~ N(means[j], σ² spreads[j]), with shapes (p, K).

    σ² is `noise`, of shape (K,), times df/χ²(df); it is `noise` itself when df is infinite.
    """

    means: Array
    spreads: Array
    noise: Array


Rule = tuple[Array, Components]
"""Weights, and the components that they weigh."""


class Solution(ABC):
    """An exact posterior in the coordinates that make it simple."""

    centre: Array
    basis: Array
    df: float

    @abstractmethod
    def given(self, t: Array) -> Components:
        """The components at these values of the mixing variable."""

    @property
    def proper(self) -> bool:
        """Whether the posterior has a finite integral. `solve` returns no other kind."""
        return True

    @property
    def mixing(self) -> Quadrature | None:
        """The posterior of t, if there is such a variable."""
        return None

    @property
    def smooth_variable(self) -> tuple[Callable[[Array], Array], Callable[[Array], Array]]:
        """Maps from t and back for a variable in which the components are nearly polynomial."""
        return np.positive, np.positive

    @cached_property
    def nodes(self) -> Rule:
        """Weights and components that stand for the whole posterior."""
        t, weights = self.mixing.rule if self.mixing else (np.zeros(1), np.ones(1))
        return weights, self.given(t)

    @cached_property
    def sigma2(self) -> Distribution:
        """The posterior of σ²."""
        weights, components = self.nodes
        if np.isinf(self.df):
            return PointMass(float(components.noise[0]))
        return InvGammaMixture(self.df / 2, components.noise * self.df / 2, weights)

    @property
    def noise_tail(self) -> float:
        """Moments of σ exist below this order."""
        return self.df

    @property
    def tails(self) -> Array:
        """Moments of each θ_j exist below this order."""
        return np.full(len(self.centre), self.df)

    @cached_property
    def variances(self) -> Array:
        """The mean of each θ_j's conditional variance; zero stands in where that is infinite."""
        weights, components = self.nodes
        return components.spreads @ (weights * components.noise * variance_inflation(self.df))

    def tail(self, loadings: Array) -> Array:
        """Moments of each entry of loadings @ θ exist below this order."""
        return np.where(loadings != 0, self.tails, np.inf).min(axis=1)

    @cached_property
    def covariance_root(self) -> Array:
        """A matrix F with FFᵀ the covariance of β, in those entries that have one."""
        weights, components = self.nodes
        between = (components.means - (components.means @ weights)[:, None]) * np.sqrt(weights)
        return np.hstack([self.basis * np.sqrt(self.variances), self.basis @ between])

    def means(self, rows: Array) -> Array:
        """The mean of each entry of rows @ β."""
        weights, components = self.nodes
        mean = rows @ (self.centre + self.basis @ (components.means @ weights))
        if self.tails.min() > 1:
            return mean
        return np.where(self.tail(rows @ self.basis) > 1, mean, np.nan)

    def moments(self, rows: Array) -> tuple[Array, Array]:
        """The mean and variance of each entry of rows @ β."""
        variance = np.square(rows @ self.covariance_root).sum(axis=1)
        return mask_moments(self.means(rows), variance, self.tail(rows @ self.basis))

    @property
    def draw_tails(self) -> Array:
        """Moments of each coefficient, and last of σ², exist below this order."""
        return np.append(self.tail(self.basis), self.noise_tail / 2)

    def mixtures(
        self, rows: Array, *, observed: bool = False, rule: Rule | None = None
    ) -> Mixtures:
        """The law of each entry of rows @ β, or with `observed` of a new y at each row."""
        weights, components = rule or self.nodes
        loc, spread = self.project(rows, components)
        return Mixtures(weights, loc, np.sqrt((spread + observed) * components.noise), self.df)

    def project(self, rows: Array, components: Components) -> tuple[Array, Array]:
        """For each row and component, the mean of row @ β and its variance over σ²."""
        loadings = rows @ self.basis
        loc = (rows @ self.centre)[:, None] + loadings @ components.means
        return loc, np.square(loadings, out=loadings) @ components.spreads

    def marginal(self, row: Array, *, observed: bool = False) -> Distribution:
        """The distribution of row @ β, or with `observed` of a new y at that row."""
        if not (observed or row.any()):
            return PointMass(0.0)
        mean, variance = self.moments(row[None])
        if observed:
            tail = np.minimum(self.tail(row[None] @ self.basis), self.noise_tail)
            mean, variance = mask_moments(mean, variance + self.sigma2.mean(), tail)
        return Marginal((mean[0], variance[0]), self.mixtures(row[None], observed=observed))

    def blocks(self, rows: int) -> list[slice]:
        """Slices that cut this many rows into pieces of a comfortable size."""
        size = max(256, _BLOCK_CELLS // (len(self.centre) + len(self.nodes[0])))
        return [slice(start, start + size) for start in range(0, rows, size)]

    def draw(self, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Independent draws of β and σ², with shapes (size, p) and (size,)."""
        t = self.mixing.sample(size, rng) if self.mixing else None
        sigma2 = np.ones(size) if np.isinf(self.df) else self.df / rng.chisquare(self.df, size)
        theta = rng.standard_normal((len(self.centre), size))
        if t is None:
            # One component's means and spreads cost less in the map to β than in every draw.
            only = self.nodes[1]
            sigma2 *= only.noise
            theta *= np.sqrt(sigma2)
            centre = self.centre + self.basis @ only.means[:, 0]
            return affine(centre, self.basis * np.sqrt(only.spreads.T), theta).T, sigma2
        width = max(256, _DRAW_CELLS // len(theta))
        for start in range(0, size, width):
            block = slice(start, start + width)
            components = self.given(t[block])
            sigma2[block] *= components.noise
            theta[:, block] *= np.sqrt(components.spreads * sigma2[block])
            theta[:, block] += components.means
        return self.beta(theta), sigma2

    def beta(self, theta: Array) -> Array:
        """β, with shape (size, p), for θ with shape (p, size), which is overwritten."""
        return affine(self.centre, self.basis, theta).T


class FittedSolution(Solution):
    """The posterior given all the rows of a model, which can be set beside others."""

    @property
    @abstractmethod
    def flat(self) -> FlatPart:
        """The directions with a flat prior."""

    @property
    @abstractmethod
    def log_evidence(self) -> float:
        """log p(y), counting a flat prior as density one on orthonormal columns."""

    @abstractmethod
    def refitted(self, spectrum: Spectrum) -> Solution:
        """The posterior of the spectrum's φ, from other rows and the same priors on σ² and g."""


def mask_moments(mean: Array, variance: Array, tail: Array) -> tuple[Array, Array]:
    """Blank the moments that do not exist, as for Student's t with `tail` degrees of freedom."""
    variance = np.where(tail > 2, variance, np.where(tail > 1, np.inf, np.nan))
    return np.where(tail > 1, mean, np.nan), variance

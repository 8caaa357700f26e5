"""What a model's Bayes factor and shrinkage are, given its size and residual sum of squares.

`size` counts the columns that are not flat. Throughout, s = g/(g+1) is the shrinkage, `lost` is
1 − s, and t is log g. Log Bayes factors are known up to a shared constant, which puts those of good
models near zero. Against the empty model they can be so large that their differences are lost.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from lecture_code.arrays import Array
from lecture_code.numerics.quadrature import find_support, grid_step
from lecture_code.priors import HyperG, ZellnerSiow
from lecture_code.selection.interpolation import Tables
from lecture_code.selection.terms import Integers
from lecture_code.solvers.noise import Noise, log_gain, noise_scale, variance_inflation
from lecture_code.solvers.random_g import log_g_range

# Over the root of the size, these are the widths of cell at which the tables are good to 1e-8.
_CELL = {HyperG: 0.7, ZellnerSiow: 1.6}
_MODELS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class Shrunk:
    """For each model: the log Bayes factor, and posterior moments of s and σ².

    For a known g, those of s are scalars. Where σ² has no mean, zero stands in.
    """

    log_bf: Array
    mean: Array
    variance: Array
    noise: Array
    """E(σ²)."""
    shrunk_noise: Array
    """E(sσ²)."""


class Evidence(ABC):
    """The part that every prior on g shares.

    `total` is the SSR of the flat columns alone, and `least` that of all the columns.
    """

    def __init__(self, sigma2: Noise, df: float, total: float, least: float) -> None:
        self.sigma2, self.df, self.total, self.least = sigma2, df, total, least
        self._inflation = variance_inflation(df)

    @abstractmethod
    def log_bf(self, size: Integers, ssr: Array) -> Array:
        """The log Bayes factor of each model."""

    @abstractmethod
    def shrunk(self, size: Integers, ssr: Array) -> Shrunk:
        """The log Bayes factor with all that averaging needs."""

    @abstractmethod
    def nodes(self, size: int, ssr: Array) -> Iterator[tuple[slice, Array, Array]]:
        """A slice of the models at a time: values of t, and each model's weights on them."""

    def noise(self, ssr: Array, lost: Array | float) -> Array:
        """The scale of σ² given the model and g."""
        return noise_scale(self.sigma2, ssr + self.explained(ssr) * lost, self.df)

    def explained(self, ssr: Array) -> Array:
        """The sum of squares that each model explains."""
        return np.abs(self.total - ssr)  # below zero only by rounding


class FixedG(Evidence):
    """A known g, for which everything has a closed form."""

    def __init__(self, sigma2: Noise, df: float, total: float, least: float, g: float) -> None:
        super().__init__(sigma2, df, total, least)
        self._g, self._best_noise = g, self.noise(np.array(least), 1 / (g + 1))

    def log_bf(self, size: Integers, ssr: Array) -> Array:
        g = self._g
        missed = (ssr - self.least) * (g / (g + 1) / self._best_noise)
        return size * (-np.log1p(g) / 2) - log_gain(missed, self.df)

    def shrunk(self, size: Integers, ssr: Array) -> Shrunk:
        mean, lost = np.array([self._g, 1.0]) / (self._g + 1)
        noise = self.noise(ssr, lost) * self._inflation
        return Shrunk(self.log_bf(size, ssr), mean, np.zeros(()), noise, mean * noise)

    def nodes(self, size: int, ssr: Array) -> Iterator[tuple[slice, Array, Array]]:
        yield slice(None), np.log([self._g]), np.ones((len(ssr), 1))


class RandomG(Evidence):
    """A prior on g, integrated out by quadrature and tabulated for each size.

    The tables run over log(1 + signal), where the signal is the explained sum of squares over the
    least-squares noise. On that scale they are equally smooth for every n and every R².
    """

    def __init__(
        self,
        sigma2: Noise,
        df: float,
        total: float,
        least: float,
        *,
        prior: HyperG | ZellnerSiow,
        n: int,
        columns: int,
    ) -> None:
        super().__init__(sigma2, df, total, least)
        self._prior, self._n = prior, n
        self._best_noise = self.noise(np.array(least), 0.0)
        highest = float(np.log1p(self._signal(np.array(least))))
        width = _CELL[type(prior)] / np.sqrt(columns + 2 * prior.tail + 8)
        self._tables = Tables(self._integrate, 3, columns + 1, highest, width)

    def log_bf(self, size: Integers, ssr: Array) -> Array:
        return self._tables.first(size, np.log(1 + self._signal(ssr))) - self._shortfall(ssr)

    def shrunk(self, size: Integers, ssr: Array) -> Shrunk:
        explained, least = self.explained(ssr), noise_scale(self.sigma2, ssr, self.df)
        signal = explained / least
        penalty, lost, variance = self._tables.every(size, np.log(1 + signal))
        # The mean of σ² given g is linear in 1 − s, which gives its covariance with s.
        slope, mean = explained * (self._inflation / self.df), 1 - lost
        noise = least * self._inflation + slope * lost
        log_bf = penalty - self._shortfall(ssr)
        return Shrunk(log_bf, mean, variance, noise, mean * noise - slope * variance)

    def nodes(self, size: int, ssr: Array) -> Iterator[tuple[slice, Array, Array]]:
        for start in range(0, len(ssr), _MODELS_AT_ONCE):
            models = slice(start, start + _MODELS_AT_ONCE)
            t, weights, _ = self._quadrature(size, self._signal(ssr[models]))
            yield models, t, weights

    def _shortfall(self, ssr: Array) -> Array:
        """How much worse each model's least-squares fit is than the best, in log likelihood."""
        return log_gain((ssr - self.least) / self._best_noise, self.df)

    def _signal(self, ssr: Array) -> Array:
        return self.explained(ssr) / noise_scale(self.sigma2, ssr, self.df)

    def _integrate(self, size: int, x: Array) -> Array:
        """The log Bayes factor plus the shortfall, and the mean and variance of 1 − s."""
        values = np.zeros((3, len(x)))
        for start in range(0, len(x) if size else 0, _MODELS_AT_ONCE):
            part = slice(start, start + _MODELS_AT_ONCE)
            t, weights, log_mass = self._quadrature(size, np.expm1(x[part]))
            lost = expit(-t)
            mean = weights @ lost
            variance = np.einsum("ij,ij->i", weights, np.square(lost - mean[:, None]))
            values[:, part] = log_mass, mean, variance
        return values

    def _quadrature(self, size: int, signal: Array) -> tuple[Array, Array, Array]:
        """Nodes in t, the posterior weights for each signal, and the log of each integral."""
        if not size:  # g has nothing to shrink
            return np.zeros(1), np.ones((len(signal), 1)), np.zeros(len(signal))

        def log_joint(t: Array) -> Array:
            shared = self._prior.log_density(t, self._n) - size / 2 * np.logaddexp(0, t)
            return shared - log_gain(signal[:, None] * expit(-t), self.df)

        low, high, decay = log_g_range(self._prior, self._n, size, signal.max())
        t, logs = find_support(log_joint, low, high, decay)
        peak = logs.max(axis=1)
        weights = np.exp(logs - peak[:, None])
        mass = weights.sum(axis=1)
        return t, weights / mass[:, None], peak + np.log(mass * grid_step(decay))

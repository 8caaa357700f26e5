"""The g-prior with a prior on g: a mixture of fixed-g posteriors over t = log g."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from lecture_code.arrays import Array
from lecture_code.distributions import Distribution, Transformed
from lecture_code.model import LinearModel
from lecture_code.numerics import linalg
from lecture_code.numerics.quadrature import LOG_NEGLIGIBLE, Quadrature
from lecture_code.priors import HyperG, ZellnerSiow
from lecture_code.solvers.flat import IMPROPER, FlatFirst, FlatPart
from lecture_code.solvers.noise import (
    Noise,
    log_gain,
    log_marginal,
    noise_scale,
    posterior_df,
    require_residual,
)
from lecture_code.solvers.solution import Components, FittedSolution, Solution
from lecture_code.solvers.spectral import SpectralSolution
from lecture_code.solvers.spectrum import Spectrum


def log_g_range(
    prior: HyperG | ZellnerSiow, n: int, k: int, signal: float
) -> tuple[float, float, float]:
    """Where the posterior of log g lies, and how fast it can fall: low, high and decay.

    k columns are shrunk, and they explain `signal` times the least-squares noise.
    """
    decay = k / 2 + prior.tail
    low = -LOG_NEGLIGIBLE - np.log1p(decay) - 2
    # With no column to shrink, g keeps its prior, whose far tail then matters to nothing.
    high = np.log(n + signal) + 4 + LOG_NEGLIGIBLE / max(decay, 0.02)
    return low, high, decay + 1


class RandomGSolution(FittedSolution):
    """θ = R(β − β̂), with the flat columns first; given g, the others shrink by g/(g+1)."""

    def __init__(self, model: LinearModel, prior: HyperG | ZellnerSiow, sigma2: Noise) -> None:
        split = FlatFirst.of(model, prior.flat_columns(model))
        model.require_independent(model.reduction.null_space, IMPROPER)
        self.df = posterior_df(sigma2, model.n, split.count)
        require_residual(sigma2, model.reduction)

        R, q = split.reduction.R, split.reduction.q
        self._shrunk = (np.arange(model.p) >= split.count)[:, None]
        self._q = q[:, None] * self._shrunk
        self.centre = split.restore(linalg.solve_triangle(R, q))
        self.basis = split.inverse(R)
        self._flat = split.part
        self._prior, self._sigma2, self._n = prior, sigma2, model.n
        self._r2, self._explained = split.reduction.r2, split.explained
        self._k = model.p - split.count
        self._signal = float(self._explained / noise_scale(sigma2, np.array(self._r2), self.df))

    def given(self, t: Array) -> Components:
        lost = expit(-t)
        noise = noise_scale(self._sigma2, self._r2 + self._explained * lost, self.df)
        return Components(self._q * -lost, np.where(self._shrunk, expit(t), 1.0), noise)

    @property
    def flat(self) -> FlatPart:
        return self._flat

    @property
    def log_evidence(self) -> float:
        best = log_marginal(self._sigma2, self._r2, self._n - self.flat.dimension)
        return float(best + (self.mixing.log_mass if self._k else 0.0))

    @cached_property
    def mixing(self) -> Quadrature:
        span = log_g_range(self._prior, self._n, self._k, self._signal)
        return Quadrature(self._log_joint, *span)

    @property
    def smooth_variable(self) -> tuple[Callable[[Array], Array], Callable[[Array], Array]]:
        return lambda t: expit(-t), lambda lost: -logit(lost)

    @cached_property
    def shrinkage(self) -> Distribution:
        """The posterior of g/(g+1)."""
        t, weights = self.mixing.rule
        lost = expit(-t)  # 1/(g+1) keeps its digits when the shrinkage is near one
        variance = weights @ (lost - weights @ lost) ** 2
        return Transformed((weights @ expit(t), variance), self.mixing, logistic=True)

    def refitted(self, spectrum: Spectrum) -> Solution:
        return SpectralSolution(spectrum, self._sigma2, self._log_prior, self._prior.tail)

    def _log_prior(self, t: Array) -> Array:
        return self._prior.log_density(t, self._n)

    def _log_joint(self, t: Array) -> Array:
        """log p(y, t), less the `log_marginal` of the least SSR, which can be huge."""
        fit = -log_gain(self._signal * expit(-t), self.df)
        return fit - self._k / 2 * np.logaddexp(0, t) + self._log_prior(t)

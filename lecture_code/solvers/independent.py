"""The normal prior that is independent of σ², without MCMC.

One SVD makes prior and likelihood diagonal together. β then integrates out in closed form, which
leaves a known density for t = log σ².
"""

from functools import cached_property

import numpy as np

from lecture_code.arrays import Array
from lecture_code.distributions import Distribution, PointMass, Transformed
from lecture_code.model import LinearModel
from lecture_code.numerics.quadrature import LOG_NEGLIGIBLE, Quadrature
from lecture_code.priors import InvGamma, Normal
from lecture_code.solvers.conditionals import Conditionals
from lecture_code.solvers.flat import IMPROPER, FlatPart
from lecture_code.solvers.noise import Noise, is_improper, posterior_df, require_residual
from lecture_code.solvers.solution import Components, FittedSolution, Solution
from lecture_code.solvers.spectrum import Spectrum

_LARGEST_LOG = 650.0
_LARGEST_SHAPE = 1e18  # the grid in log σ² would be finer than its rounding
_BLOCK_CELLS = 2**15


class IndependentSolution(FittedSolution):
    """A mixture of normals over σ². The flat coordinates come first.

    Built from a spectrum, it describes that spectrum's φ. `of` gives the posterior of β.
    """

    df = np.inf

    def __init__(self, spectrum: Spectrum, sigma2: Noise) -> None:
        self._spectrum, self._sigma2, self._r2 = spectrum, sigma2, spectrum.whitened.r2
        self._reduction, f, s, z = spectrum.reduction, spectrum.flat, spectrum.s, spectrum.z
        self._tail = posterior_df(sigma2, self._reduction.n, f)
        self.centre, self.basis, self._s2, self._z2 = spectrum.centre, spectrum.basis, s**2, z**2
        self.conditionals = Conditionals(
            s=np.concatenate([np.ones(f), s])[:, None],
            z=np.concatenate([np.zeros(f), z])[:, None],
            precision=(np.arange(self._reduction.p) >= f).astype(float)[:, None],
            squares=self._r2 + (sigma2.squares if isinstance(sigma2, InvGamma) else 0.0),
            df=self._tail + f,
        )

    @classmethod
    def of(cls, model: LinearModel, prior: Normal, sigma2: Noise) -> "IndependentSolution":
        """The posterior of β given all the rows; an error if it is improper."""
        spectrum = Spectrum(model.reduction, prior.parts(model))
        model.require_independent(spectrum.undetermined, IMPROPER)
        solution = cls(spectrum, sigma2)
        require_residual(sigma2, model.reduction)
        solution.centre = spectrum.origin + spectrum.directions @ solution.centre
        solution.basis = spectrum.directions @ solution.basis
        return solution

    def refitted(self, spectrum: Spectrum) -> Solution:
        return IndependentSolution(spectrum, self._sigma2)

    @property
    def proper(self) -> bool:
        if not (is_improper(self._sigma2) and self._reduction.fits_exactly):
            return True
        if self.conditionals.df < self._reduction.rank:
            raise ValueError(
                "With no row to spare, X fits y exactly, and the posterior of σ² is too diffuse "
                "to compute. Give sigma2 as a number, or as a proper InvGamma."
            )
        return False

    @property
    def flat(self) -> FlatPart:
        return self._spectrum.flat_part

    def given(self, t: Array) -> Components:
        noise = np.exp(t) if isinstance(self._sigma2, InvGamma) else np.full(1, self._sigma2)
        return Components(*self.conditionals.theta_given(noise), noise)

    @property
    def log_evidence(self) -> float:
        if self.mixing:
            return self.mixing.log_mass
        return float(self._log_likelihood(np.log(self.nodes[1].noise))[0])

    @cached_property
    def mixing(self) -> Quadrature | None:
        if not isinstance(self._sigma2, InvGamma):
            return None
        shape, prior_squares = self._tail / 2, self._sigma2.squares
        if shape > _LARGEST_SHAPE:
            raise ValueError("nu0 is so large that σ² is known. Give sigma2 as that number.")
        # Below `low` the density falls as exp(-1/σ²). Near `high` it is a pure power of σ².
        low = np.log((prior_squares + self._reduction.least_ssr) / (2 * shape + 400)) - 2
        everything = prior_squares + self._r2 + self._s2.sum() + self._z2.sum()
        high = np.log(everything) + 36 + LOG_NEGLIGIBLE / shape
        if high > _LARGEST_LOG:
            raise ValueError(
                "The posterior of σ² is too diffuse to compute: it has weight beyond 1e280. "
                "Raise nu0, or give fewer coefficients a flat or nearly flat prior."
            )
        return Quadrature(self._log_joint, low, high, shape, tilts=int(shape > 1) + (shape > 2))

    @cached_property
    def sigma2(self) -> Distribution:
        if self.mixing is None:
            return PointMass(float(self.nodes[1].noise[0]))
        mean = self._moment(self.mixing, 1, 0.0)
        variance = self._moment(self.mixing, 2, mean)
        return Transformed((mean, variance), self.mixing)

    @property
    def noise_tail(self) -> float:
        return self._tail

    @property
    def tails(self) -> Array:
        return np.where(self.conditionals.precision[:, 0] > 0, np.inf, self._tail)

    @cached_property
    def variances(self) -> Array:
        variances = super().variances.copy()
        variances[: self._spectrum.flat] = self.sigma2.mean() if self._tail > 2 else 0.0
        return variances

    def _moment(self, mixing: Quadrature, order: int, about: float) -> float:
        """E (σ² − about)^order. Past the last node the terms fall geometrically."""
        rate = self._tail / 2 - order
        if rate <= 0:
            return np.inf
        terms = ((np.exp(mixing.nodes) - about) * np.exp(mixing.log_weights / order)) ** order
        ratio = np.exp(-rate * mixing.step)
        return float(terms.sum() + terms[-1] * ratio / (1 - ratio))

    def _log_joint(self, t: Array) -> Array:
        """log p(y, t)."""
        prior = self._sigma2
        assert isinstance(prior, InvGamma)
        return prior.log_density(t) + self._log_likelihood(t)

    def _log_likelihood(self, t: Array) -> Array:
        """log p(y | σ²) at σ² = exp(t)."""
        n, p, sigma2 = self._reduction.n, self._reduction.p, np.exp(t)
        total = (n - self._spectrum.flat) * np.log(2 * np.pi) + (n - p) * t + self._r2 / sigma2
        size = max(1, _BLOCK_CELLS // p)
        for start in range(0, len(t), size):
            variances = self._s2[:, None] + sigma2[start : start + size]
            total[start : start + size] += np.log(variances).sum(axis=0) + self._z2 @ (
                1 / variances
            )
        return -0.5 * total

"""A prior that scales with σ², on rows other than those that it was made from.

The g-prior shrinks every direction alike only on its own rows. On others it is a ridge prior.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from lecture_code.arrays import Array
from lecture_code.numerics.quadrature import LOG_NEGLIGIBLE, Quadrature
from lecture_code.solvers.noise import Noise, is_improper, log_gain, noise_scale, posterior_df
from lecture_code.solvers.solution import Components, Solution
from lecture_code.solvers.spectrum import Spectrum

_LARGEST_LOG = 600.0
_VANISHING = 1e-100  # stands for a residual of zero, as a share of the sum of squares


class SpectralSolution(Solution):
    """θ_j | σ² ~ N(0, gσ²), with g = 1.

    If g is random, `log_prior` is the log density of t = log g, and falls at the rate `tail`.
    """

    def __init__(
        self,
        spectrum: Spectrum,
        sigma2: Noise,
        log_prior: Callable[[Array], Array] | None = None,
        tail: float = np.inf,
    ) -> None:
        self._spectrum, self._sigma2 = spectrum, sigma2
        self._log_prior, self._tail = log_prior, tail
        self.centre, self.basis = spectrum.centre, spectrum.basis
        self.df = posterior_df(sigma2, spectrum.reduction.n, spectrum.flat)
        s, z, reduction = spectrum.s, spectrum.z, spectrum.reduction
        self._exact = bool(log_prior) and is_improper(sigma2) and reduction.fits_exactly
        # With no bound on g, a singular value or a residual that is rounding would be believed.
        seen = reduction.rank - spectrum.flat if log_prior else len(s)
        self._s, self._z = s[:seen, None], z[:seen]
        unseen = float(z[seen:] @ z[seen:])
        self._least = _VANISHING * float(z @ z) if self._exact else spectrum.whitened.r2 + unseen

    @property
    def proper(self) -> bool:
        spectrum = self._spectrum
        if is_improper(self._sigma2) and spectrum.whitened.leading_fit_exactly(spectrum.flat):
            return False
        return not self._exact or self.df - len(self._s) < 2 * self._tail

    def given(self, t: Array) -> Components:
        flat, p, g = self._spectrum.flat, len(self.centre), np.exp(np.minimum(t, _LARGEST_LOG))
        means, spreads = np.zeros((p, len(t))), np.ones((p, len(t)))
        seen = slice(flat, flat + len(self._s))
        spreads[flat:], spreads[seen] = g, g / (1 + g * self._s**2)
        means[seen] = self._s * self._z[:, None] * spreads[seen]
        noise = noise_scale(self._sigma2, self._least + self._penalty(g), self.df)
        return Components(means, spreads, noise)

    @cached_property
    def mixing(self) -> Quadrature | None:
        log_prior, s2 = self._log_prior, self._s**2
        if log_prior is None:
            return None
        noise = noise_scale(self._sigma2, np.array(self._least), self.df)

        def log_joint(t: Array) -> Array:
            fit = -log_gain(self._penalty(np.exp(t)) / noise, self.df)
            return fit - np.log1p(s2 * np.exp(t)).sum(axis=0) / 2 + log_prior(t)

        # Past the g at which every direction is fitted in full, the density is a power of g.
        signal = 0 if self._exact else self._z**2 / noise
        fitted = np.log((1 + signal) / s2[:, 0]).max(initial=0)
        high = np.log(self._spectrum.reduction.n) + fitted + 2 * LOG_NEGLIGIBLE
        decay = len(s2) / 2 + self._tail
        return Quadrature(log_joint, -LOG_NEGLIGIBLE - np.log1p(decay) - 2, high, decay + 1)

    def _penalty(self, g: Array) -> Array:
        """What shrinkage adds to the least sum of squares."""
        return self._z**2 @ (1 / (1 + g * self._s**2))

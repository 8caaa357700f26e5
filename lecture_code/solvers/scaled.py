"""Priors that scale with σ²: flat, unit information, g and ridge.

Each acts as extra rows of data. With them, SSR(β) plus the prior's penalty is S + ‖Rn(β − mn)‖²,
so the posterior is that of a flat prior on the longer data set.
"""

import numpy as np

from lecture_code.arrays import Array
from lecture_code.model import LinearModel
from lecture_code.numerics import linalg
from lecture_code.priors import Flat, GPrior, Ridge, UnitInformation
from lecture_code.solvers.conditionals import Conditionals
from lecture_code.solvers.flat import IMPROPER, FlatFirst, FlatPart
from lecture_code.solvers.noise import (
    Noise,
    log_marginal,
    noise_scale,
    posterior_df,
    require_residual,
)
from lecture_code.solvers.solution import Components, FittedSolution, Solution
from lecture_code.solvers.spectral import SpectralSolution
from lecture_code.solvers.spectrum import Spectrum

ScaledPrior = Flat | UnitInformation | GPrior | Ridge


class ScaledSolution(FittedSolution):
    """A single component: σ² | y is inverse gamma and β | y is Student-t."""

    def __init__(self, model: LinearModel, prior: ScaledPrior, sigma2: Noise) -> None:
        if isinstance(prior, Flat | UnitInformation):
            flat = list(range(model.p)) if isinstance(prior, Flat) else []
        else:
            flat = prior.flat_columns(model)
        split = FlatFirst.of(model, flat)
        _require_identified(model, prior, split)
        self.df = posterior_df(sigma2, model.n, split.count)
        # A prior centred on zero adds to S unless the flat columns alone fit y.
        unpenalised = model.p if isinstance(prior, UnitInformation) else split.count
        require_residual(sigma2, split.reduction, unpenalised)

        p, f = model.p, split.count
        updated = split.reduction.triangle[: p + 1, : p + 1].copy()
        updated[f:, f:], self._log_ratio = _add_prior(prior, updated[f:, f:], model.n)
        Rn = updated[:p, :p]
        self.centre = split.restore(linalg.solve_triangle(Rn, updated[:p, p]))
        self.basis = split.inverse(Rn)
        self._flat = split.part
        self._S = updated[p, p:] ** 2
        self._sigma2, self._rows = sigma2, model.n - f

    def given(self, t: Array) -> Components:
        p = len(self.centre)
        noise = noise_scale(self._sigma2, self._S, self.df)
        return Components(np.zeros((p, 1)), np.ones((p, 1)), noise)

    @property
    def flat(self) -> FlatPart:
        return self._flat

    @property
    def log_evidence(self) -> float:
        return float(self._log_ratio + log_marginal(self._sigma2, self._S[0], self._rows))

    def refitted(self, spectrum: Spectrum) -> Solution:
        return SpectralSolution(spectrum, self._sigma2)

    @property
    def conditionals(self) -> Conditionals:
        """The Gibbs steps. The penalty is in the squares, and the prior's rank in the df."""
        components = self.nodes[1]
        zeros, p = components.means, len(self.centre)
        squares = float(components.noise[0] * self.df)
        return Conditionals(components.spreads, zeros, zeros, squares, self.df + p)


def _require_identified(model: LinearModel, prior: ScaledPrior, split: FlatFirst) -> None:
    if isinstance(prior, Ridge):
        null_space = split.flat_only.null_space
        null_space = split.restore(np.pad(null_space, ((0, model.p - split.count), (0, 0))))
    else:
        null_space = model.reduction.null_space
    model.require_independent(null_space, IMPROPER)


def _add_prior(prior: ScaledPrior, block: Array, n: int) -> tuple[Array, float]:
    """The factor [[R, q], [0, r]] with the prior's rows added, and ½ log(|K₀|/|Kₙ|)."""
    k = len(block) - 1
    if isinstance(prior, Flat) or not k:
        return block, 0.0
    if isinstance(prior, Ridge):
        penalty = np.diag([*[np.sqrt(prior.alpha)] * k, 0.0])
        updated = linalg.absorb(penalty, block.copy())
        return updated, k / 2 * np.log(prior.alpha) - linalg.log_determinant(updated[:k, :k])
    g = n if isinstance(prior, UnitInformation) else prior.value(n)
    updated = block.copy()
    updated[:k] *= np.sqrt(1 + 1 / g)
    if isinstance(prior, GPrior):
        q = block[:k, k]
        updated[:k, k] = q / np.sqrt(1 + 1 / g)
        updated[k, k] = np.sqrt(block[k, k] ** 2 + q @ q / (1 + g))
    return updated, -k / 2 * np.log1p(g)

"""`fit`, and the exact posterior that it returns."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from lecture_code.arrays import (
    Array,
    Seed,
    as_count,
    as_finite,
    as_number,
    read_only,
    tail_probability,
)
from lecture_code.display import Displayed
from lecture_code.distributions import Distribution, PointMass
from lecture_code.draws import Draws, require_room
from lecture_code.model import LinearModel
from lecture_code.names import listing, position
from lecture_code.numerics import linalg
from lecture_code.priors import Flat, GPrior, InvGamma, Prior, UnitInformation
from lecture_code.solvers import noise_prior, solve
from lecture_code.solvers.intervals import intervals
from lecture_code.solvers.leave_one_out import leave_one_out
from lecture_code.solvers.noise import describe_noise, is_improper
from lecture_code.solvers.random_g import RandomGSolution
from lecture_code.solvers.residuals import residuals
from lecture_code.tables import coefficient_table, prediction_table, row_index

if TYPE_CHECKING:
    from pandas import DataFrame, Series

_FLAT = Flat()


def fit(
    model: LinearModel, prior: Prior = _FLAT, sigma2: float | InvGamma | None = None
) -> "Posterior":
    """The exact posterior of β and σ², with no MCMC. An improper posterior is an error.

    `sigma2` is a number when σ² is known, or an `InvGamma` prior. `None` means p(σ²) ∝ 1/σ²,
    except that `UnitInformation` brings its own.
    """
    return Posterior(model, prior, sigma2)


class Posterior(Displayed):
    """The exact posterior, from `fit`. Arrays are in the order of `model.names`.

    A moment that does not exist is `inf` or `nan`; intervals always exist.
    """

    def __init__(self, model: LinearModel, prior: Prior, sigma2: float | InvGamma | None) -> None:
        self.model, self.prior = model, prior
        self.sigma2_prior = noise_prior(model, prior, sigma2)
        self.solution = solve(model, prior, self.sigma2_prior)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the coefficients."""
        return self.model.names

    @cached_property
    def mean(self) -> Array:
        """The posterior mean of β."""
        return read_only(self.solution.means(np.eye(self.model.p)))

    @property
    def sd(self) -> Array:
        """The posterior standard deviation of each coefficient."""
        return np.sqrt(self._variance)

    @cached_property
    def cov(self) -> Array:
        """The posterior covariance of β."""
        root, variance = self.solution.covariance_root, self._variance
        cov, missing = root @ root.T, ~np.isfinite(variance)
        cov[missing], cov[:, missing] = np.nan, np.nan
        np.fill_diagonal(cov, variance)
        return read_only(cov)

    @cached_property
    def precision(self) -> Array:
        """The inverse of `cov`, computed without inverting it."""
        if not np.isfinite(self.sd).all():
            return np.full_like(self.cov, np.nan)
        root = linalg.invert_triangle(linalg.triangular_factor(self.solution.covariance_root.T))
        return read_only(root @ root.T)

    @property
    def sigma2(self) -> Distribution:
        """The posterior distribution of σ²."""
        return self.solution.sigma2

    @property
    def shrinkage(self) -> Distribution:
        """The posterior distribution of g/(g+1), under `GPrior`, `HyperG` or `ZellnerSiow`."""
        if isinstance(self.solution, RandomGSolution):
            return self.solution.shrinkage
        if not isinstance(self.prior, GPrior):
            raise ValueError("shrinkage is g/(g+1), so it needs GPrior, HyperG or ZellnerSiow.")
        g = self.prior.value(self.model.n)
        return PointMass(g / (g + 1))

    @property
    def log_evidence(self) -> float:
        """The log marginal likelihood, log p(y). It needs a proper prior that is fixed."""
        self.require_fixed_prior()
        if self.solution.flat.dimension or is_improper(self.sigma2_prior):
            raise ValueError(
                f"The evidence is not defined, as the prior is improper ({self._priors()}). Give "
                "every coefficient and sigma2 a proper prior, or use log_bayes_factor to compare "
                "two fits that share their improper parts."
            )
        return self.solution.log_evidence

    def interval(self, level: float = 0.95) -> Array:
        """The central credible interval of each coefficient; shape (p, 2)."""
        return intervals(self.solution, np.eye(self.model.p), tail_probability(level))

    def summary(self, level: float = 0.95) -> "DataFrame":
        """A row for each coefficient: mean, sd, lower, upper."""
        return coefficient_table(self.names, self.mean, self.sd, self.interval(level))

    def marginal(self, name: str | int) -> Distribution:
        """The distribution of one coefficient, given by name or position."""
        row = np.zeros(self.model.p)
        row[position(name, self.names, "marginal")] = 1
        return self.solution.marginal(row)

    def contrast(self, weights: Mapping[Any, float] | ArrayLike) -> Distribution:
        """The distribution of Σ weight × coefficient, from {name: weight} or a vector."""
        if not hasattr(weights, "items"):
            row = as_finite(weights, "weights")
            if row.shape != (self.model.p,):
                raise ValueError(
                    f"weights has shape {row.shape}, but needs one entry for each of "
                    f"{listing(self.names)}. A dict from names to weights also works."
                )
            return self.solution.marginal(row)
        row = np.zeros(self.model.p)
        for name, weight in weights.items():
            row[position(name, self.names, "weights")] += as_number(weight, f"weights[{name!r}]")
        return self.solution.marginal(row)

    def predict(self, new: Any, level: float = 0.95) -> "DataFrame":
        """A row for each row of `new`, which gets NaN if it misses a predictor.

        `mean_lower` and `mean_upper` bound the mean response; `lower` and `upper` bound a new
        observation.
        """
        tail, rows, solution = tail_probability(level), self.model.matrix(new), self.solution
        bounds = [intervals(solution, rows, tail, observed=seen) for seen in (False, True)]
        return prediction_table(np.column_stack([solution.means(rows), *bounds]), new)

    def predictive(self, new: Any) -> Distribution:
        """The whole distribution of a new observation at one row of predictors."""
        rows = self.model.matrix(new)
        if len(rows) != 1 or np.isnan(rows).any():
            raise ValueError(
                "new must be one row with no missing value. Take the rows one at a time, "
                "or use predict for the intervals of many."
            )
        return self.solution.marginal(rows[0], observed=True)

    def sample(self, draws: int = 10_000, rng: Seed = None) -> Draws:
        """Independent draws of β and σ², as one chain."""
        size = as_count(draws, "draws")
        require_room(size, self.model.p)
        beta, sigma2 = self.solution.draw(size, np.random.default_rng(rng))
        return Draws(self.model, beta[None], sigma2[None], tails=self.solution.draw_tails)

    def residuals(self) -> "DataFrame":
        """A row for each row used: observed, fitted, residual, standardised and leverage.

        The leverage is the share of a change in its own y that a fitted value follows. The
        standardised residual is the residual over σ√(1 − leverage), as in R's `rstandard`, with
        the posterior median of σ. It is NaN for a row that the fit must pass through, such as the
        only row of a level with a flat prior.
        """
        import pandas as pd

        columns = residuals(self.model, self.prior, self.solution)
        return pd.DataFrame(columns, index=row_index(self.model))

    def loo(self) -> "Series[float]":
        """The log density of each observation given all the others, exactly.

        The prior is held as the full data made it: the g-prior's XᵀX and g = n, and the unit
        information prior's centre and scale, still use the row left out.

        A row gets `-inf` if the posterior is improper without it, as for the only row of a level
        with a flat prior. That is the limit under ever vaguer priors, and makes the sum `-inf`.
        To compare such models, give that coefficient a proper prior or drop the row.
        """
        import pandas as pd

        values = leave_one_out(self.model, self.prior, self.solution)
        return pd.Series(values, index=row_index(self.model), name="log_density")

    def require_fixed_prior(self) -> None:
        """Raise if the prior was made from y, which leaves p(y) without a meaning."""
        if isinstance(self.prior, UnitInformation):
            raise ValueError(
                "The evidence is not defined for UnitInformation, which is centred on the very y "
                'that it would have to predict. Use GPrior("n") or ZellnerSiow().'
            )

    @cached_property
    def _variance(self) -> Array:
        return read_only(self.solution.moments(np.eye(self.model.p))[1])

    def _priors(self) -> str:
        return f"β: {self.prior.describe(self.model)}. σ²: {describe_noise(self.sigma2_prior)}"

    def _report(self) -> tuple[list[str], "DataFrame"]:
        design = self.model.design
        lines = [
            f"Exact posterior{f' of {design.formula}' if design else ''}, with 95% intervals",
            f"{self.model.describe()}.",
            f"Prior on {self._priors()}.",
        ]
        if isinstance(self.sigma2_prior, InvGamma):
            lower, median, upper = np.sqrt(self.sigma2.ppf([0.025, 0.5, 0.975]))
            lines.append(f"σ has median {median:.4g} and interval {lower:.4g} to {upper:.4g}.")
        return lines, self.summary()

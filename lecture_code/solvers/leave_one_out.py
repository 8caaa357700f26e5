"""The density of each observation given all the others.

For most rows it follows from the residual and the leverage. Where those have too few digits, the
other rows are fitted again.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from lecture_code.arrays import EPS, Array
from lecture_code.model import LinearModel
from lecture_code.numerics.mixture import standard_log_pdf
from lecture_code.numerics.quadrature import find_support
from lecture_code.priors import Prior
from lecture_code.reduction import Reduction
from lecture_code.solvers.other_rows import (
    ALWAYS_ENOUGH,
    alone_in_a_column,
    is_rounding,
    without_each,
)
from lecture_code.solvers.resolution import require_resolved
from lecture_code.solvers.solution import Components, FittedSolution, Solution

_SETTLED = 25.0  # in log density, below the peak
_FAR = 100.0  # in log density; a peak that has moved this far is a difference of large terms
_BLOCK_ROWS = 512


def leave_one_out(model: LinearModel, prior: Prior, solution: FittedSolution) -> Array:
    """log p(y_i | the other rows) for each row; −inf where those leave the posterior improper."""
    X, y = model.rows("loo")
    result = np.full(len(y), -np.inf)
    if solution.noise_tail <= 1:
        return result
    for start in range(0, len(y), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        result[rows] = _from_leverage(model, solution, X[rows], y[rows])
    again = np.isnan(result)
    if solution.mixing:
        again |= _may_hide_a_mode(model.reduction, X, y)
    result[again] = -np.inf
    for row, spectrum, x, value in without_each(model, prior, X, y, np.flatnonzero(again)):
        others = solution.refitted(spectrum)
        if others.proper:
            where = f" without the row at position {row}"
            require_resolved(spectrum.whitened, others, where=where)
            result[row] = _from_refit(solution, others, x, value)
    return result


def _from_refit(solution: Solution, others: Solution, x: Array, y: float) -> float:
    """p(y_i | others) = p(y_i | others, t) p(t | others) / p(t | all), at the likeliest t."""
    t: Array = np.zeros(1)
    change = 0.0
    if solution.mixing and others.mixing:
        t = solution.mixing.mode
        change = (others.mixing.log_pdf(t) - solution.mixing.log_pdf(t))[0]
    law = others.mixtures(x[None], observed=True, rule=(np.ones(1), others.given(t)))
    return (standard_log_pdf((y - law.loc) / law.scale, law.df) - np.log(law.scale)).item() + change


def _from_leverage(model: LinearModel, solution: Solution, X: Array, y: Array) -> Array:
    """The log densities of these rows, with NaN for those that need a fit of their own."""
    mixing = solution.mixing
    if mixing is None:
        return _given_components(model, solution, solution.nodes[1], X, y)[:, 0]

    def log_posteriors(t: Array) -> Array:
        # p(t | the other rows) is proportional to p(t | y) / p(y_i | the other rows, t).
        given = _given_components(model, solution, solution.given(t), X[rows], y[rows])
        failed[rows] |= np.isnan(given.sum(axis=1))
        # Both terms can be huge. Erring upwards, rounding can make a peak but never hide one.
        return np.fmax((1 - 64 * EPS) * mixing.log_pdf(t) - given, -np.inf)

    rows, failed, result = np.arange(len(y)), np.zeros(len(y), bool), np.full(len(y), np.nan)
    # Dropping an outlier can move t out of range, so the density must be dying away at both ends.
    ends = log_posteriors(np.array([mixing.low, mixing.low + 1, mixing.high - 1, mixing.high]))
    rows = np.flatnonzero(~failed & (ends[:, 0] < ends[:, 1]) & (ends[:, 3] < ends[:, 2]))
    if rows.size:
        t, values = find_support(log_posteriors, mixing.low, mixing.high, mixing.decay)
        failed[rows] |= ends[rows].max(axis=1) > values.max(axis=1) - _SETTLED
        failed[rows] |= mixing.log_pdf(t)[values.argmax(axis=1)] < -_FAR
        result[rows] = -(logsumexp(values, axis=1) + np.log(mixing.step))
    return np.where(failed, np.nan, result)


def _may_hide_a_mode(reduction: Reduction, X: Array, y: Array) -> NDArray[np.bool_]:
    """Whether least squares leans so hard on each row that t could lie anywhere without it.

    The others may then fit far better, which lowers σ², or hardly vary in x, which raises g.
    """
    if reduction.rank == reduction.n:
        return np.zeros(len(y), dtype=bool)
    residuals, leverage = reduction.least_squares(X, y)
    taken = 0 if reduction.fits_exactly else np.square(residuals) / reduction.least_ssr
    return (1 - leverage - taken < ALWAYS_ENOUGH) & ~alone_in_a_column(X)


def _given_components(
    model: LinearModel, solution: Solution, components: Components, X: Array, y: Array
) -> Array:
    """log p(y_i | the other rows, t), with shape (rows, components); NaN if it is rounding."""
    fitted, leverage = solution.project(X, components)
    slack, residuals = 1 - leverage, y[:, None] - fitted
    noise, df = components.noise, solution.df
    # The slack times the share of the sum of squares that the other rows keep.
    share = slack - np.square(residuals) / (noise * df) if np.isfinite(df) else slack
    slack[is_rounding(share, model, solution, components, X)] = np.nan
    if np.isfinite(df):
        noise = noise * (df / (df - 1)) * share / slack
    scale = np.sqrt(noise * slack)
    return standard_log_pdf(residuals / scale, df - 1) + np.log(slack / scale)

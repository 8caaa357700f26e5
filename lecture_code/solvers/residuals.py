"""Residuals, and how large the model expects each of them to be."""

import numpy as np

from lecture_code.arrays import Array
from lecture_code.model import LinearModel
from lecture_code.priors import Prior
from lecture_code.solvers.other_rows import is_rounding, without_each
from lecture_code.solvers.solution import Components, FittedSolution


def residuals(model: LinearModel, prior: Prior, solution: FittedSolution) -> dict[str, Array]:
    """The columns of `Posterior.residuals`. A residual's variance is σ²(1 − leverage)."""
    X, y = model.rows("residuals")
    weights, components = solution.nodes
    sigma2 = solution.sigma2.median()
    mean = Components(
        components.means @ weights[:, None], components.spreads @ weights[:, None], np.array(sigma2)
    )
    fitted = solution.means(X)
    leverage = np.concatenate(
        [solution.project(X[block], mean)[1] for block in solution.blocks(len(X))]
    )
    residual, slack = y - fitted, 1 - leverage[:, 0]
    dominant = is_rounding(1 - leverage, model, solution, mean, X)[:, 0] & np.isfinite(fitted)
    t = solution.mixing.rule[0] if solution.mixing else np.zeros(1)
    residual[dominant] = slack[dominant] = 0  # as it stays for a row that the fit must pass through
    for row, spectrum, x, value in without_each(model, prior, X, y, np.flatnonzero(dominant)):
        others = solution.refitted(spectrum)
        predicted, spread = others.project(x[None], others.given(t))
        slack[row] = weights @ (1 / (1 + spread[0]))
        residual[row] = weights @ ((value - predicted[0]) / (1 + spread[0]))
    return {
        "observed": y,
        "fitted": fitted,
        "residual": residual,
        "standardised": residual / np.sqrt(sigma2 * np.where(slack > 0, slack, np.nan)),
        "leverage": 1 - slack,
    }

"""Fitting again without one row, for the few rows that dominate a fit.

What such a row leaves to the others is the small difference of two large numbers, so it cannot be
read off the fit to all the rows.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_code.arrays import EPS, Array
from lecture_code.model import LinearModel
from lecture_code.priors import Prior
from lecture_code.priors.normal import NormalParts
from lecture_code.reduction import Reduction
from lecture_code.solvers.parts import prior_parts
from lecture_code.solvers.solution import Components, Solution
from lecture_code.solvers.spectrum import Spectrum

_ACCURACY = 1e-7
ALWAYS_ENOUGH = 0.01  # at most about p rows can leave the others less than this


def is_rounding(
    share: Array, model: LinearModel, solution: Solution, components: Components, X: Array
) -> NDArray[np.bool_]:
    """Whether each of these shares of one, with shape (rows, components), has too few digits.

    A share is what a row of X leaves to the others, such as one less its leverage.
    """
    doubtful = ~(share > ALWAYS_ENOUGH)
    if not doubtful.any():
        return doubtful
    rows, norms = np.flatnonzero(doubtful.any(axis=1)), model.reduction.norms
    cancelled = np.square(norms[: model.p]) @ np.square(solution.basis)
    terms = np.square(X[rows] @ solution.basis) * cancelled
    in_leverage = np.sqrt(terms @ np.square(components.spreads))
    in_residual = norms[model.p] / np.sqrt(model.n * components.noise)
    doubtful[rows] &= ~(share[rows] * _ACCURACY > EPS * (1 + in_leverage + in_residual))
    return doubtful


def alone_in_a_column(X: Array) -> NDArray[np.bool_]:
    """Whether each row has the only entry of some column, as for a level that is seen once."""
    present = X != 0
    return present[:, present.sum(axis=0) == 1].any(axis=1)


def without_each(
    model: LinearModel, prior: Prior, X: Array, y: Array, rows: NDArray[Any]
) -> Iterator[tuple[int, Spectrum, Array, float]]:
    """For each of these rows: its position, the spectrum of all the others, and its own x and y.

    A row is passed over if no other says anything about some direction with a flat prior. The
    prior stays as all the rows made it. x and y are those of the spectrum's regression on φ.
    """
    if not rows.size:
        return
    parts = prior_parts(model, prior)
    rows = rows[~alone_in_a_column(X[:, parts.unshrunk])[rows]]
    if model.p > model.n:
        X, y, parts = _narrowed(model, parts, X, y)
    rest = Reduction.empty(X.shape[1]).with_rows(np.delete(X, rows, 0), np.delete(y, rows))
    for row in rows.tolist():
        others = rows[rows != row]
        spectrum = Spectrum(rest.with_rows(X[others], y[others]), parts)
        if not spectrum.undetermined.size:
            yield row, spectrum, X[row] @ spectrum.directions, y[row] - X[row] @ spectrum.origin


def _narrowed(
    model: LinearModel, parts: NormalParts, X: Array, y: Array
) -> tuple[Array, Array, NormalParts]:
    """The same problem without the directions that no row sees, which makes each fit cheap."""
    spectrum, rank = Spectrum(model.reduction, parts), model.reduction.rank
    flat, root = np.hsplit(np.eye(rank), [spectrum.flat])
    narrow = X @ spectrum.directions @ spectrum.basis[:, :rank]
    return narrow, y - X @ spectrum.origin, NormalParts(np.zeros(rank), flat, root)

"""Refusing a posterior that rounding would decide.

Large terms cancel in y − Xβ when columns are dependent or nearly so, or when the data undo a huge
prior mean. What rounding leaves of them must be small beside σ, or it passes for information.
"""

import math
from collections.abc import Sequence

import numpy as np

from lecture_code.names import listing
from lecture_code.numerics import linalg
from lecture_code.reduction import EXACT_FIT, Reduction
from lecture_code.solvers.solution import Solution

_MOST_MAGNIFICATION = 1e12  # rounding then moves a mean by about 2e-4 of its sd
_MISFIT = 10.0  # residuals over σ
_NEARLY_DEPENDENT = 1e3  # below this, β keeps its digits however small a σ is claimed


def require_resolved(
    reduction: Reduction, solution: Solution, names: Sequence[str] = (), where: str = ""
) -> None:
    """Raise if the solution magnifies rounding too much.

    `names` are those of the columns, if known, and `where` says which rows these are.
    """
    given = solution.given(solution.mixing.mode) if solution.mixing else solution.nodes[1]
    norms, sigma = reduction.norms[: reduction.p], math.sqrt(given.noise[0])
    means, spreads, reach = given.means[:, 0], given.spreads[:, 0], norms @ np.abs(solution.basis)
    undone = norms @ np.abs(solution.centre) + reach @ np.abs(means)
    # Bounds on all that follows, which settle any ordinary problem.
    largest = (undone + reduction.norms[reduction.p]) / sigma
    if (1 + reach @ np.sqrt(spreads)) * (1 + largest) < _MOST_MAGNIFICATION:
        return

    mean, n = solution.centre + solution.basis @ means, max(reduction.n, 1)
    missed, fitted = reduction.q - reduction.R @ mean, norms @ np.abs(mean)
    noise = max(sigma, math.sqrt((reduction.r2 + missed @ missed) / n))
    # What each column adds to Xβ, in units of σ, as each θ_j moves by its posterior sd.
    terms = norms[:, None] * solution.basis * np.sqrt(spreads)
    sizes = linalg.column_norms(terms)
    excess = sizes.max() * noise / sigma / _MOST_MAGNIFICATION
    if excess > 1 and noise > _MISFIT * sigma and sizes.max() > _NEARLY_DEPENDENT:
        cause = f"columns are nearly dependent, and the residuals are {noise / sigma:.0e} times σ"
        remedy = "Look for a mistyped value, check the units of sigma2, or leave it out"
    elif excess > 1 and sizes.max() > _NEARLY_DEPENDENT and reduction.null_space.size:
        worst = np.abs(terms[:, np.argmax(sizes)])
        involved = listing([name for j, name in enumerate(names) if worst[j] > 1e-6 * worst.max()])
        cause = f"{involved or 'some columns'} are linearly dependent, and huge beside the prior"
        factor = 10 ** np.ceil(np.log10(2 * excess))
        remedy = f"Drop the redundant columns, or divide these by {factor:g} and keep the prior"
    elif undone - fitted > _MOST_MAGNIFICATION * noise + 1e-3 * fitted:
        cause = "Xβ at the prior's mean is far from y, or columns are nearly dependent"
        remedy = "Give m0 in the units of the data, correct mistyped values, or drop near copies"
    elif fitted * EXACT_FIT > noise * n**0.5:
        cause = "σ is below the last digits of the terms of Xβ"
        remedy = "Subtract a typical value from y and from each column, and check sigma2"
    else:
        return
    raise ValueError(f"Rounding would decide the posterior{where}: {cause}. {remedy}.")

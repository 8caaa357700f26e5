"""From a model and a prior to the exact posterior, in the form of `solution.Solution`."""

from typing import Any, get_args

from lecture_code.arrays import as_positive
from lecture_code.model import LinearModel
from lecture_code.priors import HyperG, InvGamma, Normal, Prior, UnitInformation, ZellnerSiow
from lecture_code.solvers.independent import IndependentSolution
from lecture_code.solvers.noise import Noise
from lecture_code.solvers.random_g import RandomGSolution
from lecture_code.solvers.resolution import require_resolved
from lecture_code.solvers.scaled import ScaledSolution
from lecture_code.solvers.solution import FittedSolution


def noise_prior(model: Any, prior: Any, sigma2: Any) -> Noise:
    """Check the three arguments of a fit, and fill in the default prior on σ²."""
    if not isinstance(model, LinearModel):
        raise ValueError(
            f"model must be a LinearModel, not {type(model).__name__}. "
            "Build one with LinearModel(X, y) or LinearModel.from_formula(formula, data)."
        )
    if not isinstance(prior, Prior):
        choices = ", ".join(f"{kind.__name__}()" for kind in get_args(Prior))
        raise ValueError(f"prior must be a prior on β, one of {choices}, but it is {prior!r}.")
    if isinstance(sigma2, InvGamma):
        return sigma2
    if sigma2 is not None:
        return as_positive(sigma2, "sigma2, unless it is an InvGamma or None,")
    if isinstance(prior, UnitInformation):
        exact = model.reduction.fits_exactly
        return InvGamma(nu0=1, sigma0_sq=0 if exact else model.ssr / model.n)
    return InvGamma(nu0=0, sigma0_sq=0)


def solve(model: LinearModel, prior: Prior, sigma2: Noise) -> FittedSolution:
    """The exact posterior; an error if it is improper, or if rounding would decide it."""
    solution: FittedSolution
    if isinstance(prior, Normal):
        solution = IndependentSolution.of(model, prior, sigma2)
    elif isinstance(prior, HyperG | ZellnerSiow):
        solution = RandomGSolution(model, prior, sigma2)
    else:
        solution = ScaledSolution(model, prior, sigma2)
    require_resolved(model.reduction, solution, model.names)
    return solution

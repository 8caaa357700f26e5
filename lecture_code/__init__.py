"""Exact Bayesian linear regression, and the code of a course that teaches it."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lecture_code import datasets, plots, textbook
    from lecture_code.bayes_factor import log_bayes_factor
    from lecture_code.course.check import check
    from lecture_code.draws import Draws
    from lecture_code.model import LinearModel
    from lecture_code.posterior import Posterior, fit
    from lecture_code.prior_draws import prior_marginal, sample_prior
    from lecture_code.priors import (
        Flat,
        GPrior,
        HyperG,
        InvGamma,
        Normal,
        Ridge,
        UnitInformation,
        ZellnerSiow,
    )
    from lecture_code.sampler import gibbs
    from lecture_code.selection import Bernoulli, BetaBinomial, ModelAverage, select

__all__ = [
    "Bernoulli",
    "BetaBinomial",
    "Draws",
    "Flat",
    "GPrior",
    "HyperG",
    "InvGamma",
    "LinearModel",
    "ModelAverage",
    "Normal",
    "Posterior",
    "Ridge",
    "UnitInformation",
    "ZellnerSiow",
    "check",
    "datasets",
    "fit",
    "gibbs",
    "log_bayes_factor",
    "plots",
    "prior_marginal",
    "sample_prior",
    "select",
    "textbook",
]

# Each loads on first use. A plain fit then needs no pandas, and `check` no SciPy, which the
# Python in the book's pages lacks.
_NAMES_BY_MODULE = {
    "bayes_factor": ("log_bayes_factor",),
    "course.check": ("check",),
    "draws": ("Draws",),
    "model": ("LinearModel",),
    "posterior": ("Posterior", "fit"),
    "prior_draws": ("prior_marginal", "sample_prior"),
    "priors": (
        "Flat",
        "GPrior",
        "HyperG",
        "InvGamma",
        "Normal",
        "Ridge",
        "UnitInformation",
        "ZellnerSiow",
    ),
    "sampler": ("gibbs",),
    "selection": ("Bernoulli", "BetaBinomial", "ModelAverage", "select"),
}


def __getattr__(name: str) -> Any:
    for module, names in _NAMES_BY_MODULE.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"{__name__}.{module}"), name))
    if name.isidentifier() and find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module 'lecture_code' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

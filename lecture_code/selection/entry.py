"""`select`: check the arguments and choose the method."""

from typing import Literal

import numpy as np

from lecture_code.arrays import Seed, as_count, as_positive
from lecture_code.model import LinearModel
from lecture_code.priors import InvGamma, ZellnerSiow
from lecture_code.selection.average import ModelAverage
from lecture_code.selection.candidates import Candidates, SelectionPrior
from lecture_code.selection.model_priors import BetaBinomial, ModelPrior
from lecture_code.selection.search import FEWEST_SCANS, Search
from lecture_code.selection.tree import MOST_MODELS, MOST_TERMS, Enumeration
from lecture_code.solvers import noise_prior

_QUICK_MODELS = 2**25
_ZELLNER_SIOW, _UNIFORM_SIZE = ZellnerSiow(), BetaBinomial(1, 1)


def select(
    model: LinearModel,
    prior: SelectionPrior = _ZELLNER_SIOW,
    model_prior: ModelPrior = _UNIFORM_SIZE,
    *,
    sigma2: float | InvGamma | None = None,
    method: Literal["auto", "enumerate", "search"] = "auto",
    tolerance: float = 0.005,
    max_scans: int = 3000,
    rng: Seed = None,
    progress: bool = True,
) -> ModelAverage:
    """Weigh every subset of the model's terms, and average over them.

    A term is a column of an array or a term of a formula. A factor enters whole. An interaction
    or a power enters only with the lower terms that the formula lists. The prior's flat columns are
    in every model, and must span a constant unless `flat=()` is given. The columns must be
    independent.

    `prior` is `GPrior`, `HyperG` or `ZellnerSiow`, and `sigma2` is as for `fit`. `model_prior`
    counts terms, and is renormalised over the models that respect the hierarchy.

    `method="auto"` enumerates up to 2²⁵ models, or fewer if all terms have several columns, and
    otherwise searches by MCMC. "enumerate" is refused beyond 2³⁰ models. The search runs until
    every inclusion probability has a Monte Carlo standard error within `tolerance`, the chains
    agree, and their visits match the exact Bayes factors of the models seen. If `max_scans` passes
    over the terms are not enough for that, it raises an error. Only the search uses `rng`.

    A progress bar appears after two seconds in a terminal or a live notebook, unless `progress` is
    false.
    """
    if not isinstance(prior, SelectionPrior):
        raise ValueError(
            f"prior must be GPrior(g), HyperG() or ZellnerSiow(), but it is {prior!r}. "
            "To compare two models under another prior, use fit and log_bayes_factor."
        )
    if not isinstance(model_prior, ModelPrior):
        raise ValueError(
            "model_prior must be BetaBinomial(a, b) or Bernoulli(probability), but it is "
            f"{model_prior!r}."
        )
    if method not in ("auto", "enumerate", "search"):
        raise ValueError(f'method must be "auto", "enumerate" or "search", but it is {method!r}.')
    tolerance = as_positive(tolerance, "tolerance")
    max_scans = as_count(max_scans, "max_scans", FEWEST_SCANS)
    candidates = Candidates(model, prior, model_prior, noise_prior(model, prior, sigma2))

    terms = candidates.terms
    # The work lies near the leaves of the tree, and grows with the square of the widths there.
    quick = int(_QUICK_MODELS / terms.widths[-4:].mean() ** 2)
    limit = {"auto": max(quick, 2**12), "enumerate": MOST_MODELS, "search": 0}[method]
    if len(terms) <= MOST_TERMS and (count := terms.count(limit)) <= limit:
        return ModelAverage(Enumeration(candidates, count, progress))
    if method == "enumerate":
        raise ValueError(
            f'method="enumerate" takes at most {MOST_MODELS:,} models of {MOST_TERMS} terms, and '
            f'these {len(terms)} terms are too many. Use method="search", or fewer terms.'
        )
    generator = np.random.default_rng(rng)
    return ModelAverage(Search(candidates, tolerance, max_scans, generator, progress))

"""Any prior on β as a mean, flat directions and a square root of the covariance."""

import numpy as np

from lecture_code.model import LinearModel
from lecture_code.priors import Flat, GPrior, Normal, Prior, Ridge, UnitInformation
from lecture_code.priors.normal import NormalParts
from lecture_code.solvers.flat import FlatFirst


def prior_parts(model: LinearModel, prior: Prior) -> NormalParts:
    """The prior on this model's columns.

    The root is still to be multiplied by σ, unless the prior is `Normal`, and by √g if g is random.
    """
    if isinstance(prior, Normal):
        return prior.parts(model)
    zero, identity = np.zeros(model.p), np.eye(model.p)
    if isinstance(prior, Flat):
        return NormalParts(zero, identity, identity[:, :0])
    flat = [] if isinstance(prior, UnitInformation) else prior.flat_columns(model)
    if isinstance(prior, Ridge):
        root = np.delete(identity, flat, axis=1) / np.sqrt(prior.alpha)
        return NormalParts(zero, identity[:, flat], root)
    model.require_independent(model.reduction.null_space, "the prior is improper")
    split = FlatFirst.of(model, flat)
    root = split.inverse(split.reduction.R)[:, len(flat) :]
    if isinstance(prior, UnitInformation):
        return NormalParts(model.mle, identity[:, flat], root * np.sqrt(model.n))
    g = prior.value(model.n) if isinstance(prior, GPrior) else 1.0
    return NormalParts(zero, identity[:, flat], root * np.sqrt(g))

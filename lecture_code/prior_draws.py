"""What a prior says before the data: draws from it, and the law of one coefficient."""

from collections.abc import Iterable

import numpy as np

from lecture_code.arrays import Array, Seed, as_count
from lecture_code.distributions import Distribution, Marginal
from lecture_code.draws import Draws, require_room
from lecture_code.model import LinearModel
from lecture_code.names import listing, position
from lecture_code.numerics.mixture import Mixtures
from lecture_code.numerics.quadrature import LOG_NEGLIGIBLE, Quadrature
from lecture_code.priors import HyperG, InvGamma, Normal, Prior, ZellnerSiow
from lecture_code.priors.normal import NormalParts
from lecture_code.solvers import noise_prior
from lecture_code.solvers.noise import Noise, is_improper, variance_inflation
from lecture_code.solvers.parts import prior_parts
from lecture_code.solvers.solution import mask_moments

_LARGEST_LOG_G = 600.0


def sample_prior(
    model: LinearModel,
    prior: Prior,
    sigma2: float | InvGamma | None = None,
    draws: int = 1000,
    rng: Seed = None,
) -> Draws:
    """Independent draws of β and σ² from a proper prior; `.predictive()` turns them into data."""
    noise, size = noise_prior(model, prior, sigma2), as_count(draws, "draws")
    parts = prior_parts(model, prior)
    _require_proper(model, parts, range(model.p))
    _require_proper_noise(noise)
    require_room(size, model.p)
    generator = np.random.default_rng(rng)
    with np.errstate(all="ignore"):
        variances = np.full(size, noise.squares if isinstance(noise, InvGamma) else noise)
        if isinstance(noise, InvGamma):
            variances /= generator.chisquare(noise.nu0, size)
        scale = np.ones(size) if isinstance(prior, Normal) else variances.copy()
        if isinstance(prior, HyperG | ZellnerSiow):
            scale *= prior.draw_g(size, model.n, generator)
    if not (np.isfinite(scale) & np.isfinite(variances)).all():
        raise ValueError("The prior is so diffuse that its draws overflow. Raise nu0, or a.")
    normals = generator.standard_normal((size, model.p))
    beta = parts.m0 + np.sqrt(scale)[:, None] * (normals @ parts.root.T)
    tails = np.append(np.full(model.p, _tail(prior, noise)), _df(noise) / 2)
    return Draws(model, beta[None], variances[None], tails=tails, of_prior=True)


def prior_marginal(
    model: LinearModel, prior: Prior, sigma2: float | InvGamma | None = None, *, name: str | int
) -> Distribution:
    """The exact prior distribution of one coefficient; an error if that is improper."""
    noise, j = noise_prior(model, prior, sigma2), position(name, model.names, "name")
    parts = prior_parts(model, prior)
    _require_proper(model, parts, [j])
    df, scale2 = np.inf, parts.root[j] @ parts.root[j]
    if not isinstance(prior, Normal):
        _require_proper_noise(noise)
        df, scale2 = (
            _df(noise),
            scale2 * (noise.sigma0_sq if isinstance(noise, InvGamma) else noise),
        )
    log_g: Array = np.zeros(1)
    weights: Array = np.ones(1)
    mean_g = 1.0
    if isinstance(prior, HyperG | ZellnerSiow):
        high = np.log(model.n) + LOG_NEGLIGIBLE / prior.tail
        if high > _LARGEST_LOG_G:
            raise ValueError("The prior on g is too diffuse to compute with. Raise a.")
        low = -LOG_NEGLIGIBLE - np.log1p(prior.tail)
        density = Quadrature(lambda t: prior.log_density(t, model.n), low, high, prior.tail + 1)
        log_g, weights = density.rule
        mean_g = 1 / (prior.tail - 1) if prior.tail > 1 else np.inf
    variance = np.array(scale2 * mean_g * variance_inflation(df) if df > 2 else np.inf)
    mean, variance = mask_moments(parts.m0[j], variance, np.array(_tail(prior, noise)))
    scale = np.sqrt(scale2) * np.exp(log_g / 2)[None]
    mixture = Mixtures(weights, np.full_like(scale, parts.m0[j]), scale, df)
    return Marginal((float(mean), float(variance)), mixture)


def _require_proper(model: LinearModel, parts: NormalParts, columns: Iterable[int]) -> None:
    if flat := [model.names[j] for j in columns if parts.flat[j].any()]:
        raise ValueError(
            f"The prior is improper, being flat on {listing(flat)}, so it has no draws and no "
            "density there. Give each coefficient a proper prior, as Normal.from_sd does."
        )


def _require_proper_noise(noise: Noise) -> None:
    if is_improper(noise):
        raise ValueError(
            f"The prior on σ² is improper ({noise.describe()}), so it has no draws and no "
            "density. Give sigma2 as a number, or as InvGamma with nu0 and sigma0_sq above zero."
        )


def _df(noise: Noise) -> float:
    return noise.nu0 if isinstance(noise, InvGamma) else np.inf


def _tail(prior: Prior, noise: Noise) -> float:
    """Prior moments of a coefficient exist below this order."""
    if isinstance(prior, HyperG | ZellnerSiow):
        return min(_df(noise), 2 * prior.tail)
    return np.inf if isinstance(prior, Normal) else _df(noise)

"""Integrating σ² out of a normal likelihood, and refusing when that integral diverges."""

from typing import TypeGuard

import numpy as np
from scipy.special import betaln, gammaln

from lecture_code.arrays import Array
from lecture_code.priors import InvGamma
from lecture_code.reduction import Reduction

Noise = float | InvGamma


def posterior_df(sigma2: Noise, n: int, flat: int) -> float:
    """ν₀ + n less the flat directions: twice the posterior shape. Infinite for a known σ²."""
    if not isinstance(sigma2, InvGamma):
        return np.inf
    if sigma2.nu0 + n - flat <= 0:
        raise ValueError(
            f"The posterior is improper: with n = {n} and a flat prior on {flat} of the "
            "coefficients, no rows are left to estimate σ². Drop columns, or give sigma2 as a "
            "number or as a proper InvGamma."
        )
    return sigma2.nu0 + n - flat


def is_improper(sigma2: Noise) -> TypeGuard[InvGamma]:
    """Whether the prior is a power law, which leaves it to the data to keep σ² from zero."""
    return isinstance(sigma2, InvGamma) and not sigma2.proper


def require_residual(sigma2: Noise, reduction: Reduction, leading: int | None = None) -> None:
    """Raise if the (leading) columns fit y exactly and the prior does not keep σ² from zero."""
    if not is_improper(sigma2):
        return
    if reduction.fits_exactly if leading is None else reduction.leading_fit_exactly(leading):
        raise ValueError(
            "The posterior is improper: X fits y exactly, so nothing keeps σ² from zero. "
            "Give sigma2 as a number, or as a proper InvGamma with nu0 and sigma0_sq above zero."
        )


def noise_scale(sigma2: Noise, squares: Array, df: float) -> Array:
    """The scale of σ² | y, given the least penalised sum of squares."""
    if isinstance(sigma2, InvGamma):
        return (sigma2.squares + squares) / df
    return np.full_like(squares, sigma2)


def variance_inflation(df: float) -> float:
    """The mean of σ² over its scale. Where there is no mean, zero stands in until it is masked."""
    return 1 / (1 - 2 / df) if df > 2 else 0.0


def describe_noise(sigma2: Noise) -> str:
    """The prior on σ² in words."""
    return sigma2.describe() if isinstance(sigma2, InvGamma) else f"known to be {sigma2:.4g}"


def log_marginal(sigma2: Noise, squares: float, rows: int) -> float:
    """log of (2πσ²)^(−rows/2) exp(−squares/(2σ²)), averaged over the prior on σ²."""
    if not isinstance(sigma2, InvGamma):
        return -0.5 * (rows * np.log(2 * np.pi * sigma2) + squares / sigma2)
    prior_shape, total = sigma2.nu0 / 2, sigma2.squares + squares
    common = -rows / 2 * np.log(np.pi * total)
    if not sigma2.proper:
        return common + gammaln(prior_shape + rows / 2) - prior_shape * np.log(total / 2)
    # As ratios, which keep their digits when ν₀ is huge.
    rise = gammaln(rows / 2) - betaln(prior_shape, rows / 2) if rows else 0.0
    return common + rise - prior_shape * np.log1p(squares / sigma2.squares)


def log_gain(signal: Array, df: float) -> Array:
    """The rise in `log_marginal` from removing squares that are `signal` times the noise left.

    A difference of two values of `log_marginal` would lose it when they are large.
    """
    return signal / 2 if np.isinf(df) else df / 2 * np.log1p(signal / df)

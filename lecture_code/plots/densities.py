"""Exact densities of one quantity."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_code.arrays import Array, as_finite
from lecture_code.distributions import Distribution, InvGammaMixture, PointMass
from lecture_code.names import position
from lecture_code.plots import canvas, style
from lecture_code.posterior import Posterior
from lecture_code.prior_draws import prior_marginal
from lecture_code.priors import InvGamma

_VISIBLE = 1e-3  # of the peak's height
_WIDEST_PRIOR = 4  # times the posterior's width; more would leave the posterior a spike


def density(
    distribution: Distribution,
    *,
    level: float | None = 0.95,
    limits: tuple[float, float] | None = None,
    color: str = style.POSTERIOR,
    ax: Axes | None = None,
    **line: Any,
) -> Axes:
    """A density, such as `post.marginal("age")`, with its central interval shaded.

    `level=None` shades nothing. The curve runs between `limits`, or as far as it can be seen.
    A known value is a vertical line. Other keywords, such as `label`, go to `Axes.plot`.
    """
    if not isinstance(distribution, Distribution):
        raise ValueError(
            f"distribution is a {type(distribution).__name__}. Give the distribution of one "
            "quantity, such as post.marginal(name), post.contrast(weights) or post.sigma2."
        )
    ends = np.empty(0) if level is None else distribution.interval(level)
    window = None if limits is None else _as_limits(limits)
    ax = canvas.axes(ax)
    line = {"color": color} | ({} if "lw" in line else {"linewidth": canvas.LINE_WIDTH}) | line
    if isinstance(distribution, PointMass):
        ax.axvline(distribution.value, **line)
    else:
        x = _grid(distribution, ends, window)
        height = distribution.pdf(x)
        (curve,) = ax.plot(x, height, **line)
        curve.sticky_edges.y.append(0)
        curve.sticky_edges.x.extend(x[[0, -1]])
        inside = (ends[0] <= x) & (x <= ends[1]) if len(ends) else np.zeros(len(x), bool)
        ax.fill_between(x[inside], height[inside], color=color, alpha=style.BAND, lw=0)
    ax.set_ylabel("Density")
    return ax


def prior_posterior(
    post: Posterior, name: str | int, *, level: float = 0.95, ax: Axes | None = None
) -> Axes:
    """The exact prior and posterior of one coefficient, or of "sigma2". The prior must be proper.

    Of a very wide prior, only the part near the posterior is shown.
    """
    if name == "sigma2" and name not in post.names:
        prior, posterior, label = _sigma2_prior(post), post.sigma2, r"$\sigma^2$"
    else:
        name = post.names[position(name, post.names, "name")]
        prior = prior_marginal(post.model, post.prior, post.sigma2_prior, name=name)
        posterior, label = post.marginal(name), f"Coefficient of {canvas.literal(name)}"
    low, high = _grid(posterior, posterior.interval(level))[[0, -1]]
    lower, quartile, upper_quartile, upper = prior.ppf([0.005, 0.25, 0.75, 0.995])
    reach = (_WIDEST_PRIOR - 1) / 2 * (high - low)
    if upper_quartile - quartile < high - low:  # a narrow prior is shown however far off it lies
        lower, upper = max(lower, quartile - reach), min(upper, upper_quartile + reach)
    else:
        lower, upper = max(lower, low - reach), min(upper, high + reach)
    limits = min(low, lower), max(high, upper)
    ax = density(prior, level=None, limits=limits, color=style.PRIOR, ax=ax, ls="--", label="Prior")
    density(posterior, level=level, limits=limits, ax=ax, label="Posterior")
    ax.set_xlabel(label)
    canvas.legend_on_top(ax)
    return ax


def _sigma2_prior(post: Posterior) -> Distribution:
    noise = post.sigma2_prior
    if not (isinstance(noise, InvGamma) and noise.proper):
        raise ValueError(
            "name is 'sigma2', which has no prior density, as it is known or its prior is "
            "improper. Fit with an InvGamma whose nu0 and sigma0_sq are above zero."
        )
    return InvGammaMixture(noise.nu0 / 2, np.array([noise.squares / 2]), np.ones(1))


def _as_limits(limits: Any) -> Array:
    window = as_finite(limits, "limits")
    if window.shape != (2,) or window[0] >= window[1]:
        raise ValueError(f"limits must be (lower, upper), in that order, but it is {limits!r}.")
    return window


def _grid(distribution: Distribution, ends: Array, window: Array | None = None) -> Array:
    """Points that resolve the curve. Quantiles place them, since moments may not exist."""
    knots = distribution.ppf([1e-6, 1e-4, 0.01, 0.1, 0.5, 0.9, 0.99, 1 - 1e-4, 1 - 1e-6])
    knots = knots[np.isfinite(knots)]
    x = np.union1d(np.linspace(knots[:-1], knots[1:], 50, endpoint=False), ends)
    if window is None:
        height = distribution.pdf(x)
        seen = np.append(x[height > _VISIBLE * height.max()], ends)
        window = np.array([seen.min(), seen.max()])
    return np.union1d(x[(window[0] < x) & (x < window[1])], np.linspace(window[0], window[1], 150))

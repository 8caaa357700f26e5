"""Figures that hold a model against its data."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy import ndimage, special

from lecture_code.arrays import Array, Seed, as_count, as_finite
from lecture_code.draws import Draws
from lecture_code.plots import canvas, predictors, style
from lecture_code.posterior import Posterior

_BLOCK_CELLS = 4_000_000
_FEWEST_IN_A_BIN = 25


def residuals(post: Posterior, against: str | int | None = None, *, ax: Axes | None = None) -> Axes:
    """Standardised residuals, against the fitted values or a predictor.

    About 95% should lie between the dashed lines. Given enough rows, a line joins the means of
    bins that hold equally many; it should stay near zero. A row that the fit must pass through has
    no standardised residual, and is not drawn.
    """
    fitted, scaled = _residuals(post)
    column, label = pd.Series(fitted), "Fitted value"
    if against is not None:
        table = predictors.predictor_table(post.model)
        name = predictors.column_name(table, against, "against")
        column, label = table[name], canvas.literal(name)
    column, scaled = column[~np.isnan(scaled)], scaled[~np.isnan(scaled)]
    ax = canvas.axes(ax)
    if predictors.is_numeric(column) and (against is None or column.nunique() > 2):
        x = column.to_numpy(float)
        canvas.points(ax, x, scaled)
        _draw_bin_means(ax, x, scaled)
    else:
        codes, groups = pd.factorize(column, sort=True)
        spread = np.arange(len(codes)) * 0.618 % 1 - 0.5  # even, and the same every time
        canvas.points(ax, codes + 0.4 * spread, scaled)
        ax.set_xticks(range(len(groups)), [canvas.literal(predictors.written(g)) for g in groups])
    for height, dashes in ((0, "-"), (-1.96, "--"), (1.96, "--")):
        ax.axhline(height, color=style.MUTED, lw=0.8, ls=dashes)
    ax.set(xlabel=label, ylabel="Standardised residual")
    return ax


def residual_quantiles(post: Posterior, *, ax: Axes | None = None) -> Axes:
    """Sorted standardised residuals against normal quantiles. Normal errors follow the line."""
    scaled = _residuals(post)[1]
    scaled = np.sort(scaled[~np.isnan(scaled)])
    expected = special.ndtri((np.arange(len(scaled)) + 0.5) / len(scaled))
    ax = canvas.axes(ax)
    ax.plot(expected[[0, -1]], expected[[0, -1]], color=style.MUTED, lw=0.8)
    canvas.points(ax, expected, scaled, among=min(len(scaled), 2001))  # the tails matter most
    ax.set(xlabel="Normal quantile", ylabel="Standardised residual")
    return ax


def predictive_check(
    source: Posterior | Draws,
    statistic: Callable[[Array], float] | None = None,
    *,
    replicates: int | None = None,
    rng: Seed = None,
    ax: Axes | None = None,
) -> Axes:
    """The observed y beside data sets simulated from a posterior, or from draws of a prior.

    By default each data set is a smoothed histogram, and there are 40. With `statistic`, a
    function from y to a number such as `np.min`, the figure is its histogram over 1,000 data sets
    (200 beyond 20,000 rows), and states the share that reach the observed value.
    """
    if not isinstance(source, Posterior | Draws):
        raise ValueError("source must be the result of fit, gibbs, sample or sample_prior.")
    y, generator = source.model.rows("predictive_check")[1], np.random.default_rng(rng)
    usual = 40 if statistic is None else 1000 if len(y) <= 20_000 else 200
    count = as_count(usual if replicates is None else replicates, "replicates")
    draws = source.sample(count, generator) if isinstance(source, Posterior) else source
    simulated = _replicates(draws, count, generator)
    colour = style.PRIOR if draws.of_prior else style.POSTERIOR
    if statistic is None:
        curves = [_smooth(each) for each in simulated]
        ax = canvas.axes(ax)
        lines = [ax.plot(*curve, color=colour, lw=0.7, alpha=0.3)[0] for curve in curves]
        lines[0].set(label="Simulated", alpha=0.6)
        ax.plot(*_smooth(y), color=style.DATA, lw=2, label="Observed")
        ax.set(xlabel=canvas.response_name(source.model), ylabel="Density", ylim=(0, None))
    else:
        values = as_finite([statistic(y), *map(statistic, simulated)], "statistic(y)")
        if values.ndim != 1:
            raise ValueError("statistic must turn y into one number, as np.min does.")
        ax = canvas.axes(ax)
        label = f"Simulated ({np.mean(values[1:] >= values[0]):.1%} ≥ observed)"
        ax.hist(values[1:], _bins(values[1:]), color=colour, alpha=0.45, label=label)
        ax.vlines(values[0], 0, ax.get_ylim()[1], color=style.DATA, lw=2, label="Observed")
        name = getattr(statistic, "__name__", "<").replace("_", " ")
        ax.set(xlabel="Statistic" if "<" in name else canvas.literal(name), ylabel="Data sets")
    canvas.legend_on_top(ax)
    return ax


def _residuals(post: Posterior) -> tuple[Array, Array]:
    """The fitted values and the standardised residuals."""
    table = post.residuals()
    if table["fitted"].isna().any():
        raise ValueError(
            "post has no residuals: with so few rows, the posterior has no mean to take from y. "
            "Use fewer columns, or a proper prior on σ² with nu0 of 2 or more."
        )
    if table["standardised"].isna().all():
        raise ValueError(
            "post has no residuals: the fit passes through every row. Use fewer columns."
        )
    return table["fitted"].to_numpy(), table["standardised"].to_numpy()


def _draw_bin_means(ax: Axes, x: Array, y: Array) -> None:
    bins = min(len(x) // _FEWEST_IN_A_BIN, round(len(x) ** (1 / 3)))
    if bins < 3:
        return
    # Tied values share a bin, or the order of the rows would show as a pattern.
    edges = np.quantile(x, np.arange(1, bins) / bins)
    where = np.searchsorted(edges, x, "left") + np.searchsorted(edges, x, "right")
    means = pd.DataFrame({"x": x, "y": y}).groupby(where).agg(["mean", "size"])
    means = means[means["x", "size"] >= _FEWEST_IN_A_BIN / 2]
    look = {"lw": canvas.LINE_WIDTH, "marker": "s", "ms": 4}
    ax.plot(means["x", "mean"], means["y", "mean"], color=style.POSTERIOR, **look)


def _replicates(draws: Draws, count: int, rng: np.random.Generator) -> Iterator[Array]:
    """Simulated data sets from evenly spaced draws, a few in memory at a time."""
    beta, sigma2 = draws.beta.reshape(-1, draws.model.p), draws.sigma2.ravel()
    picked = np.linspace(0, len(sigma2) - 1, min(count, len(sigma2))).astype(int)
    blocks = min(len(picked), 1 + len(picked) * draws.model.n // _BLOCK_CELLS)
    for block in np.array_split(picked, blocks):
        some = replace(draws, beta=beta[None, block], sigma2=sigma2[None, block])
        yield from some.predictive(rng=rng)[0]


def _smooth(y: Array) -> tuple[Array, Array]:
    """A binned kernel density estimate, with Scott's bandwidth."""
    width = 1.06 * y.std() * len(y) ** -0.2 or 1e-3 * (abs(y[0]) or 1)
    heights, edges = np.histogram(y, 256, (y.min() - 3 * width, y.max() + 3 * width), density=True)
    step = edges[1] - edges[0]
    return edges[1:] - step / 2, ndimage.gaussian_filter1d(heights, width / step, mode="constant")


def _bins(values: Array) -> list[float]:
    """Edges for a histogram. A statistic that counts gets whole steps, or the bars would comb."""
    distinct = np.unique(values)
    if 1 < len(distinct) <= len(values) / 5:
        step, span = np.diff(distinct).min(), np.ptp(distinct)
        width = step * np.ceil(span / step / 40)
        return np.arange(distinct[0] - step / 2, distinct[-1] + width, width).tolist()
    return np.histogram_bin_edges(values, 30).tolist()

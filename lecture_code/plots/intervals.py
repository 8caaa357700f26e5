"""Estimates with their intervals, side by side."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lecture_code.arrays import Array, as_finite
from lecture_code.names import listing, position
from lecture_code.plots import canvas, style
from lecture_code.posterior import Posterior

MOST_ROWS = 200
_TOO_SMALL = 30  # a row this many times shorter than the longest is magnified


def coefficients(
    fits: Any,
    names: Sequence[str | int] | str | None = None,
    *,
    level: float = 0.95,
    rescale: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Each coefficient's mean and central interval; the median where there is no mean.

    `fits` is a posterior, draws or a model average, or a dict from labels to several of them.
    `names` picks the rows; by default they are all but a formula's intercept. A row too small to
    see beside the others is given per 10, 100 or more units of its column, as its label states,
    unless `rescale` is false.
    """
    several = isinstance(fits, Mapping)
    labelled = dict(fits) if several else {"": fits}
    if not labelled or not all(hasattr(each, "summary") for each in labelled.values()):
        raise ValueError("fits must be the result of fit, gibbs or select, or a dict of such.")
    rows = _chosen([each.model for each in labelled.values()], names)
    values = np.array([_estimates(each, rows, level) for each in labelled.values()])
    reach = np.nanmax(np.abs(values), axis=(0, 2))
    ratio = reach.max() / np.where(reach > 0, reach, np.inf)
    powers = np.log10(np.where(rescale & (ratio > _TOO_SMALL), ratio, 1)).astype(int)
    values *= 10.0 ** powers[:, None]

    ax = canvas.axes(ax, height=1.1 + 0.3 * several + len(rows) * (0.2 + 0.12 * len(labelled)))
    looks = canvas.looks() if several else iter([(style.POSTERIOR, "o")])
    offsets = (np.arange(len(labelled)) - (len(labelled) - 1) / 2) * 0.7 / len(labelled)
    for label, estimates, offset in zip(labelled, values, offsets, strict=True):
        _draw_rows(ax, np.arange(len(rows)) + offset, estimates, *next(looks), canvas.listed(label))
    _label_rows(ax, [_row_label(name, power) for name, power in zip(rows, powers, strict=True)])
    ax.set_xlabel(f"Coefficient, with {canvas.percent(level)} interval")
    if several:
        canvas.legend_on_top(ax)
    return ax


def sensitivity(
    fits: Mapping[Any, Posterior],
    quantity: str | int | Mapping[Any, float],
    *,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The mean and interval of one coefficient, or of a contrast {name: weight}, under each prior.

    `fits` maps labels to posteriors. If the labels are numbers, such as values of g, the figure
    is a curve with a band; otherwise it has a row for each label.
    """
    valid = isinstance(fits, Mapping) and all(isinstance(f, Posterior) for f in fits.values())
    if not (valid and fits):
        raise ValueError("fits must map labels to posteriors, such as {'flat': fit(model)}.")
    weights = quantity if isinstance(quantity, Mapping) else {quantity: 1}
    for post in fits.values():
        names = [post.names[position(name, post.names, "quantity")] for name in weights]
    laws = [post.contrast(weights) for post in fits.values()]
    centres = [law.mean() if np.isfinite(law.mean()) else law.ppf(0.5) for law in laws]
    values = np.column_stack([centres, [law.interval(level) for law in laws]])
    what = "Contrast" if weights is quantity else canvas.literal(names[0])
    label = f"{what}, with {canvas.percent(level)} interval"

    if len(fits) > 1 and all(isinstance(key, Real) for key in fits):
        settings = as_finite(list(fits), "The labels of fits")
        x, (centre, lower, upper) = np.sort(settings), values[np.argsort(settings)].T
        ax = canvas.axes(ax)
        ax.fill_between(x, lower, upper, color=style.POSTERIOR, alpha=style.BAND, lw=0)
        ax.plot(x, centre, color=style.POSTERIOR, lw=canvas.LINE_WIDTH)
        if lower.min() < 0 < upper.max():
            ax.axhline(0, color=style.MUTED, lw=0.8, zorder=0)
        if x[0] > 0 and x[-1] > 20 * x[0]:
            ax.set_xscale("log")
        ax.set(xlim=(x[0], x[-1]), xlabel="Setting of the prior", ylabel=label)
    else:
        ax = canvas.axes(ax, height=1.1 + 0.36 * len(fits))
        _draw_rows(ax, np.arange(len(fits)), values, style.POSTERIOR, "o", "")
        _label_rows(ax, [str(key) for key in fits])
        ax.set_xlabel(label)
    return ax


def _chosen(models: list[Any], names: Sequence[str | int] | str | None) -> list[str]:
    known = list(dict.fromkeys(name for model in models for name in model.names))
    if names is None:
        levels = {m.names[m.design.intercept] for m in models if _has_intercept(m)}
        rows = [name for name in known if name not in levels] or known
    else:
        given = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        rows = [known[position(name, known, "names")] for name in given]
    if not 1 <= len(rows) <= MOST_ROWS:
        raise ValueError(
            f"The figure would have {len(rows):,} rows, and can hold from 1 to {MOST_ROWS}. "
            f"Pass names, to pick among {listing(known)}."
        )
    return rows


def _has_intercept(model: Any) -> bool:
    return model.design is not None and model.design.intercept is not None


def _estimates(fit: Any, rows: list[str], level: float) -> Array:
    """The centre, lower end and upper end of each row; NaN for a row that this fit lacks."""
    table = fit.summary(level).iloc[: fit.model.p]
    if table["mean"].isna().any():
        medians = fit.summary(canvas.MEDIAN_LEVEL)["lower"].iloc[: fit.model.p]
        table = table.fillna({"mean": medians})
    return table.reindex(rows)[["mean", "lower", "upper"]].to_numpy()


def _row_label(name: str, power: int) -> str:
    label = canvas.literal(textwrap.fill(name, 26))
    if power > 4:
        return rf"{label} (per $10^{{{power}}}$)"
    return f"{label} (per {10**power:,})" if power else label


def _draw_rows(ax: Axes, y: Any, values: Array, colour: str, marker: str, label: str) -> None:
    centre, lower, upper = values.T
    ax.hlines(y, lower, upper, color=colour, lw=canvas.LINE_WIDTH)
    ax.plot(centre, y, ls="", marker=marker, ms=5.5, color=colour, label=label)


def _label_rows(ax: Axes, labels: list[str]) -> None:
    ax.axvline(0, color=style.MUTED, lw=0.8, zorder=0)
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)

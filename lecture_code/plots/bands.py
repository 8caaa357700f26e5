"""The fitted mean along one predictor, with its two bands."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.patheffects import withStroke

from lecture_code.arrays import Array, tail_probability
from lecture_code.names import listing
from lecture_code.plots import canvas, predictors, style

MOST_GROUPS = 12
_MOST_STATED = 12
_EDGE: dict[str, Any] = {"lw": 1, "ls": (0, (4, 3))}


def fit(
    post: Any,
    along: str | int,
    *,
    by: str | int | None = None,
    at: Mapping[Any, Any] | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """The data and the mean response along one predictor, for each value of the predictor `by`.

    The shaded band holds the mean response, and the dashed lines hold a new observation. Each
    group is drawn over the range of its own data. The other predictors are held at the values in
    `at`, or else at their median or commonest value, and a footnote states them.

    For a formula, predictors are columns of the data. For arrays they are columns of X, and a
    column that is a product or a power of `along` or `by` moves with them.
    """
    tail_probability(level)
    model = post.model
    table, y = predictors.predictor_table(model), model.rows()[1]
    along = predictors.column_name(table, along, "along")
    by = None if by is None else predictors.column_name(table, by, "by")
    if not predictors.is_numeric(table[along]) or table[along].nunique() < 2 or along == by:
        raise ValueError(
            f"along is {along!r}, but must be a numeric predictor that varies and is not also by. "
            "To compare groups, pass them as by."
        )
    moving = [along] if by is None else [along, by]
    derived = {} if model.design else predictors.products(table, moving)
    held = _held(table, at or {}, [*moving, *derived])
    x, groups = table[along].to_numpy(float), _groups(table, by)

    curves = []
    for value, members in groups.items():
        grid = np.linspace(x[members].min(), x[members].max(), 100)
        values = dict.fromkeys(table.columns, 0.0) | held | {along: grid}
        rows = predictors.new_rows(values | ({} if by is None else {by: value}), derived)
        curves.append((grid, _bands(post, rows, along, level)))

    ax = canvas.axes(ax, height=3.9)
    looks = iter([(style.POSTERIOR, "o")]) if by is None else canvas.looks()
    handles: list[Any] = []
    for (value, members), (grid, bands) in zip(groups.items(), curves, strict=True):
        colour, marker = next(looks)
        dots = style.DATA if by is None else colour
        canvas.points(ax, x[members], y[members], among=len(y), color=dots, marker=marker)
        _draw(ax, grid, bands, colour, crowded=len(y) > 2000)
        if by is not None:
            name = predictors.written(value)
            name = f"{by} = {name}" if pd.api.types.is_numeric_dtype(table[by]) else name
            handles.append(Line2D([], [], color=colour, marker=marker, label=canvas.literal(name)))
    key, share = style.POSTERIOR if by is None else style.MUTED, canvas.percent(level)
    handles += [
        Patch(color=to_rgba(key, 1.5 * style.BAND), lw=0, label=f"Mean, {share}"),
        Line2D([], [], color=key, label=f"New observation, {share}", **_EDGE),
    ]
    ax.set(xlabel=canvas.literal(along), ylabel=canvas.response_name(model))
    canvas.legend_on_top(ax, handles)
    _state(ax, {k: v for k, v in held.items() if (table[k] != v).any()}, chosen=len(at or {}))
    return ax


def _held(table: pd.DataFrame, at: Mapping[Any, Any], moving: list[str]) -> dict[str, Any]:
    if not isinstance(at, Mapping) or any(np.ndim(v) or pd.isna(v) for v in at.values()):
        raise ValueError(f"at must map each name to one value, such as {{'age': 30}}, not {at!r}.")
    given = {predictors.column_name(table, name, "at"): value for name, value in at.items()}
    if clash := [name for name in given if name in moving]:
        raise ValueError(f"at holds {listing(clash)}, which moves in this figure. Leave it out.")
    others = [name for name in table.columns if name not in moving and name not in given]
    return given | {name: predictors.typical(table[name]) for name in others}


def _groups(table: pd.DataFrame, by: str | None) -> dict[Any, Any]:
    """Each value of `by`, and the rows that have it."""
    if by is None:
        return {None: slice(None)}
    codes, values = pd.factorize(table[by], sort=True)
    if len(values) > MOST_GROUPS:
        raise ValueError(
            f"by is {by!r}, which has {len(values):,} values, and at most {MOST_GROUPS} can be "
            "told apart. Hold it at one value with at."
        )
    return {value: codes == code for code, value in enumerate(values)}


def _bands(post: Any, rows: pd.DataFrame, along: str, level: float) -> Array:
    """The five columns of `predict`, as rows."""
    try:
        bands = post.predict(rows if post.model.design else rows.to_numpy(), level)
    except ValueError as error:
        raise ValueError(
            f"The model cannot predict along {along!r} with the other predictors held. Check at, "
            f"and pass a predictor that stands for groups as by. {error}"
        ) from None
    if bands["mean"].isna().any():
        bands["mean"] = post.predict(rows, canvas.MEDIAN_LEVEL)["mean_lower"]
    return bands.to_numpy().T


def _draw(ax: Axes, grid: Array, bands: Array, colour: str, *, crowded: bool) -> None:
    # A rim keeps a line in sight on top of a cloud of its own colour.
    rim = [withStroke(linewidth=3.2, foreground="white")] if crowded else []
    ax.fill_between(grid, bands[1], bands[2], color=colour, alpha=style.BAND, lw=0)
    ax.plot(grid, bands[0], color=colour, lw=canvas.LINE_WIDTH, zorder=3, path_effects=rim)
    ax.plot(grid, bands[3:].T, color=colour, zorder=3, path_effects=rim, **_EDGE)


def _state(ax: Axes, held: Mapping[str, Any], chosen: int) -> None:
    """Write out the held values; always the first `chosen`, which the caller gave."""
    most = max(chosen, _MOST_STATED)
    stated = [f"{name}\xa0=\xa0{predictors.written(value)}" for name, value in held.items()]
    if len(stated) > most:
        stated[most:] = [f"and {len(stated) - most:,} more at their median or commonest value"]
    if stated:
        canvas.footnote(ax, f"Held at {', '.join(stated)}")

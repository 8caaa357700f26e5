"""A model's predictors as a table, and new rows in which only some of them move."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lecture_code.arrays import Array
from lecture_code.model import LinearModel
from lecture_code.names import position

_FEW_VALUES = 5  # a numeric column with no more is treated as groups


def predictor_table(model: LinearModel) -> pd.DataFrame:
    """The columns that a formula reads, or else those of X, in the rows used."""
    X = model.rows("This figure")[0]
    if model.design:
        # A missing value, since dropped, may have left numbers or booleans as objects.
        return model.design.data[list(model.design.predictors)].infer_objects()
    # As objects, since pandas' own text would forget which names were numbers.
    return pd.DataFrame(X, columns=pd.Index(model.names, dtype=object), copy=False)


def column_name(table: pd.DataFrame, column: str | int, argument: str) -> str:
    """The name of a predictor that is given by name or by position."""
    return table.columns[position(column, list(table.columns), argument)]


def is_numeric(column: "pd.Series[Any]") -> bool:
    """Whether the column can be laid along an axis."""
    return pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)


def typical(column: "pd.Series[Any]") -> Any:
    """The commonest group, or the median; always a value that occurs."""
    if is_numeric(column) and column.nunique() > _FEW_VALUES:
        return np.quantile(column.to_numpy(), 0.5, method="lower")
    return column.value_counts(sort=False).idxmax()


def written(value: Any) -> str:
    """A predictor's value as a figure writes it."""
    return f"{value:.6g}" if isinstance(value, float | np.floating) else str(value)


def products(table: pd.DataFrame, moving: list[str]) -> dict[str, tuple[str, str]]:
    """The columns of X that are a moving column times another, with those two factors.

    Arrays carry no formula, but an interaction or a power cannot stay still while its factor moves.
    """
    X, names = table.to_numpy(), list(table.columns)
    varying = np.flatnonzero(np.ptp(X, axis=0) > 0)
    # A random mix of the rows screens all pairs at once; the few that pass are checked in full.
    mix = np.random.default_rng(0).uniform(1, 2, len(X))
    totals, sizes = mix @ X, mix @ np.abs(X)
    found: dict[str, tuple[str, str]] = {}
    queue = [names.index(name) for name in moving]
    for i in queue:
        close = np.abs(((mix * X[:, i]) @ X)[varying, None] - totals) <= 1e-6 * sizes
        for row, j in np.argwhere(close):
            k = varying[row]
            if j != k and j in varying and j not in queue and _equal(X[:, i] * X[:, k], X[:, j]):
                found[names[j]] = names[i], names[k]
                queue.append(j)
    return found


def new_rows(values: Mapping[str, Any], derived: Mapping[str, tuple[str, str]]) -> pd.DataFrame:
    """A table of these values, in which each derived column is the product of its factors."""
    rows = pd.DataFrame(dict(values))
    for _ in derived:  # a factor may itself be a product
        for name, (first, second) in derived.items():
            rows[name] = rows[first] * rows[second]
    return rows


def _equal(a: Array, b: Array) -> bool:
    return np.allclose(a, b, rtol=1e-6, atol=0)

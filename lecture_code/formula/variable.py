"""Evaluate one variable of a formula on some rows, and keep what it takes to do so again."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from formulaic.materializers.types import FactorValues
from formulaic.utils.cast import as_columns

from lecture_code.arrays import Array
from lecture_code.formula import text
from lecture_code.formula.coding import (
    Boolean,
    Categorical,
    Coding,
    Numeric,
    find_groups,
    level_codes,
)
from lecture_code.formula.expression import Expression, State
from lecture_code.formula.names import Groups
from lecture_code.formula.table import Column, Rows, listed


def learn(expression: Expression, rows: Rows) -> tuple[Coding, State, Any]:
    """How the training rows code `expression`, what its transforms learnt, and its values."""
    state: State = {}
    result = _evaluate(expression, rows, state)
    parts = _parts(expression, result, rows)
    if isinstance(result, Groups) or not all(part.numeric for part in parts.values()):
        column = _only(expression, parts, rows)
        coding = find_groups(expression, result, column)
        return coding, state, level_codes(coding.name, coding.levels, column, rows)
    numbers = _numbers(expression, parts, rows)
    if None in parts and parts[None].boolean:
        return Boolean((expression.name,)), state, numbers
    metadata = getattr(result, "__formulaic_metadata__", None)
    spans = metadata is not None and metadata.spans_intercept
    names = [expression.name + ("" if key is None else f"[{key}]") for key in parts]
    redundant = list(parts).index(metadata.drop_field) if metadata and spans else None
    return Numeric(tuple(names), redundant), state, numbers


def apply(expression: Expression, coding: Coding, state: State, rows: Rows) -> Any:
    """The values of `expression` on other rows, with the training levels and transforms."""
    parts = _parts(expression, _evaluate(expression, rows, copy.deepcopy(state)), rows)
    if isinstance(coding, Categorical):
        return level_codes(coding.name, coding.levels, _only(expression, parts, rows), rows)
    if len(parts) != len(coding.names) or not all(part.numeric for part in parts.values()):
        raise ValueError(
            f"{expression.name} does not give the columns of numbers that it gave in the fit. "
            "Give its columns the types that they had there."
        )
    return _numbers(expression, parts, rows)


def _evaluate(expression: Expression, rows: Rows, state: State) -> Any:
    try:
        return expression.evaluate(rows.columns, state)
    except Exception as error:  # the formula may call any function of the caller's
        _check_inputs(expression, rows)
        raise ValueError(
            f"{expression.name} could not be computed from {listed(expression.columns)}. "
            f"{type(error).__name__}: {error}"
        ) from error


def _check_inputs(expression: Expression, rows: Rows) -> None:
    """After a failure, blame the column if it is at fault: scale() spreads one inf to all rows."""
    for name in expression.columns:
        column = rows.columns[name]
        text.check_not_numbers(name, column)
        if column.numeric and not np.isfinite(column.values).all():
            row = int(np.argmin(np.isfinite(column.values)))
            raise ValueError(
                f"{name!r} is {column.values[row]} in {rows.describe(row)}. Correct that value, "
                "or make it NaN to treat it as missing."
            )


def _parts(expression: Expression, result: Any, rows: Rows) -> dict[Any, Column]:
    """The columns of a result by their labels, with None for the label of a single one."""
    if expression.direct:
        return {None: rows.columns[expression.columns[0]]}
    result = result.data if isinstance(result, Groups) else result
    if isinstance(result, pd.DataFrame | np.ndarray) and result.ndim == 2:
        result = as_columns(result)
    result = result.__wrapped__ if isinstance(result, FactorValues) else result
    parts = result if isinstance(result, Mapping) else {None: result}
    if not parts or any(np.shape(part) != (len(rows),) for part in parts.values()):
        raise ValueError(
            f"{expression.name} must give one value for each row. Check its arguments, "
            "or compute it as a column of the data."
        )
    return {key: Column.read(pd.Series(part), expression.name) for key, part in parts.items()}


def _only(expression: Expression, parts: dict[Any, Column], rows: Rows) -> Column:
    if len(parts) > 1:
        raise ValueError(f"{expression.name} gives several columns of groups. Use one at a time.")
    (column,) = parts.values()
    _require_defined(expression, column.missing, rows)
    return column


def _numbers(expression: Expression, parts: dict[Any, Column], rows: Rows) -> list[Array]:
    columns = [part.values.astype(float, copy=False) for part in parts.values()]
    for part, values in zip(parts.values(), columns, strict=True):
        _require_defined(expression, part.missing | np.isinf(values), rows)
    return columns


def _require_defined(expression: Expression, undefined: Any, rows: Rows) -> None:
    if not undefined.any():
        return
    _check_inputs(expression, rows)
    row = int(np.argmax(undefined))
    inputs = " and ".join(f"{c} is {rows.columns[c].values[row]}" for c in expression.columns)
    others = f" (and in {undefined.sum() - 1:,} more)" if undefined.sum() > 1 else ""
    raise ValueError(
        f"{expression.name} is infinite or undefined in {rows.describe(row)}, where "
        f"{inputs}{others}. Change the transform, or correct or remove such rows."
    )

"""The ways in which a variable becomes columns: as numbers, as a boolean, or as groups."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import Contrasts, CustomContrasts, TreatmentContrasts

from lecture_code.arrays import Array, require_memory
from lecture_code.formula import text
from lecture_code.formula.expression import Expression
from lecture_code.formula.names import Groups
from lecture_code.formula.table import Column, Rows, listed


@dataclass(frozen=True, eq=False)
class Numeric:
    """One or more columns of numbers. Its values are a list of those columns."""

    names: tuple[str, ...]
    redundant: int | None = None  # the column to leave out of a basis that spans a constant

    @property
    def spans_intercept(self) -> bool:
        return self.redundant is not None

    def labels(self, reduced: bool) -> list[str]:
        return [name for j, name in enumerate(self.names) if not (reduced and j == self.redundant)]

    def columns(self, values: list[Array], reduced: bool) -> Iterator[Array]:
        return (v for j, v in enumerate(values) if not (reduced and j == self.redundant))


@dataclass(frozen=True, eq=False)
class Boolean(Numeric):
    """The groups False and True, even if only one occurs. Its values are one column of 0 and 1.

    With False as the baseline, that column is all that is left, and it keeps the plain name.
    """

    redundant: int | None = 0

    def labels(self, reduced: bool) -> list[str]:
        (name,) = self.names
        return [name] if reduced else [f"{name}[False]", f"{name}[True]"]

    def columns(self, values: list[Array], reduced: bool) -> Iterator[Array]:
        return iter(values if reduced else [1 - values[0], values[0]])


@dataclass(frozen=True, eq=False)
class Categorical:
    """Groups. Its values are positions in `levels`."""

    name: str
    levels: tuple[Any, ...]
    contrasts: Contrasts
    spans_intercept: bool = field(default=True, init=False)

    def labels(self, reduced: bool) -> list[str]:
        if reduced and len(self.levels) == 1:
            raise ValueError(
                f"{self.name!r} has only the level {self.levels[0]!r} in the rows used, so there "
                "is nothing to compare it with. Leave it out of the formula."
            )
        try:
            fields = self.contrasts.get_coding_column_names(self.levels, reduced_rank=reduced)
        except ValueError as error:
            raise ValueError(
                f"The contrasts of {self.name} do not fit its levels in the rows used, which are "
                f"{listed(self.levels)}. Choose a baseline among those."
            ) from error
        form = self.contrasts.get_factor_format(self.levels, reduced_rank=reduced)
        return [form.format(name=self.name, field=field) for field in fields]

    def coding(self, reduced: bool) -> Array:
        """A row for each level and a column for each label."""
        require_memory(2 * len(self.levels) ** 2, f"Coding {self.name}", "Use fewer levels.")
        return np.asarray(self.contrasts.get_coding_matrix(self.levels, reduced), dtype=float)

    def columns(self, values: Any, reduced: bool) -> Iterator[Array]:
        return (weights[values] for weights in self.coding(reduced).T)


Coding = Numeric | Categorical


def find_groups(expression: Expression, result: Any, column: Column) -> Categorical:
    """The levels and contrasts of `column`, which `expression` gave as `result`."""
    groups = result if isinstance(result, Groups) else Groups(result)
    name = expression.columns[0] if expression.direct else expression.name
    if groups.levels is not None:
        is_list = pd.api.types.is_list_like(groups.levels, allow_sets=False)
        levels = pd.Index(groups.levels).tolist() if is_list else []
        if not levels or len(set(levels)) < len(levels):
            raise ValueError(f"In {expression.name}, levels must be a list with each level once.")
    else:
        levels = column.distinct()
        declared = isinstance(column.values, pd.Categorical) and not column.text
        if not (declared or groups is result):
            text.check_not_numbers(name, column)
            text.check_groups(name, levels, len(column.values))
        require_memory(
            len(column.values) * len(levels),
            f"The {len(levels):,} levels of {expression.name}",
            "Use fewer levels, or treat it as a number.",
        )
        text.check_spelling(name, levels)
        levels = _in_order(levels, column if declared else None)
    levels = _as_integers(levels)
    contrasts = groups.contrasts if groups.contrasts is not None else TreatmentContrasts
    contrasts = contrasts() if inspect.isclass(contrasts) else contrasts
    if not isinstance(contrasts, Contrasts):
        contrasts = _custom(contrasts, expression.name, levels)
    return Categorical(expression.name, tuple(levels), contrasts)


def level_codes(name: str, levels: Sequence[Any], column: Column, rows: Rows) -> Any:
    """The position in `levels` of each value of `column`."""
    codes, found = pd.factorize(column.values)
    place = {level: position for position, level in enumerate(levels)}
    codes = np.array([place.get(level, -1) for level in found.tolist()])[codes]
    if codes.min() < 0:
        row = int(np.argmin(codes))
        raise ValueError(
            f"{name} is {column.values[row : row + 1].tolist()[0]!r} in {rows.describe(row)}, "
            f"but the model has only the levels {listed(levels, 20)}. Correct the value, or fit "
            "a model that includes that level."
        )
    return codes


def _custom(weights: Any, name: str, levels: list[Any]) -> Contrasts:
    rows = zip(*weights.values(), strict=False) if isinstance(weights, Mapping) else weights
    matrix = np.array(list(rows) if np.iterable(rows) else [], dtype=object)
    if matrix.ndim != 2 or len(matrix) != len(levels):
        raise ValueError(
            f"The second argument of {name} must be contrasts, such as Treatment({levels[0]!r}) "
            "for a baseline, Sum, or a matrix with a row for each level."
        )
    return CustomContrasts(weights)


def _as_integers(levels: list[Any]) -> list[Any]:
    """Whole numbers as integers, since one missing value makes pandas store them all as floats."""
    floats = [float(level) for level in levels if isinstance(level, float | np.floating)]
    if all(level.is_integer() and abs(level) <= 2**53 for level in floats):
        return [int(level) if isinstance(level, float | np.floating) else level for level in levels]
    return levels


def _in_order(levels: list[Any], declared: Column | None) -> list[Any]:
    if declared is not None:
        present = set(levels)
        return [level for level in declared.values.categories.tolist() if level in present]
    try:
        return sorted(levels)
    except TypeError:  # numbers among words, as a spreadsheet gives
        return sorted(levels, key=str)

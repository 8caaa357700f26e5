"""Build X and y from a formula, and remember how, for predictions and merging."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lecture_code.arrays import Array
from lecture_code.formula import text
from lecture_code.formula.coding import Numeric, level_codes
from lecture_code.formula.expression import Expression
from lecture_code.formula.factor import Factor, response_values
from lecture_code.formula.layout import Block, Term, assemble, empty, lay_out
from lecture_code.formula.powers import Degree
from lecture_code.formula.syntax import Parsed, parse
from lecture_code.formula.table import Column, Rows, Table


@dataclass(frozen=True, eq=False)
class Design:
    """How a formula turned a table into the columns of X.

    `data` holds the used columns of the used rows, and `dropped` counts the rows that missed a
    value in one of those columns.
    """

    formula: str
    response: str
    names: tuple[str, ...]
    terms: tuple[Term, ...] = field(repr=False)
    data: pd.DataFrame = field(repr=False)
    dropped: int
    _response: Factor = field(repr=False)
    _factors: Mapping[int, Factor] = field(repr=False)
    _blocks: tuple[Block, ...] = field(repr=False)
    _types: Mapping[str, Column] = field(repr=False)  # the predictors, with no rows

    @property
    def intercept(self) -> int | None:
        """The intercept's column, if the formula has one."""
        return next((term.columns[0] for term in self.terms if not term.factors), None)

    @property
    def index(self) -> "pd.Index[Any]":
        """The labels of the rows used."""
        return self.data.index

    @property
    def predictors(self) -> tuple[str, ...]:
        """The columns that `matrix` needs."""
        return tuple(self._types)

    def matrix(self, new: Any) -> Array:
        """A row of X for each row of `new`, in order; all NaN where a predictor is missing."""
        table = Table(new, "new")
        rows = table.complete_rows(self._types)
        shape = len(table.frame), len(self.names)
        if not len(rows):
            return np.full(shape, np.nan)
        rows = replace(rows, columns={name: self._as_fitted(name, rows) for name in self._types})
        values = {key: factor.values(rows) for key, factor in self._factors.items()}
        complete = assemble(self._blocks, self._factors, values, (len(rows), shape[1]))
        if complete.shape == shape:
            return complete
        X = empty(shape)
        X.fill(np.nan)
        X[rows.positions] = complete
        return X

    def lower_terms(self) -> dict[Term, list[Term]]:
        """For each term, all those below it: its main effects, its lower powers, the intercept."""
        named = {factor.expression.name: factor.expression for factor in self._factors.values()}
        degrees = {term: Degree.of(map(named.__getitem__, term.factors)) for term in self.terms}
        return {
            term: [other for other, lower in degrees.items() if lower < degree]
            for term, degree in degrees.items()
        }

    def same_columns(self, other: "Design") -> bool:
        """Whether both code X and y alike: the same levels, baselines and learnt transforms."""
        mine, theirs = ([d._response, *d._factors.values()] for d in (self, other))
        return (
            self.names == other.names
            and len(mine) == len(theirs)
            and all(map(Factor.same_as, mine, theirs))
        )

    def _as_fitted(self, name: str, rows: Rows) -> Column:
        """A new column with the type that it had in the fit, on which a transform may depend."""
        column, fitted = rows.columns[name], self._types[name]
        if not (column.numeric or column.text) and isinstance(column.values, pd.Categorical):
            column = Column.read(pd.Series(np.asarray(column.values)), name)
        if fitted.numeric and not column.numeric:
            kind = "booleans" if fitted.boolean else "numbers"
            raise ValueError(
                f"{name!r} held {kind} in the fit, but in new it holds "
                f"{text.least_like_numbers(column)}. Convert it to {kind}."
            )
        if fitted.boolean:
            return replace(column, values=level_codes(name, (False, True), column, rows) == 1)
        if fitted.numeric and column.boolean:
            return replace(column, values=column.values.astype(np.int64))
        uses = [f.expression for f in self._factors.values() if name in f.expression.columns]
        # arm == 'low' would count an unknown arm as 'high'; a function may expect any text.
        compared = any(not (use.direct or (use.reads_text and fitted.text)) for use in uses)
        if compared and isinstance(fitted.values, pd.Categorical):
            codes = level_codes(name, fitted.values.categories.tolist(), column, rows)
            values = pd.Categorical.from_codes(codes, dtype=fitted.values.dtype)
            return replace(fitted, values=values, missing=column.missing)
        return column


def build(formula: str, data: Any, context: Mapping[str, Any]) -> tuple[Array, Array, Design]:
    """X, y and their design. `context` holds the caller's functions and constants."""
    table = Table(data, "data")
    parsed = parse(formula, table, context)
    predictors = {name: None for v in parsed.variables.values() for name in v.columns}
    rows = table.complete_rows(dict.fromkeys(parsed.response.columns) | predictors)
    _require_rows(rows, table)
    for expression in (parsed.response, *parsed.variables.values()):
        _check_text(expression, table, rows)

    response, y = _fit_response(parsed.response, rows)
    factors, values = {}, {}
    for key, expression in parsed.variables.items():
        factors[key], values[key] = Factor.fit(expression, rows)
    _check_ratios(parsed, factors)
    blocks, names, terms = lay_out(parsed.terms, factors, len(rows))
    X = assemble(blocks, factors, values, (len(rows), len(names)))

    used = {name: table.series(name).array.take(rows.positions) for name in rows.columns}
    kept = pd.DataFrame(used, index=rows.labels.take(rows.positions), copy=False)
    types = {name: rows.columns[name].take([]) for name in predictors}
    dropped = len(table.frame) - len(rows)
    name = parsed.response.name
    return (
        X,
        y,
        Design(formula, name, names, terms, kept, dropped, response, factors, blocks, types),
    )


def _fit_response(expression: Expression, rows: Rows) -> tuple[Factor, Array]:
    column = rows.columns[expression.columns[0]]
    if expression.code is None and not column.numeric:
        raise ValueError(
            f"The response {expression.name!r} must hold numbers, but it holds "
            f"{text.least_like_numbers(column)}. Choose a numeric response, or convert this one."
        )
    factor, values = Factor.fit(expression, rows)
    return factor, response_values(factor, values)


def _require_rows(rows: Rows, table: Table) -> None:
    if not len(table.frame):
        raise ValueError("data has no rows. Check how it was read or filtered.")
    if not len(rows):
        gaps = {name: int(table.column(name).missing.sum()) for name in rows.columns}
        worst = max(gaps, key=gaps.__getitem__)
        raise ValueError(
            f"Every row of data misses a value that the formula uses; {worst!r} is missing in "
            f"{gaps[worst]:,} of {len(table.frame):,}. Leave that column out, or fill it in."
        )


def _check_text(expression: Expression, table: Table, rows: Rows) -> None:
    """Check the text that goes into an expression, unless a function of the caller's may mend it.

    The whole column is read, since the value that made it text may be in a dropped row.
    """
    if expression.reads_text or (expression.grouped and expression.direct):
        return
    # A formula that quotes a string, as in dose == '10', knows that it deals with text.
    quotes = "'" in f"{expression.code} {list(expression.scope.values())}"
    for name in expression.columns:
        if not quotes:
            text.check_not_numbers(name, table.column(name))
        if not expression.direct and isinstance(rows.columns[name].values, pd.Categorical):
            text.check_spelling(name, rows.columns[name].distinct())


def _check_ratios(parsed: Parsed, factors: Mapping[int, Factor]) -> None:
    for pair in parsed.ratios:
        codings = [factors[key].coding if key in factors else None for key in pair]
        if all(type(coding) is Numeric and len(coding.names) == 1 for coding in codings):
            a, b = (parsed.variables[key].spelling for key in pair)
            raise ValueError(
                f"In a formula, {a}/{b} is no ratio: it nests {b} in {a}. Write I({a} / {b}) for "
                f"the ratio, C({a})/{b} for a slope in each group that {a} stands for, or "
                f"{a} + {a}:{b} for just those two columns."
            )

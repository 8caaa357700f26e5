"""The linear model Y ~ N(Xβ, σ²I), reduced to what any prior needs from the data."""

import inspect
from collections import ChainMap
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code.arrays import Array, read_only
from lecture_code.labels import Labels, chosen, labels, names_for, numbering, order_like
from lecture_code.names import listing, position
from lecture_code.numerics.linalg import solve_triangle
from lecture_code.reduction import Reduction
from lecture_code.rows import Fingerprint, as_new_rows, as_rows

if TYPE_CHECKING:
    from lecture_code.formula import Design

_SMALLEST, _LARGEST = 1e-60, 1e60  # the variance of σ² is a fourth power, and must stay a float
_COPIED_CELLS = 1_000_000


class LinearModel:
    """The model Y ~ N(Xβ, σ²I) with its data.

    X, of shape (n, p), is used as given: no column is added or treated specially. `names` labels
    the columns; by default they are a data frame's own, or x0, x1, ... A label that is no text,
    such as 2019, gives the name "2019". Later data frames are matched to the columns by label.
    """

    names: tuple[str, ...]
    """The names of the coefficients."""
    labels: Labels = ()
    """The column labels of X, if it was a data frame."""
    reduction: Reduction
    design: "Design | None" = None
    dropped: int = 0
    """How many rows were left out for missing values."""
    _rows: tuple[NDArray[Any], NDArray[Any]] | None = None

    def __init__(self, X: ArrayLike, y: ArrayLike, names: Sequence[str] | None = None) -> None:
        matrix, response = as_rows(X, y)
        p = matrix.shape[1]
        self.labels = labels(X)
        self.names = names_for(self.labels, names, p)
        self._accept(Reduction.empty(p).with_rows(matrix, response))
        # A large X is borrowed, to halve the memory; `rows` notices if its owner changes it.
        self._rows = (matrix.copy() if matrix.size <= _COPIED_CELLS else matrix, response.copy())

    @classmethod
    def from_formula(cls, formula: str, data: Any) -> Self:
        """A model from a formula such as "bwt ~ age + C(race)" and a data frame.

        Rows that miss a value which the formula uses are dropped and counted.
        """
        from lecture_code.formula import build

        frame = inspect.currentframe()
        caller = frame.f_back if frame else None
        context = ChainMap(dict(caller.f_locals), caller.f_globals) if caller else {}
        X, y, design = build(formula, data, context)
        model = cls(X, y, design.names)
        model.design, model.dropped = design, design.dropped
        return model

    @classmethod
    def from_chunks(
        cls, pairs: Iterable[tuple[ArrayLike, ArrayLike]], names: Sequence[str] | None = None
    ) -> Self:
        """A model from an iterable of (X, y), holding one pair at a time and keeping no rows.

        Data frames are matched to the first by label, so their columns may come in any order.
        """
        model, reduction = cls.__new__(cls), None
        model.fingerprint = Fingerprint()
        for number, pair in enumerate(pairs):
            try:
                if not isinstance(pair, tuple | list) or len(pair) != 2:
                    raise ValueError(f"it is a {type(pair).__name__}, and must be a pair (X, y).")
                X, y = as_rows(*pair)
                if reduction is None:
                    reduction, model.labels = Reduction.empty(X.shape[1]), labels(pair[0])
                    model.names = names_for(model.labels, names, reduction.p)
                first = model.labels or numbering(reduction.p)
                order = order_like(first, labels(pair[0]) or numbering(X.shape[1]))
                reduction = reduction.with_rows(X if order == sorted(order) else X[:, order], y)
            except ValueError as error:
                raise ValueError(f"In chunk {number} of pairs: {error}") from None
            model.fingerprint += Fingerprint.of(y)
        if reduction is None:
            raise ValueError("pairs is empty. A generator can be read only once; make it anew.")
        model._accept(reduction)
        return model

    @classmethod
    def merge(cls, models: Iterable["LinearModel"]) -> Self:
        """One model from several with the same columns and different rows. It keeps no rows.

        Columns are matched by name, and come in the order of the first model.
        """
        merged, parts = cls.__new__(cls), iter(models)
        first = next(parts, None)
        if not isinstance(first, LinearModel):
            raise ValueError("models must hold at least one LinearModel, and nothing else.")
        merged.names, merged.design, merged.dropped = first.names, first.design, first.dropped
        merged.labels = first.labels
        reduction, merged.fingerprint = first.reduction, first.fingerprint
        for number, part in enumerate(parts, start=1):
            try:
                order = first._order_in(part)
            except ValueError as error:
                raise ValueError(f"In models[{number}]: {error}") from None
            reduction = reduction.merged(part.reduction.with_columns(order))
            merged.fingerprint += part.fingerprint
            merged.dropped += part.dropped
        merged._accept(reduction)
        return merged

    @property
    def n(self) -> int:
        """The number of rows used."""
        return self.reduction.n

    @property
    def p(self) -> int:
        """The number of columns."""
        return self.reduction.p

    @cached_property
    def mle(self) -> Array:
        """The maximum likelihood estimate of β; an error if it is not unique."""
        self.require_independent(self.reduction.null_space, "the MLE is not unique")
        return read_only(solve_triangle(self.reduction.R, self.reduction.q))

    @property
    def ssr(self) -> float:
        """The least sum of squared residuals."""
        return self.reduction.least_ssr

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """Tells whether two models explain the same y."""
        assert self._rows is not None
        return Fingerprint.of(self._rows[1])

    def rows(self, purpose: str = "This") -> tuple[Array, Array]:
        """X and y again, read-only. A model from chunks or a merge has none to give."""
        if self._rows is None:
            raise ValueError(
                f"{purpose} needs the rows again, and a model from from_chunks or merge keeps "
                "none. Build the model in memory, or pass blocks of rows to predict."
            )
        X, y = self._rows
        if X.size > _COPIED_CELLS:
            again = Reduction.empty(self.p).with_rows(X, y).triangle
            if (np.abs(again - self.reduction.triangle) > 1e-9 * self.reduction.norms).any():
                raise ValueError(
                    f"{purpose} needs the rows again, but X has been changed since the model was "
                    "built. Build the model anew."
                )
        return read_only(np.asarray(X, float).view()), read_only(np.asarray(y, float).view())

    def matrix(self, new: Any) -> Array:
        """The rows of X for new data: a data frame for a formula, else an array or a frame."""
        if self.design:
            return self.design.matrix(new)
        return as_new_rows(new, self.names, self.labels)

    def columns(self, name: str | int, argument: str) -> tuple[int, ...]:
        """The position of a column, or those of all the columns of a formula's term."""
        terms = {term.name: term.columns for term in self.design.terms} if self.design else {}
        if isinstance(name, str) and name in terms:
            return terms[name]
        return (position(name, self.names, argument),)

    def require_independent(self, null_space: Array, consequence: str) -> None:
        """Raise, naming the columns involved, unless the null space (p rows) is empty."""
        if not null_space.size:
            return
        weight = np.linalg.norm(null_space, axis=1)
        involved = [self.names[j] for j in np.flatnonzero(weight > 1e-6 * weight.max())]
        if len(involved) == 1:
            cause = f"The column {involved[0]!r} is all zeros"
        elif len(involved) == null_space.shape[1]:
            cause = f"The columns {listing(involved)} are all zeros"
        else:
            cause = f"The columns {listing(involved)} are linearly dependent"
        if self.n < self.p:
            cause += f" (there are {self.p} columns and only {self.n} rows)"
        count = null_space.shape[1]
        raise ValueError(
            f"{cause}, so {consequence}. Drop {'one' if count == 1 else count} of the columns, "
            "or keep them all and call fit with a proper prior, such as Ridge or Normal."
        )

    def describe(self) -> str:
        """How many rows were used and dropped, in words."""
        dropped = f"{self.dropped:,} dropped for missing values" if self.dropped else "none dropped"
        return f"{self.n:,} {'row' if self.n == 1 else 'rows'} used, {dropped}"

    def __repr__(self) -> str:
        what = self.design.formula if self.design else listing(self.names)
        return f"<LinearModel {what}: {self.describe()}>"

    def _accept(self, reduction: Reduction) -> None:
        if not reduction.n:
            raise ValueError("X and y have no rows. Give at least one observation.")
        sizes = np.abs(reduction.triangle[:, :-1]).max(axis=0)
        outside = ~(sizes <= _LARGEST) | ((sizes > 0) & (sizes < _SMALLEST))
        if outside.any():
            j = int(np.argmax(outside))
            name = f"The column {self.names[j]!r} of X" if j < reduction.p else "y"
            raise ValueError(f"{name} is outside the range 1e-60 to 1e60. Change its units.")
        self.reduction = reduction

    def _order_in(self, other: Any) -> list[int]:
        """Where this model's columns are in another, which must mean the same by them."""
        if not isinstance(other, LinearModel):
            raise ValueError(f"it is a {type(other).__name__}, and must be a LinearModel.")
        order = order_like(self.names, other.names)
        labelled = chosen(self.labels) or chosen(other.labels)
        alike = labelled and set(self.labels) == set(other.labels)
        if alike and tuple(other.labels[j] for j in order) != self.labels:
            raise ValueError(
                f"its columns labelled {listing(other.labels)} have other names than in the first "
                "model. Put the columns of X in one order before you give them names."
            )
        mine, theirs = self.design, other.design
        if not (mine.same_columns(theirs) if mine and theirs else mine is theirs):
            raise ValueError(
                "its columns have the names of the first model's, but were built differently. Use "
                "one formula, the same levels, and no transform that learns from the data, such "
                "as scale()."
            )
        return order

"""One pass over the rows: the triangular factor that holds all that the data say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_code.arrays import EPS, Array, require_finite, require_memory
from lecture_code.numerics import linalg, wave

_BLOCK_ROWS = 2048
EXACT_FIT = 16 * EPS  # a residual this small, relative to the terms that cancel, is rounding


@dataclass(frozen=True, eq=False)
class Reduction:
    """The QR factor of [X y 1], so that SSR(β) = r² + ‖q − Rβ‖² for every β.

    When the first column is all ones, `offset` is subtracted from every row before factoring, so
    that a large constant in a column costs no digits. The last column tells if X spans a constant.
    `sketch` holds the products of the columns with a fixed wave, which tell their spans apart.
    """

    n: int
    factor: Array
    offset: Array
    sketch: wave.Complexes

    @classmethod
    def empty(cls, p: int) -> "Reduction":
        """The reduction of no rows."""
        require_memory(12 * p**2, f"A model with {p:,} columns", "Use fewer columns.")
        return cls(
            0, np.zeros((p + 2, p + 2), order="F"), np.zeros(p + 2), np.zeros(p + 2, complex)
        )

    def with_rows(self, X: NDArray[Any], y: NDArray[Any]) -> "Reduction":
        """This reduction with more rows, which are copied only a block at a time."""
        result, p = self, self.p
        for start in range(0, len(y), _BLOCK_ROWS):
            rows = slice(start, start + _BLOCK_ROWS)
            block = np.empty((len(y[rows]), p + 2), order="F")
            block[:, :p], block[:, p], block[:, p + 1] = X[rows], y[rows], 1.0
            products = wave.products(block)
            if not np.isfinite(products).all():
                require_finite(X, "X")
                require_finite(y, "y")
            offset = np.zeros(p + 2)
            sketch = result.sketch + wave.delay(result.n) * products
            if (block[:, 0] == 1).all():
                offset[1:] = (
                    result.offset[1:] if result.n else block[:, 1:].sum(axis=0) / len(block)
                )
                block -= offset
            factor = linalg.absorb(result._factor_at(offset), block)
            result = Reduction(result.n + len(block), factor, offset, sketch)
        return result

    def merged(self, other: "Reduction") -> "Reduction":
        """The reduction of the rows of both."""
        offset = self.offset if other.offset.any() else other.offset
        factor = linalg.absorb(self._factor_at(offset), other._factor_at(offset))
        sketch = self.sketch + wave.delay(self.n) * other.sketch
        return Reduction(self.n + other.n, factor, offset, sketch)

    def with_columns(self, columns: Sequence[int]) -> "Reduction":
        """The reduction of the given columns of X, in the given order."""
        if list(columns) == list(range(self.p)):
            return self
        return self._mapped(lambda old: old[:, [*columns, self.p, self.p + 1]])

    def with_first(self, columns: Sequence[int]) -> tuple["Reduction", list[int]]:
        """The reduction with these columns moved to the front, and the new order."""
        order = [*columns, *sorted(set(range(self.p)) - set(columns))]
        return self.with_columns(order), order

    def transformed(self, origin: Array, directions: Array) -> "Reduction":
        """The reduction of the regression of y − X origin on X directions."""

        def combine(old: NDArray[Any]) -> NDArray[Any]:
            X, y, ones = old[:, : self.p], old[:, self.p], old[:, -1]
            return np.column_stack([X @ directions, y - X @ origin, ones])

        return self._mapped(combine)

    @property
    def p(self) -> int:
        """The number of columns of X."""
        return len(self.offset) - 2

    @cached_property
    def triangle(self) -> Array:
        """The factor of [X y 1] itself, made unique by a diagonal that is not negative."""
        triangle = self._factor_at(np.zeros_like(self.offset))
        triangle *= np.copysign(1, triangle.diagonal())[:, None]
        return triangle

    @property
    def R(self) -> Array:
        """The factor of X."""
        return self.triangle[: self.p, : self.p]

    @property
    def q(self) -> Array:
        """The coordinates of y along the columns of Q."""
        return self.triangle[: self.p, self.p]

    @property
    def r2(self) -> float:
        """The least SSR when X has full rank; `least_ssr` holds for any X."""
        return float(self.triangle[self.p, self.p] ** 2)

    @cached_property
    def norms(self) -> Array:
        """The length of each column of [X y 1]."""
        return linalg.column_norms(self.triangle)

    @cached_property
    def null_space(self) -> Array:
        """The combinations of X's columns, each scaled to length one, that vanish."""
        return linalg.null_space(self.R, self.norms[: self.p])

    @property
    def rank(self) -> int:
        """The number of independent columns of X."""
        return self.p - self.null_space.shape[1]

    @cached_property
    def least_ssr(self) -> float:
        """The least SSR(β) over all β."""
        return self._residual(self.p)[0] ** 2

    @cached_property
    def fits_exactly(self) -> bool:
        """Whether y is a combination of the columns, but for rounding."""
        residual, rounding = self._residual(self.p)
        return residual <= rounding

    def leading_fit_exactly(self, count: int) -> bool:
        """Whether the first `count` columns, which must be independent, alone fit y exactly."""
        residual, rounding = self._residual(self.p, count)
        return residual <= rounding

    @property
    def spans_constant(self) -> bool:
        """Whether a column of ones is a combination of the columns, but for rounding."""
        residual, rounding = self._residual(self.p + 1)
        return residual <= rounding

    def least_squares(self, X: Array, y: Array) -> tuple[Array, Array]:
        """The residuals and leverages of some of the rows. X need not have full rank."""
        (left, singular, right), norms = self._scaled_svd, self.norms[: self.p]
        seen = slice(self.rank)
        whitened = X / np.where(norms > 0, norms, 1) @ (right[seen].T / singular[seen])
        return y - whitened @ (self.q @ left[:, seen]), np.vecdot(whitened, whitened)

    def _residual(self, target: int, leading: int | None = None) -> tuple[float, float]:
        """The distance from a column to the span of X, and how much of it rounding explains."""
        p, column = self.p if leading is None else leading, self.triangle[:, target]
        squares = column[p:] @ column[p:]
        if leading is None and self.null_space.size:
            left, singular, _ = self._scaled_svd
            along, kept = left.T @ column[:p], singular > linalg.RANK_TOLERANCE
            squares += along[~kept] @ along[~kept]
            terms = np.abs(along[kept] / singular[kept]).sum()
        else:
            terms = np.abs(linalg.solve_triangle(self.R[:p, :p], column[:p])) @ self.norms[:p]
        return float(np.sqrt(squares)), float(EXACT_FIT * (self.norms[target] + terms))

    @cached_property
    def _scaled_svd(self) -> tuple[Array, Array, Array]:
        norms = self.norms[: self.p]
        return np.linalg.svd(self.R / np.where(norms > 0, norms, 1))

    def _factor_at(self, offset: Array) -> Array:
        # Adding a multiple of the first column to the others changes only the factor's first row.
        factor = self.factor.copy(order="F")
        factor[0] += factor[0, 0] * (self.offset - offset)
        return factor

    def _mapped(self, combine: Callable[[NDArray[Any]], NDArray[Any]]) -> "Reduction":
        """The reduction of the columns that a linear map makes of those of [X y 1]."""
        factor = linalg.triangular_factor(combine(self.triangle))
        return Reduction(self.n, factor, np.zeros(len(factor)), combine(self.sketch[None])[0])

"""Setting aside the columns that have a flat prior."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lecture_code.arrays import EPS, Array
from lecture_code.model import LinearModel
from lecture_code.numerics import linalg
from lecture_code.reduction import Reduction

IMPROPER = "the posterior is improper"


@dataclass(frozen=True, eq=False)
class FlatPart:
    """The directions with a flat prior, which are the first `dimension` columns of `reduction`."""

    reduction: Reduction
    dimension: int

    @property
    def ssr(self) -> float:
        """The SSR of y on these directions alone."""
        return float(np.square(self.reduction.triangle[self.dimension :, self.reduction.p]).sum())

    def same_space(self, other: "FlatPart") -> bool:
        """Whether both span one space, given that they have the same y.

        Spaces that differ can be equally far from y, as they often are in balanced designs. They
        do not also hold equal parts of a fixed wave.
        """
        reduction, blur = self.reduction, self._blur + other._blur
        rounding = 1e-13 * reduction.norms[reduction.p]
        mine, theirs = self._wave, other._wave
        slip = blur * reduction.n**0.5
        return (
            self.dimension == other.dimension
            and math.isclose(self.ssr**0.5, other.ssr**0.5, rel_tol=1e-11 + blur, abs_tol=rounding)
            and np.abs(mine @ mine.T - theirs @ theirs.T).max()
            <= slip * (2 * np.linalg.norm(mine) + slip)
        )

    @cached_property
    def _inverse(self) -> Array:
        return linalg.invert_triangle(self.reduction.R[: self.dimension, : self.dimension])

    @property
    def _wave(self) -> Array:
        """The coordinates of the wave's two parts in an orthonormal basis of the space."""
        sketch = self.reduction.sketch[: self.dimension]
        return np.array([sketch.real, sketch.imag]) @ self._inverse

    @property
    def _blur(self) -> float:
        """The angle through which rounding may have turned the space."""
        cancelled = self.reduction.norms[: self.dimension] @ np.abs(self._inverse)
        return 16 * EPS * float(cancelled.sum())


@dataclass(frozen=True, eq=False)
class FlatFirst:
    """A reduction whose first `count` columns are flat.

    Its trailing block is the same problem with those columns projected out.
    """

    reduction: Reduction
    count: int
    order: list[int]

    @classmethod
    def of(cls, model: LinearModel, flat: Sequence[int]) -> "FlatFirst":
        """Move these columns of the model to the front."""
        reduction, order = model.reduction.with_first(flat)
        return cls(reduction, len(flat), order)

    @property
    def explained(self) -> float:
        """The sum of squares that the other columns explain beyond the flat ones."""
        q = self.reduction.q[self.count :]
        return float(q @ q)

    @property
    def part(self) -> FlatPart:
        """What identifies the flat directions."""
        return FlatPart(self.reduction, self.count)

    @property
    def flat_only(self) -> Reduction:
        """The reduction of y on the flat columns alone."""
        return self.reduction.with_columns(range(self.count))

    def restore(self, values: Array) -> Array:
        """Rows put back in the model's order of columns."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored

    def inverse(self, triangle: Array) -> Array:
        """The basis that belongs to a triangular root of the posterior precision."""
        return self.restore(linalg.invert_triangle(triangle))

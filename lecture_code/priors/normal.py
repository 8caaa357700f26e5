"""The normal prior on β that is independent of σ²."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lecture_code.arrays import EPS, Array, as_finite, as_number, as_positive, read_only
from lecture_code.labels import Labels, chosen, labels, shared
from lecture_code.model import LinearModel
from lecture_code.names import listing
from lecture_code.numerics.linalg import orientation

_ROUNDING = 1e-8  # the asymmetry or negative eigenvalue that inverting a covariance may leave
_SMALLEST_SD = 1e-100


@dataclass(frozen=True, eq=False)
class NormalParts:
    """The prior as β = m0 + flat @ anything + root @ N(0, I)."""

    m0: Array
    flat: Array
    root: Array

    @property
    def unshrunk(self) -> NDArray[np.bool_]:
        """Whether the prior says nothing at all about each coefficient."""
        return np.all(self.root == 0, axis=1)


class Normal:
    """β ~ N(m₀, L₀⁻¹), independent of σ². `L0` is a precision, and may be singular.

    A number for `m0` serves every coefficient. A number or a vector for `L0` is its diagonal.
    A series or a data frame that is labelled with the model's columns must be in their order.
    """

    def __init__(self, *, m0: ArrayLike, L0: ArrayLike) -> None:
        self.m0, self.L0 = read_only(as_finite(m0, "m0")), read_only(as_finite(L0, "L0"))
        self._labels = {"m0": labels(m0, 0), "L0": labels(L0), "L0's index": labels(L0, 0)}
        for (first, a), (second, b) in combinations(self._labels.items(), 2):
            if chosen(a) and chosen(b):
                _require_order(second, b, f"{first} is labelled", a)
        self._named: tuple[str | int, ...] | None = None
        if self.m0.ndim == 2 and self.m0.shape[1] == 1:
            self.m0 = self.m0[:, 0]
        if self.m0.ndim > 1:
            raise ValueError(f"m0 has shape {self.m0.shape}, but must be a vector.")
        if self.L0.ndim > 2 or len(set(self.L0.shape)) > 1:
            raise ValueError(f"L0 has shape {self.L0.shape}, but must be a square matrix.")
        if self.m0.ndim and self.L0.ndim and len(self.m0) != len(self.L0):
            raise ValueError(f"m0 has {len(self.m0)} entries, but L0 has shape {self.L0.shape}.")
        self._split = _split(self.L0 if self.L0.ndim == 2 else np.diag(np.atleast_1d(self.L0)))

    @classmethod
    def from_sd(cls, priors: Mapping[Any, tuple[float, float]]) -> "Normal":
        """Independent priors as {name: (mean, sd)}, in the data's units; the others are flat.

        A name is that of a column, or of a formula's term, to give each of its columns that prior.
        """
        if not isinstance(priors, Mapping) or not priors:
            raise ValueError("priors must map names to (mean, sd), such as {'age': (0, 20)}.")
        means, precisions = [], []
        for name, pair in priors.items():
            if np.shape(pair) != (2,):
                raise ValueError(f"The prior for {name!r} must be (mean, sd), but it is {pair!r}.")
            means.append(as_number(pair[0], f"The mean for {name!r}"))
            sd = as_positive(pair[1], f"The sd for {name!r}")
            if not _SMALLEST_SD <= sd <= 1 / _SMALLEST_SD:
                raise ValueError(
                    f"The sd for {name!r} is outside the range 1e-100 to 1e100. "
                    "For a flat prior, leave the name out."
                )
            precisions.append(sd**-2)
        prior = cls(m0=means, L0=precisions)
        prior._named = tuple(priors)
        return prior

    def parts(self, model: LinearModel) -> NormalParts:
        """The prior laid out on the model's columns."""
        identity = np.eye(model.p)
        if self._named is not None:
            groups = [model.columns(name, "from_sd") for name in self._named]
            columns = [j for group in groups for j in group]
            if twice := [model.names[j] for j, count in Counter(columns).items() if count > 1]:
                raise ValueError(f"from_sd gives {listing(twice)} two priors. Keep one.")
            m0, L0 = np.repeat([self.m0, self.L0], [len(group) for group in groups], axis=1)
            given = identity[:, columns]
            others = np.delete(identity, columns, axis=1)
            return NormalParts(given @ m0, others, given / np.sqrt(L0))
        for name, values in (("m0", self.m0), ("L0", self.L0)):
            if values.ndim and len(values) != model.p:
                raise ValueError(
                    f"{name} has shape {values.shape}, but the model has {model.p} columns: "
                    f"{listing(model.names)}."
                )
        for name, found in self._labels.items():
            if found != model.names:
                _require_order(name, found, "the model's columns are", model.names)
                _require_order(name, found, "X was labelled", model.labels)
        flat, root = self._split if self.L0.ndim else _split(self.L0 * identity)
        return NormalParts(np.broadcast_to(self.m0, model.p), flat, root)

    def describe(self, model: LinearModel) -> str:
        """The prior in words."""
        parts = self.parts(model)
        flat = [model.names[j] for j in np.flatnonzero(parts.unshrunk)]
        text = "normal, independent of σ²"
        if len(flat) < parts.flat.shape[1]:
            return f"{text}; flat in {parts.flat.shape[1]} of {model.p} directions"
        return f"{text}; flat on {listing(flat)}" if flat else text

    def __repr__(self) -> str:
        if self._named is None:
            return f"Normal(m0={self.m0!r}, L0={self.L0!r})"
        pairs = zip(self._named, self.m0, self.L0**-0.5, strict=True)
        return f"Normal.from_sd({{{', '.join(f'{n!r}: ({m:g}, {s:g})' for n, m, s in pairs)}}})"


def _require_order(name: str, given: Labels, whose: str, wanted: Labels) -> None:
    if given != wanted and (shared(given, wanted) or set(given) == set(wanted)):
        raise ValueError(
            f"{name} is labelled {listing(given)}, but {whose} {listing(wanted)}. Put it in that "
            "order, or use .to_numpy() to take it by position."
        )


def _split(L0: Array) -> tuple[Array, Array]:
    """The null space of L0, and a C with CᵀL0C = I for the rest. Units do not affect which."""
    diagonal = L0.diagonal()
    if (diagonal < 0).any():
        j = np.argmax(diagonal < 0)
        raise ValueError(
            f"L0 is not positive semidefinite: L0[{j}, {j}] is {diagonal[j]:g}. "
            "A precision cannot be negative."
        )
    scales = np.sqrt(diagonal)
    bound = np.outer(scales, scales)
    for bad, cause in (
        (np.abs(L0 - L0.T) > _ROUNDING * bound, "not symmetric: L0[{0}, {1}] is not L0[{1}, {0}]"),
        (
            np.abs(L0) > (1 + _ROUNDING) * bound,
            "not positive semidefinite: L0[{0}, {1}]² exceeds L0[{0}, {0}] L0[{1}, {1}]",
        ),
    ):
        if bad.any():
            raise ValueError(f"L0 is {cause.format(*np.argwhere(bad)[0])}. Check that entry.")
    identity, used = np.eye(len(L0)), diagonal > 0
    directions = identity[:, used] / scales[used]
    if np.count_nonzero(L0) == used.sum():
        return identity[:, ~used], directions
    values, vectors = np.linalg.eigh(directions.T @ (L0 + L0.T) @ directions / 2)
    if values[0] < -_ROUNDING:
        raise ValueError(
            "L0 is not positive semidefinite: scaled to a unit diagonal, it has the eigenvalue "
            f"{values[0]:.3g}. It must be the inverse of a covariance matrix, or a limit of one."
        )
    proper = values > 4 * len(values) * EPS * values[-1]
    directions = directions @ (vectors * orientation(vectors))
    flat = np.hstack([identity[:, ~used], directions[:, ~proper]])
    return flat, directions[:, proper] / np.sqrt(values[proper])

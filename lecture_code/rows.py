"""Rows of data as they arrive in arrays: their shapes, and a fingerprint of y."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lecture_code.arrays import Array, as_numbers, require_finite
from lecture_code.labels import Labels, find_columns, labels
from lecture_code.names import listing

_PRIME = 2**59 - 55
_HASH_BLOCK = 2**16


def as_rows(X: Any, y: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """X with shape (n, p) and y with shape (n,), not copied where that can be avoided."""
    matrix, response = as_numbers(X, "X"), as_numbers(y, "y")
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise ValueError(
            f"X has shape {matrix.shape}, but needs rows of observations and at least one column. "
            "For an intercept and one predictor x, pass np.column_stack([np.ones(len(x)), x])."
        )
    if response.ndim == 2 and response.shape[1] == 1:
        response = response[:, 0]
    if response.shape != matrix.shape[:1]:
        raise ValueError(
            f"y has shape {response.shape}, but X has {len(matrix)} rows. Give one y for each row."
        )
    if hasattr(X, "iloc") and hasattr(y, "iloc") and not X.index.equals(y.index):
        raise ValueError(
            "X and y have different indexes, so their rows may not belong together. "
            "Align them, or pass y.to_numpy() to pair them by position."
        )
    return matrix, response


def as_new_rows(new: Any, names: Sequence[str], fitted: Labels) -> Array:
    """Rows at which to predict, with shape (m, p). NaN marks a missing value.

    The model has these `names`, and its X had the labels `fitted`.
    """
    if hasattr(new, "iloc"):
        # For a model of one column, a series is that column, unless its labels are text.
        column = new.ndim == len(names) == 1 and not any(isinstance(x, str) for x in new.index)
        if not column and (picked := find_columns(labels(new), names, fitted)):
            new = new.take(picked, axis=new.ndim - 1)
        new = new.to_numpy(na_value=np.nan) if new.isna().any(axis=None) else new
    matrix = np.asarray(as_numbers(new, "new"), dtype=float)
    if matrix.ndim == 1:
        matrix = matrix[:, None] if len(names) == 1 else matrix[None]
    if matrix.ndim != 2 or matrix.shape[1] != len(names):
        raise ValueError(
            f"new has shape {np.shape(new)}, but each row needs {len(names)} entries: "
            f"{listing(names)}."
        )
    if np.isinf(matrix).any():
        require_finite(np.where(np.isnan(matrix), 0, matrix), "new")
    return matrix


@dataclass(frozen=True)
class Fingerprint:
    """The bytes of y as one number modulo a prime, so that chunks' fingerprints can be joined."""

    length: int = 0
    residue: int = 0

    @classmethod
    def of(cls, y: NDArray[Any]) -> "Fingerprint":
        """The fingerprint of these values, in this order."""
        result = cls()
        for start in range(0, len(y), _HASH_BLOCK):
            block = y[start : start + _HASH_BLOCK].astype(float) + 0.0  # -0.0 becomes 0.0
            result += cls(len(block), int.from_bytes(block.tobytes()) % _PRIME)
        return result

    def __add__(self, other: "Fingerprint") -> "Fingerprint":
        shifted = self.residue * pow(2, 64 * other.length, _PRIME)
        return Fingerprint(self.length + other.length, (shifted + other.residue) % _PRIME)

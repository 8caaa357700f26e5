"""A fixed sequence of complex numbers, one for each row, that no real column resembles.

Its products with the columns tell apart spaces of columns after the rows are gone. Starting it
later only multiplies it by a number, so the products from blocks of rows can be joined.
"""

from functools import cache

import numpy as np
from scipy.linalg import blas

from lecture_code.arrays import Array

_TURN = 2**32
_STEP = 2654435769  # the golden section of a turn, so that the wave has no short period


@cache
def _waves(length: int) -> Array:
    angles = 2 * np.pi / _TURN * (np.arange(length, dtype=np.int64) * _STEP % _TURN)
    return np.array([np.cos(angles), np.sin(angles)])


def products(block: Array) -> Array:
    """The real and imaginary parts of the wave's product with each column; shape (2, columns).

    A column with an entry that is not finite gets products that are not finite.
    """
    waves = _waves(1 << len(block).bit_length())[:, : len(block)]
    return np.array([blas.dgemv(1.0, block, part, trans=1) for part in waves])


def delayed(parts: Array, rows: int) -> Array:
    """What `products` would have given if so many rows had come before the block."""
    angle = 2 * np.pi / _TURN * (rows * _STEP % _TURN)
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]]) @ parts

"""A fixed sequence of complex numbers, one for each row, that no real column resembles.

Its products with the columns tell apart spaces of columns after the rows are gone. Starting it
later only multiplies it by a number, so the products from blocks of rows can be joined.
"""

import cmath
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from lecture_code.arrays import Array

Complexes = NDArray[np.complex128]

_TURN = 2**32
_STEP = 2654435769  # the golden section of a turn, so that the wave has no short period


@cache
def _parts(length: int) -> Array:
    angles = 2 * np.pi / _TURN * (np.arange(length, dtype=np.int64) * _STEP % _TURN)
    return np.array([np.cos(angles), np.sin(angles)])


def products(block: Array) -> Complexes:
    """The wave's product with each column; not finite if any entry of the column is not."""
    real, imaginary = _parts(1 << len(block).bit_length())
    result = blas.dgemv(1.0, block, real, trans=1).astype(complex)
    result.imag = blas.dgemv(1.0, block, imaginary, trans=1)
    return result


def delay(rows: int) -> complex:
    """The factor in a block's products that comes from so many rows before it."""
    return cmath.rect(1, 2 * np.pi / _TURN * (rows * _STEP % _TURN))

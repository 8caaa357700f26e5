"""The few LAPACK calls that the engine rests on."""

import numpy as np
from scipy.linalg import blas, lapack

from lecture_code.arrays import Array

# Exactly dependent unit columns leave about 1e-15; NIST's Filip, the hardest real set, has 1e-10.
RANK_TOLERANCE = 1e-13
_PLAIN_SVD_CONDITION = 1e5
_AFFINE_COLUMNS = 1024


def absorb(triangle: Array, rows: Array) -> Array:
    """The triangular factor of `triangle` stacked on `rows`, which may be overwritten."""
    columns = triangle.shape[1]
    panel = min(columns, 4 if columns < 16 else 16 if columns < 256 else 32)
    return lapack.dtpqrt(0, panel, triangle, rows, overwrite_b=True)[0]


def triangular_factor(matrix: Array) -> Array:
    """The square R of matrix = QR, for a matrix with at least as many rows as columns."""
    return np.asarray(np.linalg.qr(matrix, mode="r"))


def square_roots(roots: Array) -> Array:
    """For many wide matrices F, along the last axis, square ones with the same FFᵀ.

    This is modified Gram-Schmidt on the rows, which are overwritten. LAPACK would take a call for
    each matrix, and they are small.
    """
    square = np.zeros((len(roots), len(roots), roots.shape[2]))
    for i, row in enumerate(roots):
        square[i, i] = length = np.sqrt(np.einsum("kn,kn->n", row, row))
        row /= np.where(length > 0, length, 1)
        square[i + 1 :, i] = np.einsum("jkn,kn->jn", roots[i + 1 :], row)
        roots[i + 1 :] -= square[i + 1 :, i, None] * row
    return square


def invert_triangle(triangle: Array) -> Array:
    """The inverse of an upper triangular matrix, such that triangle @ inverse is nearly I.

    LAPACK's dtrtri makes the product in the other order accurate, which fitted values do not need.
    """
    return solve_triangle(triangle, np.eye(len(triangle)))


def solve_triangle(triangle: Array, right: Array) -> Array:
    """The solution of triangle @ x = right.

    Unlike a product with the inverse, it errs only along directions that the triangle shrinks.
    """
    return lapack.dtrtrs(triangle, right)[0] if right.size else right


def affine(offset: Array, matrix: Array, points: Array) -> Array:
    """offset + matrix @ point for each column of `points`, which is overwritten.

    Fresh memory for the result would cost more than the arithmetic does.
    """
    if np.tril(matrix, -1).any():
        for start in range(0, points.shape[1], _AFFINE_COLUMNS):
            block = points[:, start : start + _AFFINE_COLUMNS]
            block[:] = matrix @ block
    else:
        points = blas.dtrmm(1.0, matrix, points.T, side=1, trans_a=1, overwrite_b=True).T
    points += offset[:, None]
    return points


def log_determinant(triangle: Array) -> float:
    """log |det| of a triangular matrix."""
    return float(np.log(np.abs(triangle.diagonal())).sum())


def column_norms(matrix: Array) -> Array:
    """The length of each column."""
    return np.sqrt(np.einsum("ij,ij->j", matrix, matrix))


def null_space(triangle: Array, scales: Array) -> Array:
    """An orthonormal basis of what triangle / scales sends to zero; no columns at full rank."""
    scaled = triangle / np.where(scales > 0, scales, 1)
    if not scaled.size or (
        lapack.dtrcon(scaled)[0] * np.abs(scaled).sum(axis=0).max() > 100 * RANK_TOLERANCE
    ):
        return np.empty((len(scales), 0))
    _, singular, right = np.linalg.svd(scaled)
    return right[singular <= RANK_TOLERANCE].T


def orientation(vectors: Array) -> Array:
    """±1 for each column, to fix signs that LAPACK leaves free and seeded draws depend on."""
    # Uneven weights, so that a symmetric problem does not land on a tie.
    return np.where(np.sqrt(np.arange(2.0, len(vectors) + 2)) @ vectors < 0, -1.0, 1.0)


def graded_svd(matrix: Array) -> tuple[Array, Array, Array]:
    """U, s, V of a square matrix, accurate even when its columns differ vastly in size."""
    left, singular, transposed = np.linalg.svd(matrix)
    right = transposed.T
    if matrix.size and singular[0] > _PLAIN_SVD_CONDITION * singular[-1]:
        # The plain SVD errs by a fraction of the largest singular value. Jacobi's does not.
        singular, left, right, work, _, info = lapack.dgejsv(matrix, joba=2, jobu=1, jobp=0)
        if info:
            raise np.linalg.LinAlgError("The singular value decomposition did not converge.")
        singular *= work[0] / work[1]
    signs = orientation(right)
    return left * signs, singular, right * signs

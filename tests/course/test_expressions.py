import math

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import sqrtm

from lecture_code.course.expressions import value_at

n, p, i, s = sp.symbols("n p i s")
X, y = sp.MatrixSymbol("X", n, p), sp.MatrixSymbol("y", n, 1)
A, b = np.random.default_rng(0).normal(size=(5, 2)), np.arange(1.0, 6.0)
G, hat = A.T @ A, A @ np.linalg.pinv(A)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ((X.T * X + s * sp.Identity(p)).I * X.T * y, np.linalg.solve(G + 3 * np.eye(2), A.T @ b)),
        ((y.T * X * (X.T * X).I * X.T * y)[0, 0], b @ hat @ b),
        (sp.Sum(y[i, 0] ** 2, (i, 0, n - 1)) / 2, 27.5),
        (sp.Product(y[i, 0], (i, 0, n - 1)), 120),
        (sp.Trace(X.T * X) + sp.log(sp.Determinant(X.T * X)), G.trace() + np.log(np.linalg.det(G))),
        ((X.T * X) ** 2 + sp.ZeroMatrix(p, p), G @ G),
        ((X.T * X) ** sp.Rational(-1, 2), np.linalg.inv(sqrtm(G))),
        (sp.OneMatrix(1, n) * y / n, 3),
        (sp.exp(-y.T * y / 2), math.exp(-27.5)),
        (sp.gamma(n / 2) * sp.factorial(n) / sp.sqrt(sp.pi), 90),
        (s ** (-n / 2 - 1), 3**-3.5),
        (sp.Matrix([[s, 1], [0, n]]), [[3, 1], [0, 5]]),
        (sp.Derivative(s**3, s), 27),
        (sp.Max(s, n) + sp.Abs(-s), 8),
        (sp.Piecewise((s, n > 2), (sp.oo, True)), 3),
    ],
    ids=range(15),
)
def test_values(expression, expected):
    value = value_at(expression, {"n": 5, "p": 2, "s": 3.0, "X": A, "y": b})
    np.testing.assert_allclose(np.squeeze(value), expected, rtol=1e-10)

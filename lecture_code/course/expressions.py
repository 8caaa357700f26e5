"""The value of a sympy expression at a point.

`lambdify` cannot print a matrix of symbolic size inside a sum, and substituting in sympy itself
takes minutes on one entry of a product with an inverse. Walking the tree takes milliseconds.
"""

import math
from collections.abc import Mapping
from functools import reduce
from typing import Any

import numpy as np
import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement


def value_at(expression: Any, point: Mapping[Any, Any]) -> Any:
    """A number or a matrix. `point` holds values by the names of the symbols."""

    def value(node: Any) -> Any:
        return value_at(node, point)

    match expression:
        case sp.MatrixSymbol():
            matrix = np.asarray(point[expression.name], dtype=float)
            return matrix.reshape(len(matrix), -1)
        case sp.Symbol():
            return np.float64(point[str(expression)])
        case sp.MatrixBase():
            return np.reshape([_scalar(value(entry)) for entry in expression], expression.shape)
        case sp.Identity():
            return np.eye(*_shape(expression, point))
        case sp.ZeroMatrix():
            return np.zeros(_shape(expression, point))
        case sp.OneMatrix():
            return np.ones(_shape(expression, point))
        case sp.Add():
            return sum(map(value, expression.args))
        case sp.Mul():
            return reduce(np.dot, map(value, expression.args))
        case sp.Pow():
            return value(expression.base) ** value(expression.exp)
        case sp.MatPow():
            return _power(value(expression.base), _scalar(value(expression.exp)))
        case sp.Transpose() | sp.Adjoint():
            return value(expression.arg).T
        case sp.Trace():
            return np.trace(value(expression.arg))
        case sp.Determinant():
            return np.linalg.det(value(expression.arg))
        case MatrixElement():
            return value(expression.parent)[int(value(expression.i)), int(value(expression.j))]
        case sp.Sum() | sp.Product():
            *inner, (index, first, last) = expression.limits
            term = expression.func(expression.function, *inner) if inner else expression.function
            indices = range(int(value(first)), int(value(last)) + 1)
            terms = (value_at(term, {**point, str(index): i}) for i in indices)
            return sum(terms) if isinstance(expression, sp.Sum) else math.prod(terms)
        case sp.Piecewise():
            numbers = {s: _scalar(value(s)) for s in expression.free_symbols if not s.is_Matrix}
            return value(next(piece for piece, applies in expression.args if applies.subs(numbers)))
        case sp.Function() | sp.Max() | sp.Min():
            arguments = [sp.sympify(_scalar(value(argument))) for argument in expression.args]
            return np.float64(expression.func(*arguments))
    if expression.is_number:
        return np.float64(expression)
    evaluated = expression.doit()
    if evaluated == expression:
        raise TypeError(f"we cannot evaluate a {type(expression).__name__}; write it another way")
    return value(evaluated)


def _power(matrix: Any, exponent: float | int) -> Any:
    if isinstance(exponent, int):
        return np.linalg.matrix_power(matrix, exponent)
    roots, vectors = np.linalg.eig(matrix)
    return np.real_if_close(vectors * np.emath.power(roots, exponent) @ np.linalg.inv(vectors))


def _shape(matrix: Any, point: Mapping[Any, Any]) -> tuple[int, int]:
    rows, columns = (int(value_at(sp.sympify(size), point)) for size in matrix.shape)
    return rows, columns


def _scalar(value: Any) -> float | int:
    number = np.asarray(value, dtype=float).item()
    return int(number) if number.is_integer() else number

"""Read a term as a polynomial, to tell which terms are its lower powers.

Constants are ignored, so x, center(x) and I((x - 20) / 5) are all of degree one in x. Whatever is
no polynomial, such as log(x), a ratio or a group, counts as a variable of its own.
"""

import ast
import itertools
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real

from lecture_code.formula.expression import SLOT, Expression

# The products that are summed. Each lists its variables in order: x²z is ("x", "x", "z").
Polynomial = frozenset[tuple[str, ...]]

_CONSTANT: Polynomial = frozenset({()})
_HIGHEST = 20  # beyond this, multiplying out a sum could take long
# Each leaves its argument the variable that it was: C(g, Sum) has the groups of g.
_RECODINGS = {"I", "C", "center", "scale", "standardize", "negative", "asarray", "array", "astype"}
_STATISTICS = {"mean", "median", "std", "var", "min", "max", "sum", "quantile", "len"}
_OPERATORS: dict[str, ast.operator] = {
    name: operator
    for operator, names in [
        (ast.Add(), "add subtract sub"),
        (ast.Mult(), "multiply mul"),
        (ast.Div(), "divide div"),
        (ast.Pow(), "power float_power pow"),
    ]
    for name in names.split()
}


@dataclass(frozen=True)
class Degree:
    """The products in a term, each as a set that holds (x, 0) and (x, 1) for x²."""

    products: frozenset[frozenset[tuple[str, int]]]
    union: frozenset[tuple[str, int]]  # rules out most pairs of terms at once

    @classmethod
    def of(cls, factors: Iterable[Expression]) -> "Degree":
        """The degree of the product of these expressions."""
        products = frozenset(map(_numbered, _product(map(_polynomial, factors))))
        return cls(products, frozenset().union(*products))

    def __lt__(self, other: "Degree") -> bool:
        """Whether each product here divides a higher one there. This is a strict partial order."""
        return self.union <= other.union and all(
            any(mine < theirs for theirs in other.products) for mine in self.products
        )


def _numbered(product: tuple[str, ...]) -> frozenset[tuple[str, int]]:
    return frozenset((name, i) for name, count in Counter(product).items() for i in range(count))


def _product(polynomials: Iterable[Polynomial]) -> Polynomial:
    result = _CONSTANT
    for polynomial in polynomials:
        result = frozenset(tuple(sorted(a + b)) for a, b in itertools.product(result, polynomial))
    return result


def _polynomial(expression: Expression) -> Polynomial:
    def read(node: ast.expr) -> Polynomial:
        if not SLOT.search(ast.unparse(node)):
            return _CONSTANT
        match node:
            case ast.UnaryOp(ast.USub() | ast.UAdd(), operand):
                return read(operand)
            case ast.BinOp(left, ast.Add() | ast.Sub(), right):
                return (read(left) | read(right)) - _CONSTANT or _CONSTANT
            case ast.BinOp(left, ast.Mult(), right):
                return _product([read(left), read(right)])
            case ast.BinOp(left, ast.Div(), right) if read(right) == _CONSTANT:
                return read(left)
            case ast.BinOp(left, ast.Pow(), right) if power := _whole(right, expression):
                return _product([read(left)] * power)
            case ast.Call() if plain := _as_arithmetic(node):
                return read(plain)
        return frozenset({(_variable(node, expression),)})

    return read(ast.parse(expression.source, mode="eval").body)


def _as_arithmetic(call: ast.Call) -> ast.expr | None:
    """An expression of the same degree that uses operators, if the function is one that we know."""
    name, operands = ast.unparse(call.func).rpartition(".")[2], call.args
    if isinstance(call.func, ast.Attribute) and SLOT.search(ast.unparse(call.func.value)):
        operands = [call.func.value, *operands]  # x.pow(2) is pow(x, 2)
    operands = operands + [option.value for option in call.keywords if option.arg == "degree"]
    match name, operands:
        case _, [_, *_] if name in _STATISTICS:
            return ast.Constant(1)
        case _, [x, *_] if name in _RECODINGS:
            return x
        case _, [x, y] if name in _OPERATORS:
            return ast.BinOp(x, _OPERATORS[name], y)
        case "square", [x]:
            return ast.BinOp(x, ast.Pow(), ast.Constant(2))
        case "poly", [x, *degree]:
            return ast.BinOp(x, ast.Pow(), degree[0]) if degree else x
    return None


def _whole(node: ast.expr, expression: Expression) -> int:
    """An exponent as a whole number above zero, or else 0."""
    value = node.value if isinstance(node, ast.Constant) else None
    value = expression.scope.get(node.id) if isinstance(node, ast.Name) else value
    return int(float(value)) if isinstance(value, Real) and value in range(_HIGHEST + 1) else 0


def _variable(node: ast.expr, expression: Expression) -> str:
    """One spelling for np.log(x), log(x) and log10(x), which differ by a constant at most."""
    text = re.sub(r"\b(?:np|numpy)\.", "", ast.unparse(node))
    text = re.sub(r"\blog(?:2|10)\(", "log(", text)
    return SLOT.sub(lambda slot: repr(expression.columns[int(slot[1])]), text)

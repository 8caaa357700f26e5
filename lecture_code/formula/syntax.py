"""Read a formula with formulaic's grammar, and refuse forms that do not mean what they seem to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.algos.tokenize import tokenize
from formulaic.parser.types import ASTNode, Token

from lecture_code.formula.expression import LETTER, Expression, read_code, read_name
from lecture_code.formula.table import Table, quoted

MOST_PRODUCTS = 200_000  # formed while the terms are multiplied out; a few seconds' work
_KEY = re.compile(r"\bv(\d+)\b")
_EXAMPLE = "as in 'y ~ x + z'"


@dataclass(frozen=True, eq=False)
class Parsed:
    """A term is a tuple of positions in `variables`; the intercept is the empty one."""

    response: Expression
    variables: dict[int, Expression]
    terms: tuple[tuple[int, ...], ...]
    ratios: tuple[tuple[int, int], ...]  # each a/b, which nests b in a


def parse(formula: str, table: Table, context: Mapping[str, Any]) -> Parsed:
    if not isinstance(formula, str):
        raise ValueError(f"formula must be a string, {_EXAMPLE}, not {type(formula).__name__}.")
    try:
        return _parse(formula, table, context)
    except (ValueError, FormulaicError) as error:
        unquoted = [n for n in table.names if quoted(n) != n and _stands_bare(n, formula)]
        if unquoted:
            name = max(unquoted, key=len)
            raise ValueError(
                f"The column {name!r} needs backticks in a formula. Write `{name}`."
            ) from error
        if isinstance(error, ValueError):
            raise
        raise _unreadable(str(error)) from error


def _parse(formula: str, table: Table, context: Mapping[str, Any]) -> Parsed:
    left, right = _sides(formula)
    found: dict[tuple[str, str | None], tuple[int, Expression]] = {}

    def key(expression: Expression) -> str:
        entry = found.setdefault((expression.name, expression.code), (len(found), expression))
        return f"v{entry[0]}"

    def read(token: Token) -> Expression:
        reader = read_code if token.kind is Token.Kind.PYTHON else read_name
        return reader(token.token, table, context)

    response = read(left)
    key(response)
    # formulaic sees only keys, so no column's name can be taken for an operator or the intercept.
    pieces = []
    for token in right:
        if token.token == "." and token.kind is not Token.Kind.NAME:
            others = [name for name in table.names if name not in response.columns]
            keys = [key(Expression(name, (name,))) for name in others]
            pieces.append(f"({' + '.join(keys or ['1'])})")
        elif token.kind in (Token.Kind.NAME, Token.Kind.PYTHON):
            pieces.append(key(read(token)))
        else:
            pieces.append("%in%" if token.token == "in" else token.token)
    expressions = [expression for _, expression in found.values()]
    try:
        terms, ratios = _expand(" ".join(pieces))
    except (ValueError, FormulaicError) as error:
        message = _KEY.sub(lambda m: expressions[int(m[1])].spelling, str(error))
        raise (
            ValueError(message) if isinstance(error, ValueError) else _unreadable(message)
        ) from None
    variables = {number: expressions[number] for term in terms for number in term}
    for variable in variables.values():
        _check_predictor(variable, response, formula)
    return Parsed(response, variables, terms, ratios)


def _sides(formula: str) -> tuple[Token, list[Token]]:
    tokens = list(tokenize(formula, word_chars=re.compile(LETTER)))
    operators = [t.token if t.kind is Token.Kind.OPERATOR else "" for t in tokens]
    tildes = [i for i, operator in enumerate(operators) for _ in range(operator.count("~"))]
    if len(tildes) != 1 or tildes[0] == 0:
        raise ValueError(
            f"formula needs a response, one ~ and then the predictors, {_EXAMPLE}, "
            f"but it is {formula!r}."
        )
    if any("|" in operator for operator in operators):
        raise ValueError(
            "formula has a |, but random effects and formulas in several parts are not "
            "supported. To give each group its own intercept, add C(group)."
        )
    (tilde,) = tildes
    left = [token for token in tokens[:tilde] if token.kind is not Token.Kind.CONTEXT]
    if len(left) != 1 or left[0].kind is Token.Kind.VALUE or operators[tilde][0] != "~":
        written = formula.partition("~")[0].strip()
        raise ValueError(
            f"formula must have one response, but left of ~ it has {written!r}. Fit one response "
            f"at a time, or write I({written}) for arithmetic."
        )
    sign = operators[tilde][1:]  # the tokenizer joins the ~ and the - of "y ~ -1 + x"
    right = [Token(sign, kind="operator")] * bool(sign) + tokens[tilde + 1 :]
    if not right:
        raise ValueError("formula has nothing right of ~. For an intercept alone, write 'y ~ 1'.")
    return left[0], right


@lru_cache(maxsize=128)
def _expand(keyed: str) -> tuple[tuple[tuple[int, ...], ...], tuple[tuple[int, int], ...]]:
    """The terms of a right-hand side, lowest degree first, and its quotients."""
    ratios: list[tuple[int, int]] = []
    tree = DefaultFormulaParser().get_ast(keyed)
    if _audit(tree, ratios) > MOST_PRODUCTS:
        raise _too_many()
    terms = sorted(_terms(tree), key=len)
    if not terms:
        raise ValueError("formula leaves no term right of ~. For an intercept, write 'y ~ 1'.")
    return tuple(terms), tuple(ratios)


def _terms(node: Any) -> list[tuple[int, ...]]:
    return [
        tuple(int(factor.expr[1:]) for factor in term.factors if factor.expr != "1")
        for term in node.to_terms()
    ]


def _audit(node: Any, ratios: list[tuple[int, int]]) -> int:
    """Check each operator, and bound the number of terms before any are multiplied out."""
    size = 0
    while isinstance(node, ASTNode) and node.operator.symbol == "+" and len(node.args) == 2:
        node, last = node.args  # a loop, since a sum may be thousands of terms deep
        size += _audit(last, ratios)
    if isinstance(node, Token):
        if node.kind is Token.Kind.VALUE and node.token != "1":
            raise ValueError(
                f"formula has {node.token} outside a function. Put arithmetic inside I(), as in "
                "I(x / 10), and backticks around a column's name."
            )
        return size + 1
    if len(node.args) == 1:
        return size + _audit(node.args[0], ratios)
    symbol, (left, right) = node.operator.symbol, node.args
    a = _audit(left, ratios)
    if symbol in ("^", "**"):
        return size + _power(left, a, right)
    b = _audit(right, ratios)
    if max(a, b) > MOST_PRODUCTS:
        raise _too_many()
    keys = [arg.token for arg in node.args if isinstance(arg, Token)]
    if symbol in "*:" and (twice := _crossed(left) & _crossed(right)):
        raise _not_a_power(min(twice), "2")
    if symbol == "/" and "1" in keys:
        raise ValueError("In a formula, / nests terms. For a reciprocal, write I(1 / x).")
    if symbol == "/" and len(keys) == 2:
        ratios.append((int(keys[0][1:]), int(keys[1][1:])))
    if symbol == "-":
        _check_removal(left, right)
    return size + {"-": a, ":": a * b, "*": a + b + a * b}.get(symbol, a + b)


def _crossed(node: Any) -> set[str]:
    """The variables in a plain product such as a*b:c."""
    if isinstance(node, Token):
        return {node.token} - {"1"}
    return set().union(*map(_crossed, node.args)) if node.operator.symbol in "*:" else set()


def _power(base: Any, size: int, exponent: Any) -> int:
    written = exponent.token if isinstance(exponent, Token) else "..."
    if size > MOST_PRODUCTS:
        raise _too_many()
    if len(terms := _terms(base)) == 1:
        raise _not_a_power(" * ".join(f"v{number}" for number in terms[0]), written)
    if not written.isdigit():
        raise ValueError("The power of a sum of terms must be a whole number, as in (a + b)**2.")
    return len(terms) ** min(int(written), 64)


def _check_removal(left: Any, right: Any) -> None:
    removed = [term for term in _terms(right) if term not in ((), (0,))]  # v0 is the response
    if removed and set(map(frozenset, _terms(left))).isdisjoint(map(frozenset, removed)):
        name = ":".join(f"v{number}" for number in removed[0])
        raise ValueError(
            f"In a formula, - removes a term, but {name} is not among the terms before it. "
            "For a difference, write I(a - b)."
        )


def _check_predictor(variable: Expression, response: Expression, formula: str) -> None:
    # I(after - before) ~ before is a fair model, so only a response of one column is barred.
    own = len(response.columns) == 1 and response.columns[0] in variable.columns
    if own or variable is response:
        raise ValueError(
            f"The response {response.name} is also among the predictors, in {variable.name}. "
            "Remove it from the right of ~."
        )
    if variable.name.startswith("Unnamed: ") and variable.name not in formula:
        raise ValueError(
            f"The . in the formula takes in {variable.name!r}, a column with no header, such as "
            "saved row numbers. Drop or rename it, or give read_csv index_col=0."
        )


def _stands_bare(name: str, formula: str) -> bool:
    outside = re.sub(r"`[^`]*`", "", formula)
    return not name.isdigit() and bool(
        name and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", outside)
    )


def _not_a_power(base: str, exponent: str) -> ValueError:
    base = f"({base})" if " " in base else base
    return ValueError(
        f"In a formula, *, : and powers cross terms, and {base} crossed with itself is just "
        f"{base}. For arithmetic, write I({base}**{exponent})."
    )


def _too_many() -> ValueError:
    return ValueError(
        f"formula multiplies out to over {MOST_PRODUCTS:,} products of terms. "
        "Keep to low orders of interaction, as in (a + b + c)**2."
    )


def _unreadable(message: str) -> ValueError:
    reason = message.partition("\n")[0].rstrip(".")
    return ValueError(f"formula cannot be read: {reason}. Join terms with +, {_EXAMPLE}.")

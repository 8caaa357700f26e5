"""One variable of a formula, such as age or log(`body mass`), as Python code on its columns."""

import ast
import keyword
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lecture_code.formula.names import (
    FUNCTIONS,
    Module,
    advice_on_syntax,
    is_per_row,
    look_up,
    not_a_column,
)
from lecture_code.formula.table import Column, Table, quoted

LETTER = r"[\w.]|[^\x00-\x7f\s]"  # \w alone leaves out combining accents
_PIECE = re.compile(
    rf"""Q\(\s*(?P<mark>["'])(?P<patsy>.*?)(?P=mark)\s*\)
    | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
    | `(?P<ticked>[^`]*)`
    | (?P<word>(?:{LETTER})+) (?=(?P<after>\s*\(|\s*=(?!=))?)""",
    flags=re.VERBOSE,
)
SLOT = re.compile(r"\b_column(\d+)_")
_GAP_TESTS = {"fillna", "isna", "isnull", "notna", "notnull", "isnan", "nan_to_num", "ffill"}
_GAP_TESTS |= {"bfill", "interpolate", "combine_first"}

State = dict[int, dict[str, Any]]  # what each call of a transform such as scale() has learnt


@dataclass(frozen=True, eq=False)
class Expression:
    """`code` refers to `columns` by position, and to the caller's variables in `scope`."""

    name: str
    columns: tuple[str, ...]
    code: str | None = None  # None for a bare column
    scope: Mapping[str, Any] = field(default_factory=dict)
    grouped: bool = False  # it is a call of C()
    direct: bool = True  # its values are those of one column: x or C(x, ...)
    plain: bool = True  # it uses only arithmetic and our own functions
    reads_text: bool = False  # it calls something that may clean or convert text, such as .str
    source: str = "_column0_"  # `code` as it was written, without the guards that we add

    @property
    def spelling(self) -> str:
        """How to write it in a formula, or as an operand in a larger expression."""
        if self.code is None:
            return quoted(self.name)
        is_call = isinstance(ast.parse(self.code, mode="eval").body, ast.Call)
        return self.name if is_call else f"I({self.name})"

    def evaluate(self, columns: Mapping[str, Column], state: State) -> Any:
        """Its values on these rows. Transforms learn into `state` if it is empty."""
        if self.code is None:
            return columns[self.columns[0]].values
        scope = {k: v.load() if isinstance(v, Module) else v for k, v in self.scope.items()}
        for slot, name in enumerate(self.columns):
            scope[f"_column{slot}_"] = self._argument(columns[name])
        scope |= {"_number_": _number, "_state_": state}
        with np.errstate(all="ignore"):  # the caller names the row of any value that is not finite
            return eval(self.code, FUNCTIONS | scope)

    def _argument(self, column: Column) -> "pd.Series[Any]":
        values = column.values
        if column.text and not self.direct:
            values = np.asarray(values, dtype=object)
        elif column.numeric and values.dtype.kind == "i" and not self.grouped:
            values = values.astype(float)  # integers overflow in silence
        return pd.Series(values, copy=True)


def read_name(name: str, table: Table, context: Mapping[str, Any]) -> Expression:
    if table.find(name) is None and pd.api.types.is_list_like(context.get(name)):
        raise not_a_column(name, table)
    column = table.require(name)
    return Expression(column, (column,))


def read_code(source: str, table: Table, context: Mapping[str, Any]) -> Expression:
    slotted, spellings = _mark_columns(source, table)
    try:
        tree = ast.parse(slotted.strip(), mode="eval").body
    except SyntaxError as error:
        raise ValueError(
            f"{source} in the formula is not valid Python ({error.msg}). {advice_on_syntax(source)}"
        ) from error
    name = SLOT.sub(lambda slot: list(spellings.values())[int(slot[1])], ast.unparse(tree))
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.BitXor) for node in nodes):
        powers = source.replace("^", "**")
        raise ValueError(f"In {name}, ^ is not a power in Python. Write {powers}.")
    scope = _scope(nodes, table, context)
    if not spellings:
        raise ValueError(f"{name} in the formula uses no column of data. Add it as a column.")
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    if attributes & _GAP_TESTS and any(table.column(c).missing.any() for c in spellings):
        raise ValueError(
            f"{name} would never see a missing value, as such rows are dropped first. "
            "Compute it as a new column of data, and use that column in the formula."
        )
    grouped = isinstance(tree, ast.Call) and ast.unparse(tree.func) == "C" and bool(tree.args)
    inner = tree.args[0] if grouped and isinstance(tree, ast.Call) else tree
    direct = isinstance(inner, ast.Name) and len(spellings) == 1
    plain = not attributes and all(np.isscalar(value) for value in scope.values())
    methods = {
        n.attr for n in nodes if isinstance(n, ast.Attribute) and ast.unparse(n.value) != "np"
    }
    reads_text = bool(methods - {"isin", "eq", "ne"}) or any(map(callable, scope.values()))
    written = ast.unparse(tree)
    code = ast.unparse(_Guard(FUNCTIONS | scope).visit(tree))
    columns = tuple(spellings)
    return Expression(name, columns, code, scope, grouped, direct, plain, reads_text, written)


def _mark_columns(source: str, table: Table) -> tuple[str, dict[str, str]]:
    """Replace each column by a Python name, so that alk.phos, yield and `2nd dose` all work."""
    spellings: dict[str, str] = {}

    def slot(column: str, spelling: str) -> str:
        spellings.setdefault(column, spelling)
        return f"_column{list(spellings).index(column)}_"

    def mark(piece: re.Match[str]) -> str:
        if piece["patsy"] is not None:
            return slot(table.require(piece["patsy"]), f"Q({piece['patsy']!r})")
        if (ticked := piece["ticked"]) is not None:
            bare = ticked.isidentifier() and not keyword.iskeyword(ticked)
            return slot(table.require(ticked), ticked if bare else piece[0])
        word, after = piece["word"], piece["after"] or ""
        if word is None or word[0] == "." or word[0].isdigit() or after.endswith("="):
            return piece[0]
        parts = word.split(".")
        for length in range(len(parts) - bool(after), 0, -1):  # the name of a call is no column
            if column := table.find(".".join(parts[:length])):
                return ".".join([slot(column, column), *parts[length:]])
        return word

    return _PIECE.sub(mark, source), spellings


def _scope(nodes: list[ast.AST], table: Table, context: Mapping[str, Any]) -> dict[str, Any]:
    """The caller's variables and functions that these nodes refer to."""
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    options = {node.value for node in nodes if isinstance(node, ast.keyword)}
    owner = {node.value: node for node in nodes if isinstance(node, ast.Attribute)}
    scope: dict[str, Any] = {}
    for name in names:
        if name.id in bound or SLOT.fullmatch(name.id):
            continue
        path: ast.expr = name
        while path in owner:
            path = owner[path]
        scope |= look_up(ast.unparse(path), path in called, table, context)
        if name not in options and is_per_row(scope.get(name.id), table):
            raise not_a_column(name.id, table)
    return scope


class _Guard(ast.NodeTransformer):
    """Make arithmetic count True as 1, and give each call of a transform a state of its own."""

    def __init__(self, functions: Mapping[str, Any]) -> None:
        self.functions = functions
        self.calls = 0

    def visit_BinOp(self, node: ast.BinOp) -> ast.BinOp:
        self.generic_visit(node)
        if not isinstance(node.op, ast.BitAnd | ast.BitOr):
            node.left = ast.Call(ast.Name("_number_"), [node.left], [])
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.UnaryOp:
        self.generic_visit(node)
        if isinstance(node.op, ast.USub):  # pandas takes -True to be False
            node.operand = ast.Call(ast.Name("_number_"), [node.operand], [])
        return node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        name = ast.unparse(node.func)
        module, _, member = name.rpartition(".")
        function = (
            getattr(np, member, None) if module in ("np", "numpy") else self.functions.get(name)
        )
        if isinstance(function, np.ufunc) and len(node.args) > function.nin:
            # NumPy would take the extra argument as the place to write its result.
            raise ValueError(
                f"The formula gives {name}() {len(node.args)} arguments, but it takes "
                f"{function.nin}. For a logarithm to another base, use log2 or log10."
            )
        if hasattr(function, "__is_stateful_transform__"):
            state = ast.parse(f"_state_.setdefault({self.calls}, {{}})", mode="eval").body
            node.keywords.append(ast.keyword("_state", state))
            self.calls += 1
        return node


def _number(value: Any) -> Any:
    """NumPy takes True + True to be True."""
    return value.astype(int) if getattr(value, "dtype", None) == np.dtype(bool) else value

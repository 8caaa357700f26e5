"""Which columns each term contributes to X, and their values."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from formulaic import SimpleFormula
from formulaic.parser import types

from lecture_code.arrays import Array, require_memory
from lecture_code.formula.coding import Boolean
from lecture_code.formula.factor import Factor

# Variables to multiply together, each with whether it gives up one column to a lower term.
Block = tuple[tuple[int, bool], ...]
Key = TypeVar("Key", int, str)


@dataclass(frozen=True)
class Term:
    """The columns of X that enter or leave a model together. The intercept has no factors."""

    name: str
    columns: tuple[int, ...]
    factors: frozenset[str]
    groups: frozenset[str] = frozenset()
    """Those of its factors whose columns span a constant, as the levels of a group do."""


def lay_out(
    terms: tuple[tuple[int, ...], ...], factors: Mapping[int, Factor], rows: int
) -> tuple[tuple[Block, ...], tuple[str, ...], tuple[Term, ...]]:
    """The blocks of X in order, the names of its columns, and its terms."""
    spanning = frozenset(key for key, factor in factors.items() if factor.coding.spans_intercept)
    booleans = [key for key, factor in factors.items() if isinstance(factor.coding, Boolean)]
    structure = _full_rank(terms, spanning, _single_columns(terms, spanning, booleans))
    blocks = tuple(itertools.chain(*structure))
    labels = {part: factors[part[0]].coding.labels(part[1]) for part in set().union(*blocks)}
    _require_room(rows, sum(math.prod(len(labels[part]) for part in block) for block in blocks))

    names: list[str] = []
    described = []
    for term, own in zip(terms, structure, strict=True):
        start = len(names)
        for block in own:
            products = itertools.product(*(labels[part] for part in reversed(block)))
            names += [":".join(reversed(product)) if block else "Intercept" for product in products]
        parts = [factors[key].expression.name for key in term]
        columns = tuple(range(start, len(names)))
        groups = frozenset(factors[key].expression.name for key in spanning.intersection(term))
        described.append(Term(":".join(parts) or "Intercept", columns, frozenset(parts), groups))
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f"Two columns of the model would be named {name!r}. Rename one in data.")
    return blocks, tuple(names), tuple(term for term in described if term.columns)


def assemble(
    blocks: tuple[Block, ...],
    factors: Mapping[int, Factor],
    values: Mapping[int, Any],
    shape: tuple[int, int],
) -> Array:
    """X, written a column at a time, so that it is the only large array."""

    def products(block: Block) -> Iterator[Any]:
        *earlier, (key, reduced) = block
        for column in factors[key].coding.columns(values[key], reduced):
            if earlier:
                yield from (column * other for other in products(tuple(earlier)))
            else:
                yield column

    X = empty(shape)
    columns = itertools.chain(*(products(block) if block else [1.0] for block in blocks))
    with np.errstate(over="ignore", invalid="ignore"):  # the model names an entry that overflows
        for j, column in enumerate(columns):
            X[:, j] = column
    return X


def empty(shape: tuple[int, int]) -> Array:
    _require_room(*shape)
    return np.empty(shape, order="F")


def _require_room(rows: int, columns: int) -> None:
    require_memory(
        rows * columns,
        f"The formula's {columns:,} columns on {rows:,} rows",
        "Use fewer levels or interactions, or take the rows in chunks.",
    )


def margins(term: Iterable[Key], groups: Iterable[Key]) -> Iterator[frozenset[Key]]:
    """The products that a term spans: itself, and itself without any of its groups."""
    whole = frozenset(term)
    optional = sorted(whole.intersection(groups))
    for count in range(len(optional) + 1):
        yield from map(whole.difference, itertools.combinations(optional, count))


def _single_columns(
    terms: tuple[tuple[int, ...], ...], spanning: frozenset[int], booleans: list[int]
) -> frozenset[int]:
    """The booleans that need no column for False, as the other terms span it.

    These keep their plain names wherever they stand: 0 + after + g is coded as 0 + g + after.
    """
    if not booleans:
        return frozenset()
    spanned = {margin for term in terms for margin in margins(term, spanning.difference(booleans))}
    lacking = (term for term in terms if not spanned.issuperset(margins(term, spanning)))
    return frozenset(booleans).difference(*lacking)


@lru_cache(maxsize=128)
def _full_rank(
    terms: tuple[tuple[int, ...], ...], spanning: frozenset[int], single: frozenset[int]
) -> tuple[tuple[Block, ...], ...]:
    """Ask formulaic how it codes each term.

    That depends only on which variables are groups, so a stand-in table of two rows will do.
    """
    spanning -= single
    if not spanning:
        return tuple((tuple((key, key in single) for key in term),) for term in terms)
    stand_in = {
        f"v{key}": pd.Categorical([0, 1]) if key in spanning else np.zeros(2)
        for key in set().union(*terms)
    }
    one = [types.Factor("1", eval_method="literal")]
    formula = SimpleFormula(
        [
            types.Term([types.Factor(f"v{key}", eval_method="lookup") for key in term] or one)
            for term in terms
        ]
    )
    matrix = formula.get_model_matrix(pd.DataFrame(stand_in, index=range(2)), output="numpy")
    spec: Any = matrix.model_spec

    def coded(part: Any) -> tuple[int, bool]:
        key = int(part.factor.expr[1:])
        return key, part.reduced or key in single

    return tuple(
        tuple(tuple(map(coded, scoped.factors)) for scoped in entry.scoped_terms)
        for entry in spec.structure
    )

"""Names of columns: checking them, finding them, and listing them in messages."""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

_MOST_LISTED = 12


class Numeral(str):
    """A name that was given as a number, and so could be mistaken for a position."""

    __slots__ = ()


def as_name(label: Any) -> str:
    """Any label as text: a year, a date or a tuple names a column as well as a word does."""
    return Numeral(label) if isinstance(label, Numeral) or _is_number(label) else str(label)


def default_names(p: int) -> tuple[str, ...]:
    """x0, x1, ...: each name holds its column's position."""
    return tuple(f"x{j}" for j in range(p))


def as_names(names: Iterable[Any], p: int) -> tuple[str, ...]:
    """One distinct name for each of p columns."""
    given = (names,) if isinstance(names, str) else tuple(map(as_name, names))
    if len(given) != p:
        raise ValueError(f"names has {len(given)} entries, but X has {p} columns. Give one each.")
    if repeated := repeats(given):
        raise ValueError(f"names repeats {listing(repeated)}. Give each column its own name.")
    return given


def repeats(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, count in Counter(names).items() if count > 1]


def position(column: Any, names: Sequence[str], argument: str) -> int:
    """The position of a column given by name, by label or by position.

    An integer that is the label of one column and the position of another is an error.
    """
    numerals = {float(name): j for j, name in enumerate(names) if isinstance(name, Numeral)}
    labelled = numerals.get(column) if _is_number(column) else None
    whole = isinstance(column, Integral) and _is_number(column)
    if whole and -len(names) <= column < len(names):
        placed = int(column) % len(names)
        if labelled is not None and labelled != placed:
            raise ValueError(
                f"{argument} gives {column}, which is the label of one column and the position of "
                f"another. Give the name as text: {names[labelled]!r} for the label, or "
                f"{names[placed]!r} for the position."
            )
        return placed
    if str(column) in names:
        return names.index(str(column))
    if labelled is not None:
        return labelled
    if whole:
        raise ValueError(
            f"{argument} gives position {column}, but positions run from 0 to {len(names) - 1}. "
            f"The columns are {listing(names)}."
        )
    nearest = difflib.get_close_matches(str(column), names, n=1, cutoff=0.5)
    guess = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise ValueError(
        f"{argument} names {column!r}, which is not a column of the model.{guess} "
        f"The columns are {listing(names)}."
    )


def listing(names: Sequence[str]) -> str:
    """'a', 'b' and 'c', cut short if there are many."""
    shown = [repr(name) for name in names[:_MOST_LISTED]]
    if len(names) > _MOST_LISTED:
        shown.append(f"{len(names) - _MOST_LISTED:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _is_number(label: Any) -> bool:
    return isinstance(label, Integral | float | np.floating) and not isinstance(label, bool)

"""The labels of data frames and series, and how they pair columns with those of a model."""

from collections.abc import Iterable, Sequence
from typing import Any

from lecture_code.names import Numeral, as_name, as_names, default_names, listing, repeats

Labels = tuple[str, ...]


def labels(values: Any, axis: int = -1) -> Labels:
    """The labels of a series, or those of a data frame's columns or rows. An array has none."""
    return tuple(map(as_name, values.axes[axis])) if hasattr(values, "iloc") else ()


def numbering(p: int) -> Labels:
    """0, 1, ...: the labels that pandas gives to columns that have none."""
    return tuple(map(Numeral, range(p)))


def chosen(given: Labels) -> bool:
    """Whether these labels say more than where each column stands."""
    return given != numbering(len(given)) or not all(isinstance(x, Numeral) for x in given)


def shared(a: Labels, b: Labels) -> bool:
    """Whether a label is in both. A number is no text here, or a column "1" would be in most."""
    return not {(type(x), x) for x in a}.isdisjoint((type(x), x) for x in b)


def names_for(given: Labels, names: Iterable[Any] | None, p: int) -> tuple[str, ...]:
    """The names of the p columns of an X with these labels: `names`, the labels, or x0, x1, ..."""
    if names is None:
        require_distinct(given, "X")
        return given if chosen(given) else default_names(p)
    result = as_names(names, p)
    if chosen(given):
        for name, label in zip(result, given, strict=True):
            if name != label and name in given:
                raise ValueError(
                    f"names gives {name!r} to the column labelled {label!r}, but X has another "
                    "column of that name. Reorder the columns of X and leave names out, or pass "
                    "X.to_numpy() to rename them by position."
                )
    return result


def find_columns(given: Labels, names: Sequence[str], fitted: Labels) -> list[int] | None:
    """Where a model's columns are among the labels of `new`; None to pair them by position.

    They are found by the model's `names`, or else by the labels that its X had, `fitted`. Position
    serves only if one side has no labels of its own choosing, and the two have none in common.
    """
    places = {label: j for j, label in enumerate(given)}
    for wanted in filter(None, (names, fitted)):
        if (used := set(wanted)) <= places.keys() and len(used) == len(wanted):
            require_distinct([label for label in given if label in used], "new")
            return [places[label] for label in wanted]
    require_distinct(given, "new")
    named = chosen(fitted) or tuple(names) != default_names(len(names))
    # An array may have been cut from a frame labelled [1, 0], or from that frame in order.
    shuffled = places.keys() == set(numbering(len(names)))
    if shared(given, fitted) or (chosen(given) and (named or shuffled)):
        raise ValueError(
            f"new lacks {listing([name for name in names if name not in places])}: its labels are "
            f"{listing(given)}. Give every column of the model by name, or pass an array with the "
            "columns in the model's order."
        )
    return None


def order_like(first: Sequence[str], found: Sequence[str]) -> list[int]:
    """Where each column of the first chunk or model is among those of a later one."""
    if sorted(found) != sorted(first):
        raise ValueError(
            f"the columns are {listing(found)}, but the first has {listing(first)}. "
            "All must have the same columns, labelled alike."
        )
    if found == first:
        return list(range(len(first)))
    require_distinct(found, "X")
    places = {label: j for j, label in enumerate(found)}
    return [places[label] for label in first]


def require_distinct(given: Sequence[str], argument: str) -> None:
    """Raise if a label stands for several columns."""
    if repeated := repeats(given):
        raise ValueError(
            f"{argument} has several columns labelled {listing(repeated)}. Rename or drop all but "
            f"one, or pass {argument}.to_numpy() to take the columns by position."
        )

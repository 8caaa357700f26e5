"""Turn what a caller passed into checked numbers, or say what is wrong with it."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]
Seed = Any  # whatever numpy.random.default_rng takes

EPS = float(np.finfo(float).eps)
_ALWAYS_FITS = 2**28  # bytes; smaller requests are not worth asking the system about


def as_numbers(values: ArrayLike, name: str) -> NDArray[Any]:
    """An array of real numbers. Numeric arrays are not copied; masked entries become NaN."""
    if isinstance(values, np.ma.MaskedArray):
        values = np.ma.filled(values.astype(float), np.nan)
    if _mixes_numbers(values):
        values = values.to_numpy(dtype=float, na_value=np.nan)  # type: ignore[union-attr]
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of unequal length. Give a rectangular array.") from error
    if array.dtype.kind in "biuf":
        return array
    if array.ndim == 0:
        raise ValueError(f"{name} must be an array of numbers, not {type(values).__name__}.")
    entries = array if array.dtype.kind in "cmM" else np.asarray(values, dtype=object)
    for position, entry in np.ndenumerate(entries):
        if not isinstance(entry, Real | np.bool_) or isinstance(entry, np.timedelta64):
            raise ValueError(
                f"{_entry(name, position)} is {entry!r}, which is not a real number. Convert it, "
                "or use LinearModel.from_formula for tables with text or missing values."
            )
    return entries.astype(float)


def as_finite(values: ArrayLike, name: str) -> Array:
    """A float copy of `values`, all finite."""
    array = as_numbers(values, name).astype(float)
    require_finite(array, name)
    return array


def require_finite(array: NDArray[Any], name: str) -> None:
    """Raise, naming the first entry that is NaN or infinite."""
    finite = np.isfinite(array)
    if not finite.all():
        position = np.unravel_index(np.argmin(finite), array.shape)
        raise ValueError(
            f"{_entry(name, position)} is {array[position]}, but every entry must be finite. "
            "Correct that value or leave it out."
        )


def as_number(value: Any, name: str) -> float:
    """One finite real number."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, but it is {value!r}.")
    return float(value)


def as_positive(value: Any, name: str) -> float:
    """One finite number above zero."""
    number = as_number(value, name)
    if number <= 0:
        raise ValueError(f"{name} must be above zero, but it is {value!r}.")
    return number


def as_count(value: Any, name: str, least: int = 1) -> int:
    """A whole number of at least `least`; 1e4 counts as whole."""
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, but it is {value!r}.")
    return int(value)


def tail_probability(level: Any) -> float:
    """The mass in each tail outside a central interval of the given level."""
    if not 0 < as_number(level, "level") < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, but it is {level!r}.")
    return (1 - float(level)) / 2


def require_memory(floats: float, what: str, remedy: str) -> None:
    """Refuse at once a request for more floats than the free memory holds."""
    needed = 8 * floats
    if needed <= _ALWAYS_FITS:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > free:
        raise ValueError(
            f"{what} would need about {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {remedy}"
        )


def read_only(array: Array) -> Array:
    """The same array, locked, so that a cached result cannot be changed by accident."""
    array.flags.writeable = False
    return array


def _mixes_numbers(values: Any) -> bool:
    """Whether a data frame holds numbers that NumPy would box one by one, as bools among floats."""
    types = set(values.dtypes) if hasattr(values, "iloc") and values.ndim == 2 else set()
    plain = len(types) <= 1 and all(isinstance(each, np.dtype) for each in types)
    return not plain and all(each.kind in "biuf" for each in types)


def _entry(name: str, position: tuple[Any, ...]) -> str:
    return f"{name}[{', '.join(str(int(i)) for i in position)}]" if position else name

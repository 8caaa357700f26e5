"""Find the columns of a caller's table, and reduce pandas' many dtypes to a few."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# What pandas infers for an object column that holds only numbers, and the dtype it deserves.
_BOXED = {"boolean": "b", "integer": "i"} | dict.fromkeys(
    ("floating", "mixed-integer-float", "decimal", "empty"), "f"
)


@dataclass(frozen=True, eq=False)
class Column:
    """Values as bool, int64, float64, times or a Categorical, and where they are missing.

    Text is held as a Categorical too, so that it is hashed only once; `text` tells it from a
    column that the caller made categorical, whose order of levels has a meaning.
    """

    values: Any
    missing: NDArray[np.bool_]
    text: bool = False

    @classmethod
    def read(cls, series: "pd.Series[Any]", name: str) -> "Column":
        kind: str = series.dtype.kind
        if isinstance(series.dtype, pd.CategoricalDtype):
            return cls._labelled(series.cat.codes.to_numpy(), series.dtype, text=False)
        if kind == "O":
            kind = _BOXED.get(pd.api.types.infer_dtype(series, skipna=True), "O")
        if kind == "f":
            numbers = series.to_numpy(dtype=float, na_value=np.nan)
            return cls(numbers, np.isnan(numbers))
        if kind in "mM":
            return cls(series.array, series.isna().to_numpy())
        if kind in "biu":
            missing = series.isna().to_numpy()
            dtype = bool if kind == "b" else np.int64 if _fits_int64(series) else float
            return cls(series.to_numpy(dtype=dtype, na_value=kind != "b" and 0), missing)
        try:
            codes, labels = pd.factorize(series)
        except TypeError as error:
            raise ValueError(
                f"{name!r} holds lists or other compound values. Give each its own column."
            ) from error
        return cls._labelled(codes, pd.CategoricalDtype(labels.astype(object)), text=True)

    @classmethod
    def _labelled(cls, codes: NDArray[Any], dtype: pd.CategoricalDtype, text: bool) -> "Column":
        blank = [isinstance(label, str) and not label.strip() for label in dtype.categories]
        missing = np.array([*blank, True])[codes]  # pandas codes a missing value as -1
        return cls(pd.Categorical.from_codes(codes, dtype=dtype), missing, text)

    @property
    def numeric(self) -> bool:
        return isinstance(self.values, np.ndarray)

    @property
    def boolean(self) -> bool:
        return self.numeric and self.values.dtype == bool

    def distinct(self) -> list[Any]:
        return pd.Index(self.values).unique().tolist()

    def take(self, rows: Any) -> "Column":
        return replace(self, values=self.values[rows], missing=self.missing[rows])


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a table that have a value in each of some columns."""

    columns: Mapping[str, Column]
    positions: NDArray[np.intp]
    labels: "pd.Index[Any]"  # of the whole table

    def __len__(self) -> int:
        return len(self.positions)

    def describe(self, row: int) -> str:
        """One of these rows, as the caller would find it in the whole table."""
        position = self.positions[row]
        label = self.labels[position : position + 1].tolist()[0]
        return f"row {label!r}" + ("" if self.labels.is_unique else f" (position {position})")


class Table:
    """A data frame whose headers are matched without regard to invisible differences."""

    def __init__(self, data: Any, argument: str) -> None:
        self.argument = argument
        self.frame = _as_frame(data, argument)
        headers = [str(header) for header in self.frame.columns]
        counts = Counter(map(tidy, headers))
        self.names = [tidy(header) if counts[tidy(header)] == 1 else header for header in headers]
        self._counts = Counter(self.names)
        self._positions = {name: position for position, name in enumerate(self.names)}
        self._columns: dict[str, Column] = {}

    def find(self, name: str) -> str | None:
        """Our spelling of the column `name`, if there is one."""
        return next((key for key in (name, tidy(name)) if key in self._positions), None)

    def require(self, name: str) -> str:
        found = self.find(name)
        if found is None:
            raise ValueError(f"{self.argument} has no column {name!r}. {self.suggest(name)}")
        return found

    def suggest(self, name: str) -> str:
        """What to do about a name that is no column."""
        if name in self.frame.index.names:
            return f"It is in the index: pass {self.argument}.reset_index()."
        if len(self.names) == 1 and set(header := str(self.frame.columns[0])) & set(";\t|,"):
            return f"Its only column is {header!r}: read the file again with the right sep=."
        folded = {column.casefold(): column for column in self.names}
        nearest = difflib.get_close_matches(name.casefold(), folded, n=1) or [
            column for column in folded if column.startswith(f"{name.casefold()} ")
        ]
        if nearest:
            return f"Did you mean {quoted(folded[nearest[0]])}?"
        return f"Its columns are {listed(self.names, 20) or 'none'}."

    def series(self, name: str) -> "pd.Series[Any]":
        name = self.require(name)
        if self._counts[name] > 1:
            raise ValueError(
                f"{self.argument} has {self._counts[name]} columns named {name!r}. "
                "Rename or drop all but one."
            )
        return self.frame.iloc[:, self._positions[name]]

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = Column.read(self.series(name), name)
        return self._columns[name]

    def complete_rows(self, names: Iterable[str]) -> Rows:
        columns = {name: self.column(name) for name in names}
        missing = np.zeros(len(self.frame), dtype=bool)
        for column in columns.values():
            missing |= column.missing
        positions = np.flatnonzero(~missing)
        if missing.any():
            columns = {name: column.take(positions) for name, column in columns.items()}
        return Rows(columns, positions, self.frame.index)


def tidy(text: str) -> str:
    """`text` without what a reader cannot see: stray spaces, byte order marks, split accents."""
    visible = text.replace("\ufeff", "").replace("\u200b", "")
    return " ".join(unicodedata.normalize("NFC", visible).split())


def quoted(name: str) -> str:
    """A column's name as a formula must spell it."""
    return name if name.replace(".", "_").isidentifier() else f"`{name}`"


def listed(values: Iterable[Any], most: int = 8) -> str:
    shown = list(values)
    return ", ".join(map(repr, shown[:most])) + (", ..." if len(shown) > most else "")


def _fits_int64(series: "pd.Series[Any]") -> bool:
    return series.dtype.kind == "i" or not (series.dropna().abs() >= 2**63).any()


def _as_frame(data: Any, argument: str) -> pd.DataFrame:
    if isinstance(data, pd.Series):
        data = data.to_dict()
    records = isinstance(data, list) and all(isinstance(row, Mapping) for row in data)
    if isinstance(data, Mapping):
        one_row = not any(map(pd.api.types.is_list_like, data.values()))
        try:
            data = pd.DataFrame([dict(data)] if one_row else dict(data))
        except (ValueError, TypeError) as error:
            raise ValueError(
                f"{argument} does not make a table ({error}). Give each column one value a row."
            ) from error
    elif records or (isinstance(data, np.ndarray) and data.dtype.names):
        data = pd.DataFrame(data)
    if not isinstance(data, pd.DataFrame):
        raise ValueError(
            f"{argument} must be a pandas DataFrame or a dict of columns, not "
            f"{type(data).__name__}. Read a file with pandas.read_csv, or convert the table."
        )
    if data.columns.nlevels > 1:
        raise ValueError(f"{argument} has several rows of headers. Give each column one name.")
    return data

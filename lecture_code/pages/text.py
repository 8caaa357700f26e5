"""The set-up call, and the outputs that are text: numbers for the prose, tables and source code."""

import inspect
import re
from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lecture_code.pages.output import show
from lecture_code.pages.rounding import fixed
from lecture_code.plots import style


def setup() -> None:
    """Use the book's figure style, and print arrays and data frames to three decimals."""
    style.use()
    np.set_printoptions(
        precision=3, suppress=True, legacy="1.25", formatter={"float_kind": _three_decimals}
    )
    pd.set_option("display.float_format", _three_decimals)


def quote(**numbers: str | int) -> None:
    """Name numbers for the prose, where `{{ slope }}` then stands for `slope=f"{b:.2f}"`."""
    texts = {}
    for name, number in numbers.items():
        if not isinstance(number, str | Integral):
            raise ValueError(
                f"{name} is a {type(number).__name__}, whose last digits vary between machines. "
                f'Round it into a string, as in {name}=f"{{value:.2f}}".'
            )
        unsigned_zero = re.sub(r"^-(?=0(\.0*)?%?$)", "", str(number))
        texts[name] = re.sub(r"(?<!\w)-(?=\d)", "−", unsigned_zero)
    listing = "\n".join(f"{name} = {text}" for name, text in texts.items())
    show({"text/plain": listing}, kind="numbers", numbers=texts)


def source(*functions: Callable[..., Any]) -> None:
    """Show the source code of functions."""
    code = "\n\n".join(inspect.getsource(function) for function in functions)
    show({"text/markdown": f"```python\n{code}```"})


def table(
    frame: pd.DataFrame | pd.Series,
    decimals: int | Mapping[str, int] = 2,
    *,
    index: bool = True,
) -> None:
    """Show a table with its floats rounded. Labels and cells may hold maths between dollar signs.

    `decimals` is one number, or a number by column name, with 2 for the columns not named.
    """
    frame = pd.DataFrame(frame).rename(columns=str)
    places = decimals if isinstance(decimals, Mapping) else dict.fromkeys(frame.columns, decimals)
    if unknown := [name for name in places if name not in frame.columns]:
        raise ValueError(f"decimals names {unknown}, but the columns are {list(frame.columns)}.")
    if index:
        labels = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=labels, allow_duplicates=True)
    columns = [
        [
            _cell(name, 0),
            "---:" if pd.api.types.is_numeric_dtype(column) else ":---",
            *(_cell(value, places.get(str(name), 2)) for value in column),
        ]
        for name, column in frame.items()
    ]
    rows = ("| " + " | ".join(row) + " |" for row in zip(*columns, strict=True))
    show({"text/markdown": "\n".join(rows)})


def _three_decimals(value: Any) -> str:
    return fixed(value, 3)


def _cell(value: object, decimals: int) -> str:
    if isinstance(value, float | np.floating):
        return fixed(float(value), decimals).replace("-", "−").replace("inf", "∞")
    # Maths and code spans pass through; elsewhere, nothing may act as Markdown or HTML.
    text = re.sub(r"\$[^$]+\$|`[^`]+`|[*_<\[\\$]", _protect, " ".join(str(value).split()))
    return text.replace("|", r"\|")


def _protect(found: re.Match[str]) -> str:
    text = found[0]
    if text == "$":  # Jupyter would pair it with the next, unless an element's edge is between
        return r"<span>\$</span>"
    if text.startswith("$"):  # a bar must be escaped in a table, and TeX reads that as two bars
        return text.replace(r"\|", r"\Vert{}").replace("|", r"\vert{}")
    return text if text.startswith("`") else "\\" + text

import unicodedata
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from lecture_code.formula import build
from tests.formula.small import X_VALUES, design, last_column, refused, table


def test_only_rows_that_miss_a_used_value_are_dropped():
    data = table(x=[1, None, 3, 4, 5, 6], y=[1, 3, 2, None, 4, 7], z=[None] * 6)
    data.index = list("pqqrrs")
    X, y, made = build("y ~ . - z - g", data, {})
    assert (X[:, 1].tolist(), y.tolist(), made.dropped) == ([1, 3, 5, 6], [1, 2, 4, 7], 2)
    assert list(made.index) == list("pqrs")
    pd.testing.assert_frame_equal(made.data, data.iloc[[0, 2, 4, 5]][["y", "x"]])


def test_no_rows_left():
    refused("'z' is missing in 6 of 6", "y ~ x + z", table(z=[None] * 6))
    refused("data has no rows", "y ~ x", table().iloc[:0])


def test_the_result_shares_no_memory_with_the_table():
    data = table()
    X, y, made = build("z ~ 0 + x", data, {})
    X[:] = y[:] = 0
    pd.testing.assert_frame_equal(data, table())
    data.iloc[0, 2] = -1.0
    assert made.data.z[0] == 2


def arrow(dtype):
    return pytest.param(f"{dtype}[pyarrow]", marks=pytest.mark.pyarrow)


@pytest.mark.parametrize(
    "dtype",
    ["Int64", "UInt8", "Float32", "float32", object, "Sparse[float]", arrow("int64")],
)
def test_numbers_of_any_dtype(dtype):
    data = table(v=pd.Series([1, 200, None, 4, 5, 6]).astype(dtype))
    assert last_column("y ~ I(v * v)", data) == [1, 40000, 16, 25, 36]


@pytest.mark.parametrize("dtype", ["string", object, "category", arrow("string")])
def test_text_of_any_dtype_with_blanks_as_missing(dtype):
    data = table(v=pd.Series(["b", "a", None, "", " ", "b"]).astype(dtype))
    assert last_column("y ~ v", data) == [1, 0, 1]


@pytest.mark.parametrize("dtype", ["boolean", object])
def test_booleans_with_gaps(dtype):
    data = table(v=pd.Series([True, False, None, True, False, True]).astype(dtype))
    assert last_column("y ~ v", data) == [1, 0, 1, 0, 1]
    assert last_column("y ~ I(~v)", data) == [0, 1, 0, 1, 0]


def test_decimals_from_a_database():
    assert last_column("y ~ v", table(v=[Decimal(i) / 2 for i in range(6)]))[1] == 0.5


@pytest.mark.parametrize("right", ["v", "scale(v)", "log(v)"])
def test_infinity_is_blamed_on_its_own_row(right):
    refused("'v' is inf in row 2", f"y ~ {right}", table(v=[1, 2, np.inf, 4, 5, 6]))


DAYS = pd.date_range("2020-01-01", periods=6)


@pytest.mark.parametrize("values", [DAYS, DAYS.date, DAYS - DAYS[0], DAYS.to_period()])
def test_dates_need_a_unit(values):
    refused("dates or durations", "y ~ v", table(v=values))


def test_dates_with_a_unit():
    assert last_column("y ~ I((v - start).dt.days)", table(v=DAYS), start=DAYS[1])[0] == -1


def test_values_that_are_no_real_numbers():
    refused("real numbers", "y ~ v", table(v=1j * X_VALUES))
    refused("'v' holds lists", "y ~ v", table(v=[[1]] * 6))


@pytest.mark.parametrize("convert", [dict, lambda d: d.to_dict("list"), pd.DataFrame.to_records])
def test_other_kinds_of_table(convert):
    assert last_column("y ~ x", convert(table())) == X_VALUES.tolist()


def test_things_that_are_no_table():
    refused("pandas.read_csv", "y ~ x", "data.csv")
    refused("does not make a table", "y ~ x", {"x": [1], "y": [1, 2]})
    refused("several rows of headers", "y ~ x", pd.concat({"a": table()}, axis=1))


@pytest.mark.parametrize(
    ("header", "written"),
    [
        ("body mass", "`body mass`"),
        ("body\xa0mass ", "`body mass`"),
        ("\ufeffdose", "dose"),
        ("alk.phos", "alk.phos"),
        ("yield", "yield"),
        ("µg", "µg"),
        ("C", "C"),
        ("log", "log"),
        ("1", "`1`"),
        ("a~b (it's)", "`a~b (it's)`"),
        (unicodedata.normalize("NFD", "âge"), "âge"),
        ("âge", unicodedata.normalize("NFD", "âge")),
    ],
)
def test_awkward_headers(header, written):
    data = table(**{header: X_VALUES**2})
    X, _, made = build(f"y ~ C(g) + {written} + log({written})", data, {})
    np.testing.assert_allclose(X[:, 3:], np.c_[X_VALUES**2, 2 * np.log(X_VALUES)])
    np.testing.assert_array_equal(made.matrix(data), X)


def test_a_name_that_is_no_column():
    data = table(Weight=X_VALUES, **{"body mass": X_VALUES})
    refused("no column 'wieght'. Did you mean Weight", "y ~ log(wieght)", data)
    refused("Write `body mass`", "y ~ body mass", data)
    refused("reset_index", "y ~ x", table().set_index("x"))
    refused("sep=", "y ~ x", {"x;y": ["1;2"]})
    refused("sep=", "y ~ x", {"x\ty": ["1\t2"]})


def test_ambiguous_names():
    twice = pd.concat([table(), table().x], axis=1)
    refused("2 columns named 'x'", "y ~ x", twice)
    assert design("y ~ z", twice).names == ("Intercept", "z")
    assert last_column("y ~ `x `", table(**{"x ": -X_VALUES}))[0] == -1
    refused("would be named 'Intercept'", "y ~ Intercept", table(Intercept=X_VALUES))

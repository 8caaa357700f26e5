"""A boolean is a factor wherever it stands, and a plain column where that is the same model."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import lecture_code as lc
from lecture_code import plots
from lecture_code.formula import build
from tests.formula.small import design, last_column, refused, table


def sample(n, seed):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(2, 1, size=(n, 3)), columns=["x", "z", "y"])
    return data.assign(a=rng.random(n) < 0.5, b=rng.random(n) < 0.4, g=rng.choice(list("pqr"), n))


DATA, NEW = sample(150, 0), sample(12, 1)
TERMS = [":".join(parts) for size in (1, 2, 3) for parts in combinations("abgx", size)]
SUMS = [" + ".join(terms) for size in (1, 2) for terms in combinations(TERMS, size)]
SUMS += [" + ".join(terms[::-1]) for terms in combinations(TERMS[:4], 2)]
SUMS += [" + ".join(terms) for terms in combinations(TERMS, 3)][::7]
OPERATORS = [
    f"{left}{operator}{right}"
    for flag in ("a", "I(z > 2)", "I(a & b)")
    for other in ("x", "g", "I(x > 2)", "(x + g)")
    for left, right in [(flag, other), (other, flag)]
    for operator in "*/:"
]
RIGHT_SIDES = [right for right in SUMS if "a" in right] + OPERATORS + ["a*b*x", "a/b/x", "g/a/x"]


def fit(formula, data=DATA, **options):
    return lc.fit(lc.LinearModel.from_formula(formula, data), **options)


@pytest.mark.parametrize("start", ["1", "0"])
@pytest.mark.parametrize("right", RIGHT_SIDES)
def test_every_position_gives_the_fit_of_statsmodels(start, right):
    formula = f"y ~ {start} + {right}"
    post, theirs = fit(formula), smf.ols(formula, DATA).fit()
    assert_allclose(post.model.rows()[0] @ post.mean, theirs.fittedvalues, atol=1e-9)
    expected = theirs.get_prediction(NEW).summary_frame().drop(columns="mean_se")
    assert_allclose(post.predict(NEW), expected, atol=1e-8)

    # Where a column of 0 and 1 is the same model, the coefficients are that column's too.
    if "I(" not in right and "/" not in right:
        X, _, plain = build(formula, DATA.astype({"a": float, "b": float}), {})
        if len(plain.names) == post.model.p:
            assert post.names == plain.names
            assert_allclose(post.model.rows()[0], X)


@pytest.mark.parametrize("right", ["after + after:Temp", "after/Temp", "after*Temp"])
def test_whiteside(reference, right):
    data = pd.read_csv(reference / "extensions/whiteside.csv")
    data["after"], new = data.Insul == "After", {"after": False, "Temp": [0, 10]}
    assert_allclose(fit(f"Gas ~ {right}", data).predict(new)["mean"], [6.854, 2.921], atol=5e-4)
    assert_allclose(fit("Gas ~ 0 + after", data).predict(new)["mean"], 4.75)


@pytest.mark.parametrize(
    ("right", "names"),
    [
        ("a", "Intercept a"),
        ("a*x", "Intercept a x a:x"),
        ("a/x", "Intercept a a[False]:x a[True]:x"),
        ("0 + a", "a[False] a[True]"),
        ("0 + a + g", "a g[p] g[q] g[r]"),
        ("C(a)", "Intercept C(a)[T.True]"),
    ],
)
def test_names(right, names):
    assert design(f"y ~ {right}", DATA).names == tuple(names.split())


@pytest.mark.parametrize("right", ["a/x", "I(~a):x", "I(a & b)/x"])
@pytest.mark.parametrize("fitted", ["boolean", object])
@pytest.mark.parametrize("given", [bool, "boolean", object, int, float, "category"])
def test_any_dtype_in_the_fit_and_in_new_rows(right, fitted, given):
    gaps = DATA.assign(a=DATA.a.astype(fitted).mask(DATA.index < 3))
    found = fit(f"y ~ {right}", gaps).predict(NEW.astype({"a": given, "b": given}))
    assert_allclose(found, fit(f"y ~ {right}", DATA[3:]).predict(NEW))


@pytest.mark.parametrize(
    ("value", "message"),
    [(2, "a is 2 .*levels False, True"), (0.5, "a is 0.5"), ("True", "Convert it to booleans")],
)
def test_a_new_value_that_is_neither_true_nor_false(value, message):
    with pytest.raises(ValueError, match=message):
        fit("y ~ a/x").predict({"a": value, "x": 1})


def test_arithmetic_and_the_response_count_true_as_one():
    assert last_column("y ~ I(-v)", table(v=[True, False] * 3)) == [-1, 0] * 3
    assert design("y ~ 0 + I(a * x)", DATA).names == ("I(a * x)",)
    assert design("y ~ 0 + np.exp(x)").matrix({"x": True}).tolist() == [[np.exp(1)]]
    assert_allclose(fit("a ~ 1").mean, DATA.a.mean())


@pytest.mark.parametrize("right", ["a", "0 + a", "a/x", "a:b"])
def test_chunks_in_which_a_boolean_is_constant(right):
    parts = [lc.LinearModel.from_formula(f"y ~ {right}", part) for _, part in DATA.groupby("a")]
    merged = lc.fit(lc.LinearModel.merge(parts))
    assert_allclose(merged.predict(NEW), fit(f"y ~ {right}").predict(NEW))
    with pytest.raises(ValueError, match=r"all zeros|linearly dependent"):
        lc.fit(parts[0])


def test_a_part_with_zeros_and_ones_merges_where_the_columns_are_the_same():
    def merged(formula):
        parts = DATA[:70], DATA[70:].astype({"a": float})
        return lc.LinearModel.merge(lc.LinearModel.from_formula(formula, part) for part in parts)

    assert_allclose(merged("y ~ a*x").mle, fit("y ~ a*x").mean)
    with pytest.raises(ValueError, match="same columns"):
        merged("y ~ a + a:x")


@pytest.mark.parametrize("right", ["{}/x + g", "{}*x*g", "x + {}:x"])
def test_selection_treats_it_as_a_factor(right):
    ours, factor = (
        lc.select(lc.LinearModel.from_formula(f"y ~ {right.format(flag)}", DATA))
        for flag in ("a", "C(a, Treatment(True))")
    )
    assert_allclose(ours.inclusion, factor.inclusion)
    with pytest.raises(ValueError, match="both imply x"):
        lc.select(lc.LinearModel.from_formula("y ~ a:x + b:x", DATA))


@pytest.mark.parametrize("dtype", [bool, "boolean", object])
def test_a_figure_treats_it_as_groups(dtype):
    post = fit("y ~ a/x", DATA.astype({"a": dtype}))
    ax = plots.fit(post, "x", by="a")
    assert [text.get_text() for text in ax.get_legend().texts][:2] == ["a = False", "a = True"]
    with pytest.raises(ValueError, match="pass them as by"):
        plots.fit(post, "a")


@pytest.mark.parametrize(
    ("left", "values"),
    [("v", [1, 2] * 3), ("`v 2`", [1, 2] * 3), ("{v + 1}", [2, 3] * 3), ("abs(v)", [1, 2] * 3)],
)
def test_each_remedy_for_a_quotient_of_numbers_works(left, values):
    data, values = table(v=[1, 2] * 3, **{"v 2": [1, 2] * 3}), np.array(values)
    with pytest.raises(ValueError, match="is no ratio") as error:
        design(f"y ~ {left}/z", data)
    ratio, rest = str(error.value).partition("Write ")[2].split(" for the ratio, ")
    nested, rest = rest.split(" for a slope in each group")
    product = rest.partition(", or ")[2].partition(" for just")[0]
    assert_allclose(last_column(f"y ~ {ratio}", data), values / data.z)
    assert_allclose(last_column(f"y ~ {nested}", data), [0, 1] * 3 * data.z)
    assert_allclose(last_column(f"y ~ {product}", data), values * data.z)


def test_only_single_columns_of_numbers_could_be_a_ratio():
    refused("is no ratio", "y ~ x/z")
    assert len(design("y ~ poly(x, 2)/z").names) == 5

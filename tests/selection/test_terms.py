"""Formulas: factors enter whole, and interactions and powers only with the terms below them."""

from itertools import compress, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import special

import lecture_code as lc
from lecture_code.selection import branching
from lecture_code.selection.terms import Terms
from tests.selection.brute import log_prior

TWO = 2
rng = np.random.default_rng(0)
DATA = pd.DataFrame(rng.normal(size=(120, 9)), columns=list("xzyuvwrst"))
DATA["a"], DATA["b"] = rng.choice(list("ABC"), 120), rng.choice(list("PQR"), 120)
DATA["y"] += 0.6 * (DATA.a == "B") * (1 + DATA.x) + 0.2 * DATA.z + 0.4 * (DATA.b == "R")


def model(formula):
    return lc.LinearModel.from_formula(formula, DATA)


@pytest.mark.parametrize("rotations", [False, True])
@pytest.mark.parametrize(
    "formula", ["y ~ a*x + b + z", "y ~ a*b", "y ~ z + a + a:x", "y ~ a + a:b", "y ~ a:b + x*z"]
)
def test_each_model_is_the_fit_of_its_own_formula(formula, rotations, monkeypatch):
    monkeypatch.setattr(branching, "_FEW_NODES", 0 if rotations else 100)
    prior, model_prior = lc.ZellnerSiow(), lc.BetaBinomial(2, 1)
    models = lc.select(model(formula), prior, model_prior)
    terms = [term.name for term in models.model.design.terms[1:]]
    assert list(models.inclusion.index) == terms

    def respects_hierarchy(chosen):
        inside = [set(term.split(":")) for term in chosen]
        return not any(set(t.split(":")) < s for t in terms if t not in chosen for s in inside)

    subsets = [tuple(compress(terms, bits)) for bits in product([0, 1], repeat=len(terms))]
    subsets = list(filter(respects_hierarchy, subsets))
    fits = [lc.fit(model(" + ".join(["y ~ 1", *chosen])), prior) for chosen in subsets]
    log_bf = np.array([lc.log_bayes_factor(post, fits[0]) for post in fits])
    sizes = np.array([len(chosen) for chosen in subsets])
    probability = special.softmax(log_bf + log_prior(model_prior, sizes, len(terms)))

    top = {row.terms: (row.log_bf, row.probability) for row in models.top(1000).itertuples()}
    assert models.count == len(top) == len(subsets)
    assert_allclose([top[s] for s in subsets], np.column_stack([log_bf, probability]), atol=1e-8)
    assert_allclose(models.inclusion, probability @ [[t in s for t in terms] for s in subsets])
    tables = [post.summary().reindex(models.names, fill_value=0) for post in fits]
    means, sds = (np.array([table[column] for table in tables]) for column in ("mean", "sd"))
    assert_allclose(models.mean, probability @ means, rtol=1e-6)
    assert_allclose(models.sd**2, probability @ (sds**2 + (means - models.mean) ** 2), rtol=1e-6)


@pytest.mark.parametrize("flat", [None, ()])
@pytest.mark.parametrize("coding", ["C(a, Treatment('C'))", "C(a, Sum)"])
def test_the_baseline_changes_nothing(coding, flat):
    usual, other = (
        lc.select(model(f"y ~ {a}*x + {a}*b"), lc.HyperG(flat=flat)) for a in ("a", coding)
    )
    assert_allclose(other.inclusion, usual.inclusion, rtol=1e-9)
    assert_allclose(other.predict(DATA[:4]), usual.predict(DATA[:4]), rtol=1e-5)


def test_a_flat_main_effect_frees_its_interaction():
    models = lc.select(model("y ~ x*z"), lc.ZellnerSiow(flat=["Intercept", "x"]))
    assert set(models.top(9).terms) == {(), ("z",), ("z", "x:z")}


def test_a_flat_factor_can_carry_the_constant():
    cells = lc.select(model("y ~ 0 + a + b + x"), lc.HyperG(flat=[0, 1, 2]))
    usual = lc.select(model("y ~ a + b + x"), lc.HyperG(flat=[0, 1, 2]))
    assert_allclose(cells.inclusion, usual.inclusion)


@pytest.mark.parametrize(
    ("formula", "flat", "message"),
    [
        ("y ~ x*z", ["Intercept", "x:z"], "'x:z' in every model, but leaves out 'x' and 'z'"),
        ("y ~ a + x", ["Intercept", "a[T.B]"], r"leaves out 'a\[T.C\]'"),
        ("y ~ a:x + b:x", None, "both imply x.*Add x to the formula"),
        ("y ~ a:b + a:z + a:x + b:x", None, "both imply x"),
        ("y ~ 0 + a + b", (), "both imply the intercept"),
    ],
)
def test_a_choice_that_would_depend_on_the_coding_is_refused(formula, flat, message):
    with pytest.raises(ValueError, match=message):
        lc.select(model(formula), lc.ZellnerSiow(flat=flat))


def test_the_count_of_hierarchical_models():
    # With m of 6 main effects in, each of their pairs is free.
    pairs = sum(special.comb(6, m, exact=True) * 2 ** (m * (m - 1) // 2) for m in range(7))
    terms = Terms.of(model("y ~ (x + z + u + v + w + r)**2"), [0])
    assert terms.count(10**6) == pairs
    assert terms.count(pairs - 1) > pairs - 1
    # The Dedekind number for five variables, less the family that lacks the intercept.
    models = lc.select(model("y ~ x*z*u*v*w"))
    assert (models.method, models.count, len(models.inclusion)) == ("enumerate", 7580, 31)
    assert models.top(10**4).probability.sum() == pytest.approx(1)


def ancestors(right):
    terms = Terms.of(model(f"y ~ {right}"), [0])
    for child, parents in enumerate(terms.parents):
        assert all(i < child and set(terms.parents[i]) < set(parents) for i in parents)
    return [{terms.shown.tolist().index(i) for i in terms.parents[j]} for j in terms.shown]


@pytest.mark.parametrize(
    "line", ["x", "center(x)", "scale(x)", "I((x - 3) / 2)", "I(x - x.mean())"]
)
@pytest.mark.parametrize(
    "square",
    [
        *("I(x**2)", "{x**2}", "I(x*x)", "I(x**2.0)", "I(x**TWO)", "I(-x**2)", "I(x**2/100)"),
        *("np.power(x, 2)", "np.square(x)", "pow(x, 2)", "x.pow(2)", "np.multiply(x, x)"),
        *("I((x-20)**2)", "I(x*(1 - x))", "I(center(x)**2)", "scale(x**2)", "I(`x`**2)"),
    ],
)
def test_any_spelling_of_a_square_needs_any_spelling_of_the_line(line, square):
    assert ancestors(f"{square} + z + {line}") == [{2}, set(), set()]


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("I(x**3) + I(x**2) + x", [{1, 2}, {2}, set()]),
        ("I(x**2) + I(x**4) + z", [set(), {0}, set()]),
        ("poly(x, 2) + I(x**3)", [set(), {0}]),
        ("x + z + I(x*z) + I(x**2):z", [set(), set(), {0, 1}, {0, 1, 2}]),
        ("x + z + I(x + u) + I((x + u)**2)", [set(), set(), set(), {0, 2}]),
        ("x + log(x + 9) + I(np.log(x + 9)**2)", [set(), set(), {1}]),
        ("x + I(1 / x) + I(x / z) + exp(x) + I(abs(x)**0.5)", [set()] * 5),
        ("I(x**2) + I((x - 1)**2) + I(x**3)", [set(), set(), {0, 1}]),
        ("x + I(x*z) + x:I(z + 1)", [set(), {0}, {0}]),
    ],
)
def test_which_terms_a_power_needs(right, expected):
    assert ancestors(right) == expected


@pytest.mark.parametrize("method", ["enumerate", "search"])
@pytest.mark.parametrize(
    "right",
    [
        "x + I(x**2)",
        "z + I(x**3) + x + np.square(x)",
        "x + z + I(x*z)",
        "(x + I(x**2)) * z",
        "(x + I(x**2)) * a",
        "a / (x + I(x**2))",
        "center(x) + I((x - 20)**2)",
    ],
)
def test_the_origin_of_x_changes_nothing(right, method):
    options = {"method": method, "rng": 0, "tolerance": 0.01} if method == "search" else {}
    kelvin = lc.LinearModel.from_formula(f"y ~ {right}", DATA.assign(x=10 * DATA.x + 273.15))
    found, expected = lc.select(kelvin, **options), lc.select(model(f"y ~ {right}"))
    assert_allclose(found.inclusion, expected.inclusion, atol=0.05 if options else 1e-7)


def test_a_flat_power_needs_its_lower_powers_flat():
    with pytest.raises(ValueError, match=r"'I\(x \*\* 2\)' in every model, but leaves out 'x'"):
        lc.select(model("y ~ x + I(x**2) + z"), lc.HyperG(flat="I(x ** 2)"))
    models = lc.select(model("y ~ x + I(x**2) + I(x**3)"), lc.HyperG(flat=["x", "I(x ** 2)"]))
    assert models.count == 2


@pytest.mark.parametrize("main", ["C(a)", "C(a, Sum)", "C(a, Treatment('B'))"])
def test_a_factor_is_the_main_effect_of_its_interaction_however_it_is_spelt(main):
    usual, spelt = (lc.select(model(f"y ~ {a} + x + a:x")) for a in ("a", main))
    assert spelt.count == usual.count == 5
    assert_allclose(spelt.inclusion, usual.inclusion)

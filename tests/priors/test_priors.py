import re
from ast import literal_eval

import numpy as np
import pandas as pd
import pytest

import lecture_code as lc
from tests.examples import LINE_X, LINE_Y, assert_close, regression

LINE = lc.LinearModel(LINE_X, LINE_Y, ["one", "age"])
ARMS = pd.DataFrame({"y": LINE_Y, "x": LINE_X[:, 1], "arm": list("ababab")})
SHRINKING = [
    lambda **k: lc.Ridge(2, **k),
    lambda **k: lc.GPrior("n", **k),
    lc.HyperG,
    lc.ZellnerSiow,
]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: lc.GPrior(0), "g must be above zero"),
        (lambda: lc.GPrior("N"), 'g must be a number above zero or "n"'),
        (lambda: lc.GPrior(np.inf), "g must be a finite number"),
        (lambda: lc.Ridge(-1), "alpha must be above zero"),
        (lambda: lc.HyperG(2), "a must be above 2"),
        (lambda: lc.InvGamma(nu0=1, sigma0_sq=-1), "sigma0_sq"),
        (lambda: lc.InvGamma(nu0=-1, sigma0_sq=1), "nu0"),
        (lambda: lc.Normal(m0=[0, np.nan], L0=1), r"m0\[1\] is nan"),
        (lambda: lc.Normal(m0=0, L0=[[1, 0.5], [0, 1]]), r"not symmetric: L0\[0, 1\]"),
        (lambda: lc.Normal(m0=0, L0=[[1, 0], [0, -1]]), r"semidefinite: L0\[1, 1\]"),
        (lambda: lc.Normal(m0=0, L0=[[1, 2], [2, 1]]), r"semidefinite: L0\[0, 1\]"),
        (lambda: lc.Normal(m0=0, L0=1.9 * np.eye(3) - 0.9), "semidefinite.*eigenvalue"),
        (lambda: lc.Normal(m0=0, L0=np.ones((2, 3))), "L0 has shape"),
        (lambda: lc.Normal(m0=[0, 0, 0], L0=np.eye(2)), "m0 has 3 entries"),
        (lambda: lc.Normal.from_sd({"age": (0, 0)}), "sd for 'age'"),
        (lambda: lc.Normal.from_sd({"age": (0, 1e200)}), "sd for 'age' is outside the range"),
        (lambda: lc.Normal.from_sd({"age": 2}), r"'age' must be \(mean, sd\)"),
        (lambda: lc.fit(LINE, lc.Normal(m0=[0, 0, 0], L0=1)), "model has 2 columns"),
        (lambda: lc.fit(LINE, lc.Normal(m0=pd.Series({"age": 1, "one": 0}), L0=1)), "that order"),
        (lambda: lc.fit(LINE, lc.Normal.from_sd({"agee": (0, 1)})), "Did you mean 'age'"),
        (lambda: lc.fit(LINE, lc.Ridge(1, flat=["Intercept"])), "flat names 'Intercept'"),
        (lambda: lc.fit(LINE, lc.Ridge(1, flat=[2])), "position 2"),
        (lambda: lc.fit(LINE, lc.Flat), "prior must be a prior on β"),
        (lambda: lc.fit(LINE, sigma2=0), "sigma2.*above zero"),
        (lambda: lc.fit(LINE_X, LINE_Y), "model must be a LinearModel"),
    ],
)
def test_bad_priors_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_from_sd_is_in_the_units_of_the_problem():
    named = lc.fit(LINE, lc.Normal.from_sd({"age": (3, 0.5)}))
    spelled_out = lc.fit(LINE, lc.Normal(m0=[0, 3], L0=[[0, 0], [0, 4]]))
    assert_close(named.summary(), spelled_out.summary().to_numpy())
    assert "flat on 'one'" in repr(named)


def test_a_terms_name_stands_for_all_its_columns():
    model = lc.LinearModel.from_formula("y ~ x + arm", ARMS.assign(arm=list("abcabc")))
    by_column = lc.Normal(m0=[0, 0, 1, 1], L0=[0, 0, 0.25, 0.25])
    assert_close(
        lc.fit(model, lc.Normal.from_sd({"arm": (1, 2)})).mean, lc.fit(model, by_column).mean
    )
    assert lc.Ridge(1, flat=["Intercept", "arm"]).flat_columns(model) == [0, 2, 3]
    with pytest.raises(ValueError, match=r"'arm\[T.b\]' two priors"):
        lc.fit(model, lc.Normal.from_sd({"arm": (1, 2), "arm[T.b]": (0, 1)}))


@pytest.mark.parametrize("make", SHRINKING)
def test_a_formulas_intercept_is_flat_by_default(make):
    by_formula = lc.fit(lc.LinearModel.from_formula("y ~ x", ARMS), make())
    assert_close(by_formula.cov, lc.fit(LINE, make(flat="one")).cov)


@pytest.mark.parametrize("make", SHRINKING)
def test_another_constant_needs_a_choice(make):
    arms = lc.LinearModel.from_formula("y ~ 0 + x + arm", ARMS)
    wide = lc.LinearModel(*regression(4, 9))
    for model, names in [(LINE, "'one'"), (arms, r"'arm\[a\]', 'arm\[b\]'"), (wide, "'x0'")]:
        with pytest.raises(ValueError, match=rf"flat=\[{names}\].*flat=\(\)"):
            lc.fit(model, make())


@pytest.mark.parametrize(("n", "p"), [(20, 3), (4, 9)])
def test_without_a_constant_everything_is_shrunk(n, p):
    X, y = regression(n, p, intercept=False)
    assert_close(lc.fit(lc.LinearModel(X, y), lc.Ridge(2)).mean, lc.textbook.ridge(X, y, 2))


def test_listing_a_column_as_flat_does_not_shrink_the_intercept():
    model = lc.LinearModel.from_formula("protime ~ age + albumin + sex", lc.datasets.load("pbc"))
    post = lc.fit(model, lc.Ridge(10, flat=["sex"]))
    assert post.marginal("albumin").mean() == pytest.approx(-0.40, abs=0.005)
    assert "flat on 'Intercept' and 'sex[T.m]'" in repr(post)


@pytest.mark.parametrize("make", SHRINKING)
def test_a_formulas_intercept_is_shrunk_only_under_an_empty_flat(make):
    model = lc.LinearModel.from_formula("y ~ x + arm", ARMS)
    implied, listed = make(flat="arm"), make(flat=["Intercept", "arm"])
    assert_close(lc.fit(model, implied).cov, lc.fit(model, listed).cov)
    if not isinstance(implied, lc.Ridge):
        assert_close(lc.select(model, implied).mean, lc.select(model, listed).mean)
    if isinstance(implied, lc.Ridge | lc.GPrior):
        chains = [lc.gibbs(model, prior, draws=20, rng=0).beta for prior in (implied, listed)]
        assert_close(*chains)
    with pytest.raises(ValueError, match="flat on 'Intercept' and 'arm"):
        lc.sample_prior(model, implied, 1.0)
    for nothing in ((), []):
        assert "on every coefficient" in repr(lc.fit(model, make(flat=nothing)))


@pytest.mark.parametrize("make", SHRINKING)
@pytest.mark.parametrize(
    ("model", "flat", "remedy"),
    [
        (LINE, "age", "['one', 'age']"),
        (lc.LinearModel(LINE_X[:, ::-1] * 3, LINE_Y), 0, "['x0', 'x1']"),
        (lc.LinearModel(LINE_X[:, ::-1] + [1e8, 0], LINE_Y), 0, "['x0', 'x1']"),
        (lc.LinearModel.from_formula("y ~ 0 + x + arm", ARMS), "x", "['x', 'arm[a]', 'arm[b]']"),
        (lc.LinearModel.from_formula("y ~ 0 + x + arm", ARMS), "arm[a]", "['arm[a]', 'arm[b]']"),
    ],
)
def test_a_constant_that_flat_leaves_shrunk_is_refused(make, model, flat, remedy):
    for call in (lc.fit, lambda *given: lc.sample_prior(*given, 1.0)):
        with pytest.raises(ValueError, match=re.escape(f"flat={remedy}")):
            call(model, make(flat=flat))


@pytest.mark.parametrize("flat", [None, "x", "h_v"])
def test_the_remedy_works_for_two_full_sets_of_dummies(flat):
    X = pd.get_dummies(ARMS.drop(columns="y").assign(h=list("uuuvvv")))
    with pytest.raises(ValueError, match="spans a constant") as error:
        lc.fit(lc.LinearModel(X, LINE_Y), lc.Ridge(1, flat))
    prior = lc.Ridge(1, literal_eval(re.search(r"flat=(\[.*\])", str(error.value))[1]))
    low, high = (lc.fit(lc.LinearModel(X, LINE_Y + c), prior).predict(X) for c in (0, 100))
    assert_close(high, low.to_numpy() + 100)


def test_flat_needs_no_constant_where_x_has_none():
    model = lc.LinearModel(*regression(20, 3, intercept=False))
    assert lc.Ridge(1, flat=[1]).flat_columns(model) == [1]

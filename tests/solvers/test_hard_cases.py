"""Inputs on which other tools are wrong, or silent."""

import numpy as np
import pytest
from scipy import stats

import lecture_code as lc
from tests.examples import EVERY_PRIOR, LINE_X, LINE_Y, NOISE, assert_close, name_of, regression

NEED_FULL_RANK = [
    lc.Flat(),
    lc.UnitInformation(),
    lc.GPrior(6, flat=()),
    lc.GPrior("n", flat=0),
    lc.HyperG(flat=0),
    lc.ZellnerSiow(flat=0),
    lc.Normal(m0=0, L0=0),
]
INVARIANT = [prior for prior in NEED_FULL_RANK if getattr(prior, "flat", None) != ()]


@pytest.mark.parametrize("prior", [lc.Normal(m0=[0, 0, 0], L0=np.eye(3)), lc.Ridge(1, flat=())])
def test_more_columns_than_rows(prior):
    model = lc.LinearModel([[1, 1, 0]], [2])
    post = lc.fit(model, prior, 1)
    assert_close(post.sd**2, [2 / 3, 2 / 3, 1])
    assert_close(post.mean, [2 / 3, 2 / 3, 0])
    assert np.isfinite(lc.fit(model, prior, NOISE).summary()).all(axis=None)


def test_a_wide_normal_fit_needs_a_proper_prior_on_the_variance():
    with pytest.raises(ValueError, match=r"improper.*InvGamma"):
        lc.fit(lc.LinearModel(*regression(5, 9)), lc.Normal(m0=0, L0=1))


@pytest.mark.parametrize("prior", NEED_FULL_RANK, ids=name_of)
@pytest.mark.parametrize(
    ("z", "named"),
    [
        (2 * LINE_X[:, 1], "'x' and 'z'"),
        (np.full(6, 0.1), "'one' and 'z'"),
        (np.zeros(6), "'z' is"),
    ],
)
def test_dependent_columns_are_named(prior, z, named):
    model = lc.LinearModel(np.column_stack([LINE_X, z]), LINE_Y, ["one", "x", "z"])
    with pytest.raises(ValueError, match=f"columns? {named}.*Drop one.*proper prior"):
        lc.fit(model, prior)


def test_dependent_columns_are_fine_unless_both_are_flat():
    X = np.column_stack([LINE_X, 2 * LINE_X[:, 1]])
    model = lc.LinearModel(X, LINE_Y)
    expected = lc.textbook.ridge(X, LINE_Y, 2)
    assert_close(lc.fit(model, lc.Ridge(2, flat=())).mean, expected)
    assert_close(lc.fit(model, lc.Normal(m0=0, L0=2), 1).mean, expected)
    assert_close(model.ssr, lc.LinearModel(LINE_X, LINE_Y).ssr)
    seen = np.array([0, 1, 2.0])  # the data and this prior both miss the direction (0, 2, -1)
    for prior in (lc.Ridge(2, flat=[0, 1, 2]), lc.Normal(m0=0, L0=np.outer(seen, seen))):
        with pytest.raises(ValueError, match="'x1' and 'x2' are linearly dependent"):
            lc.fit(model, prior)


@pytest.mark.parametrize("prior", INVARIANT, ids=name_of)
def test_units_and_origin_change_nothing(prior):
    X, y = regression(30, 5)
    y, scales = np.round(y * 64) / 64, np.array([1, 1e8, 1e-8, 1e3, 1e-4])
    base, moved = (
        lc.fit(lc.LinearModel(X, y), prior),
        lc.fit(lc.LinearModel(X * scales, y + 1e9), prior),
    )
    assert_close((moved.mean * scales)[1:], base.mean[1:], 1e-11)
    assert_close((moved.interval() * scales[:, None])[1:], base.interval()[1:], 1e-11)
    assert_close(moved.sd * scales, base.sd, 1e-11)
    assert_close(moved.sigma2.mean(), base.sigma2.mean(), 1e-11)
    assert_close(moved.interval()[0] - 1e9, base.interval()[0], 1e-6)


def test_a_normal_prior_follows_a_change_of_units():
    X, y = regression(30, 5)
    root, scales = np.random.default_rng(0).standard_normal((5, 4)), np.logspace(-8, 8, 5)
    L0, m0 = root @ root.T, np.ones(5)
    base = lc.fit(lc.LinearModel(X, y), lc.Normal(m0=m0, L0=L0))
    rescaled = lc.Normal(m0=m0 / scales, L0=L0 * np.outer(scales, scales))
    moved = lc.fit(lc.LinearModel(X * scales, y), rescaled)
    assert_close(moved.summary().mul(scales, axis=0), base.summary().to_numpy())
    assert_close(moved.precision / np.outer(scales, scales), base.precision)


@pytest.mark.parametrize("n", [6, 100_000])
@pytest.mark.parametrize("level", [0.3, 1e9])
def test_an_exact_fit(n, level):
    x = np.linspace(0.1, 7, n)
    model = lc.LinearModel(np.column_stack([x, np.ones(n)]), level + 0.7 * x)
    improper = [lc.Flat(), lc.Normal(m0=0, L0=1), lc.UnitInformation()]
    for prior in [*improper, lc.HyperG(flat=1), lc.ZellnerSiow(flat=1)]:
        with pytest.raises(ValueError, match="fits y exactly"):
            lc.fit(model, prior)
        for sigma2 in (1.0, NOISE):
            assert (lc.fit(model, prior, sigma2).sd > 0).all()
    for prior in (lc.Ridge(1, flat=1), lc.GPrior("n", flat=1)):
        assert lc.fit(model, prior).sigma2.mean() > 1e-7


@pytest.mark.parametrize("prior", EVERY_PRIOR, ids=name_of)
def test_a_constant_response_is_an_exact_fit(prior):
    with pytest.raises(ValueError, match="fits y exactly"):
        lc.fit(lc.LinearModel(LINE_X, np.full(6, 0.1)), prior)


def test_a_tiny_residual_is_still_a_residual():
    post = lc.fit(lc.LinearModel(LINE_X, LINE_X[:, 1] + 1e-11 * LINE_Y))
    assert post.sd[1] == pytest.approx(1e-11 * lc.fit(lc.LinearModel(LINE_X, LINE_Y)).sd[1], 1e-3)


def test_one_spare_row_gives_intervals_but_no_moments():
    post = lc.fit(lc.LinearModel(LINE_X[:3], LINE_Y[:3]))
    assert_close(post.interval()[1], stats.t.interval(0.95, 1, 0.5, np.sqrt(0.75)))
    for table in (post.summary(), post.sample(100, rng=0).summary()):
        assert not np.isfinite(table[["mean", "sd"]]).any(axis=None)
    assert np.isnan(post.predict([[1, 2]])["mean"]).all()
    assert "nan" in repr(post)
    two_spare = lc.fit(lc.LinearModel(LINE_X[:4], LINE_Y[:4]))
    assert_close(two_spare.mean, two_spare.model.mle)
    assert np.isinf(two_spare.sd).all()


def test_no_spare_row():
    model = lc.LinearModel(LINE_X[:2], LINE_Y[:2])
    with pytest.raises(ValueError, match="no rows are left to estimate σ²"):
        lc.fit(model)
    with pytest.raises(ValueError, match="too diffuse"):
        lc.fit(model, lc.Normal(m0=0, L0=0), lc.InvGamma(nu0=0.002, sigma0_sq=1)).summary()
    assert_close(lc.fit(model, sigma2=NOISE).sigma2.mean(), 6)


@pytest.mark.parametrize("size", [1e-55, 1e55])
@pytest.mark.parametrize("prior", INVARIANT, ids=name_of)
def test_extreme_units_of_y(prior, size):
    X, y = regression(30, 3)
    base, scaled = lc.fit(lc.LinearModel(X, y), prior), lc.fit(lc.LinearModel(X, y * size), prior)
    assert_close(scaled.summary() / size, base.summary().to_numpy())
    assert_close(scaled.sigma2.std() / size**2, base.sigma2.std())

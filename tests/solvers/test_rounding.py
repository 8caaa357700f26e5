"""Problems in which huge terms cancel: the result is right, or refused with a remedy that works."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lecture_code as lc
from tests.examples import name_of, regression
from tests.oracle.precise import Held, Precise


def parts_and_total(unit):
    rng = np.random.default_rng(0)
    g, z = rng.lognormal(size=30), rng.normal(size=30)
    y = 2 + 0.5 * g + z + 0.5 * rng.normal(size=30)
    a, b = (g * unit).round(), (abs(z) * unit).round()
    return np.column_stack([np.ones(30), a, b, a + b]), y


VAGUE = [lc.Normal(m0=0, L0=1e-6), lc.Ridge(1e-6, flat=0)]


@pytest.mark.parametrize("prior", VAGUE, ids=name_of)
def test_dependent_columns_in_large_units_are_refused_and_both_remedies_work(prior):
    X, y = parts_and_total(1e12)
    with pytest.raises(ValueError, match="'x1', 'x2' and 'x3' are linearly dependent") as refusal:
        lc.fit(lc.LinearModel(X, y), prior)
    factor = float(re.search(r"divide these by (\S+)", str(refusal.value))[1])
    dropped = lc.fit(lc.LinearModel(X[:, :3], y), prior)
    divided = lc.fit(lc.LinearModel(X / [1, factor, factor, factor], y), prior)
    assert divided.sd[0] == pytest.approx(dropped.sd[0], rel=1e-3)
    assert_allclose(divided.loo(), dropped.loo(), rtol=1e-3)
    if isinstance(prior, lc.Normal):
        assert dropped.sd[0] == pytest.approx(0.469, abs=5e-4)


@pytest.mark.parametrize("prior", VAGUE, ids=name_of)
def test_dependent_columns_in_smaller_units_are_fitted(prior):
    X, y = parts_and_total(1e6)
    post, dropped = (lc.fit(lc.LinearModel(X[:, :p], y), prior) for p in (4, 3))
    assert_allclose(post.predict(X), dropped.predict(X[:, :3]), atol=1e-5)


def test_gibbs_refuses_what_fit_does():
    with pytest.raises(ValueError, match="Rounding would decide"):
        lc.gibbs(lc.LinearModel(*parts_and_total(1e12)), VAGUE[0], start=1.0)


def test_a_prior_mean_that_the_data_must_undo():
    X, y = regression(30, 3)
    model = lc.LinearModel(X * [1, 1e14, 1], y)
    with pytest.raises(ValueError, match="Give m0 in the units of the data"):
        lc.fit(model, lc.Normal(m0=1, L0=1e-6))
    flat = lc.fit(model, lc.Normal(m0=1, L0=0))
    assert_allclose(flat.mean, model.mle, rtol=1e-12)


def test_a_known_variance_far_below_the_residuals():
    X, y = regression(30, 3)
    # The ridge estimate does not depend on σ², so any value must do.
    post = lc.fit(lc.LinearModel(X, y * 1e15), lc.Ridge(2, flat=()), sigma2=1)
    assert_allclose(post.mean, lc.textbook.ridge(X, y, 2) * 1e15, rtol=1e-12)
    X[:, 2] = X[:, 1] + 1e-8 * X[:, 2]
    for call in (lc.fit, lc.select):
        with pytest.raises(ValueError, match="check the units of sigma2, or leave it out"):
            call(lc.LinearModel(X, y * 1e7), lc.HyperG(flat=0), sigma2=1)
        assert np.isfinite(call(lc.LinearModel(X, y * 1e7), lc.HyperG(flat=0)).sd).all()


@pytest.mark.parametrize("prior", [lc.ZellnerSiow(flat=0), lc.HyperG(flat=0)], ids=name_of)
@pytest.mark.parametrize(("scale", "shift"), [(1e10, 0), (1, 1e10)])
def test_a_prior_on_g_with_a_huge_response_and_a_known_variance(prior, scale, shift):
    X, y = regression(30, 3)
    y = scale * y + shift
    post = lc.fit(lc.LinearModel(X, y), prior, sigma2=1)
    mean, sd = Precise(Held.of(prior, X, y), X, y, 1.0).moments(np.eye(3))
    assert_allclose((post.mean - mean) / sd, 0, atol=1e-3)
    assert_allclose(post.sd, sd, rtol=1e-9)


@pytest.mark.parametrize("nu0", [1e4, 1e12, 1e17])
@pytest.mark.parametrize(
    "prior", [lc.Normal(m0=0, L0=1), lc.Ridge(1, flat=()), lc.ZellnerSiow(flat=())], ids=name_of
)
def test_a_huge_nu0_is_a_known_variance(prior, nu0):
    model = lc.LinearModel(*regression(20, 3))
    known, post = (lc.fit(model, prior, s) for s in (2.0, lc.InvGamma(nu0=nu0, sigma0_sq=2)))
    within = 1e-7 + 100 / nu0
    assert post.log_evidence == pytest.approx(known.log_evidence, abs=within)
    assert_allclose(post.sd, known.sd, rtol=within)
    assert_allclose(post.loo(), known.loo(), rtol=within)


def test_a_nu0_beyond_the_grid_is_refused():
    noise = lc.InvGamma(nu0=1e30, sigma0_sq=2)
    with pytest.raises(ValueError, match="Give sigma2 as that number"):
        lc.fit(lc.LinearModel(*regression(20, 3)), lc.Normal(m0=0, L0=1), noise)


@pytest.mark.parametrize("prior", [lc.Flat(), lc.ZellnerSiow(flat=0)], ids=name_of)
def test_predictions_with_a_column_far_from_zero_and_a_near_copy(prior):
    X, y = regression(13, 4)
    X[:, 1] += 2**24
    X[:, 3] = X[:, 2] + 1e-9 * X[:, 3]
    post, noise = lc.fit(lc.LinearModel(X, y), prior), lc.InvGamma(nu0=0, sigma0_sq=0)
    _, sd = Precise(Held.of(prior, X, y), X, y, noise).moments(X)
    assert_allclose([post.contrast(row).std() for row in X], sd, rtol=1e-5)

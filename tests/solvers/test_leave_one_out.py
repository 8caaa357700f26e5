import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import lecture_code as lc
from tests.examples import LINE_X, LINE_Y, NOISE, name_of, regression, two_modes
from tests.oracle.precise import Held, Precise


def refitted(X, y, prior, sigma2):
    return [
        np.log(
            lc.fit(lc.LinearModel(np.delete(X, i, 0), np.delete(y, i)), prior, sigma2)
            .predictive(X[i])
            .pdf(y[i])
        )
        for i in range(len(y))
    ]


@pytest.mark.parametrize("sigma2", [None, NOISE, 2.0], ids=name_of)
@pytest.mark.parametrize(
    "prior",
    [lc.Flat(), lc.Ridge(2, flat=0), lc.Normal(m0=1, L0=0.5), lc.Normal.from_sd({1: (0, 1)})],
    ids=name_of,
)
def test_equals_refitting(prior, sigma2):
    X, y = regression(14, 3)
    y[3] += 12
    post = lc.fit(lc.LinearModel(X, y), prior, sigma2)
    np.testing.assert_allclose(post.loo(), refitted(X, y, prior, sigma2), rtol=1e-8)


def test_a_gross_outlier_is_judged_by_the_posterior_without_it():
    X, y = regression(200, 2)
    y[0] += 500
    model = lc.LinearModel(X, y)
    exact = lc.fit(model).loo()
    assert exact[0] < -500
    np.testing.assert_allclose(lc.fit(model, lc.Normal(m0=0, L0=0)).loo(), exact, rtol=1e-9)


def test_two_modes():
    model, prior, noise = two_modes()
    expected = refitted(*model.rows(), prior, noise)
    np.testing.assert_allclose(lc.fit(model, prior, noise).loo(), expected, rtol=1e-9)


def held_fixed(X, y, mean, g, nu0, sigma0_sq):
    """p(y) and p(y without row 0), when the prior keeps the XᵀX of all the rows."""
    shape = sigma0_sq * (np.eye(len(y)) + g * X @ np.linalg.pinv(X))
    return np.array(
        [stats.multivariate_t(mean[k:], shape[k:, k:], df=nu0).pdf(y[k:]) for k in (0, 1)]
    )


def test_priors_made_from_the_data_are_held_fixed():
    X, y = regression(9, 2)
    model, zero = lc.LinearModel(X, y), np.zeros(9)
    over_g = integrate.quad_vec(
        lambda t: (
            held_fixed(X, y, zero, np.exp(t), 3, 2) * stats.lomax.pdf(np.exp(t), 1) * np.exp(t)
        ),
        -25,
        16,
        epsrel=1e-10,
    )[0]
    for post, (joint, others) in [
        (lc.fit(model, lc.GPrior("n", flat=()), NOISE), held_fixed(X, y, zero, 9, 3, 2)),
        (lc.fit(model, lc.HyperG(4, flat=()), NOISE), over_g),
        (lc.fit(model, lc.UnitInformation()), held_fixed(X, y, X @ model.mle, 9, 1, model.ssr / 9)),
    ]:
        assert post.loo()[0] == pytest.approx(np.log(joint / others), abs=1e-8)


@pytest.mark.parametrize("prior", [lc.Flat(), lc.Normal.from_sd({1: (0, 1)})], ids=name_of)
def test_a_row_that_the_posterior_cannot_do_without_has_no_density(prior):
    X = np.column_stack([LINE_X, [1, 0, 0, 0, 0, 0]])
    for model in (lc.LinearModel(X, LINE_Y), lc.LinearModel(LINE_X, [9, 2, 3, 4, 5, 6])):
        loo = lc.fit(model, prior).loo()
        assert loo[0] == loo.sum() == -np.inf
        assert np.isfinite(loo[1:]).all()


def test_an_exact_fit_of_the_others_is_found_behind_a_prior_that_conflicts():
    post = lc.fit(lc.LinearModel(LINE_X, [9, 2, 3, 4, 5, 6]), lc.Normal.from_sd({1: (-50, 1e-3)}))
    assert post.loo()[0] == -np.inf


def test_no_degrees_of_freedom_to_spare():
    assert np.isneginf(lc.fit(lc.LinearModel(LINE_X[:3], LINE_Y[:3])).loo()).all()
    post = lc.fit(
        lc.LinearModel(LINE_X[:3], LINE_Y[:3]),
        lc.Normal(m0=0, L0=1),
        lc.InvGamma(nu0=-1, sigma0_sq=0),
    )
    with pytest.raises(ValueError, match=r"no row to spare.*proper InvGamma"):
        post.loo()


def line(n=40):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=n)})
    return data.assign(y=1 + 2 * data.x + rng.normal(size=n))


@pytest.mark.parametrize(("column", "expected"), [("y", -540.9925), ("x", -36.9141)])
def test_a_mistyped_value_is_the_most_surprising_row(column, expected):
    data = line()
    data.loc[0, column] = 9999999
    loo = lc.fit(lc.LinearModel.from_formula("y ~ x", data)).loo()
    assert loo[0] == pytest.approx(expected, abs=1e-4)
    assert loo.idxmin() == 0
    assert np.isfinite(loo).all()


def test_a_level_seen_once_under_a_prior_on_g():
    model = lc.LinearModel.from_formula("y ~ x + g", line().assign(g=["b"] + ["a"] * 39))
    np.testing.assert_allclose(
        lc.fit(model, lc.ZellnerSiow()).loo()[:2], [-3.198335, -1.618374], 1e-6
    )


@pytest.mark.parametrize("a", [2.0001, 2.01, 3])
def test_when_the_rare_level_is_all_that_g_shrinks(a):
    """The other rows then leave g at its prior, however heavy the tail of that is."""
    y = line(12).y.to_numpy()
    X, others = np.column_stack([np.ones(12), np.arange(12) == 0]), y[1:]

    def joint(t):
        spread = 1 + 1 / 11 + np.exp(t) * 12 / 11
        density = stats.t.pdf(y[0], 10, others.mean(), np.sqrt(others.var(ddof=1) * spread))
        return density * stats.lomax.pdf(np.exp(t), a / 2 - 1) * np.exp(t)

    expected = np.log(integrate.quad(joint, -40, 80, points=[0], epsabs=0)[0])
    loo = lc.fit(lc.LinearModel(X, y), lc.HyperG(a, flat=0)).loo()
    assert loo[0] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("priors", [{"x": (0, 10)}, {"x": (0, 10), "g": (0, 1e6)}])
def test_a_level_seen_only_in_a_block_of_its_own(priors):
    data, prior = line(513).assign(g=["a"] * 512 + ["b"]), lc.Normal.from_sd(priors)
    post = lc.fit(lc.LinearModel.from_formula("y ~ x + g", data), prior)
    # A normal density this wide is level where y lies.
    expected = stats.norm.logpdf(0, 0, 1e6) if "g" in priors else -np.inf
    assert post.loo()[512] == pytest.approx(expected)
    assert np.isfinite(post.loo()[:512]).all()


@pytest.mark.parametrize("prior", [lc.Ridge(1e-12, flat=0), lc.Normal(m0=1, L0=1e-12)], ids=name_of)
def test_more_columns_than_rows_under_a_vague_prior(prior):
    X, y = regression(7, 20)
    post = lc.fit(lc.LinearModel(X, y), prior, NOISE)
    np.testing.assert_allclose(post.loo(), refitted(X, y, prior, NOISE), rtol=1e-7)


def test_without_a_mistyped_x_the_other_rows_need_a_far_larger_g():
    X, y = regression(1000, 11)
    y += 3 * X[:, 1]
    X[0, 1] = 1e9
    prior, noise = lc.ZellnerSiow(flat=0), lc.InvGamma(nu0=0, sigma0_sq=0)
    held = Held.of(prior, X, y)
    full, others = (Precise(held, X[k:], y[k:], noise).log_evidence for k in (0, 1))
    assert lc.fit(lc.LinearModel(X, y), prior).loo()[0] == pytest.approx(float(full - others))


@pytest.mark.parametrize("prior", [lc.ZellnerSiow(flat=0), lc.HyperG(flat=0)], ids=name_of)
def test_a_row_of_missing_value_codes_beside_a_rare_level(prior):
    X, y = regression(40, 4)
    X[:, 3] = np.arange(40) == 0
    X[1, 1:3] = y[1] = 9999999
    held, noise = Held.of(prior, X, y), lc.InvGamma(nu0=0, sigma0_sq=0)
    full = Precise(held, X, y, noise).log_evidence
    others = [Precise(held, np.delete(X, i, 0), np.delete(y, i), noise) for i in range(3)]
    expected = [float(full - post.log_evidence) for post in others]
    np.testing.assert_allclose(lc.fit(lc.LinearModel(X, y), prior).loo()[:3], expected, rtol=1e-6)

"""The search against enumeration, above all where chains have trouble moving."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lecture_code as lc
from lecture_code.selection import moves
from lecture_code.selection.residuals import Refitted, Swept, track
from tests.selection.brute import PRIORS, design


def hard(kind):
    rng = np.random.default_rng(1)
    n = 12 if kind == "saturated" else 2000 if kind in ("rivals", "needle") else 100
    X, y = rng.normal(size=(n, 14 if n == 2000 else 9)), rng.normal(size=n)
    if kind in ("twins", "twins to eight digits"):
        X[:, 1] = X[:, 0] + (1e-3 if kind == "twins" else 1e-8) * X[:, 1]
        y += 5 * X[:, 0] + 0.2 * X[:, 2]
    elif kind == "rivals":  # two sets of six columns with the same sum
        X[:, 11] = X[:, :6].sum(axis=1) - X[:, 6:11].sum(axis=1) + 1e-3 * X[:, 11]
        y += X[:, :6].sum(axis=1)
    elif kind == "needle":  # thirteen columns that say nothing unless all are in
        y += 0.4 * X[:, 12]
        X[:, 12] = X[:, :12].sum(axis=1) + 0.01 * X[:, 12]
    elif kind == "nearly exact":
        y = X[:, 0] + 1e-9 * (y + X[:, 1])
    else:
        y += X[:, :4].sum(axis=1)
    return lc.LinearModel(np.column_stack([np.ones(n), X]), y)


def errors(model, prior, seed, **options):
    """The search's errors in units of its own standard errors."""
    found = lc.select(model, prior, method="search", rng=seed, tolerance=0.01, **options)
    assert found.method == "search"
    assert found.inclusion_mcse.max() <= 0.01
    return (found.inclusion - lc.select(model, prior, **options).inclusion) / found.inclusion_mcse


@pytest.mark.parametrize(
    "kind", ["twins", "twins to eight digits", "rivals", "needle", "nearly exact", "saturated"]
)
def test_hard_posteriors_are_found_within_the_stated_error(kind):
    assert errors(hard(kind), PRIORS[2], 0).abs().max() < 4


def test_the_stated_error_is_neither_too_small_nor_too_large():
    model = lc.LinearModel(*design(40, 8, correlation=0.95, slopes=(1, 1, -0.5)))
    z = np.array([errors(model, PRIORS[0], seed, model_prior=lc.Bernoulli()) for seed in range(15)])
    assert 0.8 < np.sqrt(np.mean(z**2)) < 1.2
    assert np.mean(np.abs(z) < 2) > 0.9


@pytest.mark.parametrize("prior", [lc.HyperG(), lc.GPrior(30, flat=())])
def test_everything_agrees_with_enumeration_for_a_formula(prior):
    births = lc.datasets.load("birthwt").assign(bwt=lambda table: table.bwt - 2900)
    formula = "bwt ~ age * C(race) + smoke * lwt * ht + C(ftv)"
    model = lc.LinearModel.from_formula(formula, births.assign(ftv=births.ftv.clip(upper=3)))
    exact = lc.select(model, prior)
    found = lc.select(model, prior, method="search", rng=0)
    assert ((found.inclusion - exact.inclusion).abs() < 4 * found.inclusion_mcse).all()
    assert_allclose(found.mean / exact.sd, exact.mean / exact.sd, atol=0.08)
    likely = exact.summary().inclusion > 0.3
    assert_allclose(found.sd[likely], exact.sd[likely], rtol=0.08)
    assert found.median_model == exact.median_model
    assert found.top(3).terms.tolist() == exact.top(3).terms.tolist()
    assert_allclose(found.top(3).log_bf, exact.top(3).log_bf)
    assert_allclose(found.top(3).probability, exact.top(3).probability, rtol=0.03)
    assert set(found.top(10**6).terms) <= set(exact.top(10**6).terms)
    assert_allclose(found.predict(births[:3]), exact.predict(births[:3]), atol=20)
    draws = found.sample(20_000, rng=0).beta[0]
    assert_allclose(draws.mean(axis=0) / exact.sd, found.mean / exact.sd, atol=0.03)
    assert "by a search (128 chains" in repr(found)


@pytest.mark.parametrize("prior", PRIORS)
def test_a_search_that_stays_in_one_model_gives_its_posterior(prior):
    model = lc.LinearModel(*design(200, 3, slopes=(3, 3, 3)))
    found, post = lc.select(model, prior, method="search", rng=0), lc.fit(model, prior)
    assert_allclose(found.summary().iloc[:, :4], post.summary(), rtol=1e-7)


def test_models_too_rare_to_be_visited_still_count_in_the_sds():
    """Neighbouring wavelengths can stand in for one another, with very different coefficients."""
    rng, at = np.random.default_rng(1), np.arange(20)
    X = rng.normal(size=(80, 20)) @ np.exp(-np.square(at[:, None] - at) / 18)
    X += 0.002 * rng.normal(size=X.shape)
    y = X[:, 8] - 2 * X[:, 10] + X[:, 12] + 0.02 * rng.normal(size=80)
    model = lc.LinearModel(np.column_stack([np.ones(80), X]), y)
    found = lc.select(model, PRIORS[2], method="search", rng=0)
    assert_allclose(found.sd, lc.select(model, PRIORS[2]).sd, rtol=0.1)


def test_the_same_seed_gives_the_same_result():
    model = hard("saturated")
    a, b, c = (
        lc.select(model, PRIORS[0], method="search", tolerance=0.05, rng=seed) for seed in (1, 1, 2)
    )
    assert_array_equal(a.summary(), b.summary())
    assert (a.inclusion != c.inclusion).all()


def test_a_posterior_too_diffuse_for_model_probabilities():
    model = lc.LinearModel(*design(60, 40, slopes=()))
    found = lc.select(model, lc.GPrior(1e-9, flat=0), lc.Bernoulli(), rng=0)
    assert found.method == "search"
    assert_allclose(found.inclusion, 0.5, atol=1e-6)
    assert found.top().probability.isna().all()
    assert np.isfinite(found.top().log_bf).all()


def test_sweeping_tracks_a_fresh_fit_through_terms_of_any_width():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(150, 4)), columns=list("xyzu"))
    table["few"], table["many"] = rng.integers(3, size=150), rng.integers(14, size=150)
    model = lc.LinearModel.from_formula("y ~ x + z + u + C(few) + C(many)", table)
    candidates = lc.select(model, lc.GPrior(9, flat=()))._candidates
    swept, builder = track(candidates, 6), moves.Moves(candidates)
    assert isinstance(swept, Swept)
    members = rng.random((5, 6)) < 0.5
    swept.reset(members, np.arange(6))
    for move in [*builder.singles, *builder.compound(members.T)] * 3:
        proposed, chains = members.copy(), np.flatnonzero(rng.random(6) < 0.5)
        proposed[move.terms] ^= True
        fresh = Refitted(candidates).propose(move.columns, proposed)
        assert_allclose(swept.propose(move.columns, proposed), fresh, rtol=1e-11)
        swept.accept(move.columns, chains, proposed)
        members[:, chains] = proposed[:, chains]

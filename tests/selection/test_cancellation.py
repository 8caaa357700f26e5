"""Averages in which huge terms cancel: near copies, and a signal that dwarfs a known σ."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecture_code as lc
from lecture_code.selection import tree
from tests.selection.brute import PRIORS, brute, design


@pytest.mark.parametrize(("method", "within"), [("enumerate", 1e-5), ("search", 0.05)])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [0, 3, 1, 2], [0, 1, 3, 2]])
@pytest.mark.parametrize("decimals", [7, 10])
def test_a_column_and_its_rounded_copy(decimals, order, method, within):
    rng = np.random.default_rng(0)
    c, w = rng.normal(20, 5, 100), rng.normal(size=100)
    y = 3 + 0.5 * c + w + rng.normal(size=100)
    X = np.column_stack([np.ones(100), c, c.round(decimals), w])[:, order]
    models = lc.select(lc.LinearModel(X, y), PRIORS[2], method=method, rng=0)
    assert_allclose(models.sd, brute(X, y, PRIORS[2], lc.BetaBinomial()).sd, rtol=within)
    assert models.sd[0] == pytest.approx(0.502, abs=0.005)


@pytest.mark.parametrize("prior", [lc.GPrior(20, flat=()), lc.HyperG()])
def test_roots_and_covariances_agree_on_factors_and_interactions(prior, monkeypatch):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 3)), columns=list("xyz"))
    table["g"] = rng.choice(list("abc"), 60)
    model = lc.LinearModel.from_formula("y ~ g * x + x * z", table)
    usual = lc.select(model, prior).sd
    monkeypatch.setattr(tree, "_COVARIANCE_CONDITION", 0)
    assert_allclose(lc.select(model, prior).sd, usual, rtol=1e-10)


@pytest.mark.parametrize("prior", [lc.GPrior(1e20, flat=0), *PRIORS[1:]])
def test_a_signal_far_above_a_known_sigma_does_not_drown_a_weak_one(prior):
    X, y = design(50, 3, slopes=(0, 1.2, 0))
    y += 1e9 * X[:, 1] / X[:, 1].std()
    exact = brute(X, y, prior, lc.BetaBinomial(), 1.0)
    # Against the empty model the log Bayes factors are near 1e19, so compare with the full one.
    logs = np.array([lc.log_bayes_factor(post, exact.fits[-1]) for post in exact.fits])
    weights = np.exp(logs) / np.array([1, 3, 3, 1])[exact.members.sum(axis=1)]
    inclusion = lc.select(lc.LinearModel(X, y), prior, sigma2=1).inclusion
    assert_allclose(inclusion, weights @ exact.members / weights.sum(), rtol=1e-4)
    assert inclusion.iloc[2] < 1e-6

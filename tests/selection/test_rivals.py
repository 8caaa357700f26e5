"""The search where groups of terms compete: it crosses between them, or says that it cannot."""

import re
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lecture_code as lc
from benchmarks.rivals import FAMILY, hidden_sum, items, rivals
from lecture_code.selection import chains, convergence, residuals, run
from lecture_code.selection.jumps import Jumps
from tests.selection.brute import design

PRIOR = lc.ZellnerSiow(flat=0)
CLOSE_CONTEST = rivals(FAMILY["a sum against repeated items"], seed=0)


def search(model, seed=0, **options):
    return lc.select(model, PRIOR, method="search", rng=seed, **options)


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("kind", FAMILY)
def test_the_search_agrees_with_enumeration(kind, seed):
    model = rivals(FAMILY[kind], seed)
    found, exact = search(model, seed), lc.select(model, PRIOR)
    assert_allclose(found.inclusion, exact.inclusion, atol=0.025)
    assert_allclose(found.mean / exact.sd, exact.mean / exact.sd, atol=0.1)


@pytest.mark.parametrize("seed", [2, 5])
def test_a_total_and_its_parts_against_nine_items_measured_twice(seed):
    rng = np.random.default_rng(0)
    nine = rng.normal(size=(5000, 9))
    signal, parts = nine.sum(axis=1) / 3, rng.normal(size=(5000, 8))
    parts[:, -1] = parts[:, :-1].sum(axis=1) + 0.05 * signal
    X = np.hstack([np.ones((5000, 1)), parts, np.tile(nine, 2)])
    X[:, 9:] += 0.003 * rng.normal(size=(5000, 18))
    found = lc.select(lc.LinearModel(X, 5 * signal + rng.normal(size=5000)), PRIOR, rng=seed)
    assert found.method == "search"
    assert found.inclusion.iloc[0] == pytest.approx(0.2687, abs=0.02)  # from all 2²⁶ models


def test_rivals_are_weighed_alike_among_many_doubtful_bystanders():
    """No model is then seen twice, so the weights of the models seen cannot steer the chains.

    The bystanders are orthogonal to the rivals and σ² and g are known, so they change nothing.
    """
    rng = np.random.default_rng(3)
    signal = rng.normal(size=5000)
    X = np.column_stack([np.ones(5000), hidden_sum(signal, 5, rng), items(signal, 6, rng, 2)])
    y = 5 * signal + rng.normal(size=5000)
    others = np.linalg.qr(np.column_stack([X, y, rng.normal(size=(5000, 30))]))[0][:, -30:]
    y += others.sum(axis=1) * np.log(5000) ** 0.5
    setting = {"prior": lc.GPrior("n", flat=0), "model_prior": lc.Bernoulli(), "sigma2": 1}
    exact = lc.select(lc.LinearModel(X, y), **setting).inclusion
    found = lc.select(lc.LinearModel(np.hstack([X, others]), y), **setting, rng=0).inclusion
    assert 0.1 < exact.iloc[0] < 0.9
    assert_allclose(found, np.append(exact, np.full(30, 0.5)), atol=0.025)


def test_many_overlapping_groups():
    """Eight columns are nearly sums of fourteen others, so many sets of ten span the signal."""
    rng = np.random.default_rng(2)
    base, mix = rng.normal(size=(3000, 14)), rng.normal(size=(14, 8)) * (rng.random((14, 8)) < 0.5)
    X = np.hstack([np.ones((3000, 1)), base, base @ mix + 0.002 * rng.normal(size=(3000, 8))])
    y = 3 * base @ (rng.normal(size=14) * (rng.random(14) < 0.8)) + rng.normal(size=3000)
    model = lc.LinearModel(X, y)
    found = search(model, max_scans=400)
    assert_allclose(found.inclusion, lc.select(model, PRIOR).inclusion, atol=0.025)


def test_chains_that_cannot_cross_are_an_error_at_any_tolerance(monkeypatch):
    monkeypatch.setattr(chains.Chains, "jump", lambda self, proposals: None)
    with pytest.raises(ValueError, match=r'stuck apart.*list it in.*flat.*method="enumerate"'):
        search(CLOSE_CONTEST, max_scans=60, tolerance=0.5)


def test_the_bayes_factors_expose_chains_that_agree_in_the_wrong_place(monkeypatch):
    best = lc.select(CLOSE_CONTEST, PRIOR)._weights
    the_sum = best.members(best.top(1)[0])[0]
    scout = run.scout

    def scout_and_forget(own, rng):
        found = scout(own, rng)
        own.place(np.repeat(~the_sum[:, None], own.count, axis=1))
        return found

    monkeypatch.setattr(run, "scout", scout_and_forget)
    assert_allclose(search(CLOSE_CONTEST).inclusion, best.inclusion, atol=0.025)
    monkeypatch.setattr(chains.Chains, "jump", lambda self, proposals: None)
    with pytest.raises(ValueError, match="at odds with the exact Bayes factors"):
        search(CLOSE_CONTEST, max_scans=100, tolerance=0.02)
    monkeypatch.setattr(convergence, "neglected", lambda *_: None)
    unchecked = search(CLOSE_CONTEST, max_scans=100, tolerance=0.02)
    assert np.abs(unchecked.inclusion - best.inclusion).max() > 0.3


def test_chains_that_move_together_are_doubted():
    steady = np.random.default_rng(0).normal(0.3, 0.05, (8, 3, 128))
    assert convergence.drifting(steady, 0.005) is None
    steady[6:, 1] += 0.1
    assert convergence.drifting(steady, 0.005).term == 1


def test_a_run_that_is_too_short_is_an_error_whose_remedies_work():
    model = lc.LinearModel(*design(40, 8, correlation=0.95, slopes=(1, 1, -0.5)))
    with pytest.raises(ValueError, match=r"max_scans=60.*above tolerance=0\.002") as refusal:
        search(model, max_scans=60, tolerance=0.002)
    rougher = float(re.search(r"accept tolerance=([\d.]+\d)", str(refusal.value))[1])
    assert search(model, max_scans=60, tolerance=rougher).inclusion_mcse.max() <= rougher
    assert search(model, tolerance=0.002).inclusion_mcse.max() <= 0.002


def test_a_jump_keeps_the_distribution_that_it_is_corrected_for():
    rng = np.random.default_rng(0)
    models, target = np.array(list(product([False, True], repeat=4))), rng.dirichlet(np.ones(16))
    jumps = Jumps(models[rng.choice(16, 200, p=rng.dirichlet(np.full(16, 0.3)))])
    old = rng.choice(16, 400_000, p=target)
    proposed, correction = jumps.propose(models[old].T, rng)
    new = [8, 4, 2, 1] @ proposed
    accepted = rng.random(len(old)) < target[new] / target[old] * np.exp(correction)
    assert (accepted & (new != old)).mean() > 0.1
    assert_allclose(np.bincount(np.where(accepted, new, old)) / len(old), target, atol=0.002)


def test_updates_that_gather_rounding_error_give_way_to_fresh_fits(monkeypatch):
    monkeypatch.setattr(residuals, "_MOST_LOSS", np.inf)
    X, y = design(100, 6)
    X[:, 2] = X[:, 1] * (1 + 1e-7 * np.random.default_rng(0).normal(size=100))
    model = lc.LinearModel(X, y)
    running = run.Run(lc.select(model, PRIOR)._candidates, np.random.default_rng(0))
    assert type(running.chains._residuals) is residuals.Swept
    running.advance()
    assert type(running.chains._residuals) is residuals.Refitted
    assert_allclose(search(model).inclusion, lc.select(model, PRIOR).inclusion, atol=0.025)

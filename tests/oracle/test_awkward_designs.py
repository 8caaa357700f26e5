"""On awkward designs, every result agrees with 200-digit arithmetic or is refused."""

import re
from itertools import compress, product

import numpy as np
import pytest
from numpy.testing import assert_array_less
from scipy import special

import lecture_code as lc
from tests.oracle.awkward import NOISES, ON_G, PRIORS, design
from tests.oracle.precise import Held, Precise

EXAMPLES = 40
REFUSALS = (
    "are linearly dependent|is all zeros|fits y exactly|constant in the rows used|no rows are left"
    "|^Rounding would decide"
)


def hold_on_examples(check, kind, seeds, fewest_spare_rows=4):
    """Run a check on seeded problems. A refusal must be one of ours, and must not be the rule."""
    refused = 0
    for seed in seeds:
        rng = np.random.default_rng([seed, list(PRIORS).index(kind)])
        X, y = design(rng, fewest_spare_rows)
        try:
            check(X, y, PRIORS[kind](X.shape[1], rng), NOISES[rng.integers(len(NOISES))])
        except Exception as error:
            if type(error) is not ValueError or not re.search(REFUSALS, str(error)):
                error.add_note(f"The seed was {seed}.")
                raise
            refused += 1
    return refused / len(seeds)


def tolerance(*posteriors):
    """Six digits, falling to three as terms cancel, and lower only near the data's last digit.

    If a known σ is far below the residuals, so are the sds, and ten digits of a residual will do.
    """
    misfit = max(post.misfit for post in posteriors)
    cancellation = max(post.cancellation for post in posteriors)
    return np.clip(1e-11 * cancellation, 1e-6, 2e-3) + 1e-15 * cancellation + 1e-10 * misfit


def assert_moments(mean, sd, expected, within):
    assert_array_less(np.abs(mean - expected[0]), within * expected[1] + 1e-14 * np.abs(mean))
    assert_array_less(np.abs(sd / expected[1] - 1), within)


def check_fit(X, y, prior, sigma2):
    post = lc.fit(lc.LinearModel(X, y), prior, sigma2)
    exact = Precise(Held.of(prior, X, y), X, y, sigma2)
    assert_moments(post.mean, post.sd, exact.moments(np.eye(X.shape[1])), tolerance(exact))
    laws = [post.contrast(row) for row in X]
    mean, sd = np.array([(law.mean(), law.std()) for law in laws]).T
    assert_moments(mean, sd, exact.moments(X), tolerance(exact))
    assert post.sigma2.mean() == pytest.approx(exact.sigma**2, rel=tolerance(exact))


def check_loo(X, y, prior, sigma2):
    loo, held = lc.fit(lc.LinearModel(X, y), prior, sigma2).loo(), Held.of(prior, X, y)
    exact = Precise(held, X, y, sigma2)
    for row, value in enumerate(loo):
        others = Precise(held, np.delete(X, row, 0), np.delete(y, row), sigma2)
        expected = float(exact.log_evidence - others.log_evidence)
        within = tolerance(exact, others) if np.isfinite(expected) else 0
        assert value == pytest.approx(expected, rel=within, abs=within)


def check_select(X, y, prior, sigma2):
    models, p = lc.select(lc.LinearModel(X, y), prior, sigma2=sigma2), X.shape[1]
    always = list(prior.flat or [0])
    members = np.array(list(product([False, True], repeat=p - len(always))))
    fits, moments = [], []
    for chosen in members:
        held = always + list(compress(range(len(always), p), chosen))
        fits.append(Precise(Held.of(prior, X[:, held], y), X[:, held], y, sigma2))
        moments.append(fits[-1].moments(np.eye(p)[:, held]))
    best, sizes = max(post.log_evidence for post in fits), members.sum(axis=1)
    log_prior = special.betaln(1 + sizes, 1 + members.shape[1] - sizes)
    probability = special.softmax([float(post.log_evidence - best) for post in fits] + log_prior)
    means, sds = np.moveaxis(moments, 1, 0)
    mean = probability @ means
    sd = np.sqrt(probability @ (sds**2 + (means - mean) ** 2))

    within = tolerance(*fits)
    assert_array_less(np.abs(models.inclusion - probability @ members), within)
    assert_moments(models.mean, models.sd, (mean, sd), within)


@pytest.mark.parametrize("kind", PRIORS)
def test_fit(kind):
    assert hold_on_examples(check_fit, kind, range(3 * EXAMPLES)) < 0.5


@pytest.mark.parametrize("kind", PRIORS)
def test_loo(kind):
    assert hold_on_examples(check_loo, kind, range(EXAMPLES), fewest_spare_rows=-1) < 0.6


@pytest.mark.parametrize("kind", ON_G)
def test_select(kind):
    assert hold_on_examples(check_select, kind, range(EXAMPLES)) < 0.6

import numpy as np
import pytest

import lecture_code as lc
from tests.examples import NOISE, regression

X, Y = regression(20, 4)
G = lc.GPrior(7, flat=0)


def fit(columns, prior=G, sigma2=None, y=Y):
    return lc.fit(lc.LinearModel(X[:, columns], y), prior, sigma2)


def test_the_closed_form_in_r_squared():
    full, null = fit([0, 1, 2, 3]), fit([0], lc.Flat())
    expected = 16 / 2 * np.log(8) - 19 / 2 * np.log(1 + 7 * full.model.ssr / null.model.ssr)
    assert lc.log_bayes_factor(full, null) == pytest.approx(expected, rel=1e-12)
    chunks = lc.LinearModel.from_chunks([(3 * X[:9], Y[:9]), (3 * X[9:], Y[9:])])
    assert lc.log_bayes_factor(lc.fit(chunks, G), null) == pytest.approx(expected, rel=1e-12)


def test_proper_priors_of_any_kind_compare():
    a, b = fit([0, 1], lc.Normal(m0=0, L0=1), NOISE), fit([2], lc.Ridge(1), 2.0)
    assert lc.log_bayes_factor(a, b) == pytest.approx(a.log_evidence - b.log_evidence)


def test_a_shared_flat_prior_is_the_limit_of_a_shared_vague_one():
    slope, vague = {1: (0.5, 2)}, {0: (0, 1e6)}
    limit = lc.log_bayes_factor(fit([0, 1], lc.Normal.from_sd(slope)), fit([0], lc.Flat()))
    near = lc.log_bayes_factor(
        fit([0, 1], lc.Normal.from_sd(slope | vague)), fit([0], lc.Normal.from_sd(vague))
    )
    assert limit == pytest.approx(near, abs=1e-8)


@pytest.mark.parametrize("prior", [lc.GPrior("n", 0), lc.HyperG(flat=0), lc.ZellnerSiow(flat=0)])
def test_overwhelming_evidence_does_not_overflow(prior):
    x, noise = np.tile([1, -1], 2500), np.repeat([1, -1], 2500)
    design, y = np.column_stack([np.ones(5000), x]), 3 * x + noise
    null = lc.fit(lc.LinearModel(design[:, :1], y))
    value = lc.log_bayes_factor(lc.fit(lc.LinearModel(design, y), prior), null)
    assert value == pytest.approx(5746.56, abs=0.005 if isinstance(prior, lc.GPrior) else 5)


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (lambda: fit([0], y=-Y), "same y"),
        (lambda: fit([0], y=Y[::-1]), "same y"),
        (lambda: fit([0], sigma2=NOISE), "improper prior on σ²"),
        (lambda: fit([0, 1], lc.Flat()), "flat priors on different columns"),
        (lambda: fit([1, 2]), "flat priors on different columns"),
        (lambda: fit([0], lc.UnitInformation()), "UnitInformation"),
    ],
)
def test_fits_that_cannot_be_compared(other, message):
    with pytest.raises(ValueError, match=message):
        lc.log_bayes_factor(fit([0, 1]), other())


def tied(rows):
    """y, and two predictors that differ but leave it the same residual sum."""
    a, b = np.tile([0.0, 0, 1, 1], rows // 4), np.tile([0.0, 1, 0, 1], rows // 4)
    return np.tile([0.0, 1, 1, 5], rows // 4), *(
        np.column_stack([np.ones(rows), x]) for x in (a, b)
    )


def in_memory(X, y):
    return lc.LinearModel(X, y)


def in_chunks(X, y):
    return lc.LinearModel.from_chunks([(X[:3], y[:3]), (X[3:], y[3:])])


def merged(X, y):
    return lc.LinearModel.merge([lc.LinearModel(X[:5], y[:5]), lc.LinearModel(X[5:], y[5:])])


@pytest.mark.parametrize("rows", [8, 100_000])
@pytest.mark.parametrize("build", [in_memory, in_chunks, merged])
@pytest.mark.parametrize("prior", [lc.Flat(), lc.Normal(m0=0, L0=0), lc.HyperG(flat=[0, 1])])
def test_flat_columns_are_told_apart_when_their_residual_sums_tie(rows, build, prior):
    y, a, b = tied(rows)
    first, second = lc.fit(lc.LinearModel(a, y)), lc.fit(build(b, y), prior)
    assert first.model.ssr == pytest.approx(second.model.ssr, rel=1e-12)
    with pytest.raises(ValueError, match="flat priors on different columns"):
        lc.log_bayes_factor(first, second)
    recoded = lc.fit(build(a @ [[2, 1e6], [0, -3]], y), prior)
    assert lc.log_bayes_factor(first, recoded) == pytest.approx(0, abs=1e-6)


def test_dummies_for_two_rows_with_the_same_y_are_told_apart():
    y = np.append([4.0, 4], Y)
    first, second = (lc.fit(lc.LinearModel(np.eye(22)[:, [row]], y)) for row in (0, 1))
    with pytest.raises(ValueError, match="flat priors on different columns"):
        lc.log_bayes_factor(first, second)

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import lecture_code as lc
from lecture_code import plots
from lecture_code.plots import style
from tests.plots.fits import BIRTHS, CAUCHY, FLAT, MODEL, NOISE, SCEPTIC, blank, legend

X, y = MODEL.rows()
SCALED = SCEPTIC.residuals()["standardised"]


@pytest.mark.parametrize(("against", "x"), [(None, X @ SCEPTIC.mean), ("age", BIRTHS.age)])
def test_the_points_are_the_standardised_residuals(against, x):
    ax = plots.residuals(SCEPTIC, against, ax=blank())
    assert_allclose(ax.lines[0].get_xydata(), np.column_stack([x, SCALED]))


def test_bin_means_reveal_a_bend_and_ignore_the_order_of_tied_rows():
    x = np.repeat([-1.0, 0, 1], 400)
    response = x**2 + np.tile(np.linspace(-1, 1, 400), 3)
    post = lc.fit(lc.LinearModel(np.vander(x, 2), response), sigma2=1)
    means = plots.residuals(post, 0, ax=blank()).lines[1].get_xydata()
    end, middle = np.sqrt([1 - 1 / 1200 - 1 / 800, 1 - 1 / 1200])  # roots of one less the leverage
    expected = [[-1, 1 / 3 / end], [0, -2 / 3 / middle], [1, 1 / 3 / end]]
    assert_allclose(means, expected, atol=1e-9)


def test_residuals_by_group_stand_over_their_own_label():
    data = pd.DataFrame({"y": [1, 5, 2, 9, 4], "arm": list("babab")})
    post = lc.fit(lc.LinearModel.from_formula("y ~ arm", data))
    ax = plots.residuals(post, "arm", ax=blank())
    labels = [text.get_text() for text in ax.get_xticklabels()]
    assert [labels[round(x)] for x in ax.lines[0].get_xdata()] == list(data.arm)


def test_a_row_that_the_fit_must_pass_through_is_not_drawn():
    data = pd.DataFrame({"y": [1, 5, 2, 9, 4, 7], "arm": list("cbabab")})
    post = lc.fit(lc.LinearModel.from_formula("y ~ arm", data))
    expected = post.residuals()["standardised"][1:]
    assert_allclose(plots.residuals(post, "arm", ax=blank()).lines[0].get_ydata(), expected)
    x, drawn = plots.residual_quantiles(post, ax=blank()).lines[1].get_data()
    assert_allclose(drawn, np.sort(expected))
    assert_allclose(stats.norm.cdf(x) * 5, np.arange(5) + 0.5)


def test_sorted_residuals_meet_normal_quantiles():
    x, drawn = plots.residual_quantiles(SCEPTIC, ax=blank()).lines[1].get_data()
    assert_allclose(drawn, np.sort(SCALED))
    assert_allclose(stats.norm.cdf(x) * MODEL.n, np.arange(MODEL.n) + 0.5)


def test_the_observed_curve_is_a_kernel_estimate_and_the_others_centre_on_the_fit():
    *simulated, observed = plots.predictive_check(FLAT, replicates=25, rng=0, ax=blank()).lines
    x, height = observed.get_data()
    expected = stats.gaussian_kde(y, "silverman")(x)
    assert_allclose(height, expected, atol=0.01 * expected.max())
    means = [np.average(line.get_xdata(), weights=line.get_ydata()) for line in simulated]
    assert len(set(means)) == 25
    assert np.mean(means) == pytest.approx(y.mean(), abs=60)


def test_the_stated_share_is_the_exact_predictive_probability():
    ax = plots.predictive_check(FLAT, lambda y: y[0], replicates=4000, rng=0, ax=blank())
    share = float(legend(ax)[0].split("(")[1].split("%")[0]) / 100
    assert share == pytest.approx(FLAT.predictive(BIRTHS[:1]).probability_above(y[0]), abs=0.03)
    assert sum(bar.get_height() for bar in ax.patches) == 4000
    assert ax.collections[0].get_segments()[0][0, 0] == y[0]


def test_a_count_keeps_every_data_set_in_bars_of_whole_width():
    ax = plots.predictive_check(FLAT, lambda y: np.sum(y < 1500), rng=0, ax=blank())
    assert sum(bar.get_height() for bar in ax.patches) == 1000
    assert {bar.get_width() for bar in ax.patches} == {1}


def test_draws_from_a_prior_are_drawn_as_the_prior():
    draws = lc.sample_prior(MODEL, lc.Normal(m0=0, L0=1e6), NOISE, draws=5, rng=0)
    *simulated, _ = plots.predictive_check(draws, rng=0, ax=blank()).lines
    assert [line.get_color() for line in simulated] == [style.PRIOR] * 5
    assert abs(np.average(simulated[0].get_xdata(), weights=simulated[0].get_ydata())) < 300


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.residuals(CAUCHY), "no mean"),
        (lambda: plots.residuals(FLAT, "ht"), "against names 'ht'"),
        (lambda: plots.predictive_check(MODEL), "source must"),
        (lambda: plots.predictive_check(FLAT, np.sort), "one number"),
        (lambda: plots.predictive_check(FLAT, replicates=0), "replicates"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import lecture_code as lc
from tests.examples import EVERY_PRIOR, LINE_X, LINE_Y, name_of, regression


def test_the_flat_prior_gives_the_classical_values_but_for_its_estimate_of_sigma():
    X, y = regression(25, 4)
    post, theirs = lc.fit(lc.LinearModel(X, y)), sm.OLS(y, X).fit()
    table, influence = post.residuals(), theirs.get_influence()
    assert_allclose(table[["observed", "fitted"]], np.column_stack([y, theirs.fittedvalues]))
    assert_allclose(table.residual, theirs.resid)
    assert_allclose(table.leverage, influence.hat_matrix_diag)
    rescaled = table.standardised * np.sqrt(post.sigma2.median() / theirs.scale)
    assert_allclose(rescaled, influence.resid_studentized_internal)


def test_a_mistyped_distance_stands_out_although_it_drags_the_fit(reference):
    hills = pd.read_csv(reference / "extensions" / "hills.csv")
    hills.loc[0, "dist"] = 250
    table = lc.fit(lc.LinearModel.from_formula("time ~ dist + climb", hills)).residuals()
    assert table.standardised[0] == pytest.approx(-4.9, abs=0.1)
    assert table.leverage[0] > 0.98


@pytest.mark.parametrize("typo", [1e4, 1e7, 1e13])
def test_a_leverage_that_is_one_to_rounding(typo):
    """The squared residual over one less the leverage is what the row adds to the SSR."""
    X, y = regression(40, 2)
    X[0, 1] = typo
    post, others = lc.fit(lc.LinearModel(X, y)), lc.LinearModel(X[1:], y[1:])
    expected = (post.model.ssr - others.ssr) / post.sigma2.median()
    assert post.residuals().standardised[0] ** 2 == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("prior", [EVERY_PRIOR[i] for i in (0, 1, 3, 4, 5)], ids=name_of)
def test_the_leverage_is_how_far_a_fitted_value_follows_its_own_y(prior):
    X, y = regression(12, 3)
    before, after = (lc.fit(lc.LinearModel(X, v), prior, 2.0) for v in (y, y + np.eye(12)[4]))
    moved = after.residuals().fitted[4] - before.residuals().fitted[4]
    assert before.residuals().leverage[4] == pytest.approx(moved)


def test_a_level_seen_once_has_a_standardised_residual_only_under_a_proper_prior():
    model = lc.LinearModel(np.column_stack([LINE_X, np.eye(6)[0]]), LINE_Y)
    row = lc.fit(model).residuals().loc[0]
    assert (row.residual, row.leverage) == (0, 1)
    assert np.isnan(row.standardised)
    # Under a vague prior it is the distance from the other rows' line, in prior sds.
    vague = lc.fit(model, lc.Normal.from_sd({2: (0, 1e9)}), 1.0).residuals().loc[0]
    distance = LINE_Y[0] - LINE_X[0] @ lc.LinearModel(LINE_X[1:], LINE_Y[1:]).mle
    assert vague.standardised == pytest.approx(distance / 1e9, rel=1e-6)

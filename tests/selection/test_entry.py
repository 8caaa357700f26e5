"""What `select` refuses, and what it says."""

import numpy as np
import pandas as pd
import pytest

import lecture_code as lc
from tests.selection.brute import PRIORS, design

X, y = design(30, 3)
MODEL = lc.LinearModel(X, y)


@pytest.mark.parametrize("method", ["enumerate", "search"])
@pytest.mark.parametrize("prior", [*PRIORS, lc.ZellnerSiow(flat=())])
@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (2 * X[:, 1], "'x1' and 'x4' are linearly dependent"),
        (X[:, 1] - X[:, 2] + 1, "'x0', 'x1', 'x2' and 'x4' are linearly dependent"),
        (np.full(30, 0.3), "'x4' is constant"),
        (np.tile([0.3, 0.1 + 0.2], 15), "'x4' is constant"),
        (np.zeros(30), "'x4' is all zeros"),
        (np.random.default_rng(0).normal(size=(30, 27)), "31 columns and only 30 rows"),
    ],
)
def test_columns_that_the_data_cannot_weigh(extra, message, prior, method):
    with pytest.raises(ValueError, match=message):
        lc.select(lc.LinearModel(np.column_stack([X, extra]), y), prior, method=method)


def test_a_constant_predictor_in_a_formula():
    table = pd.DataFrame({"y": y, "x": X[:, 1], "site": 7})
    with pytest.raises(ValueError, match="'site' is constant"):
        lc.select(lc.LinearModel.from_formula("y ~ site + x", table))


@pytest.mark.parametrize(
    ("model", "prior", "message"),
    [
        (MODEL, lc.ZellnerSiow(), r"Pass flat=\['x0'\]"),
        (lc.LinearModel(X[:, 1:], y), lc.ZellnerSiow(), r"no intercept.*flat=\(\)"),
        (MODEL, lc.HyperG(flat=1), r"Pass flat=\['x0', 'x1'\]"),
        (lc.LinearModel(X[:, 1:], y), lc.HyperG(flat=0), "'x0', do not span a constant"),
        (MODEL, lc.HyperG(flat=range(4)), "nothing to select"),
        (MODEL, lc.Ridge(1, flat=0), "prior must be GPrior"),
        (MODEL, lc.ZellnerSiow, "prior must be GPrior"),
        (X, PRIORS[0], "model must be a LinearModel"),
        (lc.LinearModel(X, 2 * X[:, 1]), PRIORS[1], "fits y exactly"),
        (lc.LinearModel(X[:4], y[:4]), PRIORS[2], "fits y exactly"),
        (lc.LinearModel(X, np.full(30, 0.1)), PRIORS[0], "fits y exactly"),
    ],
)
def test_models_and_priors_that_do_not_go_together(model, prior, message):
    with pytest.raises(ValueError, match=message):
        lc.select(model, prior)


@pytest.mark.parametrize(
    ("name", "value"),
    [("model_prior", 0.5), ("method", "mcmc"), ("tolerance", 0), ("max_scans", 5), ("sigma2", -1)],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name}"):
        lc.select(MODEL, PRIORS[0], **{name: value})


@pytest.mark.parametrize("terms", [31, 200])
def test_enumeration_past_its_limit_is_refused(terms):
    with pytest.raises(ValueError, match=rf"at most 1,073,741,824 models.*{terms} terms.*search"):
        lc.select(lc.LinearModel(*design(300, terms)), PRIORS[2], method="enumerate")

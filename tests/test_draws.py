import arviz as az
import matplotlib.pyplot as plt
import numpy as np
import pytest

import lecture_code as lc
from tests.examples import NOISE, regression

MODEL = lc.LinearModel(*regression(40, 3), names=["one", "a", "b"])


def test_independent_draws_have_the_plain_standard_error():
    draws = lc.fit(MODEL).sample(400, rng=0)
    estimate, error = draws.expectation(lambda beta, sigma2: beta)
    np.testing.assert_allclose(estimate, draws.beta[0].mean(axis=0))
    np.testing.assert_allclose(error, draws.beta[0].std(axis=0, ddof=1) / 20)


@pytest.mark.parametrize("unit", [1, 1e-30])
def test_the_error_of_a_chain_allows_for_autocorrelation(unit):
    # With p close to n, successive values of σ² are strongly correlated.
    model, prior = lc.LinearModel(*regression(50, 45)), lc.Flat()
    noise = lc.InvGamma(nu0=10, sigma0_sq=1)
    draws = lc.gibbs(model, prior, noise, draws=1000, chains=200, rng=0)
    _, error = draws.expectation(lambda beta, sigma2: unit * np.log(sigma2))
    between_chains = np.log(draws.sigma2).mean(axis=1).std(ddof=1) / np.sqrt(200)
    assert error / unit == pytest.approx(between_chains, rel=0.15)
    assert error / unit > 2 * np.log(draws.sigma2).std() / np.sqrt(draws.sigma2.size)


def test_expectation_of_an_event_and_of_a_constant():
    draws = lc.gibbs(MODEL, rng=0)
    estimate, error = draws.expectation(lambda beta, sigma2: beta[..., 1] > MODEL.mle[1])
    assert abs(estimate - 0.5) < 4 * error < 0.03
    assert draws.expectation(lambda beta, sigma2: sigma2 > 0) == (1, 0)
    with pytest.raises(ValueError, match=r"beta\[\.\.\., j\]"):
        draws.expectation(lambda beta, sigma2: beta[1])


def test_summary_agrees_with_the_exact_one():
    table, exact = lc.gibbs(MODEL, rng=0).summary(), lc.fit(MODEL).summary()
    assert table.index.tolist() == ["one", "a", "b", "sigma2"]
    assert (table[exact.columns][:3].sub(exact).div(exact.sd, axis=0).abs() < 0.1).all(axis=None)
    assert (table.r_hat < 1.01).all()
    assert table.ess.between(6000, 12_000).all()
    assert "sigma2" not in lc.gibbs(MODEL, sigma2=1, rng=0).summary().index


@pytest.mark.parametrize(("chains", "draws"), [(1, 1), (1, 100), (3, 2)])
def test_short_chains_still_print(chains, draws):
    assert "Gibbs draws" in repr(lc.gibbs(MODEL, draws=draws, chains=chains, rng=0))


@pytest.mark.parametrize("method", ["sample", "gibbs"])
def test_arviz_summary_trace_plot_and_loo(method):
    post = lc.fit(MODEL, lc.Normal(m0=0, L0=0.1), NOISE)
    draws = (
        post.sample(4000, 0) if method == "sample" else lc.gibbs(MODEL, post.prior, NOISE, rng=0)
    )
    tree = draws.to_arviz()
    summary = az.summary(tree, round_to="none")
    assert summary.loc["beta[a]", "mean"] == pytest.approx(draws.beta[..., 1].mean())
    loo = az.loo(tree)
    estimate = loo.elpd if hasattr(loo, "elpd") else loo.elpd_loo  # ArviZ 1, or 0.23
    assert estimate == pytest.approx(post.loo().sum(), abs=0.2)
    az.plot_trace(tree, var_names=["beta"], coords={"coefficient": ["a"]})
    trace = plt.gcf().axes[-1].lines[0]
    assert np.array_equal(trace.get_ydata(), draws.beta[0, :, 1])
    plt.close("all")

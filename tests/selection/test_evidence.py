import mpmath
import numpy as np
import pytest

import lecture_code as lc
from lecture_code.selection.evidence import RandomG


@pytest.mark.parametrize("prior", [lc.HyperG(), lc.ZellnerSiow()])
@pytest.mark.parametrize(
    ("n", "k", "unexplained"),
    [(4, 2, 0.5), (30, 28, 1e-9), (442, 20, 0.95), (442, 64, 0.45), (10**5, 40, 0.9996)],
)
def test_the_tables_match_the_integral_over_g(prior, n, k, unexplained):
    def log_joint(t):
        g = mpmath.exp(t)
        likelihood = (n - 1 - k) * mpmath.log1p(g) - (n - 1) * mpmath.log1p(g * unexplained)
        if isinstance(prior, lc.HyperG):
            return likelihood / 2 + mpmath.log(g / 2) - 1.5 * mpmath.log1p(g)
        return likelihood / 2 + mpmath.log(n / (2 * mpmath.pi * g)) / 2 - n / (2 * g)

    t = np.arange(-30, 70, 0.07)
    logs = np.array([float(log_joint(point)) for point in t])
    weights = np.exp(logs - logs.max())
    shrinkage = 1 / (1 + np.exp(-t))
    mean = np.average(shrinkage, weights=weights)

    vague = lc.InvGamma(nu0=0, sigma0_sq=0)
    evidence = RandomG(vague, n - 1, 1.0, unexplained / 2, prior=prior, n=n, columns=k)
    shrunk = evidence.shrunk(np.array([k]), np.array([unexplained]))
    log_bf = shrunk.log_bf - evidence.log_bf(np.array([0]), np.array([1.0]))
    assert log_bf[0] == pytest.approx(logs.max() + np.log(0.07 * weights.sum()), abs=1e-8)
    assert shrunk.mean[0] == pytest.approx(mean, abs=1e-8)
    variance = np.average((shrinkage - mean) ** 2, weights=weights)
    assert shrunk.variance[0] == pytest.approx(variance, rel=1e-6)

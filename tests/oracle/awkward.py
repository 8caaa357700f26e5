"""Small designs with the flaws of real data, taken to extremes, and priors to go with them."""

import numpy as np

import lecture_code as lc


def outlier_in_y(X, y, rng):
    y[rng.integers(len(y))] = 10.0 ** rng.integers(3, 13) - 1


def outlier_in_x(X, y, rng):
    X[rng.integers(len(y)), rng.integers(1, X.shape[1])] = 10.0 ** rng.integers(3, 13) - 1


def rare_level(X, y, rng):
    """One row has the level, or one row alone is at the baseline."""
    X[:, rng.integers(1, X.shape[1])] = (np.arange(len(y)) == rng.integers(len(y))) ^ rng.choice(2)


def near_copy(X, y, rng):
    a, b = 1 + rng.choice(X.shape[1] - 1, 2, replace=False)
    X[:, b] = X[:, a] * (1 + 10.0 ** -rng.integers(3, 12) * rng.normal(size=len(y)))


def dependent(X, y, rng):
    a, b, total = rng.choice(X.shape[1], 3, replace=False)
    X[:, max(a, total)] = X[:, min(a, total)] + X[:, b]


def far_from_zero(X, y, rng):
    (y if rng.random() < 0.5 else X[:, rng.integers(1, X.shape[1])])[:] += 2.0 ** rng.integers(35)


def extreme_units(X, y, rng):
    """Powers of two, which leave dependent columns exactly so."""
    X[:, 1:] *= 2.0 ** rng.integers(-45, 45, rng.choice([1, X.shape[1] - 1]))
    y *= 2.0 ** rng.choice([0, rng.integers(-35, 35)])


FLAWS = [outlier_in_y, outlier_in_x, rare_level, near_copy, dependent, far_from_zero, extreme_units]


def design(rng, fewest_spare_rows):
    """X, whose first column is ones, and y, with one to three flaws."""
    p = rng.integers(3, 6)
    X = rng.normal(size=(p + rng.integers(fewest_spare_rows, 10), p))
    X = np.round(X * 2**12) / 2**12  # so that sums of entries are exact
    X[:, 0] = 1
    y = X @ (rng.normal(size=p) * rng.choice([0, 1, 1, 1e4], p)) + rng.normal(size=len(X))
    for flaw in sorted(rng.choice(len(FLAWS), rng.integers(1, 4), replace=False)):
        FLAWS[flaw](X, y, rng)
    return X, y


def normal(p, rng):
    precisions = 10.0 ** rng.integers(-12, 4, rng.choice([1, p])) * (rng.random(p) < 0.8)
    return lc.Normal(m0=rng.normal(size=p) * rng.choice([0, 1, 100]), L0=precisions)


def flat(rng):
    return [(0,), (0,), (0, 1), ()][rng.integers(4)]


# Each makes a prior for p columns.
ON_G = {
    "g": lambda p, rng: lc.GPrior(["n", 0.1, 1e9][rng.integers(3)], flat(rng)),
    "hyper-g": lambda p, rng: lc.HyperG(rng.choice([2.5, 3, 6]), flat(rng)),
    "zellner-siow": lambda p, rng: lc.ZellnerSiow(flat(rng)),
}
PRIORS = {
    "flat": lambda p, rng: lc.Flat(),
    "normal": normal,
    "ridge": lambda p, rng: lc.Ridge(10.0 ** rng.integers(-12, 4), flat(rng)),
    "unit information": lambda p, rng: lc.UnitInformation(),
    **ON_G,
}
NOISES = [lc.InvGamma(nu0=0, sigma0_sq=0), lc.InvGamma(nu0=5, sigma0_sq=2), 1.0]

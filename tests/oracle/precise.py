"""Posteriors by the normal equations in 200 digits, sharing no numerical code with the package.

All the algebra is in mpmath, on the exact values of the floats. Only the last step, a sum of
positive terms over a dense grid in log σ² or log g, is in double precision.
"""

from dataclasses import dataclass

import mpmath
import numpy as np
from scipy import special

import lecture_code as lc

mp = mpmath.mp.clone()
mp.dps = 200
ZERO = mp.mpf(10) ** -130
STEP = 0.1
GRID = np.arange(-250, 400, STEP)


def precise(values):
    return np.frompyfunc(mp.mpf, 1, 1)(np.asarray(values, float))


def eigen(matrix):
    if not len(matrix):
        return np.empty(0, object), matrix
    values, vectors = mp.eigsy(mp.matrix(matrix.tolist()))
    return np.array(list(values), object), np.array(vectors.tolist(), object)


def inverse_root(matrix):
    """C with CᵀMC = I, and log |M|; None if M is singular."""
    values, vectors = eigen(matrix)
    if any(value <= ZERO * max(values) for value in values):
        return None, None
    return vectors / np.array([mp.sqrt(v) for v in values], object), mp.fsum(map(mp.log, values))


@dataclass
class Held:
    """A prior as β = m0 + flat @ anything + root @ θ, which stays the same whatever rows it meets.

    θ has variance one under `Normal`, gσ² under a prior on g, and otherwise σ².
    """

    prior: object
    m0: np.ndarray
    flat: np.ndarray
    root: np.ndarray
    n: int

    @classmethod
    def of(cls, prior, X, y):
        """None if the prior does not exist. A `Normal` must have a vector for its precision."""
        (n, p), X, y = X.shape, precise(X), precise(y)
        identity, m0 = precise(np.eye(p)), precise(np.zeros(p))
        if isinstance(prior, lc.Normal):
            proper = prior.L0 > 0
            root = identity[:, proper] / precise(np.sqrt(prior.L0[proper]))
            return cls(prior, precise(prior.m0), identity[:, ~proper], root, n)
        flat = list(range(p) if isinstance(prior, lc.Flat) else getattr(prior, "flat", ()))
        F, root = identity[:, flat], np.delete(identity, flat, axis=1)
        if isinstance(prior, lc.Flat | lc.Ridge):
            return cls(prior, m0, F, root / mp.sqrt(getattr(prior, "alpha", 1)), n)
        whole, _ = inverse_root(X.T @ X)
        if whole is None:
            return None
        basis = X @ F @ inverse_root((X @ F).T @ (X @ F))[0]
        shrunk = X @ root - basis @ (basis.T @ X @ root)
        root = root @ inverse_root(shrunk.T @ shrunk)[0]
        if isinstance(prior, lc.UnitInformation):
            return cls(prior, whole @ whole.T @ X.T @ y, F, root * mp.sqrt(n), n)
        g = prior.value(n) if isinstance(prior, lc.GPrior) else 1
        return cls(prior, m0, F, root * mp.sqrt(g), n)

    def log_prior_g(self):
        """The log density of log g on the grid, or None if g is not random."""
        if isinstance(self.prior, lc.HyperG):
            return np.log(self.prior.a / 2 - 1) + GRID - self.prior.a / 2 * np.logaddexp(0, GRID)
        if isinstance(self.prior, lc.ZellnerSiow):
            return np.log(self.n / (2 * np.pi)) / 2 - GRID / 2 - self.n / 2 * np.exp(-GRID)
        return None


class Precise:
    """The posterior given X and y. If it is improper, `log_evidence` is infinite."""

    def __init__(self, held, X, y, sigma2):
        self.log_evidence, self._norms = mp.inf, np.linalg.norm(np.column_stack([X, y]), axis=0)
        X, y = precise(X), precise(y) - precise(X) @ held.m0
        flat_root, log_det = inverse_root((X @ held.flat).T @ (X @ held.flat))
        if flat_root is None:
            return
        flat = held.flat @ flat_root
        root = held.root - flat @ ((X @ flat).T @ (X @ held.root))
        s2, vectors = eigen((X @ root).T @ (X @ root))
        seen = s2 > ZERO * (X @ held.root * (X @ held.root)).sum()
        s2, root, along_flat = s2 * seen, root @ vectors, (X @ flat).T @ y
        sz = (X @ root).T @ y * seen
        z2 = np.array([a**2 / b if b else b for a, b in zip(sz, s2, strict=True)], object)
        ssr = y @ y - mp.fsum(along_flat**2) - mp.fsum(z2)
        ssr *= ssr > ZERO * (y @ y)
        self._m0 = np.abs(held.m0).astype(float)
        self._centre, self._basis = held.m0 + flat @ along_flat, np.hstack([flat, root])

        f, rows = flat.shape[1], len(y) - flat.shape[1]
        if _improper(held, sigma2, rows, seen.sum(), ssr):
            return
        ratio, noise, logs, constant = _grid(held, sigma2, rows, s2, z2, ssr)
        s2, sz = s2.astype(float)[:, None], sz.astype(float)[:, None]
        self.log_evidence = constant - log_det / 2 + float(special.logsumexp(logs))
        kept = logs >= logs.max() - 120
        self._weights, self._noise = special.softmax(logs[kept]), noise[kept]
        spreads = 1 / (s2 + 1 / ratio[kept])
        self._means = np.pad(sz * spreads, ((f, 0), (0, 0)))
        self._spreads = np.pad(spreads, ((f, 0), (0, 0)), constant_values=1)
        self.sigma = np.sqrt(self._weights @ self._noise)
        self.misfit = float(mp.sqrt(ssr / len(y))) / self.sigma

    def moments(self, rows):
        """The mean and sd of each entry of rows @ β."""
        loadings = (precise(rows) @ self._basis).astype(float)
        means = loadings @ self._means
        mean = means @ self._weights
        variances = loadings**2 @ self._spreads * self._noise + (means - mean[:, None]) ** 2
        centre = (precise(rows) @ self._centre).astype(float)
        return centre + mean, np.sqrt(variances @ self._weights)

    @property
    def cancellation(self):
        """The size of the terms of y − Xβ, in units of σ. Rounding them moves any result."""
        mean, sd = self.moments(np.eye(len(self._centre)))
        return (
            self._norms
            @ np.append(np.abs(mean) + self._m0 + sd * max(self.misfit, 1), 1)
            / self.sigma
        )


def _improper(held, sigma2, rows, rank, ssr):
    """Whether the integral over σ² or g diverges, as it can only if y is fitted exactly."""
    if not isinstance(sigma2, lc.InvGamma):
        return False
    df, prior = sigma2.nu0 + rows, held.prior
    if df <= 0 or ssr or sigma2.proper:
        return df <= 0
    if isinstance(prior, lc.Normal):
        return df >= rank
    return held.log_prior_g() is not None and df - rank >= getattr(prior, "a", 3) - 2


def _grid(held, sigma2, rows, s2, z2, ssr):
    """At each node: θ's variance over σ², E(σ²), and the log joint density less a constant."""
    known, log_prior_g = not isinstance(sigma2, lc.InvGamma), held.log_prior_g()
    normal = isinstance(held.prior, lc.Normal)
    ratio, logs = np.ones(1), np.zeros(1)
    if normal:
        ratio = np.array([1 / sigma2]) if known else np.exp(-GRID)
    elif log_prior_g is not None:
        ratio, logs = np.exp(GRID), log_prior_g + np.log(STEP)
    if len(ratio) == 1:  # the penalty may be huge, and has to cancel between two evidences
        ssr, z2 = ssr + mp.fsum(z2 / (1 + s2 * ratio[0])), 0 * z2
    s2, z2 = s2.astype(float)[:, None], z2.astype(float)[:, None]
    logs = logs - np.log1p(s2 * ratio).sum(axis=0) / 2
    penalty = (z2 / (1 + s2 * ratio)).sum(axis=0)
    if known:
        constant = -rows / 2 * mp.log(2 * mp.pi * sigma2) - ssr / (2 * sigma2)
        return ratio, np.full(len(ratio), sigma2), logs - penalty / (2 * sigma2), constant
    shape, squares = (sigma2.nu0 + rows) / 2, sigma2.nu0 * sigma2.sigma0_sq + float(ssr) + penalty
    constant = -rows / 2 * mp.log(2 * mp.pi)
    if sigma2.proper:
        constant += sigma2.nu0 / 2 * mp.log(sigma2.squares / 2) - mp.loggamma(sigma2.nu0 / 2)
    if normal:
        return ratio, 1 / ratio, logs - shape * GRID - squares * ratio / 2 + np.log(STEP), constant
    noise = squares / (2 * shape - 2) if shape > 1 else squares
    return ratio, noise, logs - shape * np.log(squares / 2), constant + mp.loggamma(shape)

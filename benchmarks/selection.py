"""Time `select` against R's BMS on the diabetes study with its squares and products.

Times are CPU seconds, from raw arrays to inclusion probabilities and averaged means and sds.
"""

import time
from itertools import combinations_with_replacement, product
from typing import Any

import numpy as np

import lecture_code as lc
from benchmarks.harness import has_r, process_peak_megabytes, run_r
from benchmarks.rivals import FAMILY, rivals
from lecture_code.arrays import Array

_FIXED_G, _UNIFORM = lc.GPrior("n", flat=0), lc.Bernoulli(0.5)
_SEEDS = range(1, 5)


def diabetes() -> tuple[Array, Array]:
    """A column of ones and 64 standardised regressors, and y."""
    table = lc.datasets.load("diabetes")
    y = table.pop("target").to_numpy(float)
    main = (table - table.mean()) / table.std()
    pairs = [pair for pair in combinations_with_replacement(main, 2) if pair != ("sex", "sex")]
    X = np.column_stack([main, *(main[a] * main[b] for a, b in pairs)])
    return np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / X.std(axis=0)]), y


def ours(X: Array, y: Array, prior: Any = _FIXED_G, **options: Any) -> dict[str, Any]:
    """What the peer's script prints, from our side."""
    start = time.process_time()
    models = lc.select(lc.LinearModel(X, y), prior, _UNIFORM, progress=False, **options)
    inclusion, mean, _ = models.inclusion.to_numpy(), models.mean[1:], models.sd
    return {"seconds": time.process_time() - start, "inclusion": inclusion, "mean": mean}


def bms(X: Array, y: Array, method: str, steps: float = 0, seed: int = 1) -> dict[str, Any]:
    """One run of BMS."""
    return run_r("select.R", X[:, 1:], y, method, round(steps), seed)


def memory(X: Array, y: Array) -> None:
    """Run this first: the peak is that of the whole process."""
    seconds = ours(X[:, :26], y, lc.ZellnerSiow(flat=0), method="enumerate")["seconds"]
    megabytes = process_peak_megabytes()
    print(f"2^25 models, Zellner-Siow: {seconds:.1f} s, peak {megabytes:.0f} MB (target 500)")


def enumeration(X: Array, y: Array, peer: bool) -> None:
    """All 2^20 models."""
    X = X[:, :21]
    runs = [(ours(X, y), ours(X, y, lc.ZellnerSiow(flat=0))) for _ in range(7)]
    fixed, mixed = np.median([[run["seconds"] for run in pair] for pair in runs], axis=0)
    if peer:
        theirs = bms(X, y, "enumerate")
        for key in ("inclusion", "mean"):
            np.testing.assert_allclose(runs[0][0][key], theirs[key], rtol=1e-6, err_msg=key)
        ratio = theirs["seconds"] / fixed
        print(f"2^20 models, BMS: {theirs['seconds']:.1f} s, {ratio:.0f} times ours (target 100)")
    print(f"2^20 models, fixed g: {fixed:.3f} s")
    print(f"2^20 models, Zellner-Siow: {mixed:.3f} s, {mixed / fixed:.2f} times that (target 2)")


def search(X: Array, y: Array, peer: bool) -> None:
    """All 64 regressors. Errors are against a run of ours that is five times as precise."""
    truth = ours(X, y, tolerance=0.001, max_scans=10_000, rng=0)["inclusion"]
    runs = [ours(X, y, rng=seed) for seed in _SEEDS]
    errors = np.array([run["inclusion"] for run in runs]) - truth
    seconds, typical = np.mean([run["seconds"] for run in runs]), np.sqrt(np.mean(errors**2))
    worst = np.abs(errors).max()
    print(f"Search at p = 64: {seconds:.1f} s (target 5), worst error {worst:.3f} (target 0.02)")
    for method in ("bd", "rev.jump") if peer else ():
        steps = 1e5 * seconds / bms(X, y, method, 1e5)["seconds"]
        theirs = [bms(X, y, method, steps, seed) for seed in _SEEDS]
        errors = np.array([run["inclusion"] for run in theirs]) - truth
        # One chain is far off for a few collinear terms, so agreement is judged on the others.
        np.testing.assert_array_less(np.quantile(np.abs(errors.mean(axis=0)), 0.75), 0.02)
        spent, error = np.mean([run["seconds"] for run in theirs]), np.sqrt(np.mean(errors**2))
        print(
            f"  BMS {method} in {spent:.1f} s: rms error {error:.4f} against our {typical:.4f}, "
            f"a ratio of {typical / error:.2f} (target 0.5)"
        )


def rival_groups() -> None:
    """The search against enumeration, where groups of terms explain the same signal."""
    prior, errors, scores, seconds = lc.ZellnerSiow(flat=0), [], [], []
    for contests, seed in product(FAMILY.values(), range(10)):
        model = rivals(contests, seed)
        exact, start = lc.select(model, prior, progress=False).inclusion, time.process_time()
        found = lc.select(model, prior, method="search", rng=seed, progress=False)
        seconds.append(time.process_time() - start)
        errors.append((found.inclusion - exact).abs().max())
        scores += ((found.inclusion - exact) / found.inclusion_mcse).tolist()
    print(f"Search on {len(errors)} designs with rival groups: median {np.median(seconds):.1f} s")
    print(f"  worst error {max(errors):.3f} (target 0.05)")
    print(f"  rms error over stated error {np.sqrt(np.mean(np.square(scores))):.2f}")


def main() -> None:
    """Check that both sides agree, and print the ratios."""
    X, y = diabetes()
    memory(X, y)
    peer = has_r("BMS")
    enumeration(X, y, peer)
    search(X, y, peer)
    rival_groups()

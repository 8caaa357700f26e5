"""The posterior given a model and g, which is Student-t: intervals and draws from many of them."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from lecture_code.arrays import Array
from lecture_code.selection.progress import progress_bar
from lecture_code.selection.spiked import SpikedMixtures
from lecture_code.selection.weights import Weights, pick, thin

COMPONENTS = 4096
_CELLS_IN_CACHE = 2**16
_BATCHES_A_FIT = 32


class Components:
    """Pairs of a model and a value of g, with weights, that stand for the whole posterior.

    They are the whole posterior if all but 1e-10 of it lies on `COMPONENTS` pairs.
    """

    def __init__(self, weights: Weights) -> None:
        self._candidates = candidates = weights.candidates
        self._df, self._progress = candidates.evidence.df, weights.progress
        keys, probability = thin(weights.blocks, COMPONENTS)
        members, ssr = weights.members(keys), np.empty(len(keys))
        pairs = []
        for fits in candidates.fits(members):
            ssr[fits.which] = fits.ssr
            for part, nodes, given in candidates.evidence.nodes(fits.size, fits.ssr):
                model, node = np.nonzero(given > 1e-14)
                which = fits.which[part][model]
                pairs.append((which, nodes[node], probability[which] * given[model, node]))
        models, t, joint = (np.concatenate(field) for field in zip(*pairs, strict=True))
        chosen, self._weights = thin(lambda: [(np.arange(len(t)), joint)], COMPONENTS)
        used, self._model = np.unique(models[chosen], return_inverse=True)
        self._members, self._shrinkage = members[used], expit(t[chosen])
        self._noise = candidates.evidence.noise(ssr[models[chosen]], expit(-t[chosen]))

    def intervals(
        self, rows: Array, tail: float, *, observed: bool = False, slab: Array | None = None
    ) -> Array:
        """Lower and upper ends for rows @ β, and with `observed` also for a new y at each row.

        `slab` gives the probability that each rows @ β is not zero, if that is known.
        """
        ends = np.empty((len(rows), 2 + 2 * observed))
        flat = np.square(rows @ self._candidates.flat_basis).sum(axis=1, keepdims=True)
        for part, fitted, leverage in self._projections(rows):
            loc = fitted.take(self._model, axis=1) * self._shrinkage
            spread = leverage.take(self._model, axis=1) * self._shrinkage + flat[part]
            known = None if slab is None else slab[part]
            for new in range(1 + observed):
                scale = np.sqrt((spread + new) * self._noise)
                mixtures = SpikedMixtures(self._weights, loc, scale, self._df, known)
                ends[part, 2 * new : 2 * new + 2] = mixtures.interval(tail)
        return ends + (rows @ self._candidates.centre)[:, None]

    def _projections(self, rows: Array) -> Iterator[tuple[slice, Array, Array]]:
        """`_project` for a few rows at a time. Each fit of the models serves many such batches."""
        batch = max(1, _CELLS_IN_CACHE // max(len(self._weights), self._candidates.width))
        together = batch * _BATCHES_A_FIT
        with progress_bar(self._progress, "Finding intervals", len(rows)) as report:
            for start in range(0, len(rows), together):
                fitted, leverage = self._project(rows[start : start + together])
                for low in range(0, len(fitted), batch):
                    high = min(low + batch, len(fitted))
                    yield slice(start + low, start + high), fitted[low:high], leverage[low:high]
                    report(start + high, len(rows))

    def _project(self, rows: Array) -> tuple[Array, Array]:
        """For each row and model, the least-squares fit and its variance over σ²."""
        loadings = self._candidates.basis.T @ rows.T
        fitted, leverage = np.empty((2, len(self._members), len(rows)))
        for fits in self._candidates.fits(self._members, len(rows)):
            fitted[fits.which], leverage[fits.which] = fits.project(loadings)
        return fitted.T, leverage.T


def draw(weights: Weights, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Independent draws of β and σ²: first the model, then g, then σ², then β."""
    candidates, evidence = weights.candidates, weights.candidates.evidence
    keys, times = np.unique(pick(weights.blocks(), np.sort(rng.random(size))), return_counts=True)
    theta, sigma2 = np.zeros((size, candidates.width)), np.empty(size)
    places, done = rng.permutation(size), 0
    for fits in candidates.fits(weights.members(keys)):
        for part, nodes, given in evidence.nodes(fits.size, fits.ssr):
            counts = rng.multinomial(times[fits.which[part]], given)
            model, node = np.nonzero(counts)
            model, t = np.repeat([model, node], counts[model, node], axis=1)
            model, t = np.arange(len(fits.which))[part][model], nodes[t]
            noise = evidence.noise(fits.ssr[model], expit(-t))
            if np.isfinite(evidence.df):
                noise *= evidence.df / rng.chisquare(evidence.df, len(t))
            shrinkage = expit(t)[:, None]
            whitened = rng.standard_normal((len(t), fits.size)) * np.sqrt(
                shrinkage * noise[:, None]
            )
            means = shrinkage * fits.estimate[model]
            here, done = places[done : done + len(t)], done + len(t)
            sigma2[here] = noise
            for j in range(fits.size):  # a column at a time, as a root for each draw is too large
                deviations = np.vecdot(fits.root[model, j], whitened)
                theta[here, fits.columns[model, j]] = means[:, j] + deviations
    flat = rng.standard_normal((size, candidates.flat_basis.shape[1])) * np.sqrt(sigma2)[:, None]
    return candidates.centre + theta @ candidates.basis.T + flat @ candidates.flat_basis.T, sigma2

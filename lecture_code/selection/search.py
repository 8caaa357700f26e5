"""Weighing the models by Markov chain Monte Carlo, until the result can be believed."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.special import logsumexp

from lecture_code.arrays import Array
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.polishing import polish
from lecture_code.selection.progress import progress_bar
from lecture_code.selection.run import FEWEST_ROUNDS, SCANS_A_ROUND, Run
from lecture_code.selection.terms import Integers, Members
from lecture_code.selection.tree import MOST_MODELS, MOST_TERMS
from lecture_code.selection.visits import Visits
from lecture_code.selection.weights import Moments, Weights, largest

FEWEST_SCANS = (FEWEST_ROUNDS + 2) * SCANS_A_ROUND


class Search(Weights):
    """The models that the chains visited after warming up, and sometimes their neighbours.

    The standard error of an inclusion probability comes from the spread between the chains, so it
    needs no model of their autocorrelation. A search that is still in doubt at the end is an error.
    """

    method = "search"

    def __init__(
        self,
        candidates: Candidates,
        tolerance: float,
        max_scans: int,
        rng: np.random.Generator,
        progress: bool,
    ) -> None:
        self.candidates, self.progress = candidates, progress
        with progress_bar(progress, "Searching the models", max_scans) as report:
            run = Run(candidates, rng)
            while run.kept < FEWEST_ROUNDS or run.doubt(tolerance):
                if (run.rounds + 1) * SCANS_A_ROUND > max_scans:
                    raise ValueError(_failure(candidates, run, tolerance, max_scans))
                run.advance()
                done = run.rounds * SCANS_A_ROUND
                needed = done * (run.mcse.max() / tolerance) ** 2
                report(done, int(np.clip(needed, max(FEWEST_SCANS, done), max_scans)))
        self.inclusion, self.mcse = run.averages.mean(axis=(0, 2)), run.mcse
        self._snapshots, self._chains = run.snapshots, run.chains.count
        self._known = run.known()

    @property
    def count(self) -> int:
        return len(self._polished[0])

    @cached_property
    def moments(self) -> Moments:
        candidates, probability = self.candidates, self._polished[1]
        keys = np.flatnonzero(probability)
        loadings, p = candidates.basis.T, len(candidates.basis)
        mean, variance, noise, mass = np.zeros(p), np.zeros(p), 0.0, 0.0
        for fits in candidates.fits(self.members(keys), p):
            weight, (estimates, spreads) = probability[keys[fits.which]], fits.project(loadings)
            shrunk = candidates.evidence.shrunk(np.full(len(weight), fits.size), fits.ssr)
            means = estimates.T * shrunk.mean
            share, centre = weight.sum(), np.average(means, axis=1, weights=weight)
            variance += (weight * shrunk.shrunk_noise) @ spreads
            variance += (weight * shrunk.variance) @ np.square(estimates)
            variance += np.square(means - centre[:, None]) @ weight
            variance += np.square(centre - mean) * mass * share / (mass + share)
            mass, noise = mass + share, noise + float(weight @ shrunk.noise)
            mean += (centre - mean) * (share / mass)
        return Moments(mean, variance, noise)

    def blocks(self) -> Iterator[tuple[Integers, Array]]:
        yield np.arange(self.count), self._polished[1]

    def members(self, keys: Integers) -> Members:
        return self._polished[0].members(keys)

    def top(self, count: int) -> tuple[Integers, Array]:
        keys, logs = largest([(np.arange(self.count), self._polished[0].log_weights)], count)
        return keys, np.exp(logs - self._log_total)

    def describe(self) -> str:
        size = f"{self._chains} chains, {len(self._snapshots):,} scans"
        return f"Average over models by a search ({size} after warm-up)"

    @cached_property
    def _polished(self) -> tuple[Visits, Array]:
        return polish(self.candidates, self._snapshots, self._known)

    @cached_property
    def _log_total(self) -> float:
        """The weight of all models, which is at least that of those seen; NaN if unknown."""
        estimate = Visits(self.candidates, self._snapshots).log_total(self._chains)
        return np.maximum(estimate, logsumexp(self._polished[0].log_weights))


def _failure(candidates: Candidates, run: Run, tolerance: float, max_scans: int) -> str:
    """Why the search cannot vouch for its result, and what to do about it."""
    terms, doubt = candidates.terms, run.kept >= FEWEST_ROUNDS and run.doubt(tolerance)
    cause, remedies = "the chains had not finished warming up", ["raise max_scans"]
    if doubt:
        name = terms.names[doubt.term]
        cause = f"the inclusion probability of {name!r} {doubt.reason}"
        if run.doubt(rougher := float(f"{1.1 * run.mcse.max():.2g}")):
            remedies.append(f"decide on {name!r} yourself: drop it, or list it in the prior's flat")
        else:
            remedies.append(f"accept tolerance={rougher:g}")
    if len(terms) <= MOST_TERMS and terms.count(MOST_MODELS) <= MOST_MODELS:
        remedies.append('use method="enumerate", which is exact')
    return (
        f"The search had not converged at max_scans={max_scans}: {cause}. "
        f"You can {', or '.join(remedies)}."
    )

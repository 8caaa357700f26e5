"""Weighing every model, exactly, with a few dozen operations for each."""

from collections.abc import Callable, Iterator

import numpy as np

from lecture_code.arrays import Array
from lecture_code.selection.branching import Nodes
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.pooling import Pooled, PooledRoots
from lecture_code.selection.progress import progress_bar
from lecture_code.selection.terms import Integers, Members
from lecture_code.selection.weights import Moments, Weights, largest

MOST_MODELS = 2**30
MOST_TERMS = 62  # a model's key has a bit for each term
_REMEMBERED_MODELS = 2**22  # beyond this, the weights are computed again whenever they are needed
_COVARIANCE_CONDITION = 1e4  # rounding in a covariance grows as the square of this


class Enumeration(Weights):
    """All the models that respect the hierarchy, as the leaves of a binary tree over the terms."""

    method = "enumerate"

    def __init__(self, candidates: Candidates, count: int, progress: bool) -> None:
        self.candidates, self._count, self.progress = candidates, count, progress
        terms = len(candidates.terms)
        self._remembered: list[tuple[Integers, Array]] = []
        self._log_inclusion, self._log_noise = np.full(terms, -np.inf), -np.inf
        self._done = 0
        self._form = Pooled if candidates.condition < _COVARIANCE_CONDITION else PooledRoots
        with progress_bar(progress, "Weighing every model", count) as report:
            pooled = self._pool(self._root(), 0, report)
        pooled = pooled.solved(candidates.triangle[: candidates.kept, :, None])

        self._log_total = pooled.log_unit + np.log(pooled.weight[0])
        self.inclusion = np.minimum(np.exp(self._log_inclusion - self._log_total), 1)
        self.mcse = np.zeros(terms)
        noise = float(np.exp(self._log_noise - self._log_total))
        mean = candidates.basis @ pooled.mean[: candidates.width, 0]
        self._moments = Moments(mean, pooled.variances(candidates.basis), noise)

    @property
    def count(self) -> int:
        return self._count

    @property
    def moments(self) -> Moments:
        return self._moments

    def blocks(self) -> Iterator[tuple[Integers, Array]]:
        for keys, log_weight in self._log_weights():
            yield keys, np.exp(log_weight - self._log_total)

    def members(self, keys: Integers) -> Members:
        return (keys[:, None] >> np.arange(len(self.candidates.terms)) & 1).astype(bool)

    def top(self, count: int) -> tuple[Integers, Array]:
        keys, log_weight = largest(self._log_weights(), count)
        return keys, np.exp(log_weight - self._log_total)

    def describe(self) -> str:
        return f"Exact average over all {self.count:,} models"

    def _root(self) -> Nodes:
        kept, ssr = self.candidates.kept, np.array([self.candidates.least_ssr])
        rows = self.candidates.triangle[kept:-1, kept:, None]
        return Nodes(rows, ssr, np.zeros(1, dtype=np.int64), np.array([kept]))

    def _pool(self, nodes: Nodes, term: int, report: Callable[[int, int], None]) -> Pooled:
        """The moments below each of these nodes, at which `term` is the next to be decided."""
        terms = self.candidates.terms
        if term == len(terms):
            self._done += len(nodes)
            report(self._done, self.count)
            return self._pool_leaves(nodes)
        width, allowed = terms.widths[term], nodes.holding(terms.parents[term])
        pieces = nodes.children(term, width, allowed).pieces()
        below = self._form.joined([self._pool(piece, term + 1, report) for piece in pieces])
        included = below.weight[len(nodes) :].sum()
        self._log_inclusion[term] = _add(self._log_inclusion[term], below, included)
        return below.parents(len(nodes), allowed, nodes.rows[:width, :, allowed])

    def _pool_leaves(self, leaves: Nodes) -> Pooled:
        shrunk = self.candidates.evidence.shrunk(leaves.sizes, leaves.ssr)
        log_weight = shrunk.log_bf + self._log_prior(leaves)
        if self.count <= _REMEMBERED_MODELS:
            self._remembered.append((leaves.keys, log_weight))
        pooled = self._form.of_leaves(log_weight, shrunk)
        self._log_noise = _add(self._log_noise, pooled, float(pooled.weight @ shrunk.noise))
        return pooled

    def _log_prior(self, leaves: Nodes) -> Array:
        return self.candidates.log_prior.take(np.bitwise_count(leaves.keys))

    def _log_weights(self) -> Iterator[tuple[Integers, Array]]:
        if self._remembered:
            yield from self._remembered
            return
        done, evidence = 0, self.candidates.evidence
        with progress_bar(self.progress, "Going through the models", self.count) as report:
            for leaves in self._leaves(self._root(), 0):
                yield (
                    leaves.keys,
                    evidence.log_bf(leaves.sizes, leaves.ssr) + self._log_prior(leaves),
                )
                report(done := done + len(leaves), self.count)

    def _leaves(self, nodes: Nodes, term: int) -> Iterator[Nodes]:
        terms = self.candidates.terms
        if term == len(terms):
            yield nodes
            return
        allowed = nodes.holding(terms.parents[term])
        for piece in nodes.children(term, terms.widths[term], allowed).pieces():
            yield from self._leaves(piece, term + 1)


def _add(log_sum: float, units: Pooled, amount: float) -> float:
    """Add an amount, given in the units of some weights, to a sum that is kept as its log."""
    return np.logaddexp(log_sum, units.log_unit + np.log(amount)) if amount > 0 else log_sum

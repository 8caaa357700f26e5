"""Proposals that replace one group of terms by another in a single step."""

from typing import Protocol

import numpy as np

from lecture_code.arrays import Array
from lecture_code.numerics import linalg
from lecture_code.selection.terms import Members
from lecture_code.selection.visits import Visits, snapshot

_SURPRISES = 0.05  # terms in a proposal that go against a fitted certainty, on average
_RIDGE = 1e-4  # added to each term's variance, as terms that always come together are collinear


class Proposal(Protocol):
    """A way to propose a whole new model for each chain."""

    def propose(self, members: Members, rng: np.random.Generator) -> tuple[Members, Array]:
        """New models, with shape (terms, chains) as `members`, and each log Hastings ratio."""
        ...


class Returns:
    """From a known model to any other, drawn by its exact weight. No such move is refused.

    This crosses any barrier, but helps only when the known models hold much of the posterior.
    """

    def __init__(self, known: Visits) -> None:
        self._known, self._cumulative = known, known.shares.cumsum()
        self._log_weights = known.log_weights

    def propose(self, members: Members, rng: np.random.Generator) -> tuple[Members, Array]:
        old = self._known.find(snapshot(members))
        new = np.searchsorted(self._cumulative[:-1], rng.random(len(old)))
        logs = self._log_weights
        return np.where(old < 0, members, self._known.members(new).T), logs[old] - logs[new]


class Jumps:
    """A distribution q over models, fitted to `sample`, and a move that keeps q.

    Taken in some order, each term's chance of being in is a linear function of the terms before it.
    That can say "these eight come together, and only when those nine are out" and "one of these
    copies is in", so it reaches models that are not in the sample and needs no list of the groups.

    One uniform number for each term, compared with its chance, makes a model. A jump changes the
    numbers of the first few terms and keeps the rest, so terms that do not depend on those stay.
    """

    def __init__(self, sample: Members) -> None:
        mean, terms = sample.mean(axis=0), sample.shape[1]
        centred = sample - mean
        self._order, lower = _most_telling_first(centred.T @ centred / len(sample))
        self._slopes = np.eye(terms) - linalg.invert_triangle(lower.T).T
        self._levels = (mean[self._order] - self._slopes @ mean[self._order])[:, None]
        self._least = _SURPRISES / terms

    def propose(self, members: Members, rng: np.random.Generator) -> tuple[Members, Array]:
        old = members[self._order]
        terms, chains = old.shape
        chances, share = self._chances(old), rng.random(old.shape)
        uniforms = np.where(old, share * chances, chances + share * (1 - chances))
        # Turning by about a half is symmetric, and changes more terms than a fresh draw would.
        changed = np.arange(1, terms + 1)[:, None] <= (terms + 1) ** rng.random(chains) ** 2
        uniforms = (uniforms + changed * rng.uniform(0.25, 0.75, old.shape)) % 1
        hurdles = uniforms - self._levels
        hurdles[uniforms < self._least], hurdles[uniforms >= 1 - self._least] = -np.inf, np.inf
        new = np.zeros(old.shape)
        for term, slopes in enumerate(self._slopes):
            new[term] = slopes[:term] @ new[:term] > hurdles[term]
        proposed = np.empty_like(members)
        proposed[self._order] = new
        return proposed, self._log_probability(old) - self._log_probability(new > 0)

    def _chances(self, ordered: Members) -> Array:
        return np.clip(self._levels + self._slopes @ ordered, self._least, 1 - self._least)

    def _log_probability(self, ordered: Members) -> Array:
        chances = self._chances(ordered)
        return np.log(np.where(ordered, chances, 1 - chances)).sum(axis=0)


def _most_telling_first(cov: Array) -> tuple[list[int], Array]:
    """An order of the terms, and in that order the unit lower triangle L of cov = LDLᵀ.

    Each term explains as much as any can of the variance that those before it have left.
    """
    left = cov + _RIDGE * np.eye(len(cov))
    waiting, order, columns = list(range(len(cov))), [], []
    while waiting:
        explained = np.square(left[waiting]).sum(axis=1) / left.diagonal()[waiting]
        term = waiting.pop(int(np.argmax(explained.round(9))))  # no processor breaks a tie its way
        order.append(term)
        columns.append(left[term] / left[term, term])
        left -= np.outer(columns[-1], left[term])
    return order, np.tril(np.array(columns).T[order])

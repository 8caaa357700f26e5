"""Many Metropolis chains over models, advanced together.

All chains try the same move at the same time, each with its own random number. Whatever the order
of the moves, every chain keeps the posterior, so their errors are uncorrelated.
"""

import numpy as np
from scipy.special import expit

from lecture_code.arrays import Array
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.jumps import Proposal
from lecture_code.selection.moves import Move, Moves, frequencies
from lecture_code.selection.residuals import Refitted, track
from lecture_code.selection.terms import Members

_LAZINESS = 0.05  # some moves are always refused, or equally good models would cycle in step
_MOST_ROUNDING = 1e-3  # in a log weight, on average over the chains
_NO_COLUMNS = np.empty(0, dtype=int)


class Chains:
    """`members` has a row for each term and a column for each chain."""

    def __init__(self, candidates: Candidates, count: int, rng: np.random.Generator) -> None:
        self._candidates, self._rng, self.count = candidates, rng, count
        terms = candidates.terms
        # The starts run from the empty model to the full one, with more of them sparse.
        density = np.linspace(0, 1, count)[:, None] ** 2
        starts = terms.with_parents(rng.random((count, len(terms))) < density)
        self._residuals, self._moves = track(candidates, count), Moves(candidates)
        self._compound: list[Move] = []
        self._frequencies: Array = np.empty(0)
        self.place(starts.T)

    def place(self, members: Members) -> None:
        """Put the chains in these models."""
        self.members = members.copy()
        self._residuals.reset(self.members, np.arange(self.count))
        ssr = self._residuals.propose(_NO_COLUMNS, members)
        self._log_weight = self._candidates.log_weights(members.T, ssr)

    def refresh(self) -> bool:
        """Clear the rounding error that updates have gathered, and say whether it was harmless.

        If it was not, every proposal from now on is fitted afresh.
        """
        updated = self._log_weight
        self.place(self.members)
        harmless = bool(np.abs(updated - self._log_weight).mean() < _MOST_ROUNDING)
        if not harmless:
            self._residuals = Refitted(self._candidates)
        return harmless

    def tune(self, need: Array) -> None:
        """Choose the compound moves, favouring the terms with the greatest need."""
        self._compound = self._moves.compound(self.members.T)
        if self._compound:
            gains = np.array([self._propose(move)[1] for move in self._compound]) - self._log_weight
            acceptance = np.exp(np.minimum(gains, 0)).mean(axis=1)
            self._frequencies = frequencies(self._compound, acceptance, need)

    def scan(self) -> Array:
        """Try each term alone and as many compound moves.

        Returns each term's probability given the others, at the moment when it was tried.
        """
        singles, rng = self._moves.singles, self._rng
        hurdles = np.log1p(-rng.random((len(singles), 2, self.count))) - np.log1p(-_LAZINESS)
        hurdles[hurdles > 0] = np.inf
        if self._compound:
            chosen = rng.choice(len(self._compound), len(singles), p=self._frequencies)
        log_odds = np.empty(self.members.shape)
        for term, single in enumerate(singles):
            sign = np.where(self.members[term], -1.0, 1.0)
            log_odds[term] = sign * self._attempt(single, hurdles[term, 0])
            if self._compound:
                self._attempt(self._compound[chosen[term]], hurdles[term, 1])
        return expit(log_odds)

    def jump(self, proposals: list[Proposal]) -> None:
        """One Metropolis-Hastings step with each of these proposals."""
        candidates, moved = self._candidates, np.zeros(self.count, dtype=bool)
        for proposal in proposals:
            proposed, correction = proposal.propose(self.members, self._rng)
            children, parents = proposed[candidates.terms.edges]
            allowed = (proposed != self.members).any(axis=0) & (children <= parents).all(axis=0)
            chains = np.flatnonzero(allowed)
            models = proposed.T[chains]
            log_weight = candidates.log_weights(models, candidates.ssr(models))
            gain = log_weight - self._log_weight[chains] + correction[chains]
            accepted = gain > np.log1p(-self._rng.random(len(chains)))
            chains = chains[accepted]
            self.members[:, chains] = proposed[:, chains]
            self._log_weight[chains], moved[chains] = log_weight[accepted], True
        self._residuals.reset(self.members, np.flatnonzero(moved))

    def drop(self, loss: Array) -> None:
        """Drop each term in turn where that lowers the log Bayes factor by less than `loss`.

        `loss` has the shape of `members`. Unlike the other moves, this does not keep the posterior.
        """
        log_prior, singles = self._candidates.log_prior, self._moves.singles
        for term in self._rng.permutation(len(singles)).tolist():
            sizes = self.members.sum(axis=0)
            hurdle = log_prior[sizes - 1] - log_prior[sizes] - loss[term]
            hurdle[~self.members[term]] = np.inf
            if np.isfinite(hurdle).any():
                self._attempt(singles[term], hurdle)

    def _attempt(self, move: Move, hurdle: Array) -> Array:
        """One Metropolis step. Returns the gain in log posterior that the move offered."""
        proposed, log_weight = self._propose(move)
        gain = log_weight - self._log_weight
        accepted = gain > hurdle
        chains = accepted.nonzero()[0]
        if chains.size:
            self._residuals.accept(move.columns, chains, proposed)
            self.members[move.terms] ^= accepted
            np.copyto(self._log_weight, log_weight, where=accepted)
        return gain

    def _propose(self, move: Move) -> tuple[Members, Array]:
        proposed = self.members.copy()
        proposed[move.terms] ^= True
        ssr = self._residuals.propose(move.columns, proposed)
        log_weight = self._candidates.log_weights(proposed.T, ssr)
        if move.edges.size:
            children, parents = proposed[move.edges]
            log_weight[(children > parents).any(axis=0)] = -np.inf
        return proposed, log_weight

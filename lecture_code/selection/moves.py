"""The moves of the search. Each toggles a set of terms, so it is its own reverse.

One term gives an addition or a deletion, and two give a swap or a joint entry. Correlated
predictors can hold a chain that changes one term at a time, so sets are drawn from related terms.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from lecture_code.arrays import Array
from lecture_code.numerics import linalg
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.terms import Integers, Members

_MOST_PARTNERS = 3
_GROUP_LEVELS = (0.5, 0.8)
_MOST_COLUMNS = 64


@dataclass(frozen=True, eq=False)
class Move:
    """The terms to toggle, their columns, and the edges to check."""

    terms: Integers
    columns: Integers
    edges: Integers


class Moves:
    """Builds moves, and knows which terms the design relates."""

    def __init__(self, candidates: Candidates) -> None:
        self._terms = terms = candidates.terms
        self._owners = np.repeat(np.arange(-1, len(terms)), [candidates.kept, *terms.widths])
        self._move = cache(self._build)
        self.singles = [self._move(frozenset([term])) for term in range(len(terms))]
        root = candidates.triangle[candidates.kept : -1, candidates.kept : -1]
        # Correlations find a substitute; partial correlations find x₃ ≈ x₁ + x₂.
        self._related = self._sets(self._by_term(root)) | self._sets(
            self._by_term(linalg.invert_triangle(root).T)
        )
        for child, parents in enumerate(terms.parents):
            self._related |= {frozenset([child, parent]) for parent in parents}
            self._related.add(frozenset([child, *parents]))

    def compound(self, states: Members) -> list[Move]:
        """Moves of several terms, some learnt from the chains' states, of shape (chains, terms)."""
        sets = self._related | self._sets(_correlations(states - states.mean(axis=0)))
        moves = (self._move(members) for members in sorted(sets, key=sorted) if len(members) > 1)
        return [move for move in moves if len(move.columns) <= _MOST_COLUMNS]

    def _build(self, members: frozenset[int]) -> Move:
        chosen = np.zeros(len(self._terms) + 1, dtype=bool)  # the last stands for a kept column
        chosen[list(members)] = True
        columns, edges = np.flatnonzero(chosen[self._owners]), self._terms.edges
        touched = edges[:, chosen[edges].any(axis=0)]
        return Move(np.flatnonzero(chosen), columns, touched)

    def _by_term(self, vectors: Array) -> Array:
        """For each two terms, the largest correlation between their vectors."""
        starts = self._terms.widths.cumsum() - self._terms.widths
        return np.maximum.reduceat(np.maximum.reduceat(_correlations(vectors), starts), starts, 1)

    @staticmethod
    def _sets(likeness: Array) -> set[frozenset[int]]:
        """Each term with each of its closest partners, with the closest few, and with its group."""
        sets = set()
        for term, order in enumerate(np.argsort(-likeness, axis=1, kind="stable")):
            partners = order[order != term][:_MOST_PARTNERS].tolist()
            for count, partner in enumerate(partners, start=1):
                sets |= {frozenset([term, partner]), frozenset([term, *partners[:count]])}
            sets |= {frozenset(np.flatnonzero(likeness[term] > x).tolist()) for x in _GROUP_LEVELS}
        return sets


def frequencies(moves: list[Move], acceptance: Array, need: Array) -> Array:
    """How often to try each move. A term's need is shared among its moves that get accepted."""
    promise = np.sqrt(acceptance) + 1e-3
    offered = np.zeros(len(need))
    for move, amount in zip(moves, promise, strict=True):
        offered[move.terms] += amount
    weights = promise * [(need[move.terms] / offered[move.terms]).sum() for move in moves]
    return weights / weights.sum()


def _correlations(vectors: Array) -> Array:
    """Absolute cosines between columns, rounded so that no processor breaks a tie its own way."""
    lengths = linalg.column_norms(vectors)
    unit = vectors / np.where(lengths > 0, lengths, 1)
    return np.abs(unit.T @ unit).round(6)

"""Turning the chains' visits into probabilities, with exact weights wherever they can serve.

A model too rare to be visited can still carry much of a coefficient's variance, if its estimate
lies far off. When the chains keep returning to the same models, those and their neighbours hold
nearly all of the posterior, and are better weighed than counted.
"""

import numpy as np

from lecture_code.arrays import Array
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.visits import Snapshot, Visits, snapshot

_RETURNS = 0.8  # the share of visits that must be to models which other chains have seen
_WAVES = 16
_NEIGHBOURS_A_WAVE = 2**13


def polish(
    candidates: Candidates, snapshots: list[Snapshot], known: Visits
) -> tuple[Visits, Array]:
    """Models, and a probability for each.

    The `known` models and half of the chains choose what to weigh exactly. The other chains tell
    how much of the posterior that is, and stand for the rest.
    """
    visits = np.array(snapshots)
    weighed, witnessed = known.including(visits[:, ::2].ravel()), visits[:, 1::2].ravel()
    if (weighed.find(witnessed) >= 0).mean() < _RETURNS:
        counted = Visits(candidates, snapshots)
        return counted, np.bincount(counted.keys) / visits.size
    weighed = _with_neighbours(candidates, weighed)
    others = witnessed[weighed.find(witnessed) < 0]
    every = weighed.including(others)
    probability = np.bincount(every.find(others), minlength=len(every)) / len(witnessed)
    probability[every.find(weighed.models)] = weighed.shares * (1 - probability.sum())
    return every, probability


def _with_neighbours(candidates: Candidates, known: Visits) -> Visits:
    """Add the models that differ by one term from the heaviest, then from the next heaviest."""
    terms, done = candidates.terms, known.models[:0]
    for _ in range(_WAVES):
        logs = known.log_weights.copy()
        logs[known.find(done)] = -np.inf
        heaviest = np.argsort(-logs.round(6), kind="stable")[: _NEIGHBOURS_A_WAVE // len(terms) + 1]
        done = np.append(done, known.models[heaviest])
        toggled = known.members(heaviest)[:, None] ^ np.eye(len(terms), dtype=bool)
        known = known.including(snapshot(terms.with_parents(toggled.reshape(-1, len(terms))).T))
    return known

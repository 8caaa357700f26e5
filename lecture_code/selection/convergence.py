"""Whether the chains can be believed.

A small standard error is not enough: chains that are all in the wrong place agree with each other.
"""

from dataclasses import dataclass

import numpy as np

from lecture_code.arrays import Array
from lecture_code.selection.visits import Snapshot, Visits

_ALARM = 4.0  # standard errors
_MOST_BETWEEN = 0.3  # the share of a term's variance that may lie between the chains


@dataclass(frozen=True)
class Doubt:
    """A reason not to believe the inclusion probability of one term."""

    term: int
    reason: str


def standard_errors(averages: Array, scans: int) -> Array:
    """The error of each inclusion probability; `averages` has shape (rounds, terms, chains)."""
    chains = averages.shape[2]
    # Models too rare to have been seen leave no spread, yet hold about one visit's worth.
    return np.sqrt(averages.mean(axis=0).var(axis=1, ddof=1) / chains + (scans * chains) ** -2.0)


def imprecise(mcse: Array, tolerance: float) -> Doubt | None:
    """A standard error that is still above the tolerance."""
    reason = f"has a Monte Carlo error of {mcse.max():.2g}, above tolerance={tolerance:g}"
    return _worst(mcse - tolerance, reason)


def stuck_apart(averages: Array, strays: float = 0.1) -> Doubt | None:
    """Chains that keep a term in while others keep it out. Their shares then mean nothing.

    `strays` is added to the number of chains that are expected to differ from the rest.
    """
    by_chain = averages.mean(axis=0)
    mean = by_chain.mean(axis=1)
    allowed = _MOST_BETWEEN * (mean * (1 - mean) + strays / by_chain.shape[1])
    return _worst(by_chain.var(axis=1) - allowed, "differs between chains that are stuck apart")


def drifting(averages: Array, tolerance: float) -> Doubt | None:
    """Chains that all move one way, as when they have found a better group of terms late."""
    early, late = (half.mean(axis=0) for half in np.array_split(averages, 2))
    change = late - early
    allowed = _ALARM * change.std(axis=1, ddof=1) / np.sqrt(change.shape[1]) + tolerance
    return _worst(np.abs(change.mean(axis=1)) - allowed, "is still drifting")


def neglected(known: Visits, witnessed: Snapshot, tolerance: float) -> Doubt | None:
    """Visits that are out of proportion to the exact weights of the models seen.

    `witnessed` has shape (rounds, scans, chains), and had no part in choosing the `known` models.
    Among its visits to those, each term must be in as often as their weights say.
    """
    keys = known.find(witnessed)
    hits = keys >= 0
    if not hits.any():
        return None
    due = known.shares @ known.members(np.arange(len(known)))
    excess = np.array([(known.members(own[own >= 0]) - due).sum(axis=0) for own in keys.T])
    # Few visits can agree by chance, so count no more than one for each chain and round.
    occasions = hits.any(axis=1).sum()
    variance = np.maximum(
        len(excess) * excess.var(axis=0, ddof=1) / hits.sum() ** 2,
        (due * (1 - due) + 1 / occasions) / occasions,
    )
    gap = np.abs(excess.sum(axis=0)) / hits.sum()
    reason = "is at odds with the exact Bayes factors of the models that the search has seen"
    return _worst(gap - np.maximum(_ALARM * np.sqrt(variance), tolerance), reason)


def _worst(excess: Array, reason: str) -> Doubt | None:
    return Doubt(int(np.argmax(excess)), reason) if excess.max() > 0 else None

"""Looking for rival explanations before the search proper.

A group of terms that helps only as a whole is out of reach from below, one term at a time. From
the full model it is in reach, provided that its rivals are dropped before any of its own terms. So
each expedition starts from the full model, and first drops the terms that earlier ones ended with.
"""

import numpy as np

from lecture_code.arrays import Array
from lecture_code.selection.chains import Chains
from lecture_code.selection.terms import Members

_EXPEDITIONS = 3
_WAVES = 3
_SCANS = 2
_MOST_LOSS = 100.0  # in log Bayes factor


def scout(chains: Chains, rng: np.random.Generator) -> Members:
    """Models from as many modes as can be found, a column each. The chains are spread over them."""
    found = np.empty((len(chains.members), 0), dtype=bool)
    for expedition in range(_EXPEDITIONS + 1):
        if expedition:
            _descend(chains, found.mean(axis=1), rng)
        for _ in range(_SCANS):
            chains.scan()
        found = np.hstack([found, chains.members])
    chains.place(_far_apart(found, chains.count))
    return found


def _far_apart(members: Members, count: int) -> Members:
    """Columns of `members`, each as far as possible from those before it. Repeats come last."""
    chosen: list[int] = []
    distance = np.full(members.shape[1], np.inf)
    while len(chosen) < count and distance.any():
        chosen.append(int(np.argmax(distance)))
        distance = np.minimum(distance, (members != members[:, chosen[-1:]]).sum(axis=0))
    return members[:, np.resize(chosen, count)]


def _descend(chains: Chains, usage: Array, rng: np.random.Generator) -> None:
    """Drop terms from the full model in waves, the most used first, each chain in its own way."""
    terms, count = chains.members.shape
    chains.place(np.ones((terms, count), dtype=bool))
    urgency = (usage[:, None] + 0.01) * rng.random((terms, count))
    # Giving up a known explanation may cost something, even with a rival there to take over.
    loss = _MOST_LOSS ** rng.random(count) - 1
    for wave in range(_WAVES):
        due = urgency >= urgency.max(axis=0) * rng.uniform(0.1, 0.5, count) ** (wave + 1)
        chains.drop(np.where(due, loss if not wave else 0, -np.inf))
    chains.drop(np.zeros((terms, count)))

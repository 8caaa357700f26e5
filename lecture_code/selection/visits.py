"""The models that chains have been in, with their exact weights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from lecture_code.arrays import Array
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.terms import Integers, Members

Snapshot = NDArray[np.void]
"""The model of each of some chains, as a string of bits."""

_FEWEST_WITNESSES = 8


def snapshot(members: Members) -> Snapshot:
    """The snapshot of `members`, which has shape (terms, chains)."""
    bits = np.ascontiguousarray(np.packbits(members.T, axis=1))
    return bits.view(f"V{bits.shape[1]}")[:, 0]


class Visits:
    """The distinct models in some snapshots. A key is a position among those.

    `models` holds them, and `keys` has one for each model of each snapshot, in order.
    """

    def __init__(self, candidates: Candidates, snapshots: Sequence[Snapshot]) -> None:
        self._candidates = candidates
        self.models, self.keys = np.unique(np.concatenate(snapshots), return_inverse=True)
        self._log_weights = np.full(len(self), np.nan)

    def __len__(self) -> int:
        return len(self.models)

    def members(self, keys: Integers) -> Members:
        """The terms of the models with these keys."""
        bits = self.models[keys, None].view(np.uint8)
        return np.unpackbits(bits, axis=1, count=len(self._candidates.terms)).astype(bool)

    def find(self, models: Snapshot) -> Integers:
        """The key of each of these models, or −1 if it is not here."""
        keys = np.searchsorted(self.models, models) % len(self)
        return np.where(self.models[keys] == models, keys, -1)

    def including(self, models: Snapshot) -> "Visits":
        """These models and some more. Weights that are known are not computed again."""
        more = Visits(self._candidates, [self.models, models])
        more._log_weights[more.keys[: len(self)]] = self._log_weights
        return more

    @property
    def log_weights(self) -> Array:
        """Each model's log posterior probability, up to a constant, from a fresh fit."""
        if (keys := np.flatnonzero(np.isnan(self._log_weights))).size:
            members, candidates = self.members(keys), self._candidates
            self._log_weights[keys] = candidates.log_weights(members, candidates.ssr(members))
        return self._log_weights

    @property
    def shares(self) -> Array:
        """Each model's probability, given that the model is one of these."""
        return softmax(self.log_weights)

    def log_total(self, chains: int) -> float:
        """The weight of all models, visited or not, by capture and recapture; NaN if unknown.

        Half of the chains mark the models that they visit; the others tell how much mass that is.
        """
        logs, keys = self.log_weights, self.keys.reshape(-1, chains)
        marked = np.unique(keys[:, ::2])
        recaptured = np.isin(keys[:, 1::2], marked)
        if recaptured.any(axis=0).sum() < _FEWEST_WITNESSES:
            return np.nan
        return logsumexp(logs[marked]) - np.log(recaptured.mean())

"""The residual sum of squares of each chain's model, as columns enter and leave."""

import numpy as np
from scipy.linalg import blas

from lecture_code.arrays import EPS, Array
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.terms import Integers, Members

_MOST_CELLS = 2**25
_MOST_LOSS = 1e-5 / EPS  # rounding may grow this much before it shows in a Bayes factor
_FEW_COLUMNS = 10
_MOST_INFLATION = 1e4  # undoing a sweep that was this close to singular leaves errors that compound


class Refitted:
    """Fits each proposal afresh by QR: as accurate as the data allow, but slow.

    `members` has a row for each term and a column for each chain, here and in `Swept`.
    """

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates

    def reset(self, members: Members, chains: Integers) -> None:
        """Start these chains from their models, free of any rounding error so far."""

    def propose(self, columns: Integers, members: Members) -> Array:
        """The SSR of `members`, which differ from the present models in these columns."""
        return self._candidates.ssr(members.T)

    def accept(self, columns: Integers, chains: Integers, members: Members) -> None:
        """Move these chains to their proposals, which are in `members`."""


class Swept(Refitted):
    """Keeps the cross products of the columns and y, swept on each chain's columns.

    A proposal then reads a few entries, and only an accepted one costs O(p²).
    """

    def __init__(self, candidates: Candidates, chains: int) -> None:
        super().__init__(candidates)
        self._products = candidates.triangle.T @ candidates.triangle
        self._swept = np.empty((chains, *self._products.shape))
        self._transposed = [matrix.T for matrix in self._swept]  # BLAS updates these in place
        self._least = candidates.least_ssr

    def reset(self, members: Members, chains: Integers) -> None:
        self._swept[chains] = self._products
        held = self._candidates.columns(members.T[chains])
        sizes = held.sum(axis=1)
        for size in np.unique(sizes[sizes > 0]).tolist():
            columns = np.nonzero(held[sizes == size])[1].reshape(-1, size)
            self._sweep(columns, chains[sizes == size])

    def propose(self, columns: Integers, members: Members) -> Array:
        if len(columns) > _FEW_COLUMNS:
            pivots, with_y = self._swept[:, columns[:, None], columns], self._swept[:, -1, columns]
            fall = np.vecdot(with_y, np.linalg.solve(pivots, with_y[..., None])[..., 0])
            return np.maximum(self._swept[:, -1, -1] - fall, self._least)
        # Gaussian elimination with the chains last, which is quicker for small blocks. A block is
        # positive definite in its entering columns and negative in the others, so no pivot is zero.
        index = np.array([*columns.tolist(), -1])
        block = self._swept.transpose(1, 2, 0)[index[:, None], index]
        for _ in columns:
            block = block[1:, 1:] - block[1:, :1] * (block[0, 1:] / block[0, 0])
        return np.maximum(block[0, 0], self._least)

    def accept(self, columns: Integers, chains: Integers, members: Members) -> None:
        diagonal = self._sweep(columns, chains)
        if diagonal.min(initial=0) < -_MOST_INFLATION:
            self.reset(members, chains[diagonal.min(axis=1) < -_MOST_INFLATION])

    def _sweep(self, columns: Integers, chains: Integers) -> Array:
        """Toggle these columns, which may have a row for each chain, and return their diagonal.

        That is above zero for a column that enters. For one that leaves, it is minus the factor by
        which the others inflated its variance.
        """
        swept, each = self._swept, chains[:, None]
        rows = swept[each, columns]
        block = np.arange(len(chains))[:, None], slice(None), columns
        pivots = rows[block].mT
        inverse = 1 / pivots if columns.shape[-1] == 1 else np.linalg.inv(pivots)
        solved = inverse @ rows
        for chain, left, right in zip(chains.tolist(), rows.mT, solved.mT, strict=True):
            blas.dgemm(-1.0, left, right, 1.0, self._transposed[chain], 0, 1, 1)
        diagonal = pivots.diagonal(axis1=1, axis2=2)
        sign = np.sign(diagonal)[..., None]
        solved[block] = -inverse.mT * sign
        solved *= sign
        swept[each, columns] = swept[each, :, columns] = solved
        return diagonal


def track(candidates: Candidates, chains: int) -> Refitted:
    """Sweep if that fits in memory and is safe: cross products lose twice the digits of a QR."""
    evidence, width = candidates.evidence, candidates.width
    least_noise = evidence.noise(np.array(candidates.least_ssr), 0.0)
    safe = candidates.condition**2 < _MOST_LOSS and 100 * evidence.total < _MOST_LOSS * least_noise
    small = chains * (width + 1) ** 2 <= _MOST_CELLS
    return Swept(candidates, chains) if safe and small else Refitted(candidates)

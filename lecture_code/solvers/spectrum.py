"""One SVD that makes a normal prior and the likelihood diagonal together."""

from functools import cached_property

import numpy as np

from lecture_code.arrays import Array
from lecture_code.numerics import linalg
from lecture_code.priors.normal import NormalParts
from lecture_code.reduction import Reduction
from lecture_code.solvers.flat import FlatPart


class Spectrum:
    """Coordinates θ with β = centre + basis @ θ, in which each θ_j has one observation.

    That is z_j ~ N(s_j θ_j, σ²). The `flat` coordinates come first, with s = 1 and z = 0. The
    others are independent under the prior and have equal variances, and their s falls.
    """

    def __init__(self, reduction: Reduction, parts: NormalParts) -> None:
        self.reduction, self._parts, self.flat = reduction, parts, parts.flat.shape[1]
        self._m0 = parts.m0 * parts.root.any(axis=1)  # a flat prior's mean would only add rounding
        self.whitened = reduction.transformed(self._m0, np.hstack([parts.flat, parts.root]))

    @property
    def undetermined(self) -> Array:
        """The flat directions about which the rows say nothing, as a null space of X."""
        # A flat direction that X sends to zero leaves only rounding, so scale by what cancelled.
        f, norms = self.flat, self.reduction.norms[: self.reduction.p, None]
        loadings = self._parts.flat * np.maximum(norms, 1e-100)
        scales = np.abs(loadings).sum(axis=0)
        return loadings / scales @ linalg.null_space(self.whitened.R[:f, :f], scales)

    @cached_property
    def flat_part(self) -> FlatPart:
        """What identifies the flat directions."""
        origin = np.zeros(self.reduction.p)
        return FlatPart(self.reduction.transformed(origin, self._parts.flat), self.flat)

    @property
    def s(self) -> Array:
        """The singular values, for the coordinates that are not flat."""
        return self._svd[1]

    @property
    def z(self) -> Array:
        """The observations, for the coordinates that are not flat."""
        return self._svd[0].T @ self.whitened.q[self.flat :]

    @property
    def centre(self) -> Array:
        """β at θ = 0."""
        return self._m0 + self._along_flat(self.whitened.q[: self.flat])

    @property
    def basis(self) -> Array:
        """The change in β for each θ_j."""
        f = self.flat
        shrunk = self._parts.root - self._along_flat(self.whitened.R[:f, f:])
        return np.hstack([self._along_flat(np.eye(f)), shrunk @ self._svd[2]])

    def _along_flat(self, coordinates: Array) -> Array:
        triangle = self.whitened.R[: self.flat, : self.flat]
        return self._parts.flat @ linalg.solve_triangle(triangle, coordinates)

    @cached_property
    def _svd(self) -> tuple[Array, Array, Array]:
        return linalg.graded_svd(self.whitened.R[self.flat :, self.flat :])

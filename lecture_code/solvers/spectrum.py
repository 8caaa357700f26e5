"""One SVD that makes a normal prior and the likelihood diagonal together."""

from functools import cached_property

import numpy as np

from lecture_code.arrays import Array
from lecture_code.numerics import linalg
from lecture_code.priors.normal import NormalParts
from lecture_code.reduction import Reduction
from lecture_code.solvers.flat import FlatPart


class Spectrum:
    """Coordinates θ in which each θ_j has one observation, z_j ~ N(s_j θ_j, σ²).

    β = origin + directions @ φ makes the prior a standard one, and `whitened` is the regression on
    φ. Then φ = centre + basis @ θ. The `flat` coordinates come first, with s = 1 and z = 0. The
    others are independent under the prior and have equal variances, and their s falls.
    """

    def __init__(self, reduction: Reduction, parts: NormalParts) -> None:
        self.reduction, self._parts, self.flat = reduction, parts, parts.flat.shape[1]
        self.origin = parts.m0 * ~parts.unshrunk  # where flat, m0 would only add rounding
        self.directions = np.hstack([parts.flat, parts.root])
        self.whitened = reduction.transformed(self.origin, self.directions)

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
        """φ at θ = 0."""
        f = self.flat
        return np.append(self._along_flat(self.whitened.q[:f]), np.zeros(len(self.s)))

    @property
    def basis(self) -> Array:
        """The change in φ for each θ_j."""
        f, right = self.flat, self._svd[2]
        basis = np.zeros_like(self.whitened.R)
        basis[:f] = self._along_flat(np.hstack([np.eye(f), -self.whitened.R[:f, f:] @ right]))
        basis[f:, f:] = right
        return basis

    def _along_flat(self, coordinates: Array) -> Array:
        return linalg.solve_triangle(self.whitened.R[: self.flat, : self.flat], coordinates)

    @cached_property
    def _svd(self) -> tuple[Array, Array, Array]:
        return linalg.graded_svd(self.whitened.R[self.flat :, self.flat :])

"""The prior on σ²."""

import math
from dataclasses import dataclass

import numpy as np

from lecture_code.arrays import Array, as_number

_STIRLING = 1e4  # from this shape on, two terms of Stirling's series give log Γ to rounding


@dataclass(frozen=True, kw_only=True)
class InvGamma:
    """σ² ~ InvGamma(ν₀/2, ν₀σ₀²/2): a guess `sigma0_sq`, worth `nu0` observations.

    With `sigma0_sq=0`, any `nu0` gives the improper power law (σ²)^(−ν₀/2−1). Then `nu0=0` is
    p(σ²) ∝ 1/σ², and `nu0=-1` is flat on σ.
    """

    nu0: float
    sigma0_sq: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "nu0", as_number(self.nu0, "nu0"))
        object.__setattr__(self, "sigma0_sq", as_number(self.sigma0_sq, "sigma0_sq"))
        if self.sigma0_sq < 0:
            raise ValueError(f"sigma0_sq is a variance and cannot be {self.sigma0_sq:g}.")
        if self.nu0 < 0 < self.sigma0_sq:
            raise ValueError(
                f"nu0 counts observations and cannot be {self.nu0:g}. "
                "For an improper power law, set sigma0_sq=0."
            )

    @property
    def squares(self) -> float:
        """ν₀σ₀², the prior's sum of squares."""
        return self.nu0 * self.sigma0_sq

    @property
    def proper(self) -> bool:
        """Whether the prior integrates to one."""
        return self.squares > 0

    def log_density(self, t: Array) -> Array:
        """The log density of t = log σ². A power law has the constant factor one."""
        shape = self.nu0 / 2
        if not self.proper:
            return -shape * t
        # Measured from the peak, as the terms of the usual form cancel when ν₀ is huge.
        if shape < _STIRLING:
            peak = shape * (math.log(shape) - 1) - math.lgamma(shape)
        else:
            peak = math.log(shape / (2 * math.pi)) / 2 - 1 / (12 * shape)
        away = t - math.log(self.sigma0_sq)
        return peak - shape * (away + np.expm1(-away))

    def describe(self) -> str:
        """The prior in words."""
        if self.proper:
            return f"inverse gamma with ν₀ = {self.nu0:.4g} and σ₀² = {self.sigma0_sq:.4g}"
        named = {0.0: "p(σ²) ∝ 1/σ²", -1.0: "flat on σ", -2.0: "flat on σ²"}
        return named.get(self.nu0, f"p(σ²) ∝ (σ²)^{-self.nu0 / 2 - 1:g}")

"""A selection problem, checked and reduced to one small triangle."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from lecture_code.arrays import Array
from lecture_code.model import LinearModel
from lecture_code.names import listing
from lecture_code.numerics import linalg
from lecture_code.priors import GPrior, HyperG, ZellnerSiow
from lecture_code.selection.evidence import Evidence, FixedG, RandomG
from lecture_code.selection.model_priors import ModelPrior
from lecture_code.selection.terms import Integers, Members, Terms
from lecture_code.solvers import solve
from lecture_code.solvers.flat import FlatFirst
from lecture_code.solvers.noise import Noise, posterior_df

SelectionPrior = GPrior | HyperG | ZellnerSiow

_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Fits:
    """Least squares for some models with equally many columns.

    `which` says which models these are, `columns` has shape (models, size), and `factor` holds the
    triangular factor of each model's columns and y.
    """

    which: Integers
    columns: Integers
    factor: Array

    @property
    def size(self) -> int:
        return self.columns.shape[1]

    @property
    def ssr(self) -> Array:
        return np.square(self.factor[:, -1, -1])

    @cached_property
    def root(self) -> Array:
        """For each model, a matrix F with FFᵀ = (XᵀX)⁻¹."""
        return np.linalg.inv(self.factor[:, :-1, :-1])

    @cached_property
    def estimate(self) -> Array:
        """θ̂ for each model. Solving keeps the fitted values right; `root` times q would not."""
        return np.linalg.solve(self.factor[:, :-1, :-1], self.factor[:, :-1, -1:])[..., 0]

    def project(self, loadings: Array) -> tuple[Array, Array]:
        """For each model and each column l of `loadings`: lᵀθ̂, and its variance over σ²."""
        held = loadings[self.columns]
        whitened = self.root.mT @ held
        estimates = (self.estimate[:, None] @ held)[:, 0]
        return estimates, np.einsum("mkr,mkr->mr", whitened, whitened)


class Candidates:
    """The models to choose among, with the flat columns projected out.

    `triangle` is the factor of the other columns, each scaled to length one, and of y. With θ for
    their coefficients and ε standard normal, β = centre + basis @ θ + σ flat_basis @ ε. The first
    `kept` columns are in every model, and the columns of the terms follow in order.
    """

    def __init__(
        self, model: LinearModel, prior: SelectionPrior, model_prior: ModelPrior, sigma2: Noise
    ) -> None:
        self.model, self.prior, self.model_prior = model, prior, model_prior
        flat = _flat_columns(model, prior)
        _require_independent(model, flat)
        # Under flat=(), a constant is shrunk like any column, but it is no predictor to choose.
        kept = [] if flat else _constant_columns(model)
        self.kept, self.terms = len(kept), Terms.of(model, flat + kept)
        if not self.terms:
            raise ValueError(
                "There is nothing to select: every column is flat or constant, and so in every "
                "model. Add predictors, or list fewer columns in flat."
            )
        self.fixed = tuple(model.names[j] for j in flat + kept)
        self.order = kept + [j for columns in self.terms.columns for j in columns]
        self.log_prior = model_prior.log_probabilities(len(self.terms))
        self._counts = np.stack([np.ones(len(self.terms)), self.terms.widths], dtype=np.float32)

        split = FlatFirst(
            model.reduction.with_columns(flat + self.order), len(flat), flat + self.order
        )
        solve(model, prior, sigma2)  # what `fit` refuses for the full model cannot be weighed
        self._reduce(split)
        self.evidence = self._evidence(split, sigma2)

    @property
    def width(self) -> int:
        """The number of columns that are not flat."""
        return len(self.order)

    @property
    def least_ssr(self) -> float:
        """The SSR of the model with every term."""
        return float(self.triangle[-1, -1] ** 2)

    @property
    def condition(self) -> float:
        """About the condition number of the columns that are not flat."""
        # LAPACK's is in the 1-norm, which overstates it by about the root of the width.
        return 1 / lapack.dtrcon(self.triangle[:-1, :-1])[0] / np.sqrt(self.width)

    def columns(self, members: Members) -> Members:
        """For each model, which columns of the triangle it holds."""
        kept = np.ones((len(members), self.kept), dtype=bool)
        return np.hstack([kept, members.repeat(self.terms.widths, axis=1)])

    def fits(self, members: Members, rows: int = 0) -> Iterator[Fits]:
        """Fit these models, in batches that stay small even when applied to so many rows."""
        held = self.columns(members)
        sizes = held.sum(axis=1)
        by_column = np.ascontiguousarray(self.triangle.T)
        for size in np.unique(sizes).tolist():
            alike = np.flatnonzero(sizes == size)
            batch = max(1, _CELLS_AT_ONCE // ((size + 1) * max(self.width, rows)))
            for start in range(0, len(alike), batch):
                which = alike[start : start + batch]
                columns = np.nonzero(held[which])[1].reshape(len(which), size)
                with_y = np.column_stack([columns, np.full(len(which), self.width)])
                factor = linalg.triangular_factor(by_column[with_y].mT)
                # LAPACK leaves the signs free, and seeded draws depend on them.
                factor *= np.copysign(1, factor.diagonal(axis1=1, axis2=2))[..., None]
                yield Fits(which, columns, factor)

    def ssr(self, members: Members) -> Array:
        """The residual sum of squares of each model."""
        ssr = np.empty(len(members))
        for fits in self.fits(members):
            ssr[fits.which] = fits.ssr
        return ssr

    def log_bf(self, members: Members) -> Array:
        """Each model's log Bayes factor, up to a constant that all share."""
        return self.evidence.log_bf(self.kept + members @ self.terms.widths, self.ssr(members))

    def log_weights(self, members: Members, ssr: Array) -> Array:
        """The log posterior probability, up to a constant, of models with these residual sums."""
        terms, sizes = (self._counts @ members.T.astype(np.float32)).astype(np.intp)
        return self.evidence.log_bf(self.kept + sizes, ssr) + self.log_prior[terms]

    def _reduce(self, split: FlatFirst) -> None:
        count, p = split.count, self.model.p
        R, q = split.reduction.R, split.reduction.q
        lengths = linalg.column_norms(R[count:, count:])
        self.triangle = split.reduction.triangle[count : p + 1, count : p + 1] / np.append(
            lengths, 1
        )

        def along_flat(coordinates: Array) -> Array:
            solved = linalg.solve_triangle(R[:count, :count], coordinates)
            return split.restore(np.pad(solved, ((0, p - count), (0, 0))))

        own = split.restore(np.eye(p)[:, count:])
        self.basis = (own - along_flat(R[:count, count:])) / lengths
        self.flat_basis = along_flat(np.eye(count))
        self.centre = along_flat(q[:count, None])[:, 0]

    def _evidence(self, split: FlatFirst, sigma2: Noise) -> Evidence:
        model, prior = self.model, self.prior
        shared = sigma2, posterior_df(sigma2, model.n, split.count), split.part.ssr, self.least_ssr
        if isinstance(prior, GPrior):
            return FixedG(*shared, prior.value(model.n))
        return RandomG(*shared, prior=prior, n=model.n, columns=self.width)


def _flat_columns(model: LinearModel, prior: SelectionPrior) -> list[int]:
    flat = prior.flat_columns(model)
    if prior.flat != () and not (flat and model.reduction.with_columns(flat).spans_constant):
        cause = (
            f"The flat columns, {listing([model.names[j] for j in flat])}, do not span a constant"
            if flat
            else "The model has no intercept"
        )
        raise ValueError(
            f"{cause}, so a predictor could be selected just for carrying the mean of y. Give the "
            "model an intercept or a column of ones and list it in the prior's flat, or pass "
            "flat=() if y and X are already centred."
        )
    return flat


def _constant_columns(model: LinearModel) -> list[int]:
    reduction = model.reduction
    if not reduction.spans_constant:
        return []
    return [j for j in range(model.p) if reduction.with_columns([j]).spans_constant]


def _require_independent(model: LinearModel, flat: list[int]) -> None:
    """Raise unless every model has a g-prior, which takes independent columns."""
    if model.p > model.n:
        raise ValueError(
            f"The model has {model.p} columns and only {model.n} rows, so the larger models have "
            "no g-prior. Select among fewer columns, or keep them all and use fit with Ridge."
        )
    null_space = model.reduction.null_space
    if not null_space.size:
        return
    constants = _constant_columns(model)
    level = (flat or constants)[:1]
    if extra := [model.names[j] for j in constants if j not in flat + level]:
        raise ValueError(
            f"{listing(extra)} {'is' if len(extra) == 1 else 'are'} constant in the rows used, so "
            "the data cannot weigh it as a predictor. Drop it from the model."
        )
    model.require_independent(null_space, "a model that holds them all has no g-prior")

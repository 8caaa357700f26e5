"""The result of `select`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lecture_code.arrays import Array, Seed, as_count, read_only, require_memory, tail_probability
from lecture_code.display import Displayed
from lecture_code.draws import Draws, require_room
from lecture_code.names import listing
from lecture_code.selection.conditional import Components, draw
from lecture_code.selection.weights import Weights
from lecture_code.solvers.noise import describe_noise
from lecture_code.solvers.solution import mask_moments
from lecture_code.tables import coefficient_table, prediction_table

if TYPE_CHECKING:
    from pandas import DataFrame, Series


class ModelAverage(Displayed):
    """The posterior over models, and of β averaged over them; from `select`.

    A coefficient is zero in the models that leave its term out. Arrays are in the order of
    `model.names`. After enumeration, probabilities, means, sds and draws are exact. After a search,
    everything but the Bayes factors carries Monte Carlo error.

    Intervals come from at most 4,096 weighted pairs of a model and a value of g. If the posterior
    is spread over more, a stratified sample stands for the lighter ones, and each tail of a 95%
    interval holds 2.5% to within about 0.1 points.
    """

    def __init__(self, weights: Weights) -> None:
        self._weights, self._candidates = weights, weights.candidates
        self.model = weights.candidates.model
        self.prior, self.model_prior = weights.candidates.prior, weights.candidates.model_prior

    @property
    def method(self) -> str:
        """How the models were weighed, which is "enumerate" or "search"."""
        return self._weights.method

    @property
    def count(self) -> int:
        """How many different models were weighed. A search counts those that it kept."""
        return self._weights.count

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the coefficients."""
        return self.model.names

    @property
    def inclusion(self) -> "Series[float]":
        """The posterior probability that each term is in the model. Flat terms are left out."""
        return self._by_term(self._weights.inclusion, "inclusion")

    @property
    def inclusion_mcse(self) -> "Series[float]":
        """The Monte Carlo standard error of each inclusion probability; zero after enumeration."""
        return self._by_term(self._weights.mcse, "mcse")

    @property
    def median_model(self) -> tuple[str, ...]:
        """The terms whose inclusion probability is at least one half."""
        terms = self._candidates.terms
        return terms.label(terms.with_parents(self._weights.inclusion >= 0.5))

    @property
    def mean(self) -> Array:
        """The averaged posterior mean of β."""
        return self._moments[0]

    @property
    def sd(self) -> Array:
        """The averaged posterior sd of each coefficient, with the spread between models."""
        return np.sqrt(self._moments[1])

    def top(self, count: int = 5) -> "DataFrame":
        """The most probable models, best first: terms (a tuple of names), log_bf and probability.

        The Bayes factor is against the model with no terms. A search lists only models that it
        has seen, and estimates the factor that their probabilities have in common. They are NaN if
        the posterior is so diffuse that the chains hardly ever meet in a model.
        """
        import pandas as pd

        count, candidates = min(as_count(count, "count"), self.count), self._candidates
        require_memory(8.0 * count * (candidates.width + 8), f"{count:,} models", "Ask for fewer.")
        keys, probability = self._weights.top(count)
        members = self._weights.members(keys)
        log_bf = candidates.log_bf(np.vstack([np.zeros_like(members[0]), members]))
        terms = [candidates.terms.label(model) for model in members]
        columns = {"terms": terms, "log_bf": log_bf[1:] - log_bf[0], "probability": probability}
        return pd.DataFrame(columns)

    def interval(self, level: float = 0.95) -> Array:
        """The central credible interval of each coefficient; shape (p, 2).

        A coefficient is exactly zero with positive probability. So an end can be exactly zero, and
        the interval then holds more than `level`.
        """
        tail, rows = tail_probability(level), np.eye(self.model.p)
        return self._components.intervals(rows, tail, slab=self._column_inclusion)

    def summary(self, level: float = 0.95) -> "DataFrame":
        """A row for each coefficient: mean, sd, lower, upper, and the inclusion of its term."""
        table = coefficient_table(self.names, self.mean, self.sd, self.interval(level))
        return table.assign(inclusion=self._column_inclusion)

    def predict(self, new: Any, level: float = 0.95) -> "DataFrame":
        """As `Posterior.predict`, averaged over the models.

        The intervals take about a millisecond a row. For the means alone,
        `model.matrix(new) @ mean` is immediate.
        """
        tail, rows = tail_probability(level), self.model.matrix(new)
        complete = ~np.isnan(rows).any(axis=1)
        values = np.full((len(rows), 5), np.nan)
        values[complete, 0] = rows[complete] @ self.mean
        values[complete, 1:] = self._components.intervals(rows[complete], tail, observed=True)
        return prediction_table(values, new)

    def sample(self, draws: int = 10_000, rng: Seed = None) -> Draws:
        """Independent draws of β and σ², each from a model drawn by its probability.

        After a search they come from the models seen, so more draws do not lessen its error.
        """
        size, df = as_count(draws, "draws"), self._candidates.evidence.df
        require_room(2 * size, self.model.p)
        beta, sigma2 = draw(self._weights, size, np.random.default_rng(rng))
        tails = np.append(np.full(self.model.p, df), df / 2)
        return Draws(self.model, beta[None], sigma2[None], tails=tails)

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        candidates, moments = self._candidates, self._weights.moments
        mean = candidates.centre + moments.mean
        variance = moments.variance + moments.noise * np.square(candidates.flat_basis).sum(axis=1)
        masked = mask_moments(mean, variance, np.array(candidates.evidence.df))
        return read_only(masked[0]), read_only(masked[1])

    @cached_property
    def _components(self) -> Components:
        return Components(self._weights)

    @property
    def _column_inclusion(self) -> Array:
        candidates, inclusion = self._candidates, np.ones(self.model.p)
        by_column = self._weights.inclusion.repeat(candidates.terms.widths)
        inclusion[candidates.order[candidates.kept :]] = by_column
        return inclusion

    def _by_term(self, values: Array, name: str) -> "Series[float]":
        import pandas as pd

        terms = self._candidates.terms
        return pd.Series(values[terms.shown], [terms.names[i] for i in terms.shown], name=name)

    def _report(self) -> tuple[list[str], "DataFrame"]:
        candidates, design = self._candidates, self.model.design
        on_sigma2 = describe_noise(candidates.evidence.sigma2)
        needs = "; interactions and powers need their lower terms"
        hierarchy = needs if candidates.terms.edges.size else ""
        lines = [
            f"{self._weights.describe()}, with 95% intervals",
            f"{f'{design.formula}: ' if design else ''}{self.model.describe()}.",
            f"Prior on β: {self.prior.describe(self.model)}. σ²: {on_sigma2}.",
            f"Prior on models: {self.model_prior.describe()}{hierarchy}.",
        ]
        if candidates.kept:
            lines.append(f"{listing(candidates.fixed)} is constant, and so in every model.")
        if self.method == "search":
            error = self._weights.mcse.max()
            lines.append(f"Inclusion probabilities have Monte Carlo errors of up to {error:.2g}.")
        return lines, self.summary()

"""The posterior over models, however it was found, and ways to pick models from it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from lecture_code.arrays import Array
from lecture_code.selection.candidates import Candidates
from lecture_code.selection.terms import Integers, Members

# A distribution too long to hold at once: distinct keys with their probabilities.
Blocks = Iterable[tuple[Integers, Array]]

_NEGLIGIBLE = 1e-10
_GOLDEN = (np.sqrt(5) - 1) / 2


@dataclass(frozen=True, eq=False)
class Moments:
    """Averaged over models: the mean and variance of each entry of basis @ θ, and σ²'s mean."""

    mean: Array
    variance: Array
    noise: float


class Weights(ABC):
    """The posterior probabilities of the models. A key is a whole number that names a model."""

    method: str
    candidates: Candidates
    progress: bool
    inclusion: Array
    mcse: Array

    @property
    @abstractmethod
    def count(self) -> int:
        """How many different models were weighed."""

    @property
    @abstractmethod
    def moments(self) -> Moments:
        """The averaged moments."""

    @abstractmethod
    def blocks(self) -> Iterator[tuple[Integers, Array]]:
        """Every model's key and probability, always in the same order."""

    @abstractmethod
    def members(self, keys: Integers) -> Members:
        """The terms of the models with these keys."""

    @abstractmethod
    def top(self, count: int) -> tuple[Integers, Array]:
        """The keys and probabilities of the most probable models, best first."""

    @abstractmethod
    def describe(self) -> str:
        """How the models were weighed, in words."""


def largest(blocks: Blocks, count: int) -> tuple[Integers, Array]:
    """The keys with the largest values, and those values, in descending order."""
    keys, values = np.empty(0, dtype=np.int64), np.empty(0)
    for new_keys, new_values in blocks:
        better = new_values > values.min() if len(values) == count else slice(None)
        keys, values = np.append(keys, new_keys[better]), np.append(values, new_values[better])
        if len(values) > count:
            best = np.argpartition(-values, count - 1)[:count]
            keys, values = keys[best], values[best]
    order = np.lexsort((keys, -values))
    return keys[order], values[order]


def pick(blocks: Blocks, points: Array) -> Integers:
    """The key at each of some ascending points of the cumulative probability."""
    picked, done, below, last = np.empty(len(points), dtype=np.int64), 0, 0.0, 0
    for keys, probability in blocks:
        cumulative = below + probability.cumsum()
        if cumulative[-1] > below:
            below, last = cumulative[-1], keys[np.argmax(cumulative)]
            end = int(np.searchsorted(points, below))
            picked[done:end] = keys[np.searchsorted(cumulative, points[done:end], side="right")]
            done = end
    picked[done:] = last  # rounding can leave the total a little short
    return picked


def thin(blocks: Callable[[], Blocks], count: int) -> tuple[Integers, Array]:
    """At most `count` keys with weights, to stand for the whole distribution.

    Heavy keys keep their own probabilities. The others are cut into strata of equal mass, at most
    1/count each, and one key stands for each stratum.
    """
    keys, probability = largest(blocks(), count)
    left = 1 - np.append(0, probability.cumsum())
    if left[-1] < _NEGLIGIBLE:
        needed = int(np.argmax(left < _NEGLIGIBLE))
        return keys[:needed], probability[:needed] / probability[:needed].sum()
    heavy = int(np.argmax(probability * np.arange(count, 0, -1) < left[:-1]))
    strata = np.arange(count - heavy)
    share = left[heavy] / len(strata)

    def light() -> Blocks:
        for some, values in blocks():
            values, near = values.copy(), np.flatnonzero(values >= probability[heavy])
            values[near[np.isin(some[near], keys[:heavy])]] = 0
            yield some, values

    # An even spacing could fall in step with the pattern in which the keys come.
    picked = pick(light(), share * (strata + (0.5 + strata * _GOLDEN) % 1))
    others, times = np.unique(picked, return_counts=True)
    return np.append(keys[:heavy], others), np.append(probability[:heavy], share * times)

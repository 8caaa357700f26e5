"""Designs in which separate groups of terms each explain the same signal.

A chain that changes a few terms at a time cannot pass from one group to another.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

import lecture_code as lc
from lecture_code.arrays import Array

Group = tuple[Callable[[Array, int, Generator], Array], int]
"""How to make the columns of a group, and its size."""


def hidden_sum(signal: Array, size: int, rng: Generator) -> Array:
    """Parts and their total, which carry the signal only when all of them are in."""
    columns = rng.normal(size=(len(signal), size))
    columns[:, -1] = columns[:, :-1].sum(axis=1) + 0.05 * signal
    columns += 3e-6 * rng.normal(size=columns.shape)  # or two such groups would be dependent
    return columns


def items(signal: Array, size: int, rng: Generator, copies: int = 1) -> Array:
    """Columns that add up to the signal, each measured `copies` times."""
    columns = rng.normal(size=(len(signal), size))
    columns += (signal / size**0.5 - columns.mean(axis=1))[:, None]
    return np.tile(columns, copies) + 0.003 * rng.normal(size=(len(signal), size * copies))


_TWICE, _THRICE = partial(items, copies=2), partial(items, copies=3)

# For each signal, the groups that explain it. Sizes and copies leave the rivals close in weight.
FAMILY: dict[str, list[list[Group]]] = {
    "a sum against repeated items": [[(hidden_sum, 6), (_TWICE, 7)]],
    "a sum against items in triplicate": [[(hidden_sum, 4), (_THRICE, 5)]],
    "two sums": [[(hidden_sum, 9), (hidden_sum, 9)]],
    "three rivals": [[(hidden_sum, 6), (items, 6), (hidden_sum, 6)]],
    "two lots of repeated items": [[(_TWICE, 5), (_TWICE, 5)]],
    "two contests": [[(hidden_sum, 4), (items, 4)], [(_TWICE, 4), (hidden_sum, 4)]],
}


def rivals(contests: list[list[Group]], seed: int, n: int = 5000) -> lc.LinearModel:
    """A model with these groups and a term on the edge of detection, all in a random order."""
    rng = np.random.default_rng(seed)
    others = rng.normal(size=(n, 1))
    columns: list[Array] = [others]
    y = rng.normal(size=n) + others[:, 0] * 3 / n**0.5
    for groups in contests:
        signal = rng.normal(size=n)
        columns += [make(signal, size, rng) for make, size in groups]
        y += 5 * signal
    return lc.LinearModel(np.column_stack([np.ones(n), rng.permutation(np.hstack(columns), 1)]), y)

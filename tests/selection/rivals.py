"""Designs in which separate groups of terms each explain the same signal.

A chain that changes a few terms at a time cannot pass from one group to another.
"""

import numpy as np

import lecture_code as lc


def hidden_sum(signal, size, rng):
    """Parts and their total, which carry the signal only when all of them are in."""
    columns = rng.normal(size=(len(signal), size))
    columns[:, -1] = columns[:, :-1].sum(axis=1) + 0.05 * signal
    columns += 3e-6 * rng.normal(size=columns.shape)  # or two such groups would be dependent
    return columns


def items(signal, size, rng, copies=1):
    """Columns that add up to the signal, each measured `copies` times."""
    columns = rng.normal(size=(len(signal), size))
    columns += (signal / size**0.5 - columns.mean(axis=1))[:, None]
    return np.tile(columns, copies) + 0.003 * rng.normal(size=(len(signal), size * copies))


def repeated(copies):
    return lambda signal, size, rng: items(signal, size, rng, copies)


# For each signal, the groups that explain it. Sizes and copies leave the rivals close in weight.
FAMILY = {
    "a sum against repeated items": [[(hidden_sum, 6), (repeated(2), 7)]],
    "a sum against items in triplicate": [[(hidden_sum, 4), (repeated(3), 5)]],
    "two sums": [[(hidden_sum, 9), (hidden_sum, 9)]],
    "three rivals": [[(hidden_sum, 6), (items, 6), (hidden_sum, 6)]],
    "two lots of repeated items": [[(repeated(2), 5), (repeated(2), 5)]],
    "two contests": [[(hidden_sum, 4), (items, 4)], [(repeated(2), 4), (hidden_sum, 4)]],
}


def rivals(contests, seed, n=5000, bystanders=1):
    """A model whose columns are shuffled. Bystanders have effects on the edge of detection."""
    rng = np.random.default_rng(seed)
    others = rng.normal(size=(n, bystanders))
    columns, y = [others], rng.normal(size=n) + others.sum(axis=1) * 3 / n**0.5
    for groups in contests:
        signal = rng.normal(size=n)
        columns += [make(signal, size, rng) for make, size in groups]
        y += 5 * signal
    return lc.LinearModel(np.column_stack([np.ones(n), rng.permutation(np.hstack(columns), 1)]), y)

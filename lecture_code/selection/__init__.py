"""Choosing variables and averaging over models, under a g-prior.

`terms` says what may enter a model, and `candidates` checks and reduces the problem. `evidence`
turns a model's size and residual sum of squares into its Bayes factor. `tree` weighs every model
and `search` runs Markov chains over them; either is a `weights.Weights`, from which `average`
makes the result.

In a search, `scouting` finds rival groups of terms, `run` advances the `chains` by small `moves`
and by `jumps` between those groups, and `convergence` says whether to believe them.
"""

from lecture_code.selection.average import ModelAverage
from lecture_code.selection.entry import select
from lecture_code.selection.model_priors import Bernoulli, BetaBinomial

__all__ = ["Bernoulli", "BetaBinomial", "ModelAverage", "select"]

"""Comparing two fits of the same data."""

from lecture_code.posterior import Posterior
from lecture_code.solvers.noise import is_improper


def log_bayes_factor(post_a: Posterior, post_b: Posterior) -> float:
    """log p(y | a) − log p(y | b); above zero, the data favour a.

    An improper prior has an arbitrary constant, which cancels only if both fits share it. So they
    need the same y, flat columns that span the same space, and the same power law on σ², if any.
    """
    for name, post in (("post_a", post_a), ("post_b", post_b)):
        if not isinstance(post, Posterior):
            raise ValueError(f"{name} must be a result of fit, not {type(post).__name__}.")
        post.require_fixed_prior()
    a, b = post_a.model, post_b.model
    if a.fingerprint != b.fingerprint:
        raise ValueError(
            f"post_a ({a.describe()}) and post_b ({b.describe()}) do not have the same y. Fit both "
            "to the same response and rows, in the same order; drop rows with missing values first."
        )
    if _power_law(post_a) != _power_law(post_b):
        raise ValueError(
            "post_a and post_b do not share their improper prior on σ², so its constant does not "
            "cancel. Give both the same sigma2, or both a proper one."
        )
    if not post_a.solution.flat.same_space(post_b.solution.flat):
        raise ValueError(
            "post_a and post_b have improper flat priors on different columns, so the constants "
            "do not cancel. Give the columns in which they differ a proper prior, such as "
            "ZellnerSiow()."
        )
    return post_a.solution.log_evidence - post_b.solution.log_evidence


def _power_law(post: Posterior) -> float | None:
    noise = post.sigma2_prior
    return noise.nu0 if is_improper(noise) else None

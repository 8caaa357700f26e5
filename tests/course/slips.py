"""For each question that runs in the page, the text of its solution and of a usual slip."""

from lecture_code.course.marking import EXPECTED, read_keys
from lecture_code.course.sets import find
from lecture_code.course.solutions import Solutions
from tests.course.notebooks import ROOT

SLIPS = {
    "three_lines": ("np.ones(len(x)), group == 1", "group == 0, group == 1"),
    "completed_square": ("- mn.T", "+ mn.T"),
    "update_one": ("np.outer(x, x)", "x @ x"),
    "draw_beta": ("C.T, z", "C, z"),
    "imaginary_rows": ("np.sqrt(sigma2) / sd", "sigma2 / sd**2"),
    "twin_columns": ("t / (2 * s + alpha)", "t / (s + alpha)"),
    "ridge_sampling": ("-alpha * B", "alpha * B"),
    "noise_update": ("b / (a - 1)", "b / a"),
    "replicate_noise": ("k @ (y - X @ beta) ** 2", "np.sum((y - X @ beta) ** 2)"),
    "settled_guess": ("SSR_min + p * sigma2", "SSR_min"),
    "mended_sweep": ("b / rng.gamma(", "1 / b / rng.gamma("),
    "ridge_conditional": ("n + p)", "n)"),
    "ridge_sweep": ("p - 1) / 2", "p) / 2"),
    "split_rhat": ("np.sqrt(((N", "(((N"),
    "borrowed_guess": ("peeked = 1", "peeked = claimed"),
    "recoding_matrix": ("np.column_stack", "np.vstack"),
    "recoded_mle": ("estimate = H.I", "estimate = H"),
    "recoded_posterior": ("cov = g * sigma2 / (g + 1) * (X.T * X).I", "cov = H * Ln_tilde.I * H.T"),
    "recentred_ssr": ("y - X * m0", "y"),
    "future_draws": (" + sigma * rng.standard_normal((T, len(X_new)))", ""),
    "prior_forecast": ("nu0 * sigma0_sq / (nu0 - 2)", "sigma0_sq"),
    "lowest_residual": ("/ (n - p)", "/ n"),
    "factor_from_z": (" / sp.sqrt(1 + g)", ""),
    "pooled_doubt": (" + disagreement", ""),
}


def set_of(question_id):
    return find(question_id)[0]


def right(question_id):
    return Solutions(ROOT / "solutions", set_of(question_id)).text(question_id)


def wrong(question_id):
    old, new = SLIPS[question_id]
    assert old in right(question_id)
    return right(question_id).replace(old, new)


def named_hints(question_id):
    key = read_keys(EXPECTED / f"{set_of(question_id)}.json")[question_id]
    return [f"✗ {question_id}: not yet. {hint}" for hint, _ in key.mistakes]

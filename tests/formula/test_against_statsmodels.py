"""With the default prior, the posterior's intervals are the classical ones.

statsmodels reads the formula and drops the rows on its own, so this tests those steps too.
"""

from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import lecture_code as lc


def bundled(name):
    return getattr(sm.datasets, name).load_pandas().data


def fertility():
    data = bundled("fertility").rename(columns=lambda name: f"in{name}" if name.isdigit() else name)
    return data.assign(band=pd.cut(data.in1960, [0, 4, 6, 10], labels=["low", "mid", "high"]))


def co2():
    data = bundled("co2")
    return data.assign(month=data.index.month, years=(data.index - data.index[0]).days / 365.25)


def pigs():
    return pd.read_csv(files("statsmodels") / "regression/tests/results/dietox.csv")


# The data, the formula, and how many rows miss a value that it uses.
STUDIES = {
    "penguins": (
        lambda: lc.datasets.load("penguins"),
        "body_mass_g ~ species * sex + bill_length_mm",
        11,
    ),
    "pbc": (
        lambda: lc.datasets.load("pbc"),
        "np.log(bili) ~ C(stage) + sex + age + np.log(chol) + C(trt)",
        134,
    ),
    "fertility": (fertility, "in2010 ~ band * in1990", 25),
    "co2": (co2, "co2 ~ years + I(years**2) + C(month)", 59),
    "pigs": (pigs, "Weight ~ Feed + Time * C(Cu) + C(Evit)", 72),
    "birthwt": (
        lambda: lc.datasets.load("birthwt"),
        "bwt ~ age + C(race) * smoke + np.log(lwt)",
        0,
    ),
}


@pytest.mark.parametrize("level", [0.95, 0.5])
@pytest.mark.parametrize("study", STUDIES)
def test_coefficients_and_both_kinds_of_interval(study, level):
    load, formula, dropped = STUDIES[study]
    data = load()
    post, theirs = lc.fit(lc.LinearModel.from_formula(formula, data)), smf.ols(formula, data).fit()
    assert (post.model.n, post.model.dropped) == (theirs.nobs, dropped)

    # The two order their columns differently, and spell powers with and without spaces.
    # statsmodels also writes a whole-number level as 2.0 if its column has a gap.
    names = [name.replace(" ", "").replace(".0]", "]") for name in theirs.params.index]
    order = [names.index(name.replace(" ", "")) for name in post.names]
    assert len(order) == len(names)
    np.testing.assert_allclose(post.mean, theirs.params.iloc[order], rtol=1e-9)
    np.testing.assert_allclose(
        post.interval(level), theirs.conf_int(1 - level).iloc[order], rtol=1e-9
    )

    ours = post.predict(data, level=level)
    complete = data[list(post.model.design.predictors)].notna().all(axis=1)
    expected = theirs.get_prediction(data[complete]).summary_frame(alpha=1 - level)
    np.testing.assert_allclose(ours[complete], expected.drop(columns="mean_se"), rtol=1e-9)
    assert ours[~complete].isna().all(axis=None)

"""The names of levels do not depend on how a missing value made pandas store them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecture_code as lc
from tests.formula.small import design, table

DATA = pd.DataFrame({"stage": [1, 2, 3] * 8, "y": np.random.default_rng(0).normal(size=24)})
STORED = {
    "float": lambda stage: stage,
    "float32": lambda stage: stage.astype("float32"),
    "nullable": lambda stage: stage.astype("Int64"),
    "objects": lambda stage: stage.astype(object),
    "category": lambda stage: stage.astype("category"),
}


def model(right, data):
    return lc.LinearModel.from_formula(f"y ~ {right}", data)


@pytest.mark.parametrize("stored", STORED)
@pytest.mark.parametrize(
    "right",
    [
        "C(stage)",
        "0 + C(stage)",
        "C(stage, Treatment(2))",
        "C(stage, Sum)",
        "C(stage, levels=[3, 1, 2])",
        "C(stage, levels=[3.0, 1.0, 2.0])",
        "C(stage.isin([1]))",
        "C(np.minimum(stage.astype(float), 2))",
    ],
)
def test_a_gap_changes_no_name_and_the_parts_merge(right, stored):
    gappy = DATA.assign(stage=STORED[stored](DATA.stage.mask(DATA.index == 23)))
    whole = model(right, DATA[:23])
    assert model(right, gappy).names == whole.names
    assert not any(name.endswith(".0]") for name in whole.names)
    merged = lc.LinearModel.merge([model(right, gappy[12:]), model(right, DATA[:12])])
    prior = lc.Normal.from_sd({whole.names[-1]: (1, 0.1)})
    for new in ({"stage": [2, 3]}, {"stage": [2.0, 3.0]}):
        assert_allclose(lc.fit(merged, prior).predict(new), lc.fit(whole, prior).predict(new))


def test_the_stages_of_pbc():
    made = design("protime ~ C(stage)", lc.datasets.load("pbc"))
    assert made.names[1:] == ("C(stage)[T.2]", "C(stage)[T.3]", "C(stage)[T.4]")


@pytest.mark.parametrize("dtype", ["boolean", object])
@pytest.mark.parametrize(("right", "name"), [("flag", "flag"), ("C(flag)", "C(flag)[T.True]")])
def test_a_gap_in_a_boolean(right, name, dtype):
    data = DATA.assign(flag=DATA.stage == 1)
    gappy = data.assign(flag=data.flag.astype(dtype).mask(data.index == 23))
    merged = lc.LinearModel.merge([model(right, data[:12]), model(right, gappy[12:])])
    assert merged.names == ("Intercept", name)
    assert_allclose(merged.mle, model(right, data[:23]).mle)


def test_levels_that_are_not_all_whole_stay_floats():
    made = design("y ~ C(dose)", table(dose=[0.5, 1, 2] * 2))
    assert made.names[1:] == ("C(dose)[T.1.0]", "C(dose)[T.2.0]")

"""Columns are found by their labels, whatever type those have."""

import pickle
import timeit

import numpy as np
import pandas as pd
import pytest

import lecture_code as lc
from lecture_code import plots
from tests.examples import assert_close, regression

X, Y = regression(30, 3)
PLAIN = lc.fit(lc.LinearModel(X, Y))
FITTED = X @ PLAIN.mean
LABELS = {
    "text": ["one", "a", "b"],
    "years": [2018, 2019, 2020],
    "floats": [400.0, 400.5, 401.0],
    "tuples": pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
    "dates": pd.date_range("2020-01-01", periods=3),
    "mixed": ["const", 2019, 2.5],
    "default": range(3),
    "from one": [1, 2, 3],
    "shuffled": [2, 0, 1],
}
every_kind = pytest.mark.parametrize("kind", LABELS)
named_kinds = pytest.mark.parametrize("kind", list(LABELS)[:6])


def frame(kind):
    return pd.DataFrame(X, columns=LABELS[kind])


def moved(table):
    return table.iloc[:, [1, 2, 0]]


def test_names_are_the_labels_as_text():
    assert lc.LinearModel(frame("years"), Y).names == ("2018", "2019", "2020")
    assert lc.LinearModel(frame("default"), Y).names == ("x0", "x1", "x2")


@every_kind
@pytest.mark.parametrize("names", [None, ["A", "B", "C"]])
def test_new_rows_are_matched_by_label(kind, names):
    model, new = lc.LinearModel(frame(kind), Y, names), moved(frame(kind))
    post, average = lc.fit(model), lc.select(model, lc.ZellnerSiow(flat=model.names[0]))
    draws = post.sample(5, rng=0)
    assert_close(post.predict(new)["mean"], FITTED)
    assert_close(post.predict(X)["mean"], FITTED)
    assert_close(post.predictive(new.iloc[4]).mean(), FITTED[4])
    assert_close(draws.predictive(new, rng=0), draws.predictive(X, rng=0))
    assert_close(average.predict(new[:2])["mean"], X[:2] @ average.mean)


@every_kind
def test_a_label_that_is_repeated_or_absent_is_refused(kind):
    post, table = lc.fit(lc.LinearModel(frame(kind), Y)), frame(kind)
    for new in (table.iloc[:, [0, 1, 2, 1]], table.iloc[:, [0, 1, 1]], table.iloc[0, [0, 1, 2, 2]]):
        with pytest.raises(ValueError, match="new has several columns labelled"):
            post.predict(new)
    with pytest.raises(ValueError, match="new lacks"):
        post.predict(table.set_axis([*table.columns[1:], 77], axis=1))
    with pytest.raises(ValueError, match="X has several columns labelled"):
        lc.LinearModel(table.iloc[:, [0, 1, 1]], Y)


def test_position_serves_only_where_one_side_has_no_labels():
    for kind in ("text", "years", "from one"):
        assert_close(PLAIN.predict(frame(kind))["mean"], FITTED)
    for labels in ([2018, 2019, 2020], ["1", "x", "x^2"]):
        post = lc.fit(lc.LinearModel(pd.DataFrame(X, columns=labels), Y))
        assert_close(post.predict(frame("default"))["mean"], FITTED)
    with pytest.raises(ValueError, match="pass an array"):
        PLAIN.predict(frame("shuffled"))
    with pytest.raises(ValueError, match="new lacks '3'"):
        lc.fit(lc.LinearModel(frame("from one"), Y)).predict(frame("default"))


def test_a_series_is_the_column_of_a_model_that_has_one():
    column = frame("default")[1]
    post = lc.fit(lc.LinearModel(column.to_frame(), Y))
    assert_close(post.predict(column[1:4])["mean"], X[1:4, 1] * post.mean)


@every_kind
@pytest.mark.parametrize("names", [None, ["A", "B", "C"]])
def test_chunks_are_matched_by_label(kind, names):
    pairs = [(frame(kind)[:12], Y[:12]), (moved(frame(kind))[12:], Y[12:])]
    post = lc.fit(lc.LinearModel.from_chunks(pairs, names))
    assert_close(post.cov, PLAIN.cov)
    assert_close(post.predict(moved(frame(kind)))["mean"], FITTED)


@named_kinds
def test_parts_are_merged_by_name(kind):
    pairs = [(frame(kind)[:12], Y[:12]), (moved(frame(kind))[12:], Y[12:])]
    post = lc.fit(lc.LinearModel.merge(lc.LinearModel(*pair) for pair in pairs))
    assert_close(post.summary(), PLAIN.summary().to_numpy())
    with pytest.raises(ValueError, match="one order before you give them names"):
        lc.LinearModel.merge(lc.LinearModel(*pair, ["A", "B", "C"]) for pair in pairs)


def test_names_cannot_swap_labels():
    with pytest.raises(ValueError, match="names gives '2020' to the column labelled '2019'"):
        lc.LinearModel(frame("years"), Y, [2018, 2020, 2019])


@named_kinds
def test_a_label_picks_its_coefficient(kind):
    model, (one, a, b) = lc.LinearModel(frame(kind), Y), LABELS[kind]
    post = lc.fit(model)
    assert_close(post.marginal(b).mean(), PLAIN.mean[2])
    for weights in ({b: 1, a: -2}, pd.Series([1, -2], pd.Index([b, a]))):
        assert_close(post.contrast(weights).mean(), PLAIN.mean @ [0, -2, 1])
    for by_label, by_position in [
        (lc.Normal.from_sd({a: (3, 0.1)}), lc.Normal.from_sd({1: (3, 0.1)})),
        (lc.Ridge(9, flat=[b, one]), lc.Ridge(9, flat=[0, 2])),
    ]:
        assert_close(lc.fit(model, by_label).mean, lc.fit(PLAIN.model, by_position).mean)
    assert plots.fit(post, a, at={b: 0}).get_xlabel() == str(a)
    assert len(plots.coefficients(post, [a]).get_yticklabels()) == 1


def test_an_integer_that_is_both_a_label_and_a_position_is_refused():
    model = pickle.loads(pickle.dumps(lc.LinearModel(frame("from one"), Y)))
    post = lc.fit(model, lc.Normal(m0=0, L0=1e-12), 1.0)
    for call in (
        lambda: post.marginal(1),
        lambda: post.contrast(pd.Series([1.0], [1])),
        lambda: lc.fit(model, lc.Ridge(1, flat=[1])),
        lambda: lc.fit(model, lc.Normal.from_sd({1: (0, 1)})),
        lambda: plots.fit(post, 1),
        lambda: plots.coefficients(post, 1),
    ):
        with pytest.raises(ValueError, match="'1' for the label, or '2' for the position"):
            call()
    assert_close([post.marginal(name).mean() for name in (0, "2", 3)], PLAIN.mean, 1e-8)
    assert plots.prior_posterior(post, "2").get_xlabel() == "Coefficient of 2"
    powers = lc.fit(lc.LinearModel(X, Y, ["1", "x", "x^2"]))
    assert_close(powers.marginal(1).mean(), PLAIN.mean[1])


@every_kind
def test_a_labelled_normal_prior_must_be_in_order(kind):
    model, labels = lc.LinearModel(frame(kind), Y), frame(kind).columns
    m0 = pd.Series([1.0, 2, 3], labels)
    L0 = pd.DataFrame(np.diag([1.0, 2, 3]), labels, labels)
    expected = lc.fit(PLAIN.model, lc.Normal(m0=m0.to_numpy(), L0=L0.to_numpy())).mean
    assert_close(lc.fit(model, lc.Normal(m0=m0, L0=L0)).mean, expected)
    assert_close(lc.fit(model, lc.Normal(m0=m0.to_frame("mean"), L0=L0)).mean, expected)
    for options in (
        {"m0": m0.iloc[::-1], "L0": 1},
        {"m0": m0.iloc[::-1].to_frame("mean"), "L0": 1},
        {"m0": 0, "L0": m0.iloc[::-1]},
        {"m0": 0, "L0": L0.iloc[::-1, ::-1]},
        {"m0": 0, "L0": L0.set_axis(labels[::-1], axis=0)},
    ):
        with pytest.raises(ValueError, match="Put it in that order"):
            lc.fit(model, lc.Normal(**options))


def test_m0_and_L0_must_agree_even_if_the_model_has_no_labels():
    m0 = pd.Series([1.0, 2, 3], LABELS["text"])
    with pytest.raises(ValueError, match="but m0 is labelled"):
        lc.Normal(m0=m0, L0=m0.iloc[::-1])


@pytest.mark.parametrize("dtype", [bool, "boolean"])
def test_a_boolean_column_is_as_fast_as_floats(dtype):
    values, y = regression(50_000, 5)
    mixed = pd.DataFrame(values).assign(flag=pd.Series(values[:, 1] > 0, dtype=dtype))
    floats = mixed.astype(float)
    assert_close(lc.LinearModel(mixed, y).mle, lc.LinearModel(floats, y).mle)

    def seconds(table):
        return min(timeit.repeat(lambda: lc.LinearModel(table, y), number=1, repeat=7))

    assert seconds(mixed) < 8 * seconds(floats)

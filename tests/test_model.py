import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lecture_code as lc
from tests.examples import EVERY_PRIOR, LINE_X, LINE_Y, assert_close, name_of, problems, regression


def spoiled(array, position, value):
    copy = array.astype(object if value is None or isinstance(value, str) else float)
    copy[position] = value
    return copy


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (spoiled(LINE_X, (4, 1), np.nan), LINE_Y, r"X\[4, 1\] is nan"),
        (LINE_X, spoiled(LINE_Y, 2, np.inf), r"y\[2\] is inf"),
        (spoiled(np.ones((5000, 2)), (4321, 0), np.nan), np.ones(5000), r"X\[4321, 0\]"),
        (spoiled(LINE_X, (3, 1), "n.d.").tolist(), LINE_Y, r"X\[3, 1\] is 'n.d.'"),
        (LINE_X, spoiled(LINE_Y, 1, None), r"y\[1\] is None"),
        (LINE_X, np.ma.masked_equal(LINE_Y, 5), r"y\[3\] is nan"),
        (LINE_X, LINE_Y + 1j, r"y\[0\].*not a real number"),
        (LINE_X, LINE_Y[:5], r"y has shape \(5,\), but X has 6 rows"),
        (LINE_X, LINE_X, r"y has shape \(6, 2\)"),
        (LINE_X[:, 1], LINE_Y, r"X has shape \(6,\)"),
        (LINE_X[:, :0], LINE_Y, "at least one column"),
        (LINE_X[:0], LINE_Y[:0], "no rows"),
        ([[1, 2], [1]], [1, 2], "X has rows of unequal length"),
        ("y ~ x", LINE_Y, "X must be an array"),
        (LINE_X * [1, 1e200], LINE_Y, "'x1' of X is outside the range"),
        (LINE_X, LINE_Y * 1e-200, "y is outside the range"),
        (pd.DataFrame(LINE_X), pd.Series(LINE_Y).sort_values(), "different indexes"),
    ],
)
def test_bad_data_is_named(X, y, message):
    with pytest.raises(ValueError, match=message):
        lc.LinearModel(X, y)


def test_names():
    assert lc.LinearModel(pd.DataFrame(LINE_X, columns=["a", "b"]), LINE_Y).names == ("a", "b")
    with pytest.raises(ValueError, match="names has 1 entries"):
        lc.LinearModel(LINE_X, LINE_Y, ["a"])
    with pytest.raises(ValueError, match="names repeats 'a'"):
        lc.LinearModel(LINE_X, LINE_Y, ["a", "a"])


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        lambda a: a.astype(np.uint8),
        lambda a: a.astype(np.float32),
        lambda a: a.astype(object),
        lambda a: np.asfortranarray(a.reshape(6, -1)),
        lambda a: np.broadcast_to(a, a.shape),
        lambda a: pd.DataFrame(a).convert_dtypes(),
    ],
)
def test_any_kind_of_array_gives_the_same_fit_and_is_left_alone(convert):
    X, y = convert(LINE_X.copy()), convert(LINE_Y.copy())
    post = lc.fit(lc.LinearModel(X, y))
    pd.testing.assert_frame_equal(post.summary(), lc.fit(lc.LinearModel(LINE_X, LINE_Y)).summary())
    assert_close(post.residuals().residual, LINE_Y - LINE_X @ post.mean)
    assert np.array_equal(X, LINE_X)
    assert np.array_equal(np.ravel(y), LINE_Y)


def test_changing_the_inputs_later_never_changes_a_result():
    X, y = regression(20, 3)
    model, expected = lc.LinearModel(X, y), lc.fit(lc.LinearModel(X, y)).loo()
    X[:], y[:] = 0, 0
    assert_close(lc.fit(model).loo(), expected)
    X, y = regression(300_000, 4)
    model = lc.LinearModel(X, y)
    assert np.shares_memory(model.rows()[0], X)
    X[7, 2] += 1
    with pytest.raises(ValueError, match="X has been changed"):
        lc.fit(model).residuals()


@given(problems(), st.lists(st.integers(0, 45), max_size=4))
def test_chunks_and_merges_equal_the_whole(problem, cuts):
    X, y, _ = problem
    X[-2:, 0] = 3  # a first column that looks like an intercept only at first
    pairs = list(zip(np.split(X, sorted(cuts)), np.split(y, sorted(cuts)), strict=True))
    whole, parts = lc.LinearModel(X, y), [lc.LinearModel(*pair) for pair in pairs if len(pair[1])]
    for model in (
        lc.LinearModel.from_chunks(iter(pairs)),
        lc.LinearModel.merge(parts),
        lc.LinearModel.merge(parts[::-1]),
    ):
        assert model.n == whole.n
        assert_close(lc.fit(model).summary(), lc.fit(whole).summary().to_numpy(), 1e-11)
    assert lc.LinearModel.from_chunks(pairs).fingerprint == whole.fingerprint
    assert lc.LinearModel.merge(parts).fingerprint == whole.fingerprint


@pytest.mark.parametrize("prior", EVERY_PRIOR, ids=name_of)
def test_chunks_far_from_zero_equal_the_whole_under_every_prior(prior):
    X, y = regression(9000, 3)
    X[:, 2] += 1e4
    pairs = zip(np.array_split(X, 7), np.array_split(y, 7), strict=True)
    parts = [pickle.loads(pickle.dumps(lc.LinearModel.from_chunks([pair]))) for pair in pairs]
    merged, whole = lc.fit(lc.LinearModel.merge(parts), prior), lc.fit(lc.LinearModel(X, y), prior)
    np.testing.assert_allclose(merged.summary(), whole.summary(), rtol=1e-10)


def test_memory_does_not_grow_with_the_rows():
    X, y = regression(100_000, 3)

    def peak(chunks):
        tracemalloc.start()
        model = lc.LinearModel.from_chunks((X.copy(), y.copy()) for _ in range(chunks))
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert model.n == chunks * len(y)
        return used

    assert peak(100) < 1.05 * peak(10)


def test_what_needs_the_rows_says_so():
    post = lc.fit(lc.LinearModel.from_chunks([(LINE_X, LINE_Y)]))
    draws = post.sample(10, rng=0)
    for call in (post.loo, post.residuals, draws.predictive, draws.to_arviz):
        with pytest.raises(ValueError, match="needs the rows again"):
            call()


def test_bad_chunks_and_merges():
    good, frame = (LINE_X, LINE_Y), pd.DataFrame(LINE_X, columns=["a", "b"])
    for pairs, message in [
        ([], "pairs is empty"),
        (good, "chunk 0.*must be a pair"),
        ([good, (LINE_X[:, :1], LINE_Y)], "chunk 1.*same columns"),
        ([(frame, LINE_Y), (frame[["a", "a"]], LINE_Y)], "chunk 1.*same columns"),
        ([(frame, LINE_Y), good], "chunk 1.*labelled alike"),
        ([good, (LINE_X, spoiled(LINE_Y, 2, np.nan))], r"chunk 1.*y\[2\]"),
    ]:
        with pytest.raises(ValueError, match=message):
            lc.LinearModel.from_chunks(pairs)
    with pytest.raises(ValueError, match=r"models\[1\].*same columns"):
        lc.LinearModel.merge([lc.LinearModel(*good), lc.LinearModel(frame, LINE_Y)])
    with pytest.raises(ValueError, match="at least one"):
        lc.LinearModel.merge([])


def test_formula_models_merge_only_if_their_columns_mean_the_same():
    data = pd.DataFrame({"x": [*LINE_X[:, 1] ** 2, np.nan], "y": [*LINE_Y, 1]})

    def merged(*formulas):
        halves = zip(formulas, (data[:3], data[3:]), strict=True)
        return lc.LinearModel.merge(lc.LinearModel.from_formula(*half) for half in halves)

    whole, post = lc.fit(lc.LinearModel.from_formula("y ~ x", data)), lc.fit(merged(*["y ~ x"] * 2))
    pd.testing.assert_frame_equal(post.predict(data), whole.predict(data))
    assert "6 rows used, 1 dropped" in repr(post)
    for formulas in (["y ~ scale(x)"] * 2, ["y ~ x", "log(y) ~ x"]):
        with pytest.raises(ValueError, match="built differently"):
            merged(*formulas)


def test_too_many_columns_are_refused_at_once():
    with pytest.raises(ValueError, match=r"1,000,000 columns would need about .* GB"):
        lc.LinearModel(np.ones((2, 1_000_000)), [1, 2])

from fractions import Fraction

import numpy as np
import pytest
import sympy

from verify import InputError, vaw_predict
from verify.reference.vaw import pseudoinverse, vaw_fit


def low_rank(seed):
    rng = np.random.default_rng(seed)
    n, d, rank = rng.integers(1, 8), rng.integers(1, 6), rng.integers(0, 6)
    return rng.integers(-4, 5, (n, rank)) @ rng.integers(-4, 5, (rank, d)), rng.integers(-9, 10, n)


def test_a_case_worked_by_hand():
    # A = 14, and the terms x_j y_j are 1, 6, 6.
    expected = [Fraction(12, 14), Fraction(2 * 7, 14), Fraction(3 * 7, 14)]
    assert vaw_predict([[1], [2], [3]], np.array([1, 3, 2], dtype=object)).tolist() == expected


def test_the_pseudoinverse_is_sympys():
    for seed in range(15):
        X, _ = low_rank(seed)
        assert sympy.Matrix(pseudoinverse(X)) == sympy.Matrix(X).pinv()


@pytest.mark.parametrize("spread", [0, 40, 900])
def test_floats_match_exact_arithmetic_at_any_rank_and_column_scale(spread):
    for seed in range(100):
        X, y = low_rank(seed)
        exact = vaw_fit(X.astype(object), y)
        powers = np.random.default_rng(seed).integers(-spread, spread + 1, X.shape[1])
        found = vaw_fit(X * 2.0**powers, y)
        assert found.rank == exact.rank
        for ours, truth in zip(found[:3], exact[:3], strict=True):
            assert ours == pytest.approx(truth.astype(float), abs=1e-10)


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-7, 1e-13])
def test_nearly_equal_columns_keep_their_leverage(gap):
    fit = vaw_fit([[1, 1], [1, 1 + gap]], [3, 5])
    assert fit.leverages == pytest.approx(1, abs=1e-14)
    assert fit.predictions == pytest.approx(0, abs=1e-13)


def test_a_polynomial_design():
    X, y = np.vander(np.linspace(0, 1, 30), 12), np.cos(np.arange(30))
    assert vaw_predict(X, y) == pytest.approx(vaw_predict(X.astype(object), y).astype(float), abs=1e-7)


def test_a_column_that_is_the_rounded_sum_of_others_adds_nothing():
    rng = np.random.default_rng(0)
    for n in 5, 50, 5000:
        X, y = rng.normal(size=(n, 3)), rng.normal(size=n)
        assert vaw_predict(np.c_[X, X @ [0.1, 0.7, 3]], y) == pytest.approx(vaw_predict(X, y), abs=1e-12)


def test_a_prediction_ignores_its_own_label_to_the_last_bit():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(9, 3)), rng.normal(size=9)
    for i in range(9):
        assert vaw_predict(X, np.where(np.arange(9) == i, 1e30, y))[i] == vaw_predict(X, y)[i]


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, 2], [1, 2], "2-dimensional"),
        ([[1], [2, 3]], [1, 2], "rectangular"),
        ([[1], [2]], [1], "2 rows"),
        ([[1], [np.inf]], [1, 2], "infinity"),
        ([[1], [2j]], [1, 2], "real"),
        ([[1], [None]], [1, 2], "rational"),
    ],
)
def test_bad_input_is_named(X, y, message):
    with pytest.raises(InputError, match=message):
        vaw_predict(X, y)

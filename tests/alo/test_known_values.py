"""Small inputs with known answers, on each of which some library or shortcut goes wrong."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from verify import alo_predict, loo_predict
from verify.reference.alo import fit

A = np.array([[1.0], [2], [3]]), np.array([1.0, 3, 2])
WIDE = np.array([[1.0, 0, 2, 1], [0, 3, 1, 1], [2, 1, 0, 5]]), A[1]
RIDGE = {"l2": 1, "intercept": True}
both = pytest.mark.parametrize("predict", [alo_predict, loo_predict])

CASES = {
    "the intercept counts in the leverage": ([[-1], [0], [1]], [0, 0, 3], RIDGE, [0, 1.5, 0], 1e-12),
    "a wide design at a large scale": (WIDE[0] * 1e8, A[1], RIDGE, [2.72, 13 / 11, 19 / 11], 1e-12),
    "predictions are not left centred": (*A, RIDGE, [3, 1.5, 3], 1e-12),
    "weights count": (*A, {"l2": 1, "sample_weight": [1, 1, 10]}, [66 / 95, 61 / 46, 3.5], 1e-12),
    "the ridge term ignores the spread of y": (
        [[1, 0], [2, 1], [3, 0], [4, 1]],
        [10, 30, 20, 50],
        {"l2": 3, "intercept": True},
        [22.91, 24.81, 33.04, 25.82],
        5e-3,
    ),
}


@both
@pytest.mark.parametrize("name", CASES)
def test_ridge(predict, name):
    X, y, options, right, digits = CASES[name]
    assert_allclose(predict(X, y, **options), right, rtol=0, atol=digits)


@both
def test_each_fold_is_centred_by_itself(predict):
    errors = predict(*WIDE, l2=1e-3, intercept=True) - WIDE[1]
    assert np.mean(errors**2) == pytest.approx(2.11279, abs=5e-6)


@both
def test_it_is_not_generalised_cross_validation(predict):
    assert np.mean((predict(*A, l2=1) - A[1]) ** 2) == pytest.approx(1.751293, abs=5e-7)


def test_the_logistic_curvature_includes_the_intercept():
    predicted = alo_predict([[1], [2], [3], [4]], [0, 0, 1, 1], loss="logistic", **RIDGE)
    assert_allclose(predicted, [-0.645, 0.334, -0.334, 0.645], atol=5e-4)


def test_the_penalty_is_the_same_in_every_fold():
    assert_allclose(loo_predict(*A, l1=3), [9 / 13, 0.8, 2.4])


def test_alo_is_not_loo_when_the_support_changes():
    assert_allclose(alo_predict(*A, l1=12), [0, -1, -3], atol=1e-14)
    assert loo_predict(*A, l1=12).tolist() == [0, 0, 0]


def test_a_coefficient_on_the_verge_of_entering_is_zero():
    fitted = fit(*A, l1=13)
    assert not len(fitted.support)
    assert fitted.alo_predictions.tolist() == [0, 0, 0]


def test_the_huber_kink_is_in_the_quadratic_zone():
    fitted = fit([[1], [1]], [2, 1], loss="huber", l2=1)
    assert fitted.second_derivatives.tolist() == [1, 1]
    assert_allclose(fitted.alo_weights, [0.5, 0.5])


@both
def test_degenerate_shapes(predict):
    assert_allclose(predict(np.empty((3, 0)), A[1], intercept=True), [2.5, 1.5, 2])
    assert_allclose(predict([[2.0]], [3.0], l2=1), [0], atol=1e-14)
    assert predict(A[0], np.zeros(3), l1=1).tolist() == [0, 0, 0]
    assert_allclose(predict(A[0], np.full(3, 7.0), loss="huber", **RIDGE), 7)

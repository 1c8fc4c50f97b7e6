"""Bad input names its argument, an undefined answer names its row or cause; a failed solve raises."""

import numpy as np
import pytest
from alo.designs import problem
from scipy.sparse import csr_array

from verify import ConvergenceError, InputError, UndefinedError, alo_predict, loo_predict
from verify.reference.alo import SmoothPenalty, a_hat, fit, solver

X, Y = np.array([[1.0, 0], [2, 1], [3, 0], [4, 2]]), np.array([0.0, 1, 1, 0])
both = pytest.mark.parametrize("predict", [alo_predict, loo_predict])

BAD = {
    "X": [
        *(np.where(X == 3, value, X) for value in (np.nan, np.inf, 1e200)),
        *(X[:, 0], X[None], X[:0], X * 1e-200, X * 1j, X.astype(str), [[1, 2], [3]], None),
        *(csr_array(X), np.ma.masked_equal(X, 3)),
    ],
    "y": [Y[:3], Y[:, None], [0, 1, np.nan, 0], [0, 1, None, 0], list("abcd"), Y * 1e-200],
    "loss": ["hinge", None, ["square"]],
    "l1": [-1, np.nan, np.inf, [1, 2], "1", None],
    "l2": [-1e-300, np.nan, np.inf],
    "huber_delta": [0, -1, np.nan],
    "intercept": ["false", None, 2],
    "sample_weight": [[1, 1, 1], [1, -1, 1, 1], [0, 0, 0, 0], [1, np.nan, 1, 1], 2.0],
    "groups": [None, [0], [0, 0.5], [0, np.nan], [0, -1]],
    "group_weights": [None, [1], [1, -1], [1, np.nan], {0: 1}, {0: 1, 1: -1}, 1.0],
}


@both
@pytest.mark.parametrize(("name", "value"), [(name, value) for name in BAD for value in BAD[name]])
def test_bad_input(predict, name, value):
    valid = {"X": X, "y": Y, "l2": 1, "groups": [0, 1], "group_weights": [1, 1], "intercept": True}
    with pytest.raises(InputError, match=rf"\b{name}\b"):
        predict(**valid | {name: value})


@both
@pytest.mark.parametrize("labels", [2 * Y - 1, Y + 1, Y / 2])
def test_labels_other_than_0_and_1(predict, labels):
    with pytest.raises(InputError, match=r"y\[\d\].*0 and 1"):
        predict(X, labels, loss="logistic", l2=1)


def test_nan_in_a_row_without_weight():
    with pytest.raises(InputError, match=r"X\[2, 0\]"):
        alo_predict(np.where(X == 3, np.nan, X), Y, l2=1, sample_weight=[1, 1, 0, 1])


@pytest.mark.parametrize("rows", [[4], [-1], [0.5], [[0]], [True, False], 1, [[0], [1, 2]]])
def test_bad_rows(rows):
    with pytest.raises(InputError, match="rows"):
        loo_predict(X, Y, rows=rows)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("Sigma", lambda: fit(X, Y).mean_field_weight(np.eye(3))),
        ("g must", lambda: fit(X, Y).alo_risk(lambda t, y: 0.0)),
        ("penalty", lambda: fit(X, Y, penalty="l2")),
        ("penalty", lambda: fit(X, Y, l1=1, penalty=SmoothPenalty(np.sinh, np.diag))),
        ("hessian", lambda: fit(X, Y, penalty=SmoothPenalty(np.sinh, np.cosh))),
        ("convex", lambda: fit(X, Y, penalty=SmoothPenalty(np.negative, lambda b: -np.eye(2)))),
        ("D must", lambda: a_hat(X, -np.ones(4), np.eye(2))),
        ("X must", lambda: a_hat([[1, 2], [3]], np.ones(2), np.eye(2))),
        ("symmetric", lambda: a_hat(X, np.ones(4), [[1, 1], [0, 1]])),
    ],
)
def test_bad_input_one_level_down(name, call):
    with pytest.raises(InputError, match=name):
        call()


@both
@pytest.mark.parametrize("unit", [1e-8, 1, 1e8])
def test_leverage_one(predict, unit):
    with pytest.raises(UndefinedError, match=r"row 2 .*leverage is 1"):
        predict([[1, 0], [1, 0], [1, unit]], [1, 3, 2])


def test_the_other_folds_survive_a_row_of_leverage_one():
    assert loo_predict([[1, 0], [1, 0], [1, 1]], [1, 3, 2], rows=[0, 1]) == pytest.approx([3, 1])


@both
def test_interpolation(predict):
    X, y, options = problem(0, 5, 9, "square", "none")
    with pytest.raises(UndefinedError, match=r"row 0 .*leverage is 1"):
        predict(X, y, **options)


def test_a_saturated_lasso_has_refits_but_no_alo():
    X, y, _ = problem(0, 5, 9, "square", "none")
    fitted = fit(X, y, l1=1e-4)
    assert np.count_nonzero(fitted.loo_coefficients, axis=1).tolist() == [4] * 5
    with pytest.raises(UndefinedError, match="leverage is 1"):
        _ = fitted.alo_predictions
    with pytest.raises(UndefinedError, match="divides by zero"):
        _ = fitted.estimated_mean_field_weight


@both
@pytest.mark.parametrize("x", [[-2, -1, 1, 2], [-2, 0, 0, 2], [-2e8, -1e-8, 1e-8, 2]])
def test_separable_classes(predict, x):
    with pytest.raises(UndefinedError, match="separable"):
        predict(np.reshape(x, (4, 1)), [0, 0, 1, 1], loss="logistic")


def test_a_fold_with_separable_classes():
    with pytest.raises(UndefinedError, match=r"row 4 .*separable"):
        loo_predict([[-2], [-1], [1], [2], [1.5]], [0, 0, 1, 1, 0], loss="logistic")


def test_one_class_with_an_intercept():
    options = {"loss": "logistic", "l2": 1, "intercept": True}
    with pytest.raises(UndefinedError, match="only the class 1"):
        alo_predict(X, np.ones(4), **options)
    with pytest.raises(UndefinedError, match=r"row 3 .*only the class 0"):
        loo_predict(X, [0, 0, 0, 1], **options)


def test_a_huber_intercept_that_is_not_unique():
    with pytest.raises(UndefinedError, match=r"row \d .*not unique"):
        loo_predict(np.zeros((3, 1)), [0, 10, 20], loss="huber", l2=1, intercept=True)


def test_a_hat_of_duplicated_columns():
    with pytest.raises(UndefinedError, match="singular"):
        _ = fit(X[:, [0, 0]], Y).A


def test_a_solver_that_stops_early_raises(monkeypatch):
    monkeypatch.setattr(solver, "polish", lambda point, steps: (point, None))
    with pytest.raises(ConvergenceError, match="KKT residual"):
        fit(X, Y, l2=1)

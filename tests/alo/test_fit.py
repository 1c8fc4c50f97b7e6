"""The objects one level down, against the literal formulas; and what a call costs besides time."""

import subprocess
import sys
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from alo.designs import LOSSES, PENALTIES, problem
from numpy.testing import assert_allclose

from verify import UndefinedError, alo_predict, loo_predict
from verify.reference.alo import SmoothPenalty, a_hat, fit, literal


def absolute_error(t, y):
    return np.abs(t - y)


@pytest.mark.parametrize(("n", "p"), [(30, 9), (12, 20)])
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("loss", LOSSES)
def test_the_papers_quantities(loss, penalty, n, p):
    X, y, options = problem(4, n, p, loss, penalty, intercept=False)
    fitted, Sigma = fit(X, y, **options), X.T @ X / n
    R = {key: options[key] for key in ("l1", "groups", "group_weights") if key in options}
    b, t = fitted.coefficients, X @ fitted.coefficients
    score, D = (f(t, y, loss, 1.5) for f in (literal.first_derivatives, literal.second_derivatives))
    A = literal.a_hat(X, D, literal.penalty_hessian(b, l2=options.get("l2", 0), **R), literal.support(b, **R))
    h, W, gamma = literal.quadratic_forms(X, A), literal.alo_weights(X, D, A), np.trace(Sigma @ A)
    for actual, expected in [
        (fitted.support, literal.support(b, **R)),
        (fitted.first_derivatives, score),
        (fitted.second_derivatives, D),
        (fitted.A, A),
        (fitted.quadratic_forms, h),
        (fitted.alo_weights, W),
        (fitted.mean_field_weight(), np.trace(A)),
        (fitted.mean_field_weight(Sigma), gamma),
        (fitted.estimated_mean_field_weight, D @ h / (D @ (1 - D * h))),
        (fitted.alo_risk(absolute_error), np.abs(t + score * W - y).mean()),
        (fitted.mean_field_risk(absolute_error, Sigma), np.abs(t + score * gamma - y).mean()),
        (fitted.loo_risk(absolute_error), np.abs((X * fitted.loo_coefficients).sum(axis=1) - y).mean()),
    ]:
        assert_allclose(actual, expected, rtol=1e-9, atol=1e-11)


@pytest.mark.parametrize("p", [4, 20])
def test_a_hat_with_an_intercept_is_the_coefficients_block(p):
    X, y, options = problem(4, 12, p, "logistic", "ridge")
    fitted, Z = fit(X + 3, y, **options), np.column_stack([X + 3, np.ones(12)])
    A = a_hat(Z, fitted.second_derivatives, np.diag([options["l2"]] * p + [0]))
    assert_allclose(fitted.A, A[:p, :p], atol=1e-11)
    assert fitted.mean_field_weight() == pytest.approx(np.trace(A[:p, :p]))
    assert_allclose(fitted.quadratic_forms, literal.quadratic_forms(Z, A))


@pytest.mark.parametrize("p", [4, 20])
@pytest.mark.parametrize("loss", LOSSES)
def test_a_smooth_penalty(loss, p):
    X, y, _ = problem(4, 12, p, loss, "none")
    M = np.random.default_rng(0).normal(size=(p, p))
    R = SmoothPenalty(lambda b: M.T @ np.sinh(M @ b), lambda b: M.T * np.cosh(M @ b) @ M)
    fitted = fit(X, y, loss=loss, l2=0.5, penalty=R)
    for row, b in [(-1, fitted.coefficients), *enumerate(fitted.loo_coefficients)]:
        score = literal.first_derivatives(X @ b, y, loss) * (np.arange(12) != row)
        assert_allclose(score @ X + 0.5 * b + R.gradient(b), 0, atol=1e-7)
    hessian = R.hessian(fitted.coefficients) + 0.5 * np.eye(p)
    assert_allclose(fitted.A, literal.a_hat(X, fitted.second_derivatives, hessian), atol=1e-11)


def test_the_literal_formulas_are_exact():
    X, y = [[1], [2], [3]], [1, 3, 2]
    predicted = literal.alo_predictions(X, y, [Fraction(13, 15)], l2=1)
    assert predicted.tolist() == [Fraction(6, 7), Fraction(14, 11), Fraction(7, 2)]
    with pytest.raises(UndefinedError, match="singular"):
        literal.inverse([[1, 2], [2, 4]])


@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_a_fit_and_its_input_do_not_affect_each_other(penalty, order, intercept):
    X, y, options = problem(4, 12, 4, "square", penalty, intercept=intercept, weighted=True)
    X = np.asarray(X, order=order)
    arrays = [X, y, options["sample_weight"]]
    before = [array.copy() for array in arrays]
    expected, fitted = loo_predict(X, y, **options), fit(X, y, **options)
    for array, copy in zip(arrays, before, strict=True):
        assert np.array_equal(array, copy)
        array[...] = 1
    assert_allclose(fitted.loo_predictions, expected)
    with pytest.raises(ValueError, match="read-only"):
        fitted.coefficients[0] = 1


@pytest.mark.parametrize(("n", "p"), [(100_000, 10), (40, 20_000)])
@pytest.mark.parametrize(
    ("loss", "penalty"),
    [("square", "ridge"), ("logistic", "ridge"), ("huber", "elastic net"), ("square", "group")],
)
def test_memory_is_proportional_to_the_data(loss, penalty, n, p):
    X, y, options = problem(4, n, p, loss, penalty, correlation=0)
    alo_predict(X[:10], y[:10], l1=1, l2=1)  # compiling takes memory too
    tracemalloc.start()
    try:
        assert np.isfinite(alo_predict(X, y, **options)).all()
        assert tracemalloc.get_traced_memory()[1] < 8 * X.nbytes
    finally:
        tracemalloc.stop()


def test_smooth_problems_do_not_load_numba():
    code = """
import sys, numpy as np
from verify import alo_predict, loo_predict
for predict in alo_predict, loo_predict:
    for loss in "square", "huber", "logistic":
        predict(np.vander(np.arange(6.0), 2), [0, 1, 0, 1, 1, 0], loss=loss, l2=1)
sys.exit("numba" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)

"""The solver's parts against their definitions, where a fault would otherwise only cost a fallback."""

from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

from verify import InputError
from verify.reference.alo import literal
from verify.reference.alo.factors import CholeskyFactor, QRFactor
from verify.reference.alo.inputs import read_problem
from verify.reference.alo.losses import Huber, Logistic, Square
from verify.reference.alo.penalties import Penalty
from verify.reference.alo.subspaces import cholesky


@pytest.mark.parametrize("shape", [(9, 3), (700, 100)])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize("factorise", [CholeskyFactor, QRFactor])
def test_a_factor_acts_as_the_inverse(factorise, intercept, shape):
    rng, (n, p) = np.random.default_rng(0), shape
    Z, D, ridge = rng.normal(size=shape) + 1, rng.random(n) * (np.arange(n) > 0), np.arange(p) % 2 * 0.7
    full, kept = np.c_[Z, np.ones(n)], p + intercept
    A = np.zeros((p + 1, p + 1))
    A[:kept, :kept] = np.linalg.inv(((full.T * D) @ full + np.diag(np.r_[ridge, 0]))[:kept, :kept])
    factor, score, gradient = (
        factorise(Z, D, ridge, intercept),
        rng.normal(size=n),
        np.r_[rng.normal(size=p), 0],
    )
    h = np.einsum("ij,jk,ik->i", full, A, full)
    assert_allclose(factor.solve(np.eye(p + 1)), A, atol=1e-10)
    assert_allclose(factor.newton(score, gradient), -A @ (score @ full + gradient), atol=1e-10)
    assert_allclose(factor.leverages, (h, 1 - D * h), atol=1e-10)
    assert factor.flat_descent(score, gradient) is None


def test_the_condition_of_a_gram_matrix_ignores_its_units():
    gram, units = np.array([[1, 0.5], [0.5, 1]]), np.array([1e-9, 1e9])
    assert cholesky(gram * np.outer(units, units))[1] == pytest.approx(cholesky(gram)[1])
    assert 1 / 3 <= cholesky(gram)[1] + 1e-12 < 0.6
    assert cholesky(np.ones((2, 2)))[1] == 0


@pytest.mark.parametrize(
    ("name", "loss"), [("square", Square()), ("huber", Huber(1.5)), ("logistic", Logistic())]
)
def test_the_literal_and_the_fast_losses_agree_and_have_their_derivatives(name, loss):
    t, y, step = np.array([-3, -0.4, 0.2, 2, 4]), np.array([0.0, 1, 0, 1, 0]), 1e-6
    orders = (
        (loss.value, literal.loss_value),
        (loss.first, literal.first_derivatives),
        (loss.second, literal.second_derivatives),
    )
    for fast, plain in orders:
        assert_allclose(fast(t, y), plain(t, y, name, 1.5))
    for function, derivative in (loss.value, loss.first), (loss.first, loss.second):
        assert_allclose(
            (function(t + step, y) - function(t - step, y)) / (2 * step), derivative(t, y), atol=1e-8
        )


def test_the_literal_version_is_exact_or_says_why_not():
    assert literal.first_derivatives([Fraction(0)], [1], "logistic").tolist() == [Fraction(-1, 2)]
    with pytest.raises(InputError, match=r"exp\(-?1\) is not rational"):
        literal.first_derivatives([Fraction(1)], [1], "logistic")
    with pytest.raises(InputError, match=r"shapes \(1, 2\) and \(1,\)"):
        literal.solve([[1, 2]], [1])


GROUPS = np.array([0, 0, 1, 1]), np.array([5.0, 2.0])


@pytest.mark.parametrize(
    ("penalty", "violation", "pressure", "crossings"),
    [
        (Penalty(1, 0, None, None), [2, 2, 2, 3], [1, 1, 3, 4], [1.5, 4, np.inf, np.inf]),
        (Penalty(0, 0, *GROUPS), [4, 5, 1.8, 2.4], [2**0.5 / 5] * 2 + [2.5] * 2, [2.5, 2.5, np.inf, np.inf]),
    ],
)
def test_a_penalty_at_one_point(penalty, violation, pressure, crossings):
    b, gradient = np.array([3.0, 4, 0, 0]), np.array([1.0, 1, -3, 4])
    assert_allclose(penalty.violation(gradient, b), violation)
    assert_allclose(penalty.pressure(gradient), pressure)
    assert_allclose(penalty.crossings(b, np.array([-2.0, -1, 1, 0])), crossings)


def test_a_column_that_is_tiny_throughout_is_refused_beside_one_that_is_not():
    X, w = np.array([[1e-70, 1.0], [1e-70, 0]]), [0, 1]
    with pytest.raises(InputError, match="rescale it"):
        read_problem(X, [1, 2], "square", 0, 1, None, None, 1.0, False, w, None)


def test_a_group_fits_residual_has_no_units():
    X, y, b = np.array([[1.0, 20], [3, -5]]), np.array([1.0, 2]), np.array([0.5, 0.1])

    def residual(unit):
        problem = read_problem(X, unit * y, "square", 0, 0, [0, 0], [unit], 1.0, False, None, None)
        return problem.at(unit * b, 0.0).kkt_residual

    assert residual(1e6) == pytest.approx(residual(1))


def test_the_anchor_ignores_far_rows_on_either_side():
    values = np.array([-1e9, 7, 1e9, -1e8, 1e8])
    problem = read_problem(values[:, None], values, "square", 0, 0, None, None, 1.0, True, None, None)
    assert (problem.x_offset.tolist(), problem.y_offset) == ([7], 7)

"""Folds and steps that random problems do not reach."""

from fractions import Fraction

import numpy as np
import pytest
from alo.designs import problem
from numpy.testing import assert_allclose

from verify import UndefinedError
from verify.reference.alo import alo_predict, literal, loo_predict, refits
from verify.reference.alo.batch import Batch
from verify.reference.alo.fold_model import FoldModel
from verify.reference.alo.inputs import read_problem
from verify.reference.alo.solver import solve
from verify.reference.alo.warm_start import _conjugate_gradients


def test_the_batch_does_not_certify_a_huber_intercept_that_is_not_unique():
    # The full fit has two rows in the quadratic zone. Without a 10, any intercept in [-9, -1/2] is best.
    y = [10, 10, 10, 0.5, 0.5, -10, -10, -10, -10]
    with pytest.raises(UndefinedError, match="not unique"):
        loo_predict(np.zeros((9, 1)), y, loss="huber", huber_delta=1, l2=1, intercept=True, rows=[0, 1, 2])


def test_the_batch_follows_a_lasso_coefficient_through_a_change_of_sign(monkeypatch):
    monkeypatch.setattr(refits, "refit_alone", lambda _, row: pytest.fail(f"row {row} left the batch"))
    assert_allclose(loo_predict(np.ones((9, 1)), [-1] * 8 + [20], l1=1), [12 / 8] * 8 + [-7 / 8])


def test_conjugate_gradients_reach_the_newton_step():
    Z = problem(0, 400, 96, "square", "none", correlation=0)[0]
    D, ridge, gradient = np.linspace(0.5, 1, 400), np.full(96, 1000.0), Z[0]
    step = _conjugate_gradients(Z, D, ridge, gradient, np.asarray, 1e-6)
    assert np.linalg.norm((D * (Z @ step)) @ Z + ridge * step - gradient) <= 1e-6 * np.linalg.norm(gradient)


def test_an_error_counts_the_other_undefined_rows():
    with pytest.raises(UndefinedError, match=r"row 0 \(counting from 0\) and 2 more"):
        alo_predict(np.eye(3), [1, 2, 3])


def test_a_fold_with_one_label_left_has_no_logistic_intercept():
    with pytest.raises(UndefinedError, match="only the class 1"):
        loo_predict([[1], [2]], [0, 1], loss="logistic", l2=1, intercept=True, rows=[0])


def test_a_literal_group_gradient_is_exact_where_the_norm_is_rational():
    b = [Fraction(3, 2), Fraction(2)]
    assert literal.penalty_gradient(b, groups=[0, 0], group_weights=[5]).tolist() == [3, 4]


def test_the_datas_share_of_a_group_folds_conditioning_depends_on_directions_alone():
    X, y, _ = problem(0, 30, 4, "square", "none")
    stated = read_problem(X, y, "square", 0, 0, [0, 0, 1, 1], [1, 1], 1.0, False, None, None)
    model = FoldModel(solve(stated.at(np.zeros(4), 0.0))[0], np.arange(4))
    small, smaller = (Batch(model)._group_rcond(model.theta * size, np.zeros(30)) for size in (1e-3, 1e-6))
    assert small == pytest.approx(smaller)
    assert small > 0.01

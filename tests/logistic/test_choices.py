"""What the integrators choose for themselves: the method, the rounding allowance and where points go."""

import re

import numpy as np
import pytest
from logistic.samples import noisy

from verify import InputError
from verify.reference.logistic import (
    constrained_optimum,
    level_volumes,
    logistic_mlsa_predict,
    logistic_problem,
)
from verify.reference.logistic.levels import nest
from verify.reference.logistic.problem import MAX_MARGIN
from verify.reference.logistic.sampler import Cloud


@pytest.mark.parametrize(("d", "method"), [(1, "quadrature"), (3, "sampling")])
def test_a_prediction_names_the_method_that_auto_chose(d, method):
    assert logistic_mlsa_predict(*noisy(0, 6, d), radius=1, grid=[0.5], effort=0.1).method == method


def test_the_rounding_allowance_does_not_depend_on_units():
    def rounding(unit):
        # Separable, so the optimum is on the boundary and its gradient is not zero.
        problem = logistic_problem([[unit], [2 * unit]], [1, 1], radius=1 / unit)
        return nest(problem, problem.counts, constrained_optimum(problem).theta, np.ones(1)).rounding

    assert rounding(1e-6) / rounding(1) == pytest.approx(1)


def test_a_zero_tolerance_costs_the_next_level_little_precision():
    problem = logistic_problem(*noisy(0, 60, 3), radius=30)
    with_zero, with_small = (level_volumes(problem, [first, 1], effort=0.25) for first in (0, 1e-3))
    assert with_zero.error[1] < 1.1 * with_small.error[1]


def test_a_level_that_no_point_met_predicts_from_its_centre_with_no_confidence():
    far = Cloud(np.ones((1, 1)), np.ones(1), np.zeros(1, int), risk=np.array([9.0]))
    found = far.averages(np.ones(1), 1, thresholds=np.ones(1), lean=np.log([3]))
    assert (found.value[0].tolist(), found.error[0]) == (pytest.approx([0.25, 0.75]), 1)


def test_the_default_grid_is_that_of_corollary_7_1():
    # n = d = 2, r = 4, R = 1 and A = I: Δ = 1 + 4 + 2, and ⌊32 log 16⌋ = 88.
    assert logistic_problem(np.eye(2), [0, 1], radius=4).grid == pytest.approx(7 * np.arange(1, 89))


def test_the_default_grid_depends_on_radius_times_bound():
    assert logistic_problem(4 * np.eye(2), [0, 1], radius=1).grid == pytest.approx(7 * np.arange(1, 89))


def test_the_default_grid_has_a_least_length():
    assert len(logistic_problem([[1.0]], [1], radius=1).grid) == int(16 * np.log(8))


def test_the_limits_on_the_margin_are_named():
    with pytest.raises(InputError, match=re.escape(f"[{1 / MAX_MARGIN**2:g}, {MAX_MARGIN:g}]")):
        logistic_problem([[1.0]], [1], radius=2 * MAX_MARGIN)


@pytest.mark.parametrize("side", [0, 1])
def test_a_tiny_probability_keeps_its_digits(side):
    theta = np.full((1, 1), 100.0 - 200 * side)
    cloud = Cloud(theta, np.ones(1), np.zeros(1, int), risk=np.zeros(1))
    found = cloud.averages(np.ones(1), 1, thresholds=np.ones(1), lean=theta[0])
    assert found.value[0, side] / np.exp(-100) == pytest.approx(1)


def test_a_risk_has_one_entry_for_each_parameter():
    problem = logistic_problem(np.eye(2), [0, 1], radius=1)
    assert problem.risk(np.zeros((3, 4, 2))) == pytest.approx(np.full((3, 4), 2 * np.log(2)))
    assert problem.risk(np.zeros(2)).shape == ()


@pytest.mark.parametrize("radius", [np.inf, 0, "1"])
def test_a_radius_must_be_a_positive_number(radius):
    with pytest.raises(InputError, match="radius must be a positive finite number"):
        logistic_problem(np.eye(2), [0, 1], radius=radius)

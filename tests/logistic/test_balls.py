"""The rigorous level sets on the line, on which the certificates of Section 7 rest."""

import numpy as np
import pytest
from flint import arb, ctx
from logistic.samples import few_rows

from verify.exact.logistic_line import LogisticLine
from verify.reference.logistic import level_predictions, level_volumes, logistic_problem

TOLERANCES = [0.01, 1, 30, 1000]


def floats(numbers):
    return np.array([x.approximate() for x in numbers])


def line_of(problem, counts):
    signed, edge = problem.signed[:, 0], problem.r + problem.overhang[0]
    return LogisticLine([arb(z) for z in signed], [arb(count) for count in counts], arb(problem.r), arb(edge))


@pytest.mark.parametrize("bits", [12, 30, 200])
def test_the_balls_hold_a_closed_form_at_any_precision(bits):
    # With x = (1, 1) and y = (1, -1), the excess risk is 2 log cosh(θ/2).
    with ctx.workprec(1000):
        truth = 4 * arb(0.25).exp().acosh()
    with ctx.workprec(bits):
        point, length = LogisticLine([arb(1), arb(-1)], [arb(1)] * 2, arb(3), arb(4)).lengths(
            [arb(0), arb(0.5)]
        )
    length = length.value
    assert point == 0
    assert length.contains(truth)
    assert length.rad() < 1e-15 or bits < 200


@pytest.mark.parametrize("seed", range(12))
def test_the_balls_agree_with_quadrature(seed):
    X, y, options = few_rows(seed, 1)
    problem, tolerances = logistic_problem(X, y, **options), [arb(t) for t in TOLERANCES]
    with ctx.workprec(200):
        lengths = line_of(problem, problem.counts).lengths(tolerances)
        means = line_of(problem, problem.without(0)).averages(arb(X[0, 0]), tolerances)
    width = 2 * problem.ellipsoid_radius / np.sqrt(problem.eigenvalues[0])
    volume, error = level_volumes(problem, TOLERANCES)
    assert (abs(floats(lengths) / width - volume) <= error).all()
    value, error = level_predictions(problem, TOLERANCES)
    assert (abs(floats(means) - value[0, :, 1]) <= error[0] + 1e-15).all()

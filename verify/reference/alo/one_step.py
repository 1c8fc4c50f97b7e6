"""The Newton step (1.6) taken literally, for the few rows where (1.7) would lose its digits."""

from dataclasses import replace

import numpy as np

from .arrays import EPS, Floats, Indices, largest, or_one
from .curvature import Curvature
from .losses import Logistic
from .problem import Point, Problem

_FAR = 1e3


def fragile_rows(point: Point, slack: Floats, score: Floats) -> Indices:
    """Rows so near to leverage 1 that the rounding in the other rows' residuals would swamp their own."""
    if slack.min() > 1e-5:
        return np.arange(0)
    D = or_one(point.D)
    with np.errstate(over="ignore"):  # A saturated logistic row has almost no curvature.
        blur = EPS * np.sqrt(np.minimum(score**2 / D, point.problem.w * point.problem.unit**2).sum() / D)
    size = point.problem.unit + largest(point.eta)
    return ((slack <= 1e-5) & (blur > 1e-11 * size * slack)).nonzero()[0]


def far_row(problem: Problem) -> int | None:
    """The row, if any, whose response dwarfs all others. In its own prediction that response must cancel."""
    if isinstance(problem.loss, Logistic) or problem.penalty.smooth is not None:
        return None
    sizes = np.abs(problem.y) * (problem.w > 0)
    row = int(sizes.argmax())
    return row if np.count_nonzero(sizes > sizes[row] / _FAR) == 1 else None


def newton_prediction(point: Point, row: int) -> float:
    """x_i'b_newton, from a factorisation that never sees row i."""
    return point.eta[row] + _step_without(point, row, point.score, point.penalty_gradient)


def far_prediction(point: Point, row: int) -> float:
    """The same without y_i: the quadratic model at b̂ is minimised from 0, since b̂ may be as large as y_i."""
    problem = point.problem
    score = np.where(point.D > 0, -problem.w * problem.y, point.score)
    # The model's gradient at 0 is ∇R - ∇²R b̂. The ridge term drops out, and a norm has no curvature along b̂.
    gradient = replace(problem.penalty, l2=0.0).gradient(point.b)
    return _step_without(point, row, score, gradient)


def _step_without(point: Point, row: int, score: Floats, penalty_gradient: Floats) -> float:
    score = score.copy()
    score[row] = 0
    curvature = Curvature.at(replace(point, problem=point.problem.without(row), score=score))
    step, _ = curvature.newton(score, penalty_gradient[point.support])
    return float(curvature.Z[row] @ step[:-1] + step[-1])

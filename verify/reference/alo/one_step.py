"""The Newton step (1.6) taken literally, for the few rows where (1.7) would lose its digits."""

from dataclasses import replace

import numpy as np

from .arrays import EPS, Floats, Indices, largest, or_one
from .curvature import Curvature
from .problem import Point


def fragile_rows(point: Point, slack: Floats, score: Floats) -> Indices:
    """Rows so near to leverage 1 that the rounding in the other rows' residuals would swamp their own."""
    if slack.min() > 1e-5:
        return np.arange(0)
    D = or_one(point.D)
    blur = EPS * np.sqrt(np.minimum(score**2 / D, point.problem.w * point.problem.unit**2).sum() / D)
    size = point.problem.unit + largest(point.eta)
    return ((slack <= 1e-5) & (blur > 1e-11 * size * slack)).nonzero()[0]


def newton_correction(point: Point, row: int) -> float:
    """x_i'(b_newton - b̂), from a factorisation that never sees row i."""
    score = point.score.copy()
    score[row] = 0
    rest = replace(point, problem=point.problem.without(row), score=score)
    curvature = Curvature.at(rest)
    step, _ = curvature.newton(score, point.penalty_gradient[point.support])
    return float(curvature.Z[row] @ step[:-1] + step[-1])

"""One certified fit: coordinate descent and Newton's method in turn, until the KKT conditions hold."""

from dataclasses import replace

import numpy as np

from ...errors import ConvergenceError
from .arrays import EPS, Floats, largest
from .curvature import Curvature
from .descent import descend
from .existence import require_both_classes, require_overlap
from .losses import Square
from .newton import Polished, polish
from .problem import KKT_TOLERANCE, Point
from .warm_start import approach

ROUNDS = 200
# A relative KKT residual that rounding alone can explain.
NOISE = 16 * EPS


def solve(point: Point) -> tuple[Point, Polished]:
    """The minimiser of the point's problem, starting there."""
    require_both_classes(point.problem)
    sparse, seen = point.problem.penalty.is_sparse, set()
    point = approach(point)
    for _ in range(ROUNDS if sparse else ROUNDS // 10):
        if sparse:
            point = _find_support(point)
        point, polished = polish(point, steps=12 if sparse else 30)
        if polished is None and sparse and (untied := _without_ties(point)):
            # A group that is only rounding has no direction to settle on.
            point, polished = polish(untied, steps=12)
        require_overlap(point)
        if polished is None:
            continue
        if sparse:
            face = np.sign(point.b).tobytes()
            # Coming back to a face means that what is left of the violation is rounding.
            if face not in seen and _must_grow(point, polished.score):
                seen.add(face)
                point = replace(point, score=polished.score)
                continue
            if untied := _without_ties(point):
                point, polished = untied, Polished(Curvature.at(untied), polished.score)
        if point.kkt_residual <= KKT_TOLERANCE:
            return point, polished
    raise ConvergenceError(
        f"the fit did not converge (relative KKT residual {point.kkt_residual:.1e}); "
        "the problem may be too ill-conditioned for double precision"
    )


def _must_grow(point: Point, score: Floats) -> bool:
    pressure = point.problem.penalty.pressure(score @ point.problem.X)
    pressure[point.support] = 0
    return largest(pressure) > 1 + 1e-12


def _find_support(point: Point) -> Point:
    if isinstance(point.problem.loss, Square):
        return descend(point, sweeps=200)
    for _ in range(8):
        before, point = point, descend(point, sweeps=25)
        if np.array_equal(before.support, point.support):
            break
    return point


def _without_ties(point: Point) -> Point | None:
    """A coefficient exactly on the verge of entering is zero, on whichever side rounding left it."""
    problem, penalty = point.problem, point.problem.penalty
    effect = np.abs(point.b) * problem.column_norms
    if penalty.l1 == 0:
        effect = np.where(penalty.column_weights > 0, penalty.group_sums(effect), np.inf)
    total = problem.column_norms @ np.abs(point.b) + np.sqrt(problem.w.sum()) * problem.unit
    suspects = (point.b != 0) & (effect <= 1e-13 * total)
    if not suspects.any():
        return None
    # A coefficient that is small only because its column is small fails the test at zero, and stays.
    suspects &= problem.at(np.where(suspects, 0, point.b), point.b0).violations <= NOISE
    trial = problem.at(np.where(suspects, 0, point.b), point.b0)
    return trial if suspects.any() and trial.kkt_residual <= KKT_TOLERANCE else None

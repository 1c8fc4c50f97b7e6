"""Newton's method on the support, which it can shrink but not grow."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .arrays import EPS, Floats, largest, or_one
from .curvature import Curvature
from .losses import Logistic, Square
from .problem import Point

# Where saturated rows leave almost no curvature, a Newton step can be so long that its square overflows.
LONGEST_STEP = 1e130


class Polished(NamedTuple):
    curvature: Curvature
    # The score after one more step: it keeps digits that prediction minus response has lost.
    score: Floats


def polish(point: Point, steps: int) -> tuple[Point, Polished | None]:
    """Minimise over the support. The second result is None if the steps ran out."""
    problem, penalty = point.problem, point.problem.penalty
    constant_hessian = penalty.group is None and penalty.smooth is None
    curvature, previous = None, np.inf
    while steps > 0:
        if curvature is None or not (constant_hessian and np.array_equal(curvature.D, point.D)):
            curvature = Curvature.at(point)
        support = point.support
        direction, flat = curvature.newton(point.score, point.penalty_gradient[support])
        if LONGEST_STEP < (length := largest(direction)) < np.inf:
            direction *= LONGEST_STEP / length
        step = np.zeros(len(point.b))
        step[support] = direction[:-1]
        moves = curvature.Z @ direction[:-1] + direction[-1]
        size = np.inf if flat else _relative_size(point, step, moves)
        if not flat and np.isnan(size):
            break
        at_noise_floor = previous / 2 <= size <= 1e-6 and _stationary(point)
        if at_noise_floor or (size <= 1e-13 and _stationary(point)):
            return point, Polished(curvature, point.score + point.D * moves)
        previous = size
        trusted = not flat and (size < 1e-7 or (isinstance(problem.loss, Square) and constant_hessian))
        point = _advance(point, step, direction[-1], moves, trusted)
        if np.array_equal(point.support, support):
            steps -= 1
        else:
            curvature, previous = None, np.inf
    return point, None


def _stationary(point: Point) -> bool:
    return largest(point.violations[point.support]) <= 1e-12


def _relative_size(point: Point, step: Floats, moves: Floats) -> float:
    """The largest move of a prediction, left-out rows included, or of a group against its own norm."""
    problem = point.problem
    sizes = np.abs(point.eta) if isinstance(problem.loss, Logistic) else largest(point.eta[problem.w > 0])
    scale = np.maximum(sizes + problem.unit, np.abs(point.eta))
    size = largest(moves / scale) if scale.all() else (np.inf if moves.any() else 0.0)
    penalty = problem.penalty
    if penalty.group is None:
        return size
    turns = penalty.group_norms(step) / or_one(penalty.group_norms(point.b))
    return max(size, largest(turns[penalty.column_weights > 0]))


def _advance(point: Point, step: Floats, shift: float, moves: Floats, trusted: bool) -> Point:
    """Go to the best point on the line, stopping where a coefficient or a group reaches zero."""
    problem, penalty = point.problem, point.problem.penalty
    crossings = penalty.crossings(point.b, step)
    limit = float(crossings.min(initial=np.inf))
    pull = problem.w * moves

    def slope(t: float) -> float:
        loss_part = pull @ problem.loss.first(point.eta + t * moves, problem.y)
        return float(loss_part + penalty.gradient(point.b + t * step) @ step)

    def stop_at(t: float) -> Point:
        return problem.at(
            np.where(crossings <= t * (1 + 8 * EPS), 0, point.b + t * step), point.b0 + t * shift
        )

    inside = limit * (1 - 1e-9)
    t = min(1.0, inside) if trusted else _line_minimum(slope, inside)
    if penalty.group is None and t < inside:
        return stop_at(t)
    best = stop_at(limit if t == inside and penalty.group is None else t)
    candidates = [limit] if penalty.group is not None and limit < max(4 * t, 1) else []
    if limit < 1 and (crossings[crossings < 1] > limit).any():
        candidates += [1.0, float(np.median(crossings[crossings < 1]))]
    for trial in map(stop_at, candidates):
        if trial.objective <= best.objective * (1 + 4 * EPS):
            best = trial
    return best


def _line_minimum(slope: Callable[[float], float], limit: float) -> float:
    """Nearly minimise a convex function on [0, limit]. Slopes keep their digits where values cancel."""
    start = slope(0.0)
    t = min(1.0, limit)
    if not start < 0:
        return t
    low, high, at_low, at_high = 0.0, np.inf, start, np.inf
    for attempt in range(400):
        at_t = slope(t)
        if at_t <= 0 and (at_t >= 0.1 * start or t == limit):
            return t
        # Past the minimum, even a gentle slope can climb above the start. By convexity this rules that out.
        if 0 < at_t <= -0.01 * start and slope(t / 2) + at_t < 0:
            return t
        if at_t < 0:
            low, at_low = t, at_t
        else:
            high, at_high = t, at_t
        if high == np.inf:
            t = min(t * (2 if attempt < 8 else 16), limit)
        elif high - low <= 4 * EPS * high:
            return high
        elif attempt % 2 == 0 and np.isfinite(at_high):
            t = low + (high - low) * min(max(at_low / (at_low - at_high), 0.01), 0.99)
        else:
            t = np.sqrt(low * high) if low else high * 0.25**attempt
    return low

"""A cheap approach to a ridge-penalised minimiser, so that the certifying solver factorises only once."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, largest, linalg
from .losses import Square
from .problem import Point

# With fewer columns, factorising the Hessian costs less than conjugate gradients.
FEWEST_FOR_ITERATION = 80

Solver = Callable[[Floats], Floats]


def approach(point: Point) -> Point:
    """Damped, inexact Newton steps. They only propose a start, so they simply stop at the first trouble."""
    problem = point.problem
    loss, y, w, (n, p) = problem.loss, problem.y, problem.w, problem.X.shape
    if isinstance(loss, Square) or not (
        problem.penalty.is_ridge and problem.penalty.l2 and p and problem.unit
    ):
        return point
    Z, theta, ridge = problem.X, point.b, np.full(p, problem.penalty.l2)
    if problem.intercept:
        Z, theta, ridge = np.column_stack([Z, np.ones(n)]), np.append(theta, point.b0), np.append(ridge, 0)
    eta, objective, size, iterate = point.eta, point.objective, 1.0, p >= FEWEST_FOR_ITERATION
    solver: Solver = np.asarray
    with np.errstate(all="ignore"):
        for _ in range(20):
            gradient, D = (w * loss.first(eta, y)) @ Z + ridge * theta, w * loss.second(eta, y)
            precision = min(max(size, 1e-4), 0.1)
            step = _conjugate_gradients(Z, D, ridge, gradient, solver, precision) if iterate else None
            if step is None:
                solver = _factorise(Z, D, ridge)
                step, precision = solver(gradient), 0.0
            for _ in range(6):
                moves = Z @ step
                trial, trial_eta = theta - step, eta - moves
                value = w @ loss.value(trial_eta, y) + ridge @ trial**2 / 2
                if value <= objective * (1 + 1e-14):
                    break
                step = step / 3
            else:
                break
            theta, eta, objective, size = trial, trial_eta, value, largest(moves) / problem.unit
            if size * max(size, precision) < 1e-14:
                break
    return problem.at(theta[:p], theta[p:].sum())


def _factorise(Z: Floats, D: Floats, ridge: Floats) -> Solver:
    rooted, lapack = Z * np.sqrt(D)[:, None], linalg().lapack
    hessian = rooted.T @ rooted
    hessian.flat[:: len(hessian) + 1] += ridge
    R, failed = lapack.dpotrf(hessian.T, overwrite_a=1)
    return lambda v: v * np.nan if failed else lapack.dpotrs(R, v)[0]


def _conjugate_gradients(
    Z: Floats, D: Floats, ridge: Floats, gradient: Floats, precondition: Solver, precision: float
) -> Floats | None:
    """The Newton step to this relative precision, or None once factorising would have been cheaper."""
    step, residual, direction = np.zeros(len(gradient)), gradient, precondition(gradient)
    length = gradient @ direction
    goal = length * precision**2
    for _ in range(len(gradient) // 8):
        image = (D * (Z @ direction)) @ Z + ridge * direction
        t = length / (direction @ image)
        step, residual = step + t * direction, residual - t * image
        proposal = precondition(residual)
        before, length = length, residual @ proposal
        if length <= goal:
            return step
        direction = proposal + length / before * direction
    return None

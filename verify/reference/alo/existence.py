"""Whether a minimiser exists, and whether all minimisers agree on a left-out row."""

import numpy as np

from ...errors import UndefinedError
from .arrays import Floats, or_one
from .losses import Huber, Logistic
from .problem import Point, Problem
from .subspaces import Dependence, balance


def require_both_classes(problem: Problem) -> None:
    if not problem.intercept:
        return
    labels = problem.y[problem.w > 0]
    if not len(labels):
        raise UndefinedError("no row with positive weight is left to fit the intercept")
    if isinstance(problem.loss, Logistic) and labels.min() == labels.max():
        raise UndefinedError(f"y has only the class {labels[0]:g}, so the intercept runs off to infinity")


def require_overlap(point: Point) -> None:
    """Raise if unpenalised columns separate the classes, even weakly: then the loss has no minimiser."""
    problem = point.problem
    if not isinstance(problem.loss, Logistic):
        return
    free = problem.penalty.unpenalised(len(point.b))
    # A separating direction drives the rows that it moves to certainty, and leaves the others alone.
    certain = np.abs(point.score) < 1e-7 * problem.w
    if not (free.any() and certain.any()):
        return
    Z = _with_intercept(problem, problem.X[:, free])
    margins = Dependence.of(Z[~certain & (problem.w > 0)]).leftover(Z[certain])
    margins *= 2 * problem.y[certain, None] - 1
    if margins.any() and _can_move(margins, None):
        raise UndefinedError("the classes are separable by unpenalised columns, so no minimiser exists")


def require_unique_prediction(point: Point, row: int) -> None:
    """Raise if a direction that keeps the objective constant moves the prediction of this unweighted row."""
    problem, penalty = point.problem, point.problem.penalty
    if penalty.smooth is not None:
        hessian = penalty.hessian(point.b, point.support)
        Z = hessian.to_axes(problem.X)[:, hessian.eigenvalues == 0]
        signs = np.zeros(Z.shape[1])
    else:
        Z, signs = _straight_directions(point)
    Z = _with_intercept(problem, Z)
    pinned, one_sided = problem.w > 0, np.eye(0, Z.shape[1])
    if isinstance(problem.loss, Huber):
        residual = point.eta - problem.y
        depth = 1 - np.abs(residual) / problem.loss.delta
        on_kink = pinned & (np.abs(depth) <= 1e-9)
        one_sided = np.sign(residual[on_kink, None]) * Z[on_kink]
        pinned &= depth > 1e-9
    flat = Dependence.of(Z[pinned])
    target = flat.leftover(Z[row])
    if not target.any():
        return
    bounds = np.zeros((np.count_nonzero(signs), Z.shape[1]))
    bounds[np.arange(len(bounds)), signs.nonzero()[0]] = signs[signs != 0]
    cone = flat.leftover(np.vstack([one_sided, bounds]))
    if not cone.any() or _can_move(cone, target) or _can_move(cone, -target):
        raise UndefinedError(
            "the minimiser is not unique, and the minimisers disagree on this row (its leverage is 1)"
        )


def _straight_directions(point: Point) -> tuple[Floats, Floats]:
    """X times each direction along which the penalty is linear, and the sign allowed (0 for both)."""
    X, penalty, b = point.problem.X, point.problem.penalty, point.b
    if penalty.l2 > 0:
        return X[:, :0], np.zeros(0)
    pull = -point.loss_gradient
    single = np.ones(len(b), bool) if penalty.group is None else penalty.column_weights == 0
    tight = single & ((b != 0) | (np.abs(pull) >= penalty.l1 * (1 - 1e-9)))
    columns, signs = [X[:, tight]], [(np.sign(pull) * (b == 0) * (penalty.l1 > 0))[tight]]
    if penalty.group is not None:
        entering = np.sign(pull) * np.maximum(np.abs(pull) - penalty.l1, 0)
        active = penalty.group_norms(b) > 0
        ready = ~single & (active | (penalty.group_norms(entering) >= penalty.column_weights * (1 - 1e-9)))
        for label in np.unique(penalty.group[ready]):
            members = penalty.group == label
            columns.append(X[:, members] @ np.where(active, b, entering)[members, None])
            signs.append(1.0 - active[members][:1])
    return np.hstack(columns), np.concatenate(signs)


def _with_intercept(problem: Problem, Z: Floats) -> Floats:
    return np.column_stack([Z, np.ones(len(Z))]) if problem.intercept else Z


def _can_move(cone: Floats, target: Floats | None) -> bool:
    """Is there a d with cone @ d >= 0 and target @ d > 0? The default target is the sum of the rows."""
    from scipy.optimize import linprog

    cone, scale = balance(cone)
    cone /= or_one(np.abs(cone).max(axis=1))[:, None]
    goal = cone.sum(axis=0) if target is None else target / scale / np.abs(target / scale).max()
    tolerance = {"primal_feasibility_tolerance": 1e-10}
    result = linprog(-goal, A_ub=-cone, b_ub=np.zeros(len(cone)), bounds=(-1, 1), options=tolerance)
    return bool(result.status == 0 and -result.fun > 1e-7)

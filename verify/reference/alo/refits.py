"""The leave-one-out refits (1.4): in batches where that can be certified, and otherwise one by one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...errors import ConvergenceError, UndefinedError
from .arrays import Indices, Mask
from .batch import Batch, Refits
from .existence import require_unique_prediction
from .fold_model import FoldModel
from .problem import Point
from .solver import solve


def refit(full: Point, rows: Indices) -> Iterator[Refits]:
    """The folds of these rows, each once, in any order."""
    n, pending = len(full.eta), np.zeros(len(full.eta), bool)
    pending[rows] = True
    working = _working_set(full)
    # The batch holds square arrays over the working set, and its set-up costs about as much as two folds.
    while pending.sum() > 2 and 0 < working.sum() <= max(4 * n, 1500) and _has_curvature(full):
        batch = Batch(FoldModel(full, working.nonzero()[0]))
        for part in batch.refit(pending.nonzero()[0]):
            pending[part.rows] = False
            yield part
        if not (batch.wanted & ~working).any():
            break
        working = _whole_groups(full, working | batch.wanted)
    for row in pending.nonzero()[0].tolist():
        yield refit_alone(full, row)


def refit_alone(full: Point, row: int) -> Refits:
    problem = full.problem.without(row)
    try:
        # If every response left is zero, so is the minimiser, and no relative test ends a descent to it.
        start = problem.at(full.b, full.b0) if problem.unit else problem.at(np.zeros(len(full.b)), 0.0)
        point, polished = solve(start)
        require_unique_prediction(replace(point, score=polished.score), row)
    except (UndefinedError, ConvergenceError) as error:
        raise type(error)(f"without row {row} (counting from 0), {error}") from None
    values = (row, point.b, point.b0, point.eta[row], point.kkt_residual)
    return Refits(*(np.array([value]) for value in values))


def _has_curvature(full: Point) -> bool:
    return not full.problem.intercept or full.D.sum() > 1e-100


def _working_set(full: Point) -> Mask:
    """The support and the columns nearest to entering it."""
    penalty, (n, p) = full.problem.penalty, full.problem.X.shape
    count = 2 * len(full.support) + 100
    if not penalty.is_sparse or p <= max(count, min(n // 2, 500)):
        return np.ones(p, bool)
    pressure = penalty.pressure(full.loss_gradient)
    pressure[full.support] = np.inf
    return _whole_groups(full, pressure >= np.partition(pressure, -count)[-count])


def _whole_groups(full: Point, chosen: Mask) -> Mask:
    penalty = full.problem.penalty
    return chosen if penalty.group is None or penalty.l1 > 0 else penalty.group_sums(chosen.astype(float)) > 0

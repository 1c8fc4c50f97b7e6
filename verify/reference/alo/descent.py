"""Coordinate descent, which finds the support and its exact zeros. Newton's method does the rest."""

import numpy as np

from .arrays import Floats, Indices
from .penalties import Penalty
from .problem import Point


def blocks(penalty: Penalty, columns: Indices) -> tuple[Indices, Indices, Floats]:
    """Positions in `columns` block by block, where each block starts, and its group weight."""
    if penalty.group is None:
        return np.arange(len(columns)), np.arange(len(columns) + 1), np.zeros(len(columns))
    group, weights = penalty.group[columns], penalty.column_weights[columns]
    members = np.argsort(group, kind="stable")
    # A group without weight is as good as its columns one by one.
    starts = ((np.diff(group[members], prepend=-1) > 0) | (weights[members] == 0)).nonzero()[0]
    return members, np.append(starts, len(columns)), weights[members[starts]]


def descend(point: Point, sweeps: int) -> Point:
    """Minimise a quadratic model of the loss plus the penalty, never raising the objective."""
    problem = point.problem
    safe = problem.w * problem.loss.majorant(point.eta, problem.y)
    bold = np.maximum(point.D, safe / 8)
    if (bold < safe).any():
        trial = _descend(point, bold, sweeps)
        if trial.objective < point.objective:
            return trial
    return _descend(point, safe, sweeps)


def _descend(point: Point, D: Floats, sweeps: int) -> Point:
    from . import kernels

    problem, b = point.problem, point.b.copy()
    penalty, (n, p) = problem.penalty, problem.X.shape
    shift = kernels.descend(
        # The copy that `require` makes of a read-only array keeps the kernel to one signature.
        np.require(problem.X.T, requirements=["C", "W"]),
        D,
        point.score.copy(),
        b,
        *blocks(penalty, np.arange(p)),
        penalty.l1,
        penalty.l2,
        1 / D.sum() if problem.intercept else 0.0,
        np.empty((3, p)),
        np.empty(n),
        sweeps,
    )
    return problem.at(b + 0.0, point.b0 + shift)

"""The minimisation problem (1.1), a point of it, and that point's KKT residual."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .arrays import Floats, Indices, largest, or_one, squared_norms
from .losses import Logistic, Loss
from .penalties import Penalty

# No fit or refit with a larger relative KKT residual is ever returned.
KKT_TOLERANCE = 1e-10


@dataclass(frozen=True, eq=False)
class Problem:
    X: Floats
    y: Floats
    w: Floats
    loss: Loss
    penalty: Penalty
    intercept: bool
    x_offset: Floats | None = None
    y_offset: float = 0.0

    @classmethod
    def anchored(
        cls, X: Floats, y: Floats, w: Floats, loss: Loss, penalty: Penalty, intercept: bool
    ) -> "Problem":
        """Move the data to the origin, which an intercept absorbs exactly in every fold.

        The anchor is a median of a few rows. Unlike a mean it is subtracted without rounding where the
        offset is large, turns a constant column into exact zeros, and ignores a far-away row.
        """
        if not intercept:
            return cls(np.asfortranarray(X) if penalty.is_sparse else X, y, w, loss, penalty, False)
        rows = w.nonzero()[0]
        rows = rows[:: -(-len(rows) // 5)]
        x_offset = np.sort(X[rows], axis=0)[len(rows) // 2]
        y_offset = 0.0 if isinstance(loss, Logistic) else float(np.sort(y[rows])[len(rows) // 2])
        moved = np.subtract(X, x_offset, order="F" if penalty.is_sparse else "K")
        return cls(moved, y - y_offset, w, loss, penalty, True, x_offset, y_offset)

    def without(self, row: int) -> "Problem":
        w = self.w.copy()
        w[row] = 0
        return replace(self, w=w)

    def columns(self, chosen: Indices) -> Floats:
        return self.X if len(chosen) == self.X.shape[1] else self.X.T[chosen].T

    def original_intercept(self, b: Floats, b0: Floats | float) -> Floats | float:
        return b0 if self.x_offset is None else b0 + self.y_offset - b @ self.x_offset

    @cached_property
    def column_norms(self) -> Floats:
        if (self.w == 1).all():
            return np.sqrt(squared_norms(self.X.T))
        return np.sqrt(np.einsum("ij,ij,i->j", self.X, self.X, self.w))

    @cached_property
    def unit(self) -> float:
        return self.loss.unit(self.y[self.w > 0])

    def at(self, b: Floats, b0: float) -> "Point":
        eta = self.X @ b + b0
        return Point(self, b, b0, eta, self.w * self.loss.first(eta, self.y))


@dataclass(frozen=True, eq=False)
class Point:
    problem: Problem
    b: Floats
    b0: float
    eta: Floats
    score: Floats  # w_i L'_i

    @cached_property
    def D(self) -> Floats:
        return self.problem.w * self.problem.loss.second(self.eta, self.problem.y)

    @cached_property
    def support(self) -> Indices:
        return self.problem.penalty.support(self.b).nonzero()[0]

    @cached_property
    def objective(self) -> float:
        problem = self.problem
        return float(problem.w @ problem.loss.value(self.eta, problem.y)) + problem.penalty.value(self.b)

    @cached_property
    def force(self) -> float:
        """Times a column's norm, this bounds the terms whose rounding blurs that column's gradient."""
        w = or_one(self.problem.w)
        spread = self.problem.column_norms @ np.abs(self.b) + np.sqrt(self.problem.w.sum()) * abs(self.b0)
        return float(np.sqrt(self.score @ (self.score / w)) + (self.D / w).max() * spread)

    @cached_property
    def gradient_scale(self) -> Floats:
        penalty = self.problem.penalty
        scale = self.problem.column_norms * self.force + largest(self.penalty_gradient)
        if penalty.group is not None:
            # A group's direction carries the rounding of each member to the others.
            share = np.abs(self.b) / or_one(penalty.group_norms(self.b)) * (penalty.column_weights > 0)
            scale += share * penalty.group_norms(scale)
        return or_one(scale)

    @cached_property
    def penalty_gradient(self) -> Floats:
        return self.problem.penalty.gradient(self.b)

    @property
    def intercept_scale(self) -> float:
        return float(np.sqrt(self.problem.w.sum()) * self.force) or 1.0

    @cached_property
    def loss_gradient(self) -> Floats:
        return self.score @ self.problem.X

    @cached_property
    def violations(self) -> Floats:
        return self.problem.penalty.violation(self.loss_gradient, self.b) / self.gradient_scale

    @cached_property
    def kkt_residual(self) -> float:
        """The worst distance from stationarity, relative to the terms that cancel there. It has no units."""
        worst = largest(self.violations)
        return (
            max(worst, float(abs(self.score.sum()) / self.intercept_scale))
            if self.problem.intercept
            else worst
        )

"""The penalties R(b): support, derivatives on the support, and distance to the subdifferential."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError
from .arrays import EPS, Floats, Indices, Mask, largest, or_one


@dataclass(frozen=True)
class Hessian:
    """Q diag(eigenvalues) Q' for an orthogonal Q, which is applied and never stored unless it is dense."""

    eigenvalues: Floats
    to_axes: Callable[[Floats], Floats] = np.asarray  # M -> M Q
    from_axes: Callable[[Floats], Floats] = np.asarray  # M -> M Q'

    def matrix(self) -> Floats:
        return self.from_axes(self.from_axes(np.diag(self.eigenvalues)).T)

    @classmethod
    def of_matrix(cls, matrix: Floats) -> "Hessian":
        noise = 8 * len(matrix) * EPS * largest(matrix)
        if not np.isfinite(noise) or largest(matrix - matrix.T) > np.sqrt(EPS) * largest(matrix):
            raise InputError("the penalty's hessian must be finite and symmetric")
        diagonal = np.count_nonzero(matrix) == np.count_nonzero(matrix.diagonal())
        values, Q = (matrix.diagonal(), matrix) if diagonal else np.linalg.eigh(matrix)
        if values.min(initial=0) < -noise:
            raise InputError("the penalty's hessian has a negative eigenvalue: the penalty must be convex")
        if diagonal:
            return cls(np.maximum(values, 0))
        return cls(np.where(values > noise, values, 0), lambda M: M @ Q, lambda M: M @ Q.T)


@dataclass(frozen=True)
class SmoothPenalty:
    """A convex, twice differentiable R (Example 1.1), given by its gradient and Hessian as functions of b."""

    gradient: Callable[[Floats], ArrayLike]
    hessian: Callable[[Floats], ArrayLike]


@dataclass(frozen=True, eq=False)
class Penalty:
    """l1 |b|_1 + (l2/2) |b|^2 + sum_k weights[k] |b[group == k]|_2, or the ridge term plus a smooth R.

    `gradient`, `violation` and the group sums also take a stack of coefficient vectors, one a row.
    """

    l1: float
    l2: float
    group: Indices | None = None  # 0, ..., K-1, each in use
    weights: Floats | None = None
    smooth: SmoothPenalty | None = None

    @property
    def is_sparse(self) -> bool:
        return self.l1 > 0 or self.group is not None

    @property
    def is_ridge(self) -> bool:
        return not self.is_sparse and self.smooth is None

    @cached_property
    def column_weights(self) -> Floats:
        """The weight of each column's group."""
        assert self.weights is not None
        return self.weights[self.group]

    def unpenalised(self, p: int) -> Mask:
        if self.l1 > 0 or self.l2 > 0 or self.smooth is not None:
            return np.zeros(p, bool)
        return np.ones(p, bool) if self.group is None else self.column_weights == 0

    def group_sums(self, v: Floats) -> Floats:
        """For each column, the sum of v over its group."""
        assert self.group is not None
        count = len(self.group)
        labels = self.group if v.ndim == 1 else self.group + count * np.arange(len(v))[:, None]
        return np.bincount(labels.ravel(), v.ravel())[labels].astype(float, copy=False)

    def group_norms(self, b: Floats) -> Floats:
        return np.sqrt(self.group_sums(b * b))

    def value(self, b: Floats) -> float:
        """Without the smooth part: only the sparse solver compares values."""
        total = self.l1 * np.abs(b).sum() + self.l2 * (b @ b) / 2
        if self.group is not None:
            total += self.weights @ np.sqrt(np.bincount(self.group, b * b))
        return float(total)

    def support(self, b: Floats) -> Mask:
        """The coordinates along which R is smooth at b."""
        if self.l1 > 0:
            return b != 0
        if self.group is None:
            return np.ones(len(b), bool)
        return (self.group_norms(b) > 0) | (self.column_weights == 0)

    def gradient(self, b: Floats) -> Floats:
        """The gradient on the support, and zero elsewhere."""
        total = self.l2 * b
        if self.l1 > 0:
            total += self.l1 * np.sign(b)
        if self.group is not None:
            total += self.column_weights * b / or_one(self.group_norms(b))
        if self.smooth is not None:
            rows = [_evaluate(self.smooth.gradient, "gradient", row, row.shape) for row in np.atleast_2d(b)]
            total += np.reshape(rows, b.shape)
        return total

    def hessian(self, b: Floats, support: Indices) -> Hessian:
        if self.smooth is not None:
            matrix = _evaluate(self.smooth.hessian, "hessian", b, b.shape * 2)
            return Hessian.of_matrix(matrix + self.l2 * np.eye(len(b)))
        if self.group is None or not len(support):
            return Hessian(np.full(len(support), self.l2))
        return self._group_hessian(self.group[support], b, support)

    def _group_hessian(self, group: Indices, b: Floats, support: Indices) -> Hessian:
        """One reflection a group turns b's direction, along which the norm has no curvature, into an axis."""
        weights, norms = self.column_weights[support], or_one(self.group_norms(b)[support])
        mirror = np.where(weights > 0, b[support] / norms, 0)
        order = np.lexsort((-np.abs(mirror), group))
        first = np.concatenate([[True], np.diff(group[order]) > 0])
        starts = first.nonzero()[0]
        radial = order[starts]
        member = np.empty(len(group), np.intp)
        member[order] = first.cumsum() - 1
        mirror[radial] += np.sign(mirror[radial])
        mirror /= np.sqrt(or_one(np.abs(mirror[radial])))[member]
        eigenvalues = self.l2 + weights / norms
        eigenvalues[radial] = self.l2

        def reflect(M: Floats) -> Floats:
            return M - np.add.reduceat((M * mirror)[..., order], starts, axis=-1)[..., member] * mirror

        return Hessian(eigenvalues, reflect, reflect)

    def violation(self, loss_gradient: Floats, b: Floats) -> Floats:
        """The shortest vector in loss_gradient + dR(b), in absolute value. It is zero at a minimiser."""
        excess = np.abs(loss_gradient + self.gradient(b))
        if self.l1 > 0:
            excess = np.maximum(excess - self.l1 * (b == 0), 0)
        if self.group is not None:
            room = self.column_weights * (self.group_norms(b) == 0)
            excess *= np.maximum(1 - room / or_one(self.group_norms(excess)), 0)
        return excess

    def pressure(self, loss_gradient: Floats) -> Floats:
        """How near each zero coefficient is to entering the support, which it does past 1."""
        pull = np.abs(loss_gradient)
        if self.group is None:
            return pull / self.l1
        room = self.column_weights + self.l1
        by_group = (self.group_norms(np.maximum(pull - self.l1, 0)) + self.l1) / or_one(room)
        return np.minimum(by_group, pull / self.l1) if self.l1 > 0 else by_group

    def crossings(self, b: Floats, step: Floats) -> Floats:
        """For each coordinate, the t at which b + t step carries it, or its group, through zero."""
        times = np.full(len(b), np.inf)
        if self.l1 > 0:
            np.divide(-b, step, out=times, where=np.sign(b) * step < 0)
        elif self.group is not None:
            radial = self.group_sums(b * step)
            np.divide(-self.group_sums(b * b), radial, out=times, where=self.column_weights * radial < 0)
        return times


def _evaluate(function: Callable[[Floats], ArrayLike], name: str, b: Floats, shape: tuple) -> Floats:
    result = np.asarray(function(b.copy()), dtype=float)
    if result.shape != shape or np.isnan(result).any():
        raise InputError(f"the penalty's {name} must return shape {shape} without NaN, not {result.shape}")
    return result

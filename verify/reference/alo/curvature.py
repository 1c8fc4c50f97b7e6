"""Â = (X_S'DX_S + Hessian of R)^-1 as an operator, by the cheapest route that is accurate."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...errors import InputError, UndefinedError
from .arrays import Floats
from .factors import CholeskyFactor, Leverages, QRFactor
from .inputs import read_array, read_design
from .penalties import Hessian
from .problem import Point
from .subspaces import Dependence, RowSpace

# Cholesky's relative error is at most about 1e-16 / rcond, and 1 / slack times that in an ALO weight.
LEAST_RCOND = 1e-7


class Curvature:
    """Vectors run over the columns of Z and then the intercept, as in `factors`."""

    def __init__(
        self, Z: Floats, D: Floats, hessian: Hessian, intercept: bool, careful: bool = False
    ) -> None:
        self.Z, self.D, self._hessian, self._intercept = Z, D, hessian, intercept
        self._space: RowSpace | None = None
        Z, ridge = hessian.to_axes(Z), hessian.eigenvalues
        self._held = ridge.nonzero()[0]
        wide = len(self._held) > len(Z)
        if wide:
            Z, ridge = self._compress(Z, ridge)
        self.rcond = 0.0
        self._factor: CholeskyFactor | QRFactor
        if not careful and np.count_nonzero(ridge == 0) <= len(Z):
            self._factor = CholeskyFactor(Z, D, ridge, intercept)
            if self._factor.rcond >= LEAST_RCOND:
                self.rcond = self._factor.rcond
                return
        if not wide and len(self._held) and len(Dependence.of(Z[:, self._held]).dependent):
            # Otherwise a tiny ridge term would fit the rounding that tells a column from its copy.
            Z, ridge = self._compress(Z, ridge)
        self._factor = QRFactor(Z, D, ridge, intercept)

    @classmethod
    def at(cls, point: Point) -> "Curvature":
        problem, support = point.problem, point.support
        hessian = problem.penalty.hessian(point.b, support)
        return cls(problem.columns(support), point.D, hessian, problem.intercept)

    def _compress(self, Z: Floats, ridge: Floats) -> tuple[Floats, Floats]:
        """The dual form: of the penalised directions, the data see only their row space."""
        self._roots, self._free = np.sqrt(ridge[self._held]), np.append(ridge == 0, True)
        self._space = RowSpace(Z[:, self._held] / self._roots)
        Z = np.column_stack([self._space.coordinates, Z[:, ridge == 0]])
        self._rank = self._space.coordinates.shape[1]
        return Z, (np.arange(Z.shape[1]) < self._rank).astype(float)

    def _down(self, v: Floats) -> tuple[Floats, Floats | float]:
        """v in the factor's coordinates, and the part of it that only the penalty sees."""
        v = np.concatenate([self._hessian.to_axes(v[..., :-1]), v[..., -1:]], axis=-1)
        if self._space is None:
            return v, 0.0
        held = v[..., self._held] / self._roots
        inside = self._space.down(held)
        unseen = held - self._space.up(inside)
        # A second pass, as the data would magnify what rounding left in their row space.
        unseen -= self._space.up(self._space.down(unseen))
        return np.concatenate([inside, v[..., self._free]], axis=-1), unseen

    def _up(self, v: Floats, unseen: Floats | float) -> Floats:
        if self._space is not None:
            small, v = v, np.empty((*v.shape[:-1], len(self._free)))
            v[..., self._held] = (self._space.up(small[..., : self._rank]) + unseen) / self._roots
            v[..., self._free] = small[..., self._rank :]
        v[..., :-1] = self._hessian.from_axes(v[..., :-1])
        return v

    def solve(self, v: Floats) -> Floats:
        """Â times each row of v."""
        small, unseen = self._down(v)
        return self._up(self._factor.solve(small), unseen)

    def newton(self, score: Floats, penalty_gradient: Floats) -> tuple[Floats, bool]:
        """The Newton step and False, or else a direction of descent without curvature and True."""
        small, unseen = self._down(np.append(penalty_gradient, 0))
        flat = self._factor.flat_descent(score, small)
        if flat is not None:
            return self._up(flat, 0.0), True
        return self._up(self._factor.newton(score, small), -unseen), False

    def settle(self, score: Floats, penalty_gradient: Floats) -> Floats:
        return self._factor.settle(score, self._down(np.append(penalty_gradient, 0))[0])

    @property
    def leverages(self) -> Leverages:
        return self._factor.leverages

    @cached_property
    def for_leverages(self) -> "Curvature":
        """This factorisation, or the careful one if 1 - leverage would lose too many digits."""
        if not self.rcond or self.rcond * self.leverages.slack.min() >= LEAST_RCOND:
            return self
        return Curvature(self.Z, self.D, self._hessian, self._intercept, careful=True)

    def require_inverse(self) -> None:
        free = self._hessian.eigenvalues == 0
        if self.rcond or not (free.any() or self._intercept):
            return
        columns = [self._hessian.to_axes(self.Z)[:, free], np.ones((len(self.Z), int(self._intercept)))]
        if len(Dependence.of(np.hstack(columns)[self.D > 0]).dependent):
            raise UndefinedError(
                "Â does not exist: X'DX plus the penalty's Hessian is singular on the support "
                "(dependent columns, or too few rows with curvature)"
            )

    def inverse(self) -> Floats:
        """Â without the intercept's row and column."""
        self.require_inverse()
        size = self.Z.shape[1]
        A = self.solve(np.eye(size, size + 1))[:, :-1]
        return (A + A.T) / 2

    def trace(self) -> float:
        """tr Â, a block of rows at a time so that a wide support needs no square array."""
        self.require_inverse()
        size = self.Z.shape[1]
        blocks = (np.eye(min(256, size - start), size + 1, start) for start in range(0, size, 256))
        return float(sum(np.vdot(block, self.solve(block)) for block in blocks))


def a_hat(X: ArrayLike, D: ArrayLike, hessian: ArrayLike) -> Floats:
    """Â = (X' diag(D) X + hessian)^-1 of Example 1.1, for the Hessian of any smooth convex penalty."""
    n, p = read_design(X).shape
    diagonal = read_array("D", D, (n,))
    if (diagonal < 0).any():
        raise InputError("D must be non-negative")
    penalty = Hessian.of_matrix(read_array("hessian", hessian, (p, p)))
    return Curvature(read_array("X", X, (n, p)), diagonal, penalty, intercept=False).inverse()

"""The objects of Section 7 for one sample, in the arithmetic in force.

The search uses the reference implementation and its error estimates. Confirmation uses rigorous balls, which
reach the optimum and the level sets for d = 1 only; a violation in more dimensions rests on floats.
"""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import assume, reject

from verify import UndefinedError, floor, is_exact, linalg, maximum, number, ratio, sqrt
from verify import mlsa_bounds as bounds
from verify.exact.logistic_line import LogisticLine
from verify.reference import logistic

from .logistic_cases import LogisticSample, Vector

SETTING = (
    "‖x_i‖ ≤ R, y_i = ±1, H is the ball of radius r, and A = Σ x_i x_i' is invertible.",
    "Level sets lie in H_A, and are measured from the least risk over H, as in (3).",
)
GRID = "Logarithms are natural, and the number of levels is rounded down."

_EFFORT = 0.25


def sigma(z: Any) -> Any:
    return 1 / (1 + np.exp(-z))


def loss(margin: Any) -> Any:
    return np.logaddexp(0, -margin)


def in_unit_ball(u: Vector, d: int) -> Any:
    assume(len(u) == d and sum(entry * entry for entry in u) <= 1)
    return number(np.array(u, dtype=object))


def setting_of(sample: LogisticSample) -> "LogisticSetting":
    """Assumes the hypotheses of Section 7."""
    X, y, counts, r, R = sample
    assume(len(X) == len(y) == len(counts) > 0 and len({len(x) for x in X}) == 1 and len(X[0]) > 0)
    assume(r > 0 and R > 0 and all(sum(entry * entry for entry in x) <= R * R for x in X))
    assume(all(label in (-1, 1) for label in y) and all(count == int(count) > 0 for count in counts))
    return _Balls(sample) if is_exact() else _Floats(sample)


class LogisticSetting(ABC):
    rounding: float
    """A bound on the relative error of what is derived from the optimum. Balls carry their own."""

    def __init__(self, sample: LogisticSample) -> None:
        self.X, self.y, self.counts = (number(np.array(part, dtype=object)) for part in sample[:3])
        self.r, self.R = number(sample.r), number(sample.R)
        self.n, self.d = sum(sample.counts), self.X.shape[1]
        self.rR = self.r * self.R
        self.signed = self.y[:, None] * self.X
        self.A = (self.X.T * self.counts) @ self.X

    def risk(self, theta: Any) -> Any:
        return self.counts @ loss(self.signed @ theta)

    def gradient(self, theta: Any) -> Any:
        return -(self.counts * sigma(-self.signed @ theta)) @ self.signed

    def in_enlarged_class(self, u: Vector, v: Vector) -> Any:
        """The point ru + √(rR) A^(-1/2) v. Those for u and v in the unit ball make up H_A."""
        return self.r * in_unit_ball(u, self.d) + sqrt(self.rR) * self.whiten(v)

    def levels(self, gap: Any, length: Any) -> Any:
        """The grid Δ, 2Δ, ..., ⌊length⌋Δ."""
        return gap * number(np.arange(1, floor(length) + 1))

    @property
    def reach(self) -> Any:
        """rR + R √(rR/λ_min(A))."""
        return bounds.logistic_reach(self.r, self.R, self.least_eigenvalue)

    @property
    def R_B(self) -> Any:
        return sqrt(self.n) * self.rR + sqrt(self.rR)

    @property
    def best(self) -> Any:
        return self.risk(self.optimum)

    @property
    def slope_at_optimum(self) -> Any:
        return number(np.zeros(self.d, int)) if self.interior else self.gradient(self.optimum)

    @property
    @abstractmethod
    def least_eigenvalue(self) -> Any: ...

    @property
    @abstractmethod
    def optimum(self) -> Any: ...

    @property
    @abstractmethod
    def interior(self) -> bool:
        """Whether θ* lies strictly inside H."""

    @abstractmethod
    def best_without(self) -> Any:
        """The least risk over H with one copy of each row left out in turn."""

    @abstractmethod
    def whiten(self, u: Vector) -> Any:
        """A square root of A⁻¹ times a point of the unit ball. The result has A-norm ‖u‖."""

    @abstractmethod
    def distance(self, theta: Any) -> Any:
        """From θ to H, in the A-norm."""

    @abstractmethod
    def volumes(self, tolerances: Any) -> tuple[Any, Any]:
        """μ_B(H_t) for increasing t, and its errors."""

    @abstractmethod
    def averages(self, tolerances: Any) -> tuple[Any, Any]:
        """Equation (4), the probability of the observed label, by row and tolerance; and its errors."""

    @abstractmethod
    def ranked(self, values: Any, rank: int) -> Any:
        """In each row, the value with `rank` others below it."""

    def median(self, values: Any) -> Any:
        size = values.shape[1]
        return (self.ranked(values, (size - 1) // 2) + self.ranked(values, size // 2)) / 2


class _Floats(LogisticSetting):
    rounding = 1e-10

    def __init__(self, sample: LogisticSample) -> None:
        super().__init__(sample)
        try:
            self.problem = logistic.logistic_problem(
                self.X, self.y, radius=self.r, counts=self.counts, covariate_bound=self.R
            )
        except UndefinedError:
            reject()

    @property
    def least_eigenvalue(self) -> Any:
        return self.problem.eigenvalues[-1]

    @cached_property
    def optimum(self) -> Any:
        return logistic.constrained_optimum(self.problem).theta

    @property
    def interior(self) -> bool:
        return bool(np.linalg.norm(self.optimum) < self.r * (1 - self.rounding))

    def best_without(self) -> Any:
        return logistic.leave_one_out_optima(self.problem).risk

    def whiten(self, u: Vector) -> Any:
        axes = self.problem.eigenvectors
        return in_unit_ball(u, self.d) @ axes @ self.problem.whitening

    def distance(self, theta: Any) -> Any:
        return self.problem.distance(theta)[0]

    def volumes(self, tolerances: Any) -> tuple[Any, Any]:
        return logistic.level_volumes(self.problem, tolerances, effort=_EFFORT)

    def averages(self, tolerances: Any) -> tuple[Any, Any]:
        value, error = logistic.level_predictions(self.problem, tolerances, effort=_EFFORT)
        return np.where(self.y[:, None] > 0, value[..., 1], value[..., 0]), error

    def ranked(self, values: Any, rank: int) -> Any:
        return np.sort(values, axis=1)[:, rank]


class _Balls(LogisticSetting):
    rounding = 0

    def __init__(self, sample: LogisticSample) -> None:
        super().__init__(sample)
        assume(linalg.determinant(self.A) != 0)

    @property
    def least_eigenvalue(self) -> Any:
        if self.d > 1:
            raise TypeError("rigorous level sets need d = 1")
        return self.A[0, 0]

    def _line(self, counts: Any) -> LogisticLine:
        edge = self.reach / self.R
        return LogisticLine(self.signed[:, 0], counts, self.r, edge)

    def _lines_without(self) -> list[LogisticLine]:
        return [self._line(self.counts - one) for one in np.eye(len(self.X), dtype=int)]

    @cached_property
    def _full(self) -> LogisticLine:
        return self._line(self.counts)

    @property
    def optimum(self) -> Any:
        return np.array([self._full.theta])

    @property
    def interior(self) -> bool:
        return self._full.interior

    def best_without(self) -> Any:
        return np.array([line.best for line in self._lines_without()])

    def whiten(self, u: Vector) -> Any:
        return in_unit_ball(u, self.d) / sqrt(self.least_eigenvalue)

    def distance(self, theta: Any) -> Any:
        return maximum(abs(theta[0]) - self.r, 0) * sqrt(self.least_eigenvalue)

    def volumes(self, tolerances: Any) -> tuple[Any, Any]:
        lengths = self._full.lengths(tolerances)
        return lengths * sqrt(self.least_eigenvalue) / (2 * self.R_B), np.zeros(len(lengths), dtype=int)

    def averages(self, tolerances: Any) -> tuple[Any, Any]:
        rows = zip(self._lines_without(), self.signed[:, 0], strict=True)
        values = np.array([line.averages(z, tolerances) for line, z in rows])
        return values, np.zeros(values.shape, dtype=int)

    def ranked(self, values: Any, rank: int) -> Any:
        # Unlike a sort, a quantile need not tell overlapping balls apart.
        return np.quantile(values, ratio(rank, max(values.shape[1] - 1, 1)), axis=1)

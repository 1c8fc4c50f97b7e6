"""A certified fit, and what the paper derives from it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ...errors import ConvergenceError, InputError, UndefinedError
from .arrays import Floats, Indices
from .curvature import Curvature
from .inputs import read_array, read_rows
from .one_step import far_prediction, far_row, fragile_rows, newton_prediction
from .problem import KKT_TOLERANCE, Point, Problem
from .refits import refit
from .solver import solve
from .subspaces import RowSpace

TestFunction = Callable[[Floats, Floats], ArrayLike]
Array = TypeVar("Array", bound=np.ndarray)


@dataclass(frozen=True, eq=False)
class Fit:
    """A certified minimiser of (1.1). Its arrays are read-only; derived ones are computed on first use."""

    coefficients: Floats
    intercept: float
    linear_predictor: Floats
    first_derivatives: Floats  # w_i L'_i
    second_derivatives: Floats  # w_i L''_i, the diagonal of D
    support: Indices
    kkt_residual: float
    y: Floats = field(repr=False)
    _original: Point = field(repr=False)
    # A wide ridge problem is solved in the row space of X; otherwise `_point` is `_original`.
    _space: RowSpace | None = field(repr=False)
    _point: Point = field(repr=False)
    _curvature: Curvature = field(repr=False)

    def __deepcopy__(self, memo: object) -> "Fit":
        """Nothing in it can change, so copies share the refits."""
        return self

    @cached_property
    def _full_curvature(self) -> Curvature:
        return self._curvature if self._space is None else Curvature.at(self._original)

    @cached_property
    def A(self) -> Floats:
        """Â of Examples 1.1-1.3: p x p, zero off the support. With an intercept, the coefficients' block."""
        A = np.zeros((len(self.coefficients),) * 2)
        A[np.ix_(self.support, self.support)] = self._full_curvature.inverse()
        return _frozen(A)

    @cached_property
    def quadratic_forms(self) -> Floats:
        """h_i = x_i'Âx_i, counting the intercept as a column."""
        h = self._curvature.for_leverages.leverages.h
        _reject(np.isinf(h), "the objective has no curvature in its direction, so x'Âx is infinite")
        return _frozen(h)

    @cached_property
    def alo_weights(self) -> Floats:
        """W_i = h_i / (1 - D_ii h_i)."""
        slack = self._curvature.for_leverages.leverages.slack
        _reject(slack == 0, "its leverage is 1, so the other rows do not determine its prediction")
        return _frozen(self.quadratic_forms / slack)

    @cached_property
    def _score(self) -> Floats:
        point = self._point
        return self._curvature.for_leverages.settle(point.score, point.penalty_gradient[point.support])

    @cached_property
    def alo_predictions(self) -> Floats:
        """x_i'b̂ + L'_i W_i, the first argument of g in (1.7)."""
        point, slack = self._point, self._curvature.for_leverages.leverages.slack
        predictions = point.eta + self.alo_weights * self._score
        for row in fragile_rows(point, slack, self._score).tolist():
            predictions[row] = newton_prediction(point, row)
        if (far := far_row(point.problem)) is not None:
            predictions[far] = far_prediction(point, far)
        return _frozen(predictions + point.problem.y_offset)

    def mean_field_weight(self, Sigma: ArrayLike | None = None) -> float:
        """tr[ΣÂ]. Σ is the identity by default."""
        if Sigma is None:
            return self._trace
        return float(np.vdot(read_array("Sigma", Sigma, self.A.shape), self.A))

    @cached_property
    def _trace(self) -> float:
        if self._space is None:
            return self._curvature.trace()
        unseen = len(self.coefficients) - len(self._point.b)
        return self._curvature.trace() + unseen / self._point.problem.penalty.l2

    @cached_property
    def estimated_mean_field_weight(self) -> float:
        """The right side of (1.18), which needs no Σ."""
        D, (h, slack) = self.second_derivatives, self._curvature.for_leverages.leverages
        if not D @ slack > 0:
            raise UndefinedError("(1.18) divides by zero: every row has L'' = 0 or leverage 1")
        return float(D @ np.where(D > 0, h, 0) / (D @ slack))

    def mean_field_predictions(self, Sigma: ArrayLike | None = None) -> Floats:
        """x_i'b̂ + L'_i tr[ΣÂ], the first argument of g in (1.17)."""
        return self.linear_predictor + self.mean_field_weight(Sigma) * self._score

    def _refit(self, rows: Indices, keep_coefficients: bool) -> dict[str, Floats]:
        problem, n = self._original.problem, len(self.y)
        kept = {name: np.zeros(n) for name in ("predictions", "kkt_residuals")}
        if keep_coefficients:
            kept |= {"b": np.empty((n, len(self._point.b))), "b0": np.empty(n)}
        for part in refit(self._point, rows):
            for name, values in kept.items():
                values[part.rows] = getattr(part, name)
        kept["predictions"] += problem.y_offset
        return kept

    @cached_property
    def _refits(self) -> dict[str, Floats]:
        return self._refit(np.arange(len(self.y)), keep_coefficients=True)

    @property
    def loo_predictions(self) -> Floats:
        """x_i'b^i, from the refits (1.4)."""
        return _frozen(self._refits["predictions"])

    def loo_predictions_at(self, rows: ArrayLike | None) -> Floats:
        """x_i'b^i for these rows only (None: all), without keeping the refits' coefficients."""
        chosen = read_rows(rows, len(self.y))
        return self._refit(chosen, keep_coefficients=False)["predictions"][chosen]

    @cached_property
    def loo_coefficients(self) -> Floats:
        """n x p; row i is b^i."""
        return _frozen(self._refits["b"] if self._space is None else self._space.up(self._refits["b"]))

    @cached_property
    def loo_intercepts(self) -> Floats:
        problem = self._original.problem
        return _frozen(np.asarray(problem.original_intercept(self.loo_coefficients, self._refits["b0"])))

    @property
    def loo_kkt_residuals(self) -> Floats:
        return _frozen(self._refits["kkt_residuals"])

    def loo_risk(self, g: TestFunction) -> float:
        """(1.5), for a test function g(predictions, y) that works elementwise."""
        return self._risk(g, self.loo_predictions)

    def alo_risk(self, g: TestFunction) -> float:
        """(1.7)."""
        return self._risk(g, self.alo_predictions)

    def mean_field_risk(self, g: TestFunction, Sigma: ArrayLike | None = None) -> float:
        """The left side of (1.17)."""
        return self._risk(g, self.mean_field_predictions(Sigma))

    def _risk(self, g: TestFunction, predictions: Floats) -> float:
        values = np.asarray(g(predictions, self.y), dtype=float)
        if values.shape != self.y.shape:
            raise InputError(f"g must return one value for each row, not shape {values.shape}")
        return float(values.mean())


def fit_problem(problem: Problem, y: Floats) -> Fit:
    (n, p), penalty = problem.X.shape, problem.penalty
    space = RowSpace(problem.X) if p > n and penalty.is_ridge and penalty.l2 > 0 else None
    small = problem if space is None else replace(problem, X=space.coordinates)
    point, (curvature, _) = solve(small.at(np.zeros(small.X.shape[1]), 0.0))
    original = point if space is None else problem.at(space.up(point.b), point.b0)
    if not original.kkt_residual <= KKT_TOLERANCE:
        raise ConvergenceError(f"the fit has a relative KKT residual of {original.kkt_residual:.1e}")
    return Fit(
        coefficients=_frozen(original.b),
        intercept=float(problem.original_intercept(original.b, point.b0)),
        linear_predictor=_frozen(point.eta + problem.y_offset),
        first_derivatives=_frozen(point.score),
        second_derivatives=_frozen(point.D),
        support=_frozen(original.support),
        kkt_residual=original.kkt_residual,
        y=_frozen(y),
        _original=original,
        _space=space,
        _point=point,
        _curvature=curvature,
    )


def _frozen(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def _reject(rows: np.ndarray, reason: str) -> None:
    if rows.any():
        others = f" and {rows.sum() - 1} more" if rows.sum() > 1 else ""
        raise UndefinedError(f"ALO is undefined for row {rows.argmax()} (counting from 0){others}: {reason}")

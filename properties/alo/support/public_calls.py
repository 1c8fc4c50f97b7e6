"""One call of the public functions, and what the paper's formulas say that it must return.

Nothing here uses the solver: a fit is judged by the KKT conditions, and the rest by the literal formulas.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

import numpy as np

from verify import Conclusion, ConvergenceError, InputError, Relation, equal
from verify.reference import alo
from verify.reference.alo import literal

from . import formulas
from .setting import quadratic_forms

WELL_CONDITIONED, ILL_CONDITIONED = 1e-8, 1e-5
_KKT_ACCURACY = 1e-9


@dataclass(frozen=True)
class Call:
    X: np.ndarray
    y: np.ndarray
    options: dict[str, Any]
    accuracy: float = WELL_CONDITIONED

    @property
    def loss(self) -> str:
        return self.options.get("loss", "square")

    @property
    def w(self) -> np.ndarray:
        return self.options.get("sample_weight", np.ones(len(self.y)))

    @property
    def has_intercept(self) -> bool:
        return self.options.get("intercept", False)

    def named(self, *names: str) -> dict[str, Any]:
        return {name: self.options[name] for name in names if name in self.options}

    def fit(self) -> alo.Fit:
        return alo.fit(self.X, self.y, **self.options)

    def without(self, i: int) -> "Call":
        """The problem (1.4)."""
        return replace(self, options=self.options | {"sample_weight": self.w * (np.arange(len(self.y)) != i)})

    def score(self, t: np.ndarray) -> np.ndarray:
        """w_i L'_i."""
        return self.w * literal.first_derivatives(t, self.y, **self.named("loss", "huber_delta"))

    def curvatures(self, t: np.ndarray) -> np.ndarray:
        """w_i L''_i, the diagonal of D."""
        return self.w * literal.second_derivatives(t, self.y, **self.named("loss", "huber_delta"))

    def pull(self, b: np.ndarray, b0: float) -> np.ndarray:
        """-Σ_i x_i w_i L'_i."""
        return -self.score(self.X @ b + b0) @ self.X

    def support(self, b: np.ndarray) -> np.ndarray:
        return literal.support(b, **self.named("l1", "groups", "group_weights"))

    def penalty_hessian(self, b: np.ndarray) -> np.ndarray:
        """On the support."""
        hessian = literal.penalty_hessian(b, **self.named("l1", "l2", "groups", "group_weights"))
        return hessian + self.options["penalty"].hessian(b) if "penalty" in self.options else hessian

    def nearest_subgradient(self, b: np.ndarray, u: np.ndarray) -> np.ndarray:
        """The point of ∂R(b) that is closest to u."""
        nearest = literal.penalty_gradient(b, **self.named("l1", "l2", "groups", "group_weights"))
        if "penalty" in self.options:
            return nearest + self.options["penalty"].gradient(b)
        l1, groups = self.options.get("l1", 0), self.options.get("groups", [])
        nearest[b == 0] = np.clip(u[b == 0], -l1, l1)
        for label in np.unique(groups):
            G, weight = groups == label, self.options["group_weights"][label]
            if not b[G].any() and (length := np.linalg.norm(rest := u[G] - nearest[G])):
                nearest[G] += rest * min(1, weight / length)
        return nearest

    def kkt_conditions(self, b: np.ndarray, b0: float) -> Relation:
        """-Σ_i x_i w_i L'_i is in ∂R(b). An intercept has Σ_i w_i L'_i = 0, and is 0 if there is none."""
        t = self.X @ b + b0
        score = self.score(t)
        u, sizes = -score @ self.X, abs(score) + self.w * abs(t)
        last = score.sum() if self.has_intercept else b0
        # The terms that cancel in each condition set the scale of its rounding.
        scale = np.append(np.full(len(b), (sizes @ abs(self.X)).max()), sizes.sum())
        return _compared(
            np.append(u, last), np.append(self.nearest_subgradient(b, u), 0), _KKT_ACCURACY * scale
        )

    def agrees(self, answer: Any, formula: Any) -> Relation:
        return _compared(answer, formula, self.accuracy * np.abs(formula).max(initial=0))


class Formulas:
    """What Section 1 builds from a minimiser. An intercept is one more column, with no penalty."""

    def __init__(self, call: Call, b: np.ndarray, b0: float) -> None:
        self.t = call.X @ b + b0
        self.score, self.D, self.support = call.score(self.t), call.curvatures(self.t), call.support(b)
        S, extra = self.support, int(call.has_intercept)
        Z = np.hstack([call.X[:, S], np.ones((len(self.t), extra))])
        hessian = np.zeros((Z.shape[1],) * 2)
        hessian[: len(S), : len(S)] = call.penalty_hessian(b)
        inverse = np.linalg.inv((Z.T * self.D) @ Z + hessian)
        self.h = quadratic_forms(Z, inverse)
        self.W = formulas.alo_weight(self.h, self.D)
        self.A = np.zeros((len(b), len(b)))
        self.A[np.ix_(S, S)] = inverse[: len(S), : len(S)]


def lopsided_error(t: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A test function g that tells its two arguments apart."""
    return (t - y / 2) ** 2


def _no_answer() -> Relation:
    """0 answers, where there should be 1. With an error bar, that refutes without an exact run."""
    return equal(0, 1, error=0.5)


def _compared(answer: Any, formula: Any, error: Any) -> Relation:
    if np.shape(answer) != np.shape(formula) or not np.isfinite([answer, formula]).all():
        return _no_answer()
    return equal(answer, formula, error=error)


def must_answer(body: Callable[..., Conclusion]) -> Callable[..., Conclusion]:
    """A function that refuses a well-posed problem breaks the claim. It is no error in the claim's code."""

    @wraps(body)
    def answered(recipe: Any) -> Conclusion:
        try:
            return body(recipe)
        except (InputError, ConvergenceError) as refusal:
            return {f"answers ({refusal})": _no_answer()}

    return answered

"""The estimator (1.1) and its derivatives, in floats or exactly.

The reference solver finds b̂ in floats. An exact run trusts none of it: on that support it solves the KKT
conditions, in rationals where they are linear and in balls otherwise, and then checks them off the support.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import assume

from verify import UndefinedError, guess, is_exact, linalg, number
from verify.reference import alo
from verify.reference.alo import literal

from .derivatives import jacobian
from .penalty import PENALTIES, Penalty
from .setting import LARGEST_MU, ROOT, SMALL, quadratic_forms, row

LOSSES = "The loss is the square, Huber (threshold 1) or logistic loss."
LIPSCHITZ = "The loss is the Huber (threshold 1) or the logistic loss."
REGULAR = (
    "Reading of 'almost everywhere': the KKT conditions are strict off the support and no residual is at a "
    "kink of L', where L'' does not exist. The derivative of b̂ then comes from the implicit function "
    "theorem, by automatic differentiation of the KKT conditions."
)
REGRESSIONS = [LOSSES, PENALTIES, SMALL]
WITH_COVARIANCE = [*REGRESSIONS, LARGEST_MU, ROOT]
# Floats cannot tell a smaller share than this from zero.
_VISIBLE = 2.0**-36


@dataclass(frozen=True)
class Regression:
    """A small instance of (1.1), as plain data."""

    X: Any
    y: Any
    loss: str
    penalty: Penalty

    def assume_valid(self) -> None:
        assume(
            self.X.size and self.y.shape == (len(self.X),) and self.loss in ("square", "huber", "logistic")
        )
        assume(self.loss != "logistic" or ((self.y == 0) | (self.y == 1)).all())
        self.penalty.assume_valid(self.X.shape[1])

    def without(self, i: int) -> "Regression":
        """The problem (1.4). A row of zeros adds a constant to the objective, and keeps the rows' numbers."""
        return replace(self, X=self.X * (np.arange(len(self.X)) != i)[:, None])

    def score(self, b: Any) -> Any:
        return literal.first_derivatives(self.X @ b, self.y, self.loss)

    def gradient(self, b: Any, weight: int = 1) -> Any:
        """Of the objective, on the support. `weight` multiplies the loss."""
        return self.X.T @ self.score(b) * weight + self.penalty.gradient(b)


class LiteralFit:
    """The minimiser of (1.1), and what the paper builds from it."""

    def __init__(self, model: Regression, weight: int = 1) -> None:
        model.assume_valid()
        self.model, self.weight, self.X = model, weight, model.X
        self.b = _exact_minimiser(model, weight) if is_exact() else _float_minimiser(model, weight)
        self.predictions = self.X @ self.b

    @cached_property
    def score(self) -> Any:
        """L'_i."""
        return self.model.score(self.b)

    @cached_property
    def D(self) -> Any:
        return literal.second_derivatives(self.predictions, self.model.y, self.model.loss)

    @cached_property
    def support(self) -> Any:
        return self.model.penalty.support(self.b)

    @cached_property
    def A(self) -> Any:
        """Â of Examples 1.1-1.3."""
        A = literal.a_hat(self.X, self.D, self.model.penalty.hessian(self.b), self.support)
        return number(A)

    @cached_property
    def h(self) -> Any:
        return quadratic_forms(self.X, self.A)

    @cached_property
    def W(self) -> Any:
        return literal.alo_weights(self.X, self.D, self.A)

    def assume_regular(self) -> None:
        model = self.model
        assume(model.penalty.room(self.b, self.X.T @ self.score * self.weight) > _VISIBLE)
        assume(model.loss != "huber" or (abs(abs(self.predictions - model.y) - 1) > _VISIBLE).all())

    def slopes(self, argument: str) -> Any:
        """The derivative of b̂ in "X" or in "y". The first axis is that of b̂."""
        model, S, data = self.model, self.support, getattr(self.model, argument)
        self.assume_regular()

        def stationarity(z: Any) -> Any:
            moved = replace(model, **{argument: z[len(S) :].reshape(data.shape)})
            return moved.gradient(_spread(z[: len(S)], S, len(self.b)), self.weight)[S]

        slopes = number(np.zeros((len(self.b), data.size), dtype=int))
        if len(S):
            partials = jacobian(stationarity, np.concatenate([self.b[S], data.ravel()]))
            slopes[S] = -linalg.solve(partials[:, : len(S)], partials[:, len(S) :])
        return slopes.reshape(len(self.b), *data.shape)

    def forcing(self, sign: int = 1) -> Any:
        """e_j L'_i + X'De_i b̂_j, with the axes of the vector, i and j."""
        along_j = linalg.identity(len(self.b))[:, None, :] * self.score[:, None]
        return along_j + sign * (self.X.T * self.D)[:, :, None] * self.b


def _spread(values: Any, S: Any, p: int) -> Any:
    b = np.full(p, number(0), dtype=values.dtype)
    b[S] = values
    return b


def _float_minimiser(model: Regression, weight: int) -> Any:
    R = model.penalty
    options = {name: value if name == "groups" else number(value) for name, value in R.sparsity.items()}
    if R.B is not None:
        smooth = Penalty(0.0, B=number(R.B), quartic=number(R.quartic))
        options["penalty"] = alo.SmoothPenalty(smooth.gradient, smooth.hessian)
    if weight != 1:
        options["sample_weight"] = np.full(len(model.y), weight)
    return alo.fit(number(model.X), number(model.y), loss=model.loss, l2=number(R.l2), **options).coefficients


def _exact_minimiser(model: Regression, weight: int) -> Any:
    R, X, start = model.penalty, model.X, guess(_float_minimiser, model, weight)
    # Where a coefficient is just about to leave zero, the solver may return rounding noise for it.
    start = np.where(abs(start) > _VISIBLE * abs(start).max(), start, 0.0)
    S, p = R.support(start), len(start)

    def hessian(z: Any) -> Any:
        b = _spread(z, S, p)
        D = literal.second_derivatives(X @ b, model.y, model.loss)
        return (X[:, S].T * D) @ X[:, S] * weight + R.hessian(b)

    on_support = linalg.minimiser(
        lambda z: model.gradient(_spread(z, S, p), weight)[S], hessian, start[S], R.l2
    )
    b = _spread(on_support, S, p)
    if R.room(b, X.T @ model.score(b) * weight) < 0:
        raise UndefinedError("floats did not find the support of the minimiser")
    return b


def both_fits(model: Regression, i: Any) -> tuple[LiteralFit, LiteralFit, int]:
    """b̂ and b^i. A row of zeros is left out of the search: the two are then the same."""
    i = row(i, model.X)
    assume(model.X[i].any())
    return LiteralFit(model), LiteralFit(model.without(i)), i

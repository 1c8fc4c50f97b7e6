"""Minimisers to 45 digits. A guess only supplies the start: the KKT conditions are checked afresh."""

from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

import numpy as np
from numpy.testing import assert_allclose

from verify.reference.alo import alo_predict, fit, literal

lift = np.frompyfunc(lambda value: Decimal(float(value)), 1, 1)
SLACK = 1 + Decimal("1e-12")


def precise():
    """The context in which an Oracle works."""
    return localcontext(prec=120, Emax=MAX_EMAX, Emin=MIN_EMIN)


class NotOptimalError(AssertionError):
    """The guess has the wrong support or signs, or is too far off for Newton's method."""


class Oracle:
    def __init__(
        self, X, y, *, loss="square", intercept=False, sample_weight=None, huber_delta=1.0, **penalty
    ):
        self.X, self.y = lift(np.asarray(X)), lift(np.asarray(y))
        self.w = lift(np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight))
        self.loss, self.intercept = {"loss": loss, "huber_delta": lift(huber_delta)}, intercept
        self.penalty = {"l1": lift(penalty.get("l1", 0)), "l2": lift(penalty.get("l2", 0))}
        if "groups" in penalty:
            self.penalty |= {"groups": penalty["groups"], "group_weights": lift(penalty["group_weights"])}

    def alo(self, fitted):
        b, b0 = self.minimiser(fitted.coefficients, fitted.linear_predictor, self.w)
        options = self.loss | self.penalty | {"b0": b0 if self.intercept else None, "sample_weight": self.w}
        return literal.alo_predictions(self.X, self.y, b, **options).astype(float)

    def loo(self, fitted, row):
        w = self.w.copy()
        w[row] = lift(0)
        guess = fitted.loo_coefficients[row]
        b, b0 = self.minimiser(guess, self.X @ lift(guess) + lift(fitted.loo_intercepts[row]), w)
        return float(self.X[row] @ b + b0)

    def minimiser(self, guess, predictions, w):
        b = lift(guess)
        b0 = np.median(lift(predictions) - self.X @ b) if self.intercept else lift(0)
        S = literal.support(b, **{key: value for key, value in self.penalty.items() if key != "l2"})
        Z = np.column_stack([self.X[:, S], lift(np.ones((len(w), int(self.intercept))))])
        for _ in range(40):
            t = self.X @ b + b0
            score = w * literal.first_derivatives(t, self.y, **self.loss)
            D = w * literal.second_derivatives(t, self.y, **self.loss)
            gradient, hessian = score @ Z, Z.T @ (D[:, None] * Z)
            gradient[: len(S)] += literal.penalty_gradient(b, **self.penalty)[S]
            hessian[: len(S), : len(S)] += literal.penalty_hessian(b, **self.penalty)
            step = literal.solve(hessian, gradient)
            if max(abs(Z @ step), default=0) <= Decimal("1e-45") * max(*abs(t), *abs(self.y)):
                self._check_zeros(b, S, score @ self.X)
                return b, b0
            b[S] -= step[: len(S)]
            b0 -= step[len(S) :].sum()
        raise NotOptimalError("Newton's method did not converge from the guess")

    def _check_zeros(self, b, S, gradient):
        excess = np.maximum(abs(gradient) - self.penalty["l1"] * SLACK, 0)
        excess[S] = 0
        groups = np.asarray(self.penalty.get("groups", np.arange(len(b))))
        for label in np.unique(groups):
            members = groups == label
            room = (
                0 if any(b[members]) or "groups" not in self.penalty else self.penalty["group_weights"][label]
            )
            if excess[members] @ excess[members] > room**2 * SLACK:
                raise NotOptimalError(f"the zeros in block {label} are not optimal")


def assert_right(X, y, options, rows, tolerance=1e-7):
    """ALO on every row and the refits of these rows, relative to the prediction or a typical response."""
    fitted, oracle, rows = fit(X, y, **options), Oracle(X, y, **options), list(rows)
    typical = 1 if options["loss"] == "logistic" else np.median(np.abs(y))
    with precise():
        alo, refits = oracle.alo(fitted), [oracle.loo(fitted, row) for row in rows]
    for predictions in fitted.alo_predictions, alo_predict(X, y, **options):
        assert_allclose(predictions, alo, tolerance, tolerance * typical)
    assert_allclose(fitted.loo_predictions[rows], refits, tolerance, tolerance * typical)
    assert max(fitted.kkt_residual, *fitted.loo_kkt_residuals) <= 1e-10
    return fitted

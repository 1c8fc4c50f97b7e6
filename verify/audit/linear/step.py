"""The ingredients of (1.7), open to change: for the choices that the paper leaves, and for known faults."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from ...reference.alo import fit, literal
from ..model import Arguments, Floats


@dataclass(frozen=True, eq=False)
class Step:
    arguments: Arguments
    b: Floats
    eta: Floats
    score: Floats
    D: Floats
    support: np.ndarray
    hessian: Floats
    """The penalty's, p x p."""
    intercept: bool
    intercept_ridge: float = 0.0

    @classmethod
    def of(cls, a: Arguments) -> "Step":
        fitted = fit(**a)
        b, p = fitted.coefficients, a["X"].shape[1]
        hessian = a["l2"] * np.eye(p)
        if a["groups"] is not None:
            hessian += _group_hessian(b, a)
        support = np.isin(np.arange(p), fitted.support)
        score, D = fitted.first_derivatives, fitted.second_derivatives
        return cls(a, b, fitted.linear_predictor, score, D, support, hessian, a["intercept"])

    def but(self, **changes: object) -> "Step":
        return replace(self, **changes)  # type: ignore[arg-type]

    def independent(self) -> "Step":
        """Without the unpenalised columns that others span, as one-hot columns do beside an intercept.

        The predictions do not depend on which are kept. Nearly dependent columns all stay.
        """
        free = np.flatnonzero(self.support & ~self.hessian.any(axis=0))
        X = self.arguments["X"][:, free]
        if not X.size:
            return self
        lengths = np.linalg.norm(X, axis=0)
        scaled = (X - X.mean(axis=0) * self.intercept) / np.where(lengths > 0, lengths, 1)
        R, order = scipy.linalg.qr(scaled, mode="r", pivoting=True)
        rank = np.count_nonzero(np.abs(R.diagonal()) > max(X.shape) * np.finfo(float).eps)
        return self.but(support=self.support & ~np.isin(np.arange(len(self.b)), free[order[rank:]]))

    @cached_property
    def Z(self) -> Floats:
        X = self.arguments["X"][:, self.support]
        return np.column_stack([X, np.ones(len(X))]) if self.intercept else X

    @cached_property
    def curvature(self) -> Floats:
        matrix, size = self.Z.T @ (self.D[:, None] * self.Z), self.support.sum()
        matrix[:size, :size] += self.hessian[np.ix_(self.support, self.support)]
        matrix[size:, size:] += self.intercept_ridge
        return matrix

    @cached_property
    def h(self) -> Floats:
        return (self.Z * np.linalg.solve(self.curvature, self.Z.T).T).sum(axis=1)

    @property
    def slack(self) -> Floats:
        return 1 - self.D * self.h

    def predict(self, W: Floats | float | None = None) -> Floats:
        return self.eta + self.score * (self.h / self.slack if W is None else W)


def _group_hessian(b: Floats, a: Arguments) -> Floats:
    penalty = {"groups": a["groups"], "group_weights": a["group_weights"]}
    hessian, active = np.zeros((len(b), len(b))), literal.support(b, **penalty)
    hessian[np.ix_(active, active)] = literal.penalty_hessian(b, **penalty)
    return hessian

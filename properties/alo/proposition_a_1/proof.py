"""The proof of Proposition A.1: the operator bounds (A.3), and the derivatives of F and f."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, at_most, claim, control, equal, shrunk, sqrt
from verify.linalg import norm, operator_norm, squared_operator_norm

from ..support.derivatives import slope
from ..support.matrix_cases import settings
from ..support.setting import moving_resolvent, reach, resolvent, row
from ..support.small_cases import between, small_settings
from . import CONDITIONS, DIRECTED


@claim(
    "alo/proposition-a.1/eq-a.3",
    given=settings("X", "D", "H"),
    effort=0.3,
    role="step",
    controls=[shrunk(0.95, only="first"), shrunk(0.95, only="second"), shrunk(0.45, only="third")],
    conditions=CONDITIONS,
    latex=r"\|A\|_{op}\le\|H^{-1}\|_{op},\quad\|D^{1/2}XAX^TD^{1/2}\|_{op}\le1,\quad"
    r"\|D^{1/2}XA\|_{op}\le\|H^{-1}\|_{op}^{1/2}",
)
def eq_a_3(X: Any, D: Any, H: Any) -> Conclusion:
    """In the operator norm, ‖A‖ <= ‖H⁻¹‖, ‖D^{1/2} XAX' D^{1/2}‖ <= 1 and ‖D^{1/2} XA‖ <= ‖H⁻¹‖^{1/2}."""
    A, Z = resolvent(X, D, H), sqrt(D)[:, None] * X
    return {
        "first": at_most(operator_norm(A), reach(H)),
        "second": at_most(operator_norm(Z @ A @ Z.T), 1),
        "third": at_most(operator_norm(Z @ A), sqrt(reach(H))),
    }


@claim(
    "alo/proposition-a.1/derivatives",
    given=DIRECTED | small_settings("X", "D", "H", "X_dot", "i", entries=between(0, 2)),
    effort=0.4,
    role="step",
    controls=[
        control("half of the derivative of X'DX", halves=1),
        shrunk(0.9, only="bound on dF"),
        shrunk(0.45, only="first term of df"),
        shrunk(0.295, only="second term of df"),
    ],
    conditions=CONDITIONS,
    uses=["alo/proposition-a.1/eq-a.3"],
    latex=r"\dot F=\operatorname{tr}[-A(\dot X^TDX+X^TD\dot X)A]\le2\|D^{1/2}\dot X\|_F\|D^{1/2}XA^2\|_F",
)
def derivatives(X: Any, D: Any, H: Any, X_dot: Any, i: Any, *, halves: int = 2) -> Conclusion:
    """With M = X'DẊ + Ẋ'DX, the derivative of F = tr A is -tr[AMA], at most 2‖D^{1/2}Ẋ‖_F ‖D^{1/2}XA²‖_F in
    size. That of f is 2 D_ii e_i'ẊAx_i - D_ii x_i'AMAx_i, and each term is at most 2‖D^{1/2}Ẋ‖ ‖H⁻¹‖^{1/2}.
    """
    A, i = resolvent(X, D, H), row(i, X)
    assume(X_dot.shape == X.shape and D.any())
    Z, Z_dot = sqrt(D)[:, None] * X, sqrt(D)[:, None] * X_dot
    half = X.T @ (D[:, None] * X_dot)
    AMA = A @ (half + (halves - 1) * half.T) @ A
    first, second = 2 * D[i] * X_dot[i] @ A @ X[i], D[i] * X[i] @ AMA @ X[i]

    def both(X: Any) -> list[Any]:
        A = moving_resolvent(X, D, H)
        return [np.trace(A), D[i] * X[i] @ A @ X[i]]

    each_term = 2 * sqrt(squared_operator_norm(Z_dot) * reach(H))
    return {
        "dF and df": equal(slope(both, X, X_dot), [-np.trace(AMA), first - second]),
        "bound on dF": at_most(abs(np.trace(AMA)), 2 * norm(Z_dot) * norm(Z @ A @ A)),
        "first term of df": at_most(abs(first), each_term),
        "second term of df": at_most(abs(second), each_term),
    }

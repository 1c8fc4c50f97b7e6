"""Proposition A.1: Lipschitz constants of the functions of X that make up Rem_i."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, shrunk, statement
from verify.linalg import norm, operator_norm

from ..support import formulas
from ..support.derivatives import slope
from ..support.matrix_cases import settings
from ..support.setting import SMALL, moving_resolvent, quadratic_forms, reach, resolvent, row
from ..support.small_cases import between, small_settings

statement(
    "alo/proposition-a.1",
    name="Lipschitz constants",
    title="tr A and D_ii x_i'Ax_i are Lipschitz in X, and x_i'Ax_i is locally so",
    files=["proof.py", "constants.py"],
)

CONDITIONS = ["D is diagonal with entries in [0, 1], H is positive definite, and A = (X'DX + H)⁻¹.", SMALL]
SECOND_FORM = "Reading: h is x_i'Ax_i / K'. Its other form, f / (K' D_ii), is 0/0 where D_ii = 0."
DIRECTED = settings("X", "D", "H", "X_dot", "i")
A_2 = r"K'\dot h=2e_i^T\dot XAX^Te_i-%se_i^TXA(X^TD\dot X+\dot X^TDX)AX^Te_i"


def _f_and_trace(X: Any, D: Any, H: Any) -> tuple[Any, Any]:
    """f for each i, and F."""
    A = resolvent(X, D, H)
    return D * quadratic_forms(X, A), np.trace(A)


@claim(
    "alo/proposition-a.1/eq-a.1",
    given=settings("X", "Y", "D", "H") | small_settings("X", "Y", "D", "H", entries=between(0.25, 0.75)),
    effort=0.4,
    controls=[shrunk(0.147, only="f"), shrunk(0.295, only="F"), shrunk(0.16, only="F(1 - f)")],
    conditions=CONDITIONS,
    uses=["alo/proposition-a.1/derivatives", "alo/proposition-a.1/ranges"],
    latex=r"\|F(1-f)\|_{lip}\le4p\|H^{-1}\|_{op}^{3/2}+2\sqrt p\|H^{-1}\|_{op}^{3/2}",
)
def lipschitz(X: Any, Y: Any, D: Any, H: Any) -> Conclusion:
    """In the Frobenius norm, f(X) = D_ii x_i'Ax_i is 4‖H⁻¹‖^{1/2}-Lipschitz, F(X) = tr A is
    2√p ‖H⁻¹‖^{3/2}-Lipschitz, and F(1 - f) is Lipschitz with constant (4p + 2√p) ‖H⁻¹‖^{3/2}.
    """
    assume(X.shape == Y.shape)
    (f, F), (g, G) = _f_and_trace(X, D, H), _f_and_trace(Y, D, H)
    p, a, distance = len(H), reach(H), norm(X - Y)
    sides = {
        "f": (f - g, formulas.f_lipschitz(a)),
        "F": (F - G, formulas.trace_lipschitz(p, a)),
        "F(1 - f)": (F * (1 - f) - G * (1 - g), formulas.K(p, a)),
    }
    moved = D.any() and distance > 0
    return {name: at_most(abs(d), L * distance, informative=moved) for name, (d, L) in sides.items()}


@claim(
    "alo/proposition-a.1/ranges",
    given=settings("X", "D", "H"),
    effort=0.4,
    controls=[shrunk(0.95, only="F"), shrunk(0.9, only="f")],
    conditions=CONDITIONS,
    uses=["alo/proposition-a.1/eq-a.3"],
    latex=r"|F(X)|\le p\|H^{-1}\|_{op},\quad0\le f(X)\le1",
)
def ranges(X: Any, D: Any, H: Any) -> Conclusion:
    """|tr A| <= p ‖H⁻¹‖, and 0 <= D_ii x_i'Ax_i <= 1."""
    f, F = _f_and_trace(X, D, H)
    return {"F": at_most(abs(F), len(H) * reach(H)), "f": at_most(f, 1), "sign of f": at_most(0, f)}


def _form_slope(X: Any, D: Any, H: Any, X_dot: Any, i: int) -> Any:
    """The derivative of x_i'Ax_i."""
    assume(X_dot.shape == X.shape)
    return slope(lambda X: X[i] @ moving_resolvent(X, D, H) @ X[i], X, X_dot)


def _slope_and_terms(X: Any, D: Any, H: Any, X_dot: Any, i: Any) -> tuple[Any, Any, Any]:
    """The derivative of h, then e_i'ẊAX'e_i / K', then e_i'XA(X'DẊ + Ẋ'DX)AX'e_i / K'."""
    A, i, K_prime = resolvent(X, D, H), row(i, X), formulas.K_prime(len(H), reach(H))
    true, half = _form_slope(X, D, H, X_dot, i), X.T @ (D[:, None] * X_dot)
    first, second = X_dot[i] @ A @ X[i], X[i] @ A @ (half + half.T) @ A @ X[i]
    return true / K_prime, first / K_prime, second / K_prime


@claim(
    "alo/proposition-a.1/eq-a.2",
    given=DIRECTED,
    expect="refuted",
    conditions=[SECOND_FORM, *CONDITIONS],
    latex=A_2 % "2",
)
def eq_a_2(X: Any, D: Any, H: Any, X_dot: Any, i: Any) -> Relation:
    """With A = (X'DX + H)⁻¹, the derivative of h = x_i'Ax_i / K' in the direction Ẋ is
    (2 e_i'ẊAX'e_i - 2 e_i'XA(X'DẊ + Ẋ'DX)AX'e_i) / K'.

    The second factor 2 of (A.2), in Proposition A.1, is one too many: the bracket already holds both halves
    of the derivative of X'DX. The derivative of f in the proof is printed without it. The bound that follows
    (A.2) holds for the true derivative, and it is all that Theorem 3.1 needs, so the theorem is not affected.
    """
    true, first, second = _slope_and_terms(X, D, H, X_dot, i)
    return equal(true, 2 * first - 2 * second, informative=D.any() and X[int(i)].any())


@claim(
    "alo/proposition-a.1/eq-a.2/repaired",
    given=DIRECTED,
    effort=0.3,
    repairs="alo/proposition-a.1/eq-a.2",
    controls=[control("no second term", factor=0)],
    conditions=[SECOND_FORM, *CONDITIONS],
    latex=A_2 % "",
)
def eq_a_2_repaired(X: Any, D: Any, H: Any, X_dot: Any, i: Any, *, factor: int = 1) -> Relation:
    """(A.2) holds with no factor 2 on its second term."""
    true, first, second = _slope_and_terms(X, D, H, X_dot, i)
    return equal(true, 2 * first - factor * second, informative=D.any() and X[int(i)].any())


@claim(
    "alo/proposition-a.1/slope-of-h",
    given=DIRECTED | small_settings("X", "D", "H", "X_dot", "i", entries=between(0, 1)),
    effort=0.6,
    controls=[shrunk(0.9, only="first"), shrunk(0.9, only="second")],
    conditions=[SECOND_FORM, *CONDITIONS],
    uses=["alo/proposition-a.1/eq-a.2/repaired", "alo/proposition-a.1/eq-a.3"],
    latex=r"\frac{|\dot h|}{\|\dot X\|_{op}}"
    r"\le\frac{2\|x_i\|\|H^{-1}\|_{op}+2\|x_i\|^2\|H^{-1}\|_{op}^{3/2}}{K'}"
    r"\le1+\frac{3\|x_i\|^2}p",
)
def slope_of_h(X: Any, D: Any, H: Any, X_dot: Any, i: Any) -> Conclusion:
    """In a direction of operator norm 1, the derivative of h = x_i'Ax_i / K' is at most
    (2‖x_i‖ ‖H⁻¹‖ + 2‖x_i‖² ‖H⁻¹‖^{3/2}) / K' in size, and that is at most 1 + 3‖x_i‖²/p.
    """
    resolvent(X, D, H)
    i, p, a, length = row(i, X), len(H), reach(H), operator_norm(X_dot)
    assume(length > 0 and X[i].any())
    true = abs(_form_slope(X, D, H, X_dot, i)) / (formulas.K_prime(p, a) * length)
    middle, last = formulas.h_slope(norm(X[i]), p, a), formulas.h_slope_simplified(norm(X[i]), p)
    return {"first": at_most(true, middle), "second": at_most(middle, last)}

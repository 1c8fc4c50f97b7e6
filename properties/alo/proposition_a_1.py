"""Proposition A.1: Lipschitz constants of the functions of X that make up Rem_i."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, sqrt
from verify.linalg import norm, operator_norm, squared_operator_norm

from . import formulas
from .derivatives import slope
from .matrix_cases import settings
from .near_misses import Shrink, all_of, each_shrunk
from .setting import SMALL, moving_resolvent, quadratic_forms, reach, resolvent, row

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
    given=settings("X", "Y", "D", "H"),
    effort=0.8,
    controls=each_shrunk({"f": 0.11, "F": 0.22, "F(1 - f)": 0.09}),
    conditions=CONDITIONS,
    uses=["alo/proposition-a.1/derivatives", "alo/proposition-a.1/ranges"],
    latex=r"\|F(1-f)\|_{lip}\le4p\|H^{-1}\|_{op}^{3/2}+2\sqrt p\|H^{-1}\|_{op}^{3/2}",
)
def lipschitz(X: Any, Y: Any, D: Any, H: Any, *, shrink: Shrink = None) -> Conclusion:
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
    bounds = {name: at_most(abs(d), L * distance, informative=moved) for name, (d, L) in sides.items()}
    return all_of(bounds, shrink)


@claim(
    "alo/proposition-a.1/ranges",
    given=settings("X", "D", "H"),
    effort=0.4,
    controls=each_shrunk({"F": 0.95, "f": 0.9}),
    conditions=CONDITIONS,
    uses=["alo/proposition-a.1/eq-a.3"],
    latex=r"|F(X)|\le p\|H^{-1}\|_{op},\quad0\le f(X)\le1",
)
def ranges(X: Any, D: Any, H: Any, *, shrink: Shrink = None) -> Conclusion:
    """|tr A| <= p ‖H⁻¹‖, and 0 <= D_ii x_i'Ax_i <= 1."""
    f, F = _f_and_trace(X, D, H)
    bounds = {"F": at_most(abs(F), len(H) * reach(H)), "f": at_most(f, 1), "sign of f": at_most(0, f)}
    return all_of(bounds, shrink)


def _form_slope(X: Any, D: Any, H: Any, X_dot: Any, i: int) -> Any:
    """The derivative of x_i'Ax_i."""
    assume(X_dot.shape == X.shape)
    return slope(lambda X: X[i] @ moving_resolvent(X, D, H) @ X[i], X, X_dot)


@claim(
    "alo/proposition-a.1/eq-a.2",
    given=DIRECTED,
    expect="refuted",
    conditions=[SECOND_FORM, *CONDITIONS],
    latex=A_2 % "2",
)
def eq_a_2(X: Any, D: Any, H: Any, X_dot: Any, i: Any, *, factor: int = 2) -> Relation:
    """With A = (X'DX + H)⁻¹, the derivative of h = x_i'Ax_i / K' in the direction Ẋ is
    (2 e_i'ẊAX'e_i - 2 e_i'XA(X'DẊ + Ẋ'DX)AX'e_i) / K'.

    The second factor 2 of (A.2), in Proposition A.1, is one too many: the bracket already holds both halves
    of the derivative of X'DX. The derivative of f in the proof is printed without it. The bound that follows
    (A.2) holds for the true derivative, and it is all that Theorem 3.1 needs, so the theorem is not affected.
    """
    A, i, K_prime = resolvent(X, D, H), row(i, X), formulas.K_prime(len(H), reach(H))
    true, half = _form_slope(X, D, H, X_dot, i), X.T @ (D[:, None] * X_dot)
    printed = 2 * X_dot[i] @ A @ X[i] - factor * X[i] @ A @ (half + half.T) @ A @ X[i]
    return equal(true / K_prime, printed / K_prime, informative=D.any() and X[i].any())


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
    return eq_a_2(X, D, H, X_dot, i, factor=factor)


@claim(
    "alo/proposition-a.1/slope-of-h",
    given=DIRECTED,
    effort=0.6,
    controls=each_shrunk({"first": 0.6, "second": 0.9}),
    conditions=[SECOND_FORM, *CONDITIONS],
    uses=["alo/proposition-a.1/eq-a.2/repaired", "alo/proposition-a.1/eq-a.3"],
    latex=r"\frac{|\dot h|}{\|\dot X\|_{op}}"
    r"\le\frac{2\|x_i\|\|H^{-1}\|_{op}+2\|x_i\|^2\|H^{-1}\|_{op}^{3/2}}{K'}"
    r"\le1+\frac{3\|x_i\|^2}p",
)
def slope_of_h(X: Any, D: Any, H: Any, X_dot: Any, i: Any, *, shrink: Shrink = None) -> Conclusion:
    """In a direction of operator norm 1, the derivative of h = x_i'Ax_i / K' is at most
    (2‖x_i‖ ‖H⁻¹‖ + 2‖x_i‖² ‖H⁻¹‖^{3/2}) / K' in size, and that is at most 1 + 3‖x_i‖²/p.
    """
    resolvent(X, D, H)
    i, p, a, length = row(i, X), len(H), reach(H), operator_norm(X_dot)
    assume(length > 0 and X[i].any())
    true = abs(_form_slope(X, D, H, X_dot, i)) / (formulas.K_prime(p, a) * length)
    middle, last = formulas.h_slope(norm(X[i]), p, a), formulas.h_slope_simplified(norm(X[i]), p)
    return all_of({"first": at_most(true, middle), "second": at_most(middle, last)}, shrink)


@claim(
    "alo/proposition-a.1/eq-a.3",
    given=settings("X", "D", "H"),
    effort=0.3,
    role="step",
    controls=each_shrunk({"first": 0.95, "second": 0.95, "third": 0.45}),
    conditions=CONDITIONS,
    latex=r"\|A\|_{op}\le\|H^{-1}\|_{op},\quad\|D^{1/2}XAX^TD^{1/2}\|_{op}\le1,\quad"
    r"\|D^{1/2}XA\|_{op}\le\|H^{-1}\|_{op}^{1/2}",
)
def eq_a_3(X: Any, D: Any, H: Any, *, shrink: Shrink = None) -> Conclusion:
    """In the operator norm, ‖A‖ <= ‖H⁻¹‖, ‖D^{1/2} XAX' D^{1/2}‖ <= 1 and ‖D^{1/2} XA‖ <= ‖H⁻¹‖^{1/2}."""
    A, Z = resolvent(X, D, H), sqrt(D)[:, None] * X
    bounds = {
        "first": at_most(operator_norm(A), reach(H)),
        "second": at_most(operator_norm(Z @ A @ Z.T), 1),
        "third": at_most(operator_norm(Z @ A), sqrt(reach(H))),
    }
    return all_of(bounds, shrink)


@claim(
    "alo/proposition-a.1/derivatives",
    given=DIRECTED,
    effort=0.3,
    role="step",
    controls=[
        control("half of the derivative of X'DX", halves=1),
        *each_shrunk({"bound on dF": 0.9, "first term of df": 0.4, "second term of df": 0.22}),
    ],
    conditions=CONDITIONS,
    uses=["alo/proposition-a.1/eq-a.3"],
    latex=r"\dot F=\operatorname{tr}[-A(\dot X^TDX+X^TD\dot X)A]\le2\|D^{1/2}\dot X\|_F\|D^{1/2}XA^2\|_F",
)
def derivatives(
    X: Any, D: Any, H: Any, X_dot: Any, i: Any, *, halves: int = 2, shrink: Shrink = None
) -> Conclusion:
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
    relations = {
        "dF and df": equal(slope(both, X, X_dot), [-np.trace(AMA), first - second]),
        "bound on dF": at_most(abs(np.trace(AMA)), 2 * norm(Z_dot) * norm(Z @ A @ A)),
        "first term of df": at_most(abs(first), each_term),
        "second term of df": at_most(abs(second), each_term),
    }
    return all_of(relations, shrink)

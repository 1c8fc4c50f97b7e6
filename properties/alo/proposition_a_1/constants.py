"""Proposition A.1: its constants, and its derivatives for the sizes that each claim names."""

from typing import Any

from verify import Conclusion, Relation, at_most, control, equal, finding, ratio, shrunk
from verify.symbolic import any_of, assuming, integers, matrices, reals, symbolic_claim

from ..support import formulas
from ..support.symbols import ANY_TWO_BY_TWO, CURVATURE, POSITIVE, TWO_BY_TWO, inverse
from . import eq_a_2

REACH = reals(above=0, name="‖H⁻¹‖")


def along(value: Any, X: Any, direction: Any) -> Any:
    """The derivative of a function of X in a direction."""
    return sum(value.diff(entry) * step for entry, step in zip(X, direction, strict=True))


def right_side_of_a_2(X: Any, D: Any, A: Any, direction: Any, factor: int) -> Any:
    """K' times the right side of (A.2) for i = 1, with `factor` on its second term."""
    u = A * X[0, :].T
    return 2 * direction[0, :].dot(u) - factor * u.dot((X.T * D * direction + direction.T * D * X) * u)


@symbolic_claim(
    "alo/proposition-a.1/constants",
    given={"p": integers(1), "reach": REACH, "larger": REACH},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"\|f\|_{lip}\,p\|H^{-1}\|+\|F\|_{lip}=(4p+2\sqrt p)\|H^{-1}\|^{3/2}",
)
def constants(p: Any, reach: Any, larger: Any) -> Conclusion:
    """The Lipschitz constants of f and F give K = (4p + 2√p) ‖H⁻¹‖^(3/2). K and K' increase with ‖H⁻¹‖."""
    assuming(reach <= larger)
    return {
        "K": equal(formulas.K(p, reach), (4 * p + 2 * p ** ratio(1, 2)) * reach ** ratio(3, 2)),
        "K increases": at_most(formulas.K(p, reach), formulas.K(p, larger)),
        "K' increases": at_most(formulas.K_prime(p, reach), formulas.K_prime(p, larger)),
    }


@symbolic_claim(
    "alo/proposition-a.1/slope-constant",
    given={"row_norm": reals(0, name="‖x_i‖"), "p": integers(1), "reach": REACH},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"\frac{2\|x_i\|\|H^{-1}\|+2\|x_i\|^2\|H^{-1}\|^{3/2}}{K'}\le1+\frac{3\|x_i\|^2}p",
)
def slope_constant(row_norm: Any, p: Any, reach: Any) -> Relation:
    """(2 ‖x_i‖ ‖H⁻¹‖ + 2 ‖x_i‖² ‖H⁻¹‖^(3/2))/K' ≤ 1 + 3 ‖x_i‖²/p."""
    return at_most(formulas.h_slope(row_norm, p, reach), formulas.h_slope_simplified(row_norm, p))


@symbolic_claim(
    "alo/proposition-a.1/eq-a.2/one-by-one",
    given={"x": reals(), "step": reals(name="ẋ"), "D": CURVATURE, "H": POSITIVE},
    expect="refuted",
    region=lambda x, step, D: any_of(equal(x, 0), equal(step, 0), equal(D, 0)),
    latex=r"\frac d{dt}\frac{(x+t\dot x)^2}{D(x+t\dot x)^2+H}\Big|_{t=0}=2\dot xAx-4x^3A^2D\dot x",
)
def one_by_one(x: Any, step: Any, D: Any, H: Any) -> Relation:
    """For n = p = 1, the derivative of x_i'Ax_i in the direction Ẋ is K' times the right side of (A.2).

    The second term of (A.2) in Proposition A.1 has a factor 2 too many, so the formula is right only where
    that term vanishes. The proposition's own proof has the right formula for f. The conclusion survives: the
    bound that follows (A.2) holds for the corrected derivative.
    """
    import sympy

    X, D, A, direction = (sympy.Matrix([entry]) for entry in (x, D, 1 / (x * D * x + H), step))
    return equal(along((X * A * X)[0], X, direction), right_side_of_a_2(X, D, A, direction, factor=2))


@symbolic_claim(
    "alo/proposition-a.1/eq-a.2/two-by-two",
    given={**TWO_BY_TWO, "direction": matrices(2, 2)},
    repairs="alo/proposition-a.1/eq-a.2/one-by-one",
    controls=[control("the printed factor 2", factor=2)],
    conditions=[ANY_TWO_BY_TWO],
    latex=r"K'\frac d{dt}h=2e_i^\top\dot XAX^\top e_i-e_i^\top XA(X^\top D\dot X+\dot X^\top DX)AX^\top e_i",
)
def two_by_two(X: Any, D: Any, H: Any, direction: Any, *, factor: int = 1) -> Conclusion:
    """For n = p = 2, (A.2) holds without the 2 on its second term, and F = tr A has the derivative
    -tr[A (Ẋ'DX + X'DẊ) A].
    """
    A, x = inverse(X.T * D * X + H), X[0, :]
    moved = direction.T * D * X + X.T * D * direction
    return {
        "h": equal(along(x.dot(A * x.T), X, direction), right_side_of_a_2(X, D, A, direction, factor)),
        "F": equal(along(A.trace(), X, direction), -(A * moved * A).trace()),
    }


finding(
    "The derivative (A.2) has a factor 2 too many",
    severity="slip",
    shown_by=[eq_a_2, one_by_one],
    repair="Drop the 2 on its second term, as the proof does for f. The bound after (A.2), which is what "
    "Theorem 3.1 uses, survives for the true derivative.",
)

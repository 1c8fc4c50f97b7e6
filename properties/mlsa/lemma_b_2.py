"""Lemma B.2: leverages lie between 0 and 1, at any rank, in exact arithmetic."""

from fractions import Fraction
from typing import Any

import numpy as np

from verify import Conclusion, at_most, claim, control, equal
from verify.reference.vaw import pseudoinverse, vaw_fit

from .regression_cases import DESIGNS, Matrix, rational


@claim(
    "mlsa/lemma-b.2",
    given={"X": DESIGNS},
    effort=0.3,
    controls=[
        control("at most 0.99", most=Fraction(99, 100)),
        control("at least 0.01", least=Fraction(1, 100)),
    ],
    uses=["mlsa/lemma-b.2/eq-6", "mlsa/lemma-b.2/projector"],
    latex=r"0 \le x_i^\top A^\dagger x_i \le 1",
)
def lemma_b_2(X: Matrix, *, least: Any = 0, most: Any = 1) -> Conclusion:
    """0 ≤ x_i' A⁺ x_i ≤ 1 for A = X'X."""
    fit = vaw_fit(rational(X, 2), [0] * len(X))
    return [
        at_most(least, fit.leverages, informative=False),
        at_most(fit.leverages, most, informative=fit.rank),
    ]


@claim(
    "mlsa/lemma-b.2/eq-6",
    role="step",
    given={"X": DESIGNS},
    effort=0.2,
    controls=[control("A + I/1000 for A", ridge=Fraction(1, 1000))],
    latex=r"X^\dagger = A^\dagger X^\top",
)
def equation_6(X: Matrix, *, ridge: Any = 0) -> Conclusion:
    """X⁺ = A⁺ X'."""
    design = rational(X, 2)
    A = design.T @ design + ridge * np.eye(design.shape[1], dtype=object)
    return equal(pseudoinverse(design), pseudoinverse(A) @ design.T, informative=np.count_nonzero(design))


@claim(
    "mlsa/lemma-b.2/projector",
    role="step",
    given={"X": DESIGNS},
    effort=0.2,
    controls=[control("1.001 X⁺ for X⁺", scale=Fraction(1001, 1000))],
)
def projector(X: Matrix, *, scale: Any = 1) -> Conclusion:
    """H = XX⁺ is symmetric and idempotent, and fixes the columns of X."""
    design = rational(X, 2)
    H, informative = design @ pseudoinverse(design) * scale, np.count_nonzero(design)
    return {
        "symmetric": equal(H, H.T, informative=informative),
        "idempotent": equal(H @ H, H, informative=informative),
        "columns": equal(H @ design, design, informative=informative),
    }

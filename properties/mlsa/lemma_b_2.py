"""Lemma B.2: leverages lie between 0 and 1, at any rank, in exact arithmetic."""

from fractions import Fraction
from typing import Any

import numpy as np

from verify import Conclusion, Relation, at_most, claim, control, equal, shrunk, statement
from verify.reference.vaw import pseudoinverse, vaw_fit
from verify.symbolic import assuming, matrices, reals, symbolic_claim, unequal

from .support.arithmetic import FULL_RANK, gram_inverse
from .support.regression_cases import DESIGNS, Matrix, rational

statement(
    "mlsa/lemma-b.2", name="Range of a leverage", title="Every leverage x_i' A⁺ x_i lies between 0 and 1"
)


@claim(
    "mlsa/lemma-b.2",
    given={"X": DESIGNS},
    effort=0.2,
    controls=[
        shrunk(0.99, only="upper"),
        control("at least 0.01", least=Fraction(1, 100)),
    ],
    uses=["mlsa/lemma-b.2/eq-6", "mlsa/lemma-b.2/projector"],
    latex=r"0 \le x_i^\top A^\dagger x_i \le 1",
)
def lemma_b_2(X: Matrix, *, least: Any = 0) -> Conclusion:
    """0 ≤ x_i' A⁺ x_i ≤ 1 for A = X'X."""
    fit = vaw_fit(rational(X, 2), [0] * len(X))
    return {
        "lower": at_most(least, fit.leverages, informative=False),
        "upper": at_most(fit.leverages, 1, informative=fit.rank),
    }


@claim(
    "mlsa/lemma-b.2/projector",
    role="step",
    given={"X": DESIGNS},
    effort=0.2,
    controls=[shrunk(0.999, only=label) for label in ("symmetric", "idempotent", "columns")],
)
def projector(X: Matrix) -> Conclusion:
    """H = XX⁺ is symmetric and idempotent, and fixes the columns of X."""
    design = rational(X, 2)
    H, informative = design @ pseudoinverse(design), np.count_nonzero(design)
    return {
        "symmetric": equal(H, H.T, informative=informative),
        "idempotent": equal(H @ H, H, informative=informative),
        "columns": equal(H @ design, design, informative=informative),
    }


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


def penrose(X: Any, inverse: Any, name: str) -> dict[str, Relation]:
    """The four equations that define the pseudo-inverse."""
    left, right = X * inverse, inverse * X
    return {
        f"{name} {name}⁺ {name}": equal(left * X, X),
        f"{name}⁺ {name} {name}⁺": equal(right * inverse, inverse),
        f"{name} {name}⁺ is symmetric": equal(left.T, left),
        f"{name}⁺ {name} is symmetric": equal(right.T, right),
    }


@symbolic_claim(
    "mlsa/lemma-b.2/eq-6/full-rank",
    given={"X": matrices(3, 2)},
    role="step",
    controls=[control("the diagonal entries of A⁺ are swapped", flip=True)],
    conditions=[FULL_RANK],
    latex=r"X^\dagger=A^\dagger X^\top",
)
def full_rank(X: Any, *, flip: bool = False) -> Conclusion:
    """For every 3 × 2 design of full rank, A⁺X' is the pseudo-inverse of X, so XA⁺X' is a projector."""
    inverse = gram_inverse(X)
    return penrose(X, (inverse[::-1, ::-1] if flip else inverse) * X.T, "X")


@symbolic_claim(
    "mlsa/lemma-b.2/eq-6/rank-one",
    given={"u": matrices(3, 1), "v": matrices(2, 1)},
    role="step",
    controls=[shrunk(0.99)],
    conditions=["X = uv' is 3 × 2 and not zero."],
    latex=r"X^\dagger=A^\dagger X^\top",
)
def rank_one(u: Any, v: Any) -> Conclusion:
    """For every 3 × 2 design of rank one, A⁺ = A/(tr A)², and A⁺X' is the pseudo-inverse of X."""
    X = u * v.T
    A = X.T * X
    assuming(unequal(A.trace(), 0))
    inverse = A / A.trace() ** 2
    return {**penrose(A, inverse, "A"), **penrose(X, inverse * X.T, "X")}


@symbolic_claim(
    "mlsa/lemma-b.2/unit-interval",
    given={"h": reals(), "rest": reals(0)},
    role="step",
    controls=[shrunk(0.99), control("H need not be symmetric", given={"rest": reals()})],
    latex=r"H_{ii}=H_{ii}^2+\sum_{j\ne i}H_{ij}^2\implies0\le H_{ii}\le1",
)
def unit_interval(h: Any, rest: Any) -> Conclusion:
    """A diagonal entry of a symmetric idempotent matrix of any size lies in [0, 1], since it equals its own
    square plus the other squares of its row.
    """
    assuming(equal(h, h**2 + rest))
    return {"lower": at_most(0, h), "upper": at_most(h, 1)}

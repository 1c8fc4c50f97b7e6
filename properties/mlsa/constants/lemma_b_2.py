"""Lemma B.2: the pseudo-inverse and the projector, for 3 × 2 designs of each positive rank."""

from typing import Any

from verify import Conclusion, Relation, at_most, control, equal, shrunk
from verify.symbolic import assuming, matrices, reals, symbolic_claim, unequal

from .theorem_b_1 import FULL_RANK, gram_inverse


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

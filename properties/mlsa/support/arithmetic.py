"""The variables of the symbolic claims, and the arguments that several proofs repeat."""

from typing import Any

from verify import Conclusion, Relation, at_most, ceil, floor, number
from verify import mlsa_bounds as bounds
from verify.symbolic import assuming, integers, reals, unequal

RISK = reals(0, name="L*")
POSITIVE = reals(above=0)
COUNT = integers(0)
VC = {"d": integers(1), "n": integers(2)}
CLASS_SIZE = integers(2, name="|H|")
DENSITIES = integers(2, name="|P|")
LOGISTIC = {"d": integers(1), "n": integers(1), "r": POSITIVE, "R": POSITIVE}


def unrounded(length: Any) -> Any:
    return length


def readings(length: Any) -> dict[str, Any]:
    """The paper's grids have lengths that are not whole."""
    return {"as printed": length, "rounded down": floor(length), "rounded up": ceil(length)}


def from_theorem(best: Any, levels: Any, gap: Any, last: Any = 1, bound: Any = bounds.theorem_3_1) -> Any:
    """Theorem 3.1 at the lemmas' C_g = 2 and ρ = 3/4, on the grid Δ, ..., levels · Δ.

    Each corollary replaces the theorem's final "+ Δ" by "+ last · Δ", to merge it with t_max.
    """
    return bound(best, levels * gap, last * gap, bounds.GROWTH, number(bounds.GOOD_SHARE))


def enough_good(s: Any, length: Any) -> dict[str, Relation]:
    """With s bad levels, the share ρ of the grid is good, however its length is rounded."""
    return {name: at_most(number(bounds.GOOD_SHARE) * K, K - s) for name, K in readings(length).items()}


def mostly_good(s: Any, most: Any, length: Any) -> Conclusion:
    assuming(s <= most)
    return enough_good(s, length)


FULL_RANK = "X is 3 × 2 and A = X'X is invertible."


def gram_inverse(X: Any) -> Any:
    gram = X.T * X
    assuming(unequal(gram.det(method="laplace"), 0))
    return gram.inv()

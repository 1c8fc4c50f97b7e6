"""The variables of the symbolic claims."""

from typing import Any

from verify.symbolic import assuming, integers, matrices, reals, unequal

POSITIVE = reals(above=0)
CURVATURE = reals(0, 1)
REGIME = {"n": integers(1), "p": integers(1), "mu": POSITIVE, "delta": reals(above=0, below=1)}
PROPORTIONAL = "δ ≤ p/n ≤ 1/δ, as in (1.3)."

TWO_BY_TWO = {
    "X": matrices(2, 2),
    "D": matrices(2, 2, CURVATURE, shape="diagonal"),
    "H": matrices(2, 2, shape="symmetric"),
}
ANY_TWO_BY_TWO = "n = p = 2 and i = 1. H is any symmetric matrix for which the inverses exist."


def assume_proportional(n: Any, p: Any, delta: Any) -> None:
    assuming(delta * n <= p, delta * p <= n)


def inverse(M: Any) -> Any:
    """M⁻¹, with the hypothesis that it exists."""
    assuming(unequal(M.det(method="laplace"), 0))
    return M.inv()

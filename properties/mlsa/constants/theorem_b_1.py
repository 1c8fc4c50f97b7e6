"""Theorem B.1: the algebra of its proof. The matrix identities are proved for the size that they name."""

from typing import Any

from verify import Conclusion, Relation, at_most, control, equal, shrunk
from verify.symbolic import assuming, matrices, reals, symbolic_claim, unequal

FULL_RANK = "X is 3 × 2 and A = X'X is invertible."


def gram_inverse(X: Any) -> Any:
    gram = X.T * X
    assuming(unequal(gram.det(method="laplace"), 0))
    return gram.inv()


@symbolic_claim(
    "mlsa/theorem-b.1/identities",
    given={"X": matrices(3, 2), "y": matrices(3, 1)},
    role="step",
    controls=[control("h_i y_i is subtracted", sign=-1)],
    conditions=[FULL_RANK],
    latex=r"y_i-x_i^\top\hat\beta_{-i}=y_i-x_i^\top\hat\beta+h_iy_i,\quad\sum_ih_i=\operatorname{rank}A",
)
def identities(X: Any, y: Any, *, sign: int = 1) -> Conclusion:
    """For every 3 × 2 design of full rank, y_i - x_i'β̂_{-i} = y_i - x_i'β̂ + h_i y_i, and Σ h_i = 2."""
    weights = gram_inverse(X) * X.T
    hat, rows = X * weights, list(range(X.rows))
    others = [[j for j in rows if j != i] for i in rows]
    left_out = [y[i] - X[i, :].dot(weights[:, others[i]] * y[others[i], :]) for i in rows]
    shifted = [y[i] - X[i, :].dot(weights * y) + sign * hat[i, i] * y[i] for i in rows]
    return {
        "residual": equal(left_out, shifted),
        "trace": equal(hat.trace(), X.cols),
    }


@symbolic_claim(
    "mlsa/theorem-b.1/squares",
    given={"a": reals(), "b": reals(), "h": reals(0, 1)},
    role="step",
    controls=[shrunk(0.99), control("a leverage up to 1.01", given={"h": reals(0, 1.01)})],
    latex=r"(a+b)^2\le2a^2+2b^2,\quad h^2\le h",
)
def squares(a: Any, b: Any, h: Any) -> Conclusion:
    """(a + b)² ≤ 2a² + 2b², and h² ≤ h for a leverage h in [0, 1]."""
    return {"sum": at_most((a + b) ** 2, 2 * a**2 + 2 * b**2), "leverage": at_most(h**2, h)}


@symbolic_claim(
    "mlsa/theorem-b.1/constant-2",
    given={"residual": reals(), "y": reals(), "m": reals(0), "h": reals(0, 1)},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/theorem-b.1/squares"],
    latex=r"(e_i+h_iy_i)^2\le2e_i^2+2m^2h_i",
)
def constant_2(residual: Any, y: Any, m: Any, h: Any) -> Relation:
    """If y² ≤ m² and 0 ≤ h ≤ 1, then (e + h y)² ≤ 2e² + 2m²h for every residual e."""
    assuming(y**2 <= m**2)
    return at_most((residual + h * y) ** 2, 2 * residual**2 + 2 * m**2 * h)

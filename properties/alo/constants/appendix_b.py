"""Appendix B: the derivative of AX', and the constant that bounds its mean square."""

from typing import Any

from verify import Relation, at_most, control, equal, shrunk
from verify.symbolic import symbolic_claim

from .. import formulas
from .shared import PROPORTIONAL, REGIME, SMALL, TWO_BY_TWO, assume_proportional, inverse


@symbolic_claim(
    "alo/appendix-b/two-by-two",
    given=TWO_BY_TWO,
    role="step",
    controls=[control("the second term is added", sign=-1)],
    conditions=[SMALL, "l = 1 and j = 2. The other entries follow by renumbering."],
    latex=r"\frac{\partial(AX^\top)}{\partial x_{lj}}"
    r"=Ae_je_l^\top-A(e_je_l^\top DX+X^\top De_le_j^\top)AX^\top",
)
def derivative(X: Any, D: Any, H: Any, *, sign: int = 1) -> Relation:
    """For n = p = 2, ∂(AX')/∂x_lj = A e_j e_l' - A (e_j e_l' D X + X' D e_l e_j') A X'."""
    A, entry = inverse(X.T * D * X + H), X[0, 1]
    unit = X.T.diff(entry)
    return equal((A * X.T).diff(entry), A * unit - sign * A * (unit * D * X + X.T * D * unit.T) * A * X.T)


@symbolic_claim(
    "alo/appendix-b/constant",
    given=REGIME,
    role="step",
    controls=[shrunk(0.99)],
    conditions=[PROPORTIONAL],
    latex=r"n\|A\|_F^2+(\|A\|_F^2\|A\|+\operatorname{tr}[A]\|A\|^2)\,np\le\frac1{\delta\mu^2}+\frac2{\delta^2\mu^3}",
)
def constant(n: Any, p: Any, mu: Any, delta: Any) -> Relation:
    """With ‖A‖ ≤ 1/(nμ), ‖A‖²_F ≤ p ‖A‖², tr A ≤ p ‖A‖ and E ‖X‖²_F = np, the last line of the chain has a
    mean of at most 1/(δμ²) + 2/(δ²μ³).
    """
    assume_proportional(n, p, delta)
    norm = 1 / (n * mu)
    frobenius, trace, design = p * norm**2, p * norm, n * p
    derived = n * frobenius + frobenius * norm * design + trace * norm**2 * design
    return at_most(derived, formulas.appendix_b(mu, delta))

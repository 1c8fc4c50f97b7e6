"""The Sherman-Morrison step that leads from the Newton step (1.6) to the weights of (1.7)."""

from typing import Any

from verify import Relation, control, equal
from verify.symbolic import assuming, symbolic_claim, unequal

from .. import formulas
from .shared import SMALL, TWO_BY_TWO, inverse


@symbolic_claim(
    "alo/eq-1.7/two-by-two",
    given=TWO_BY_TWO,
    role="step",
    controls=[control("1 + D_ii h_i in the denominator", sign=-1)],
    conditions=[SMALL, "Reading: the display's sum lacks a factor x_k', which is restored."],
    latex=r"x_i^\top\bigl(\textstyle\sum_{k\ne i}D_{kk}x_kx_k^\top+H\bigr)^{-1}x_i=\frac{h_i}{1-D_{ii}h_i}",
)
def sherman_morrison(X: Any, D: Any, H: Any, *, sign: int = 1) -> Relation:
    """For n = p = 2, x_i'(Σ_{k≠i} D_kk x_k x_k' + H)⁻¹ x_i = h_i/(1 - D_ii h_i), where h_i = x_i'Ax_i."""
    x, other = X[0, :], X[1, :]
    h = x.dot(inverse(X.T * D * X + H) * x.T)
    assuming(unequal(1 - sign * D[0, 0] * h, 0))
    left_out = x.dot(inverse(other.T * D[1, 1] * other + H) * x.T)
    return equal(left_out, formulas.alo_weight(h, sign * D[0, 0]))

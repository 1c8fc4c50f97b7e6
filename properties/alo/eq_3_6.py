"""(3.6): the denominator of an ALO weight stays away from 0."""

from typing import Any

from verify import Conclusion, at_most, claim, less_than, linalg, shrunk, statement
from verify.symbolic import assuming, integers, reals, symbolic_claim

from .support import formulas
from .support.leverage import EQ_3_6, NO_SIGMA, THEOREM_SETTING, WITH_ROOT, general_curvature, leverage_bounds
from .support.setting import LARGEST_MU
from .support.symbols import CURVATURE, POSITIVE

statement(
    "alo/eq-3.6",
    name="Leverage stays below 1",
    title="1/(1 - D_ii x_i'Ax_i) is positive and at most 1 + D_ii x_i'Σ⁻¹x_i/(nμ)",
)


@claim(
    "alo/eq-3.6",
    given=WITH_ROOT,
    effort=0.4,
    role="step",
    controls=[shrunk(0.99, only="excess over 1"), NO_SIGMA],
    conditions=[*THEOREM_SETTING, LARGEST_MU],
    uses=["alo/eq-3.5"],
    latex=EQ_3_6,
)
def eq_3_6(X: Any, D: Any, H: Any, root: Any, *, whitened: bool = True) -> Conclusion:
    """1 - D_ii x_i'Ax_i is positive, and its inverse is at most 1 + D_ii x_i'Σ⁻¹x_i / (nμ)."""
    return leverage_bounds(X, D, H, root, linalg.inverse(general_curvature(X, D, H, root)), whitened)


@symbolic_claim(
    "alo/eq-3.6/from-eq-3.5",
    given={"h": reals(0), "q": reals(0), "D": CURVATURE, "n": integers(1), "mu": POSITIVE},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"h\le\frac q{Dq+n\mu}\implies0<\frac1{1-Dh}\le1+\frac{Dq}{n\mu}",
)
def from_eq_3_5(h: Any, q: Any, D: Any, n: Any, mu: Any) -> Conclusion:
    """With q = x_i'Σ⁻¹x_i, the bound (3.5) on h_i gives 0 < 1/(1 - D_ii h_i) ≤ 1 + D_ii q/(nμ)."""
    assuming(h <= formulas.eq_3_5(q, D, n, mu))
    return {
        "positive": less_than(0, 1 - D * h),
        "(3.6)": at_most(1 / (1 - D * h), formulas.eq_3_6(q, D, n, mu)),
    }

"""The last sentence of Appendix B: from E Σ_i Rem_i² and (3.6) to (4.5) in the mean.

The factor in (3.6) is unbounded, so the step needs a truncation, which is ours: the paper has none.
"""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, enumerated, linalg, shrunk

from ..support import formulas
from ..support.leverage import THEOREM_SETTING, WITH_ROOT, general_curvature, whitened_lengths
from ..support.setting import LARGEST_MU, n_mu, quadratic_forms

THRESHOLD = 5
"""A row is long if q = x_i'Σ⁻¹x_i exceeds THRESHOLD · p."""
LARGEST_P = 300


@claim(
    "alo/appendix-b/truncation",
    given=WITH_ROOT,
    role="ours",
    controls=[shrunk(0.99, only="every row"), shrunk(0.99, only="a long row")],
    conditions=[*THEOREM_SETTING, LARGEST_MU],
    uses=["alo/eq-3.5", "alo/eq-3.6", "alo/corollary-4.1/trace"],
    latex=r"|W_i-\operatorname{tr}[A\Sigma]|\le|\operatorname{Rem}_i|\Bigl(1+\frac{5p}{n\mu}\Bigr)"
    r"+\frac q{n\mu}I\{q>5p\},\quad q=x_i^T\Sigma^{-1}x_i",
)
def truncation(X: Any, D: Any, H: Any, root: Any) -> Conclusion:
    """Let q = x_i'Σ⁻¹x_i. For every row, |W_i - tr[AΣ]| is at most |Rem_i| (1 + q/(nμ)), which is at most
    |Rem_i| (1 + 5p/(nμ)) if q <= 5p. For a long row, with q > 5p, it is at most q/(nμ).
    """
    A = linalg.inverse(general_curvature(X, D, H, root))
    h, trace, q = quadratic_forms(X, A), np.trace(root @ A @ root), whitened_lengths(X, root)
    gap, remainder = abs(formulas.alo_weight(h, D) - trace), abs(formulas.remainder(h, trace, D))
    # Where W_i is tr[AΣ] both sides are rounding noise, and for a row of zeros they are equal.
    apart, long = (gap > trace * 2.0**-20) & (q > 0), q > THRESHOLD * len(H)
    return {
        "every row": at_most(gap[apart], (remainder * (1 + q / n_mu(H)))[apart]),
        "a long row": at_most(gap[long], q[long] / n_mu(H)),
    }


@enumerated(
    "alo/appendix-b/truncation/long-rows",
    cases=lambda: ({"p": p} for p in range(1, LARGEST_P + 1)),
    complete=True,
    role="ours",
    controls=[shrunk(0.99)],
    latex=r"\mathbb E[q^2I\{q>5p\}]=p(p+2)\,\mathbb P(\chi^2_{p+4}>5p)\le\frac54",
)
def long_rows(p: int) -> Relation:
    """For p from 1 to 300, p(p + 2) P(χ²_{p+4} > 5p) <= 5/4.

    The left side is the mean of q² on the event q > 5p, for q with the law χ²_p. So the long rows add at most
    5/(4n²μ²) to the mean of the left side of (4.5). By Chernoff's bound it decays exponentially in p.
    """
    from scipy.special import chdtrc

    assume(1 <= p <= LARGEST_P and p == int(p))
    return at_most(p * (p + 2) * chdtrc(p + 4, THRESHOLD * p), 5 / 4)

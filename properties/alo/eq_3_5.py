"""(3.5): a bound on x_i'Ax_i from row i alone."""

from typing import Any

from verify import Conclusion, at_most, claim, equal, linalg, shrunk, statement

from .support import formulas
from .support.leverage import NO_SIGMA, THEOREM_SETTING, WITH_ROOT, general_curvature, whitened_lengths
from .support.setting import LARGEST_MU, n_mu, quadratic_forms

statement(
    "alo/eq-3.5",
    name="Bound on x_i'Ax_i",
    title="Dropping the other rows from A bounds x_i'Ax_i in terms of x_i'Σ⁻¹x_i",
)


@claim(
    "alo/eq-3.5",
    given=WITH_ROOT,
    effort=0.2,
    role="step",
    controls=[shrunk(0.99, only="bound"), NO_SIGMA],
    conditions=[*THEOREM_SETTING, LARGEST_MU],
    latex=r"x_i^TAx_i\le\frac{x_i^T\Sigma^{-1}x_i}{D_{ii}x_i^T\Sigma^{-1}x_i+n\mu}",
)
def eq_3_5(X: Any, D: Any, H: Any, root: Any, *, whitened: bool = True) -> Conclusion:
    """For A = (X'DX + Σ^{1/2} H Σ^{1/2})⁻¹ and q = x_i'Σ⁻¹x_i, x_i'Ax_i <= q / (D_ii q + nμ). The reason is
    that Σ⁻¹x_i / (D_ii q + nμ) solves the system (D_ii x_i x_i' + nμΣ) z = x_i.
    """
    A = linalg.inverse(general_curvature(X, D, H, root))
    n, Sigma, q, mu = len(X), root @ root, whitened_lengths(X, root, whitened), n_mu(H) / len(X)
    Z = linalg.solve(Sigma, X.T).T / (D * q + n * mu)[:, None]
    return {
        "bound": at_most(quadratic_forms(X, A), formulas.eq_3_5(q, D, n, mu)),
        "system": equal(X * (D * (X * Z).sum(axis=1))[:, None] + Z @ Sigma * (n * mu), X),
    }

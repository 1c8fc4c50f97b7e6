"""The matrix A of Theorem 3.1 for a general Σ, its limit on a subspace, and the bound (3.6)."""

from typing import Any

from hypothesis import assume

from verify import Conclusion, Relation, at_most, control, less_than, linalg

from . import formulas
from .matrix_cases import settings
from .setting import ROOT, SMALL, covariance, curvature, n_mu, quadratic_forms

THEOREM_SETTING = [
    "D is diagonal with entries in [0, 1], and H - nμI is positive semi-definite.",
    ROOT,
    SMALL,
]
WITH_ROOT = settings("X", "D", "H", "root")
EQ_3_6 = r"0<(1-D_{ii}x_i^TAx_i)^{-1}\le1+D_{ii}x_i^T\Sigma^{-1}x_i/(n\mu)"
NO_SIGMA = control("‖x_i‖² in place of x_i'Σ⁻¹x_i", whitened=False)


def general_curvature(X: Any, D: Any, H: Any, root: Any) -> Any:
    covariance(root, X.shape[1])
    assume(linalg.is_positive_definite(H))
    return curvature(X, D, root @ H @ root)


def whitened_lengths(X: Any, root: Any, whitened: bool = True) -> Any:
    """x_i'Σ⁻¹x_i."""
    return quadratic_forms(X, linalg.inverse(root @ root) if whitened else linalg.identity(len(root)))


def leverage_bounds(X: Any, D: Any, H: Any, root: Any, A: Any, whitened: bool = True) -> Conclusion:
    leverage, n = D * quadratic_forms(X, A), len(X)
    bound = formulas.eq_3_6(whitened_lengths(X, root, whitened), D, n, n_mu(H) / n)
    # With a row of no leverage both sides are 1, which would refute any shrunk bound.
    some = D * abs(X).sum(axis=1) > 0
    return {
        "positive": less_than(leverage, 1, informative=False),
        "bound": at_most(1 / (1 - leverage), bound, informative=False),
        "excess over 1": at_most((leverage / (1 - leverage))[some], (bound - 1)[some]),
    }


def distance_to_limit(M: Any, W: Any, t: Any, A: Any) -> Relation:
    """By block inversion, (M + tW)⁻¹ - A is I - AM times a matrix of norm below 1/t times its transpose."""
    assume(t > 0)
    distance = linalg.operator_norm(linalg.inverse(M + W * t) - A)
    return at_most(t * distance, linalg.squared_operator_norm(linalg.identity(len(M)) - A @ M))

"""The bounds (3.5) and (3.6) on a leverage, and Corollary 3.2, which restricts A to a subspace."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, less_than, linalg, shrunk
from verify.reference.alo import literal

from . import formulas
from .matrix_cases import settings
from .near_misses import Shrink, all_of, each_shrunk
from .setting import (
    LARGEST_MU,
    ROOT,
    SMALL,
    complement,
    covariance,
    curvature,
    n_mu,
    quadratic_forms,
    restricted,
)

CONDITIONS = ["D is diagonal with entries in [0, 1], and H - nμI is positive semi-definite.", ROOT, SMALL]
CASES = settings("X", "D", "H", "root")
EQ_3_6 = r"0<(1-D_{ii}x_i^TAx_i)^{-1}\le1+D_{ii}x_i^T\Sigma^{-1}x_i/(n\mu)"
NO_SIGMA = control("‖x_i‖² in place of x_i'Σ⁻¹x_i", whitened=False)


def _curvature(X: Any, D: Any, H: Any, root: Any) -> Any:
    covariance(root, X.shape[1])
    assume(linalg.is_positive_definite(H))
    return curvature(X, D, root @ H @ root)


def _lengths(X: Any, root: Any, whitened: bool) -> Any:
    """x_i'Σ⁻¹x_i."""
    return quadratic_forms(X, linalg.inverse(root @ root) if whitened else linalg.identity(len(root)))


@claim(
    "alo/eq-3.5",
    given=CASES,
    effort=0.3,
    role="step",
    controls=[*each_shrunk({"bound": 0.99}), NO_SIGMA],
    conditions=[*CONDITIONS, LARGEST_MU],
    latex=r"x_i^TAx_i\le\frac{x_i^T\Sigma^{-1}x_i}{D_{ii}x_i^T\Sigma^{-1}x_i+n\mu}",
)
def eq_3_5(X: Any, D: Any, H: Any, root: Any, *, whitened: bool = True, shrink: Shrink = None) -> Conclusion:
    """For A = (X'DX + Σ^{1/2} H Σ^{1/2})⁻¹ and q = x_i'Σ⁻¹x_i, x_i'Ax_i <= q / (D_ii q + nμ). The reason is
    that Σ⁻¹x_i / (D_ii q + nμ) solves the system (D_ii x_i x_i' + nμΣ) z = x_i.
    """
    A = linalg.inverse(_curvature(X, D, H, root))
    n, Sigma, q, mu = len(X), root @ root, _lengths(X, root, whitened), n_mu(H) / len(X)
    Z = linalg.solve(Sigma, X.T).T / (D * q + n * mu)[:, None]
    relations = {
        "bound": at_most(quadratic_forms(X, A), formulas.eq_3_5(q, D, n, mu)),
        "system": equal(X * (D * (X * Z).sum(axis=1))[:, None] + Z @ Sigma * (n * mu), X),
    }
    return all_of(relations, shrink)


def _eq_3_6(X: Any, D: Any, H: Any, root: Any, A: Any, whitened: bool, shrink: Shrink) -> Conclusion:
    leverage, n = D * quadratic_forms(X, A), len(X)
    bound = formulas.eq_3_6(_lengths(X, root, whitened), D, n, n_mu(H) / n)
    # With a row of no leverage both sides are 1, which would refute any shrunk bound.
    some = D * abs(X).sum(axis=1) > 0
    relations = {
        "positive": less_than(leverage, 1, informative=False),
        "bound": at_most(1 / (1 - leverage), bound, informative=False),
        "excess over 1": at_most((leverage / (1 - leverage))[some], (bound - 1)[some]),
    }
    return all_of(relations, shrink)


@claim(
    "alo/eq-3.6",
    given=CASES,
    effort=0.3,
    role="step",
    controls=[*each_shrunk({"excess over 1": 0.99}), NO_SIGMA],
    conditions=[*CONDITIONS, LARGEST_MU],
    uses=["alo/eq-3.5"],
    latex=EQ_3_6,
)
def eq_3_6(X: Any, D: Any, H: Any, root: Any, *, whitened: bool = True, shrink: Shrink = None) -> Conclusion:
    """1 - D_ii x_i'Ax_i is positive, and its inverse is at most 1 + D_ii x_i'Σ⁻¹x_i / (nμ)."""
    return _eq_3_6(X, D, H, root, linalg.inverse(_curvature(X, D, H, root)), whitened, shrink)


def _distance_to_limit(M: Any, W: Any, t: Any, A: Any) -> Relation:
    """By block inversion, (M + tW)⁻¹ - A is I - AM times a matrix of norm below 1/t times its transpose."""
    assume(t > 0)
    distance = linalg.operator_norm(linalg.inverse(M + W * t) - A)
    return at_most(t * distance, linalg.squared_operator_norm(linalg.identity(len(M)) - A @ M))


@claim(
    "alo/eq-3.8",
    given=settings("X", "D", "H", "root", "kept", "t"),
    effort=0.3,
    role="step",
    controls=[shrunk(0.9), control("the block of the inverse", block_first=False)],
    conditions=["The limit is checked through an explicit rate, at t from 1/4 to 2048.", *CONDITIONS],
    latex=r"\lim_{t\to\infty}(M+tW)^{-1}=\begin{pmatrix}(M_{S,S})^{-1}&0\\0&0\end{pmatrix}",
)
def eq_3_8(X: Any, D: Any, H: Any, root: Any, kept: Any, t: Any, *, block_first: bool = True) -> Relation:
    """Let M = X'DX + Σ^{1/2} H Σ^{1/2}, and let W project onto the coordinates outside S. Then (M + tW)⁻¹
    tends to the matrix A that is the inverse of M_SS on S and zero elsewhere: it is within ‖I - AM‖²/t.
    """
    M, S = _curvature(X, D, H, root), np.flatnonzero(kept)
    assume(kept.dtype == bool and kept.shape == (len(M),) and not kept.all())
    A = literal.a_hat(X, D, (root @ H @ root)[np.ix_(S, S)], S)
    if not block_first:
        A = linalg.inverse(M) * np.outer(kept, kept)
    return _distance_to_limit(M, np.diag(~kept * 1), t, A)


def _projection(blocked: Any, p: int) -> Any:
    assume(blocked.any())
    return linalg.identity(p) - complement(blocked, p)


@claim(
    "alo/corollary-3.2/monotone-limits",
    given=settings("X", "D", "H", "root", "blocked", "t"),
    effort=0.3,
    role="step",
    controls=[*each_shrunk({"rate": 0.9}), control("increasing in t", growth=0.5)],
    conditions=["W is p x p, and projects onto the span of the columns of `blocked`.", *CONDITIONS],
    latex=r"\operatorname{tr}[\Sigma A_t]\downarrow\operatorname{tr}[\Sigma A],\quad "
    r"x_i^TA_tx_i\downarrow x_i^TAx_i",
)
def monotone_limits(
    X: Any, D: Any, H: Any, root: Any, blocked: Any, t: Any, *, growth: Any = 2, shrink: Shrink = None
) -> Conclusion:
    """For an orthogonal projection W, the matrix A_t = (X'DX + Σ^{1/2} H Σ^{1/2} + tW)⁻¹ has a limit A as t
    grows, and tr[ΣA_t] and each x_i'A_t x_i decrease to their values at A.
    """
    M, W = _curvature(X, D, H, root), _projection(blocked, len(H))
    A = restricted(M, W)
    rate = _distance_to_limit(M, W, t, A)
    now, later, limit = (
        np.append(quadratic_forms(X, B), np.trace(root @ B @ root))
        for B in (linalg.inverse(M + W * t), linalg.inverse(M + W * (growth * t)), A)
    )
    return all_of({"rate": rate, "decreasing": at_most([limit, later], [later, now])}, shrink)


@claim(
    "alo/corollary-3.2/eq-3.6",
    given=settings("X", "D", "H", "root", "blocked"),
    effort=0.5,
    controls=each_shrunk({"excess over 1": 0.75}),
    conditions=[
        "W is p x p, and projects onto the span of the columns of `blocked`.",
        *CONDITIONS,
        LARGEST_MU,
    ],
    uses=["alo/eq-3.6", "alo/corollary-3.2/monotone-limits"],
    latex=EQ_3_6,
)
def corollary(X: Any, D: Any, H: Any, root: Any, blocked: Any, *, shrink: Shrink = None) -> Conclusion:
    """(3.6) holds for the limit A of (X'DX + Σ^{1/2} H Σ^{1/2} + tW)⁻¹, for any orthogonal projection W."""
    A = restricted(_curvature(X, D, H, root), _projection(blocked, len(H)))
    return _eq_3_6(X, D, H, root, A, True, shrink)

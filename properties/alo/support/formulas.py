"""The paper's explicit formulas, written once for the numeric, the symbolic and the statistical claims.

`reach` is ‖H⁻¹‖_op, which is at most 1/(nμ) under the hypotheses of Theorem 3.1. `q` is x_i'Σ⁻¹x_i, and
`h` is x_i'Ax_i. `size` is an operator norm of X.
"""

from typing import Any

from verify import maximum, sqrt


def alo_weight(h: Any, D: Any) -> Any:
    """W_i."""
    return h / (1 - D * h)


def remainder(h: Any, trace: Any, D: Any) -> Any:
    """Rem_i of (3.2), where `trace` is tr[AΣ]."""
    return h - trace * (1 - D * h)


def hat_norm(size: Any, n: Any, mu: Any) -> Any:
    """The bound 1/(nμ/‖X‖² + 1) on ‖H‖_op in the proof of Proposition 2.1, defined at X = 0 too."""
    return size**2 / (n * mu + size**2)


def hat_amplification(size: Any, n: Any, mu: Any) -> Any:
    """The bound on 1/(1 - H_ii), whose square is the last factor of (2.4)."""
    return 1 + size**2 / (n * mu)


def f_lipschitz(reach: Any) -> Any:
    """Proposition A.1, for f(X) = D_ii x_i'Ax_i."""
    return 4 * sqrt(reach)


def trace_lipschitz(p: Any, reach: Any) -> Any:
    """Proposition A.1, for F(X) = tr A."""
    return 2 * sqrt(p) * reach * sqrt(reach)


def K(p: Any, reach: Any) -> Any:
    """Proposition A.1, for F(1 - f)."""
    return f_lipschitz(reach) * p * reach + trace_lipschitz(p, reach)


def K_prime(p: Any, reach: Any) -> Any:
    return reach * sqrt(p) * maximum(1, sqrt(reach) * sqrt(p))


def K_bound(n: Any, mu: Any, delta: Any) -> Any:
    """What Theorem 3.1 says of K."""
    return 4 / (delta * mu * sqrt(mu) * sqrt(n)) + 2 / (sqrt(delta) * mu * sqrt(mu) * n)


def K_prime_bound(n: Any, mu: Any, delta: Any) -> Any:
    """What Theorem 3.1 says of K'."""
    return maximum(1, 1 / (sqrt(delta) * sqrt(mu))) / (sqrt(delta) * mu * sqrt(n))


def h_slope(row_norm: Any, p: Any, reach: Any) -> Any:
    """The first bound after (A.2), where `row_norm` is ‖x_i‖."""
    return (2 * row_norm * reach + 2 * row_norm**2 * reach * sqrt(reach)) / K_prime(p, reach)


def h_slope_simplified(row_norm: Any, p: Any) -> Any:
    """The second bound after (A.2)."""
    return 1 + 3 * row_norm**2 / p


def eq_3_5(q: Any, D: Any, n: Any, mu: Any) -> Any:
    """The bound on x_i'Ax_i."""
    return q / (D * q + n * mu)


def eq_3_6(q: Any, D: Any, n: Any, mu: Any) -> Any:
    """The bound on 1/(1 - D_ii x_i'Ax_i)."""
    return 1 + D * q / (n * mu)


def appendix_b(mu: Any, delta: Any) -> Any:
    """The bound on the mean of a third of Σ_lj ‖∂(AX')/∂x_lj‖_F²."""
    return 1 / (delta * mu**2) + 2 / (delta**2 * mu**3)

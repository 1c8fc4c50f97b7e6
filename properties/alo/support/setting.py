"""The objects of Section 3 and the appendices. Each function assumes the hypotheses on its arguments."""

from typing import Any, NamedTuple

import numpy as np
from hypothesis import assume

from verify import linalg
from verify.reference.alo import literal

from .derivatives import jacobian

SMALL = "Tried on matrices with at most 4 rows and 4 columns."
LARGEST_MU = "μ is the largest that the hypotheses allow, which gives the strongest form."
ROOT = "Σ is given by its symmetric square root."
WHITE = "Σ = I, as in this part of the proof."


def assume_numbers(*arrays: Any) -> None:
    """NumPy multiplies arrays of truth values by logic, which is not the paper's product."""
    assume(all(np.asarray(array).dtype != bool for array in arrays))


def covariance(root: Any, p: int) -> Any:
    assume(root.shape == (p, p) and linalg.is_positive_definite(root))
    return root @ root


def row(i: Any, X: Any) -> int:
    assume(0 <= i < len(X))
    return int(i)


def curvature(X: Any, D: Any, H: Any) -> Any:
    """X'DX + H, for D with entries in [0, 1] and H positive definite."""
    n, p = X.shape
    assume_numbers(X, D)
    assume(D.shape == (n,) and ((D >= 0) & (D <= 1)).all())
    assume(H.shape == (p, p) and linalg.is_positive_definite(H))
    return X.T @ (D[:, None] * X) + H


def resolvent(X: Any, D: Any, H: Any) -> Any:
    """A = (X'DX + H)⁻¹."""
    return linalg.inverse(curvature(X, D, H))


def moving_resolvent(X: Any, D: Any, H: Any) -> Any:
    """The same on dual numbers, with no hypothesis checked."""
    return literal.inverse(X.T @ (D[:, None] * X) + H)


def n_mu(H: Any) -> Any:
    """The largest nμ for which H - nμI is positive semi-definite."""
    return linalg.eigenvalues(H)[0]


def reach(H: Any) -> Any:
    """‖H⁻¹‖_op."""
    return 1 / n_mu(H)


def quadratic_forms(X: Any, A: Any) -> Any:
    """x_i'Ax_i for each i."""
    return ((X @ A) * X).sum(axis=1)


def complement(directions: Any, size: int) -> Any:
    """The orthogonal projection whose kernel the columns span."""
    assume(len(directions) == size)
    if linalg.rank(directions) == size:
        return 0 * linalg.identity(size)
    return linalg.identity(size) - linalg.projection(directions)


def oblique_complement(directions: Any, root: Any) -> Any:
    """The P whose kernel the columns span, and for which Σ^{1/2} P Σ^{-1/2} is an orthogonal projection."""
    return linalg.solve(root, complement(root @ directions, len(root)) @ root)


def restricted(M: Any, W: Any) -> Any:
    """The limit of (M + tW)⁻¹: the inverse of M on the kernel of the projection W, and zero on its range."""
    kernel = linalg.identity(len(M)) - W
    return kernel @ linalg.solve(kernel @ M @ kernel + W, kernel)


class ConditionedDesign(NamedTuple):
    """A design with Σ = I, and the projections of the event (3.1). D is a matrix here."""

    X: Any
    D: Any
    A: Any
    P: Any
    Q: Any

    @property
    def free(self) -> Any:
        """QXP, the part of X that the event leaves random."""
        return self.Q @ self.X @ self.P

    @property
    def trace_gap(self) -> Any:
        """tr[A] I - tr[AP] Q."""
        return np.trace(self.A) * linalg.identity(len(self.X)) - self.Q * np.trace(self.A @ self.P)

    def stein_sum(self, sign: int = -1) -> Any:
        """tr[AP] Q_ii - tr[AP] e_i'QDXAx_i - x_i'APAX'DQe_i for each i."""
        X, D, A, P, Q = self
        trace = np.trace(A @ P)
        return np.diag(Q * trace + sign * (Q @ D @ X @ A @ X.T * trace + X @ A @ P @ A @ X.T @ D @ Q))

    def four_matrices(self) -> list[Any]:
        """Their diagonals are A_i, B_i, C_i and E_i of the proof of Theorem 3.1."""
        X, D, A, P, Q = self
        gap, AX = self.trace_gap, A @ X.T
        return [(X - self.free) @ AX, AX.T @ P @ AX @ D @ Q, -gap, gap @ D @ X @ AX]

    def S(self) -> Any:
        return linalg.squared_norm([np.diag(M) for M in self.four_matrices()])


def conditioned(X: Any, D: Any, H: Any, right: Any, left: Any) -> ConditionedDesign:
    n, p = X.shape
    return ConditionedDesign(X, np.diag(D), resolvent(X, D, H), complement(right, p), complement(left, n))


def divergence(X: Any, D: Any, H: Any, P: Any, Q: Any, i: int) -> Any:
    """Σ_jlk Q_il P_jk ∂(e_j'Ax_i)/∂x_lk."""
    slopes = jacobian(lambda X: moving_resolvent(X, D, H) @ X[i], X)
    return (slopes * P[:, None, :] * Q[i][:, None]).sum()

"""Appendix B: a second-moment bound on Rem_i from the second-order Stein formula."""

from itertools import pairwise
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, minimum, ratio, shrunk
from verify.linalg import eigenvalues, identity, squared_norm

from . import formulas
from .derivatives import jacobian
from .matrix_cases import settings
from .near_misses import Shrink, all_of, each_shrunk
from .setting import LARGEST_MU, SMALL, WHITE, conditioned, moving_resolvent, n_mu, resolvent, row
from .theorem_3_1 import divergence

CONDITIONED = settings("X", "D", "H", "right", "left", "i")
PLAIN = settings("X", "D", "H")
DIVERGENCE = (
    r"\operatorname{tr}[\Lambda\nabla f]=\operatorname{tr}[AP](Q_{ii}%se_i^TQDXAx_i)%sx_i^TAPAX^TDQe_i"
)


@claim(
    "alo/appendix-b/divergence",
    given=CONDITIONED,
    role="step",
    expect="refuted",
    conditions=[WHITE],
    latex=DIVERGENCE % ("+", "+"),
)
def printed_divergence(X: Any, D: Any, H: Any, right: Any, left: Any, i: Any) -> Relation:
    """For f(X) = e_i x_i'A and Λ = Q ⊗ P, tr[Λ∇f] = tr[AP] Q_ii + tr[AP] e_i'QDXAx_i + x_i'APAX'DQe_i.

    In this display of Appendix B the last two terms need minus signs, as they have in Appendix A. The
    definition of Rem'_i in the next display subtracts the right quantity, so nothing else changes.
    """
    case, i = conditioned(X, D, H, right, left), row(i, X)
    return equal(divergence(X, D, H, case.P, case.Q, i), case.stein_sum(sign=1)[i])


@claim(
    "alo/appendix-b/divergence/repaired",
    given=CONDITIONED,
    effort=0.3,
    repairs="alo/appendix-b/divergence",
    controls=[control("Rem'_i without its last term", last=0)],
    conditions=[WHITE, SMALL],
    uses=["alo/theorem-3.1/stein-sum"],
    latex=DIVERGENCE % ("-", "-"),
)
def repaired_divergence(
    X: Any, D: Any, H: Any, right: Any, left: Any, i: Any, *, last: int = 1
) -> Conclusion:
    """The divergence holds with minus signs on its last two terms, and Rem'_i as printed is
    tr[f(X)'QXP] - tr[Λ∇f].
    """
    case, i = conditioned(X, D, H, right, left), row(i, X)
    true = divergence(X, D, H, case.P, case.Q, i)
    _, D, A, P, Q = case
    x, e, trace = X[i], identity(len(X))[i], np.trace(A @ P)
    remainder = e @ Q @ X @ P @ A @ x - trace * Q[i, i] + trace * (e @ Q @ D @ X @ A @ x)
    remainder += last * (x @ A @ P @ A @ X.T @ D @ Q @ e)
    paired = np.trace(np.outer(e, x @ A).T @ case.free)
    return equal([true, paired - true], [case.stein_sum()[i], remainder], informative=case.free.any())


def _partials(X: Any, D: Any, A: Any, own: int = 1) -> Any:
    """Entry (k, i) of the derivative of AX' in x_lj, with the axes k, i, l and j."""
    AX = A @ X.T
    along_column = (own * identity(len(X)) - AX.T @ X.T * D)[None, :, :, None] * A[:, None, None, :]
    return along_column - (AX * D)[:, None, :, None] * AX.T[None, :, None, :]


@claim(
    "alo/appendix-b/partial-derivative",
    given=PLAIN,
    effort=0.25,
    role="step",
    controls=[control("no first term", own=0)],
    conditions=[WHITE, SMALL],
    latex=r"\frac{\partial(AX^T)}{\partial x_{lj}}=Ae_je_l^T-A(e_je_l^TDX+X^TDe_le_j^T)AX^T",
)
def partial_derivative(X: Any, D: Any, H: Any, *, own: int = 1) -> Relation:
    """The derivative of AX' in x_lj is Ae_j e_l' - A(e_j e_l'DX + X'De_l e_j')AX'."""
    printed = _partials(X, D, resolvent(X, D, H), own)
    return equal(jacobian(lambda X: moving_resolvent(X, D, H) @ X.T, X), printed, informative=D.any())


def _chain(X: Any, D: Any, H: Any) -> list[Any]:
    A = resolvent(X, D, H)
    AX, top, size, frobenius = A @ X.T, eigenvalues(A)[-1], squared_norm(X), squared_norm(A)
    first = len(X) * frobenius
    return [
        squared_norm(_partials(X, D, A)) / 3,
        first + frobenius * squared_norm(D[:, None] * (X @ AX)) + squared_norm(AX * D) * squared_norm(AX),
        first + frobenius * np.trace(X @ AX) + np.trace(A) * squared_norm(AX),
        first + frobenius * top * size + np.trace(A) * top**2 * size,
    ]


@claim(
    "alo/appendix-b/chain",
    given=PLAIN,
    effort=0.4,
    role="step",
    controls=each_shrunk({"first": 0.33, "second": 0.95, "third": 0.95}),
    conditions=[WHITE, SMALL],
    uses=["alo/appendix-b/partial-derivative", "alo/proposition-a.1/eq-a.3"],
    latex=r"\frac13\sum_{j,l}\Bigl\|\frac{\partial(AX^T)}{\partial x_{lj}}\Bigr\|_F^2"
    r"\le n\|A\|_F^2+\|A\|_F^2\|A\|_{op}\|X\|_F^2+\operatorname{tr}[A]\|A\|_{op}^2\|X\|_F^2",
)
def chain(X: Any, D: Any, H: Any, *, shrink: Shrink = None) -> Conclusion:
    """In the Frobenius norm, each of these is at most the next: a third of Σ_lj ‖∂(AX')/∂x_lj‖²;
    n‖A‖² + ‖A‖² ‖DXAX'‖² + ‖AX'D‖² ‖AX'‖²; n‖A‖² + ‖A‖² ‖A^{1/2}X'‖² + ‖A^{1/2}‖² ‖AX'‖²; and
    n‖A‖² + (‖A‖² ‖A‖_op + tr[A] ‖A‖_op²) ‖X‖².
    """
    links = zip(["first", "second", "third"], pairwise(_chain(X, D, H)), strict=True)
    return all_of({name: at_most(lhs, rhs) for name, (lhs, rhs) in links}, shrink)


@claim(
    "alo/appendix-b/end-of-chain",
    given=PLAIN,
    effort=0.4,
    role="step",
    controls=[shrunk(0.8)],
    conditions=[
        "The mean is replaced by a bound at each X. It is affine in ‖X‖_F², whose mean is np.",
        "δ is min(n/p, p/n).",
        LARGEST_MU,
        WHITE,
        SMALL,
    ],
    uses=["alo/appendix-b/chain"],
    latex=r"n\|A\|_F^2+(\|A\|_F^2\|A\|_{op}+\operatorname{tr}[A]\|A\|_{op}^2)\|X\|_F^2"
    r"\le\frac1{\delta\mu^2}+\frac2{\delta^2\mu^3}\frac{\|X\|_F^2}{np}",
)
def end_of_chain(X: Any, D: Any, H: Any) -> Relation:
    """The last member of the chain is at most 1/(δμ²) + 2‖X‖_F²/(npδ²μ³). The mean of that is
    1/(δμ²) + 2/(δ²μ³).
    """
    assume(X.size)
    (n, p), last = X.shape, _chain(X, D, H)[-1]
    mu, delta = n_mu(H) / n, minimum(ratio(n, p), ratio(p, n))
    at_zero = 1 / (delta * mu**2)
    return at_most(last, at_zero + (formulas.appendix_b(mu, delta) - at_zero) * squared_norm(X) / (n * p))

"""Appendix B, second half: the derivative of AX', and the chain of bounds on its mean square."""

from itertools import pairwise
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, minimum, ratio, shrunk
from verify.linalg import eigenvalues, identity, squared_norm
from verify.statistical import mean_claim
from verify.symbolic import symbolic_claim

from ..support import formulas
from ..support.conditioned_families import ConditionedDraw
from ..support.derivatives import jacobian
from ..support.matrix_cases import settings
from ..support.setting import LARGEST_MU, SMALL, WHITE, moving_resolvent, n_mu, resolvent
from ..support.small_cases import small_settings
from ..support.symbols import ANY_TWO_BY_TWO, PROPORTIONAL, REGIME, TWO_BY_TWO, assume_proportional, inverse
from . import WIDE

PLAIN = settings("X", "D", "H")
# The first link comes to 2/3 where a row with D_ii = 0 is far longer than one with D_ii = 1.
UNEVEN_ROWS = small_settings(
    "X", "D", "H", rows=2, entries=st.sampled_from([1, 2, 32, 64]), D=st.just(np.array([1.0, 0.0]))
)


def _partials(X: Any, D: Any, A: Any, own: int = 1) -> Any:
    """Entry (k, i) of the derivative of AX' in x_lj, with the axes k, i, l and j."""
    AX = A @ X.T
    along_column = (own * identity(len(X)) - AX.T @ X.T * D)[None, :, :, None] * A[:, None, None, :]
    return along_column - (AX * D)[:, None, :, None] * AX.T[None, :, None, :]


@claim(
    "alo/appendix-b/partial-derivative",
    given=PLAIN,
    effort=0.2,
    role="step",
    controls=[control("no first term", own=0)],
    conditions=[WHITE, SMALL],
    latex=r"\frac{\partial(AX^T)}{\partial x_{lj}}=Ae_je_l^T-A(e_je_l^TDX+X^TDe_le_j^T)AX^T",
)
def partial_derivative(X: Any, D: Any, H: Any, *, own: int = 1) -> Relation:
    """The derivative of AX' in x_lj is Ae_j e_l' - A(e_j e_l'DX + X'De_l e_j')AX'."""
    printed = _partials(X, D, resolvent(X, D, H), own)
    return equal(jacobian(lambda X: moving_resolvent(X, D, H) @ X.T, X), printed, informative=D.any())


@symbolic_claim(
    "alo/appendix-b/two-by-two",
    given=TWO_BY_TWO,
    role="step",
    controls=[control("the second term is added", sign=-1)],
    conditions=[ANY_TWO_BY_TWO, "l = 1 and j = 2. The other entries follow by renumbering."],
    latex=r"\frac{\partial(AX^\top)}{\partial x_{lj}}"
    r"=Ae_je_l^\top-A(e_je_l^\top DX+X^\top De_le_j^\top)AX^\top",
)
def two_by_two(X: Any, D: Any, H: Any, *, sign: int = 1) -> Relation:
    """For n = p = 2, ∂(AX')/∂x_lj = A e_j e_l' - A (e_j e_l' D X + X' D e_l e_j') A X'."""
    A, entry = inverse(X.T * D * X + H), X[0, 1]
    unit = X.T.diff(entry)
    return equal((A * X.T).diff(entry), A * unit - sign * A * (unit * D * X + X.T * D * unit.T) * A * X.T)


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
    given=PLAIN | UNEVEN_ROWS,
    effort=0.4,
    role="step",
    controls=[shrunk(0.6, only="first"), shrunk(0.95, only="second"), shrunk(0.95, only="third")],
    conditions=[WHITE, SMALL],
    uses=["alo/appendix-b/partial-derivative", "alo/proposition-a.1/eq-a.3"],
    latex=r"\frac13\sum_{j,l}\Bigl\|\frac{\partial(AX^T)}{\partial x_{lj}}\Bigr\|_F^2"
    r"\le n\|A\|_F^2+\|A\|_F^2\|A\|_{op}\|X\|_F^2+\operatorname{tr}[A]\|A\|_{op}^2\|X\|_F^2",
)
def chain(X: Any, D: Any, H: Any) -> Conclusion:
    """In the Frobenius norm, each of these is at most the next: a third of Σ_lj ‖∂(AX')/∂x_lj‖²;
    n‖A‖² + ‖A‖² ‖DXAX'‖² + ‖AX'D‖² ‖AX'‖²; n‖A‖² + ‖A‖² ‖A^{1/2}X'‖² + ‖A^{1/2}‖² ‖AX'‖²; and
    n‖A‖² + (‖A‖² ‖A‖_op + tr[A] ‖A‖_op²) ‖X‖².
    """
    links = zip(["first", "second", "third"], pairwise(_chain(X, D, H)), strict=True)
    return {name: at_most(lhs, rhs) for name, (lhs, rhs) in links}


@claim(
    "alo/appendix-b/end-of-chain",
    given=PLAIN,
    effort=0.4,
    role="step",
    controls=[shrunk(0.9)],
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


@mean_claim(
    "alo/appendix-b/mean-of-bound",
    n=16,
    given=WIDE,
    replicates=300,
    role="step",
    controls=[shrunk(0.8)],
    latex=r"\mathbb E\bigl[n\|A\|_F^2+(\|A\|_F^2\|A\|_{op}+\operatorname{tr}[A]\|A\|_{op}^2)\|X\|_F^2\bigr]"
    r"\le\frac1{\delta\mu^2}+\frac2{\delta^2\mu^3}",
)
def mean_of_bound(draws: list[ConditionedDraw]) -> Relation:
    """For Σ = I, the mean of n‖A‖²_F + ‖A‖²_F‖A‖_op‖X‖²_F + tr[A]‖A‖²_op‖X‖²_F is at most
    1/(δμ²) + 2/(δ²μ³).
    """
    [draw] = draws
    frobenius, largest = squared_norm(draw.A), np.linalg.eigvalsh(draw.A)[-1]
    bound = len(draw.X) * frobenius + (frobenius * largest + draw.trace * largest**2) * squared_norm(draw.X)
    return at_most(bound, formulas.appendix_b(WIDE.mu, 1 / WIDE.ratio))

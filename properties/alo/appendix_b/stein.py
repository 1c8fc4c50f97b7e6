"""Appendix B, first half: the second-order Stein formula, applied to f(X) = e_i x_i'A."""

from typing import Any

import numpy as np

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, shrunk
from verify.linalg import identity, squared_norm
from verify.statistical import mean_claim

from ..support.conditioned_families import ConditionedDraw
from ..support.matrix_cases import settings
from ..support.readings import AVERAGED_EVENT
from ..support.setting import SMALL, WHITE, conditioned, divergence, row
from . import WIDE

CONDITIONED = settings("X", "D", "H", "right", "left", "i")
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


finding(
    "Two terms of the divergence in Appendix B have the wrong sign",
    severity="slip",
    shown_by=[printed_divergence],
    repair="Give the last two terms minus signs. The definition of Rem'_i in the next display is right.",
)


def derivative_energy(draw: ConditionedDraw) -> float:
    """Σ_lj ‖∂(AX')/∂x_lj‖²_F. Each derivative is Ae_j e_l'M - AX'De_l e_j'AX', with M = I - DXAX'."""
    A, XA = draw.A, draw.XA
    DXA = draw.setting.D[:, None] * XA
    M = np.eye(len(XA)) - DXA @ draw.X.T
    squares = squared_norm(A) * squared_norm(M) + squared_norm(DXA) * squared_norm(XA)
    return squares - 2 * float(np.vdot(DXA @ A, M @ XA))


@mean_claim(
    "alo/appendix-b/stein-inequality",
    n=16,
    within=0.03,
    given=WIDE,
    replicates=300,
    role="step",
    controls=[shrunk(0.6)],
    conditions=[AVERAGED_EVENT, "The right side stays below 0.03 on every draw, which is checked."],
    uses=["alo/appendix-b/divergence/repaired"],
    latex=r"\sum_i\mathbb E(\operatorname{Rem}'_i)^2\le\mathbb E\Bigl[\|AX^T\|_F^2"
    r"+\sum_{l,j}\Bigl\|\frac{\partial(AX^T)}{\partial x_{lj}}\Bigr\|_F^2\Bigr]",
)
def stein_inequality(draws: list[ConditionedDraw]) -> Relation:
    """For Σ = I, E Σ_i (Rem'_i)² is at most the mean of ‖AX'‖²_F + Σ_lj ‖∂(AX')/∂x_lj‖²_F."""
    [draw] = draws
    return at_most(squared_norm(draw.stein_remainder), squared_norm(draw.XA) + derivative_energy(draw))

"""The proof of (3.4), first half: Stein's formula splits the conditional mean of Rem_i into four terms."""

from typing import Any

import numpy as np

from verify import Relation, claim, control, equal, finding
from verify.statistical import mean_claim

from ..support import formulas
from ..support.conditioned_families import ConditionedDraw, ConditionedFamily
from ..support.derivatives import jacobian
from ..support.matrix_cases import settings
from ..support.readings import AVERAGED_EVENT
from ..support.setting import (
    SMALL,
    WHITE,
    ConditionedDesign,
    conditioned,
    divergence,
    moving_resolvent,
    quadratic_forms,
    resolvent,
    row,
)

SPLIT = r"\tilde{\mathbb E}[\operatorname{Rem}_i]=\tilde{\mathbb E}[A_i%sB_i+C_i+E_i]"
POINTWISE = "It is checked at each X, after removing the term to which Stein's formula gives mean zero."


@claim(
    "alo/theorem-3.1/entrywise-derivative",
    given=settings("X", "D", "H", "i"),
    effort=0.2,
    role="step",
    controls=[control("no term for i = l", own=0)],
    conditions=[WHITE, SMALL],
    latex=r"\frac{\partial}{\partial x_{lk}}e_j^TAx_i=e_j^TAe_kI\{i=l\}-e_j^TA(e_ke_l^TDX+X^TDe_le_k^T)Ax_i",
)
def entrywise_derivative(X: Any, D: Any, H: Any, i: Any, *, own: int = 1) -> Relation:
    """The derivative of e_j'Ax_i in x_lk is A_jk 1{i = l} - e_j'A(e_k e_l'DX + X'De_l e_k')Ax_i."""
    A, i = resolvent(X, D, H), row(i, X)
    DXA, is_i = (D[:, None] * X) @ A, own * (np.arange(len(X)) == i)
    # The axes are j, l and k.
    printed = A[:, None, :] * (is_i - DXA @ X[i])[:, None] - DXA.T[:, :, None] * (A @ X[i])
    return equal(jacobian(lambda X: moving_resolvent(X, D, H) @ X[i], X), printed, informative=D.any())


@claim(
    "alo/theorem-3.1/stein-sum",
    given=settings("X", "D", "H", "right", "left", "i"),
    effort=0.3,
    role="step",
    controls=[control("plus signs", sign=1)],
    conditions=["This is the integrand: the expectation is Stein's formula.", WHITE, SMALL],
    uses=["alo/theorem-3.1/entrywise-derivative", "alo/theorem-3.1/eq-a.4"],
    latex=r"\sum_{j,l,k}Q_{il}P_{jk}\frac{\partial e_j^TAx_i}{\partial x_{lk}}"
    r"=\operatorname{tr}[AP](Q_{ii}-e_i^TQDXAx_i)-x_i^TAPAX^TDQe_i",
)
def stein_sum(X: Any, D: Any, H: Any, right: Any, left: Any, i: Any, *, sign: int = -1) -> Relation:
    """Weighted by the covariances Q_il P_jk, the derivatives of e_j'Ax_i in x_lk sum to
    tr[AP] Q_ii - tr[AP] e_i'QDXAx_i - x_i'APAX'DQe_i.
    """
    case, i = conditioned(X, D, H, right, left), row(i, X)
    true = divergence(X, D, H, case.P, case.Q, i)
    return equal(true, case.stein_sum(sign)[i], informative=D.any() and case.P.any() and case.Q.any())


@mean_claim(
    "alo/theorem-3.1/stein-expectation",
    n=4,
    within=25,
    given=ConditionedFamily(d_P=1, d_Q=1, ratio=1, mu=0.1, flat=True, draws=1),
    replicates=800,
    role="step",
    controls=[control("the last term is added", sign=1)],
    conditions=[AVERAGED_EVENT, "Summed over i, and carried over to a general Σ by whitening."],
    latex=r"\mathbb E[e_i^TQXPAx_i]=\mathbb E\bigl[\operatorname{tr}[AP](Q_{ii}-e_i^TQDXAx_i)"
    r"-x_i^TAPAX^TDQe_i\bigr]",
)
def stein_expectation(draws: list[ConditionedDraw], *, sign: float = -1) -> Relation:
    """Given the event (3.1), e_i'QXPAx_i has the mean of tr[AP](Q_ii - e_i'QDXAx_i) - x_i'APAX'DQe_i."""
    form, traces, cross = draws[0].stein_terms
    return equal(form.sum(), (traces + sign * cross).sum())


def _remainder_and_noise(case: ConditionedDesign) -> tuple[Any, Any]:
    """Rem_i, and the part of it to which Stein's formula gives mean zero."""
    X, D, A, _, _ = case
    remainder = formulas.remainder(quadratic_forms(X, A), np.trace(A), np.diag(D))
    return remainder, np.diag(case.free @ A @ X.T) - case.stein_sum()


@claim(
    "alo/theorem-3.1/four-terms",
    given=settings("X", "D", "H", "right"),
    role="step",
    expect="refuted",
    conditions=[POINTWISE, "Q = I. Then B_i >= 0, so that a gap at one X is a gap in the mean.", WHITE],
    uses=["alo/theorem-3.1/stein-sum"],
    latex=SPLIT % "+",
)
def four_terms(X: Any, D: Any, H: Any, right: Any) -> Relation:
    """Rem_i has the conditional mean of A_i + B_i + C_i + E_i, where B_i = x_i'APAX'DQe_i.

    In the proof of Theorem 3.1, B_i has a minus sign in the display that Stein's formula gives, and a plus
    sign in the next one. The minus sign is right. B_i is squared in the step after, so nothing else changes.
    """
    case = conditioned(X, D, H, right, left=X[:, :0])
    A_i, B_i, C_i, E_i = map(np.diag, case.four_matrices())
    remainder, noise = _remainder_and_noise(case)
    return equal(remainder, noise + A_i + B_i + C_i + E_i, informative=B_i.any())


@claim(
    "alo/theorem-3.1/four-terms/repaired",
    given=settings("X", "D", "H", "right", "left"),
    effort=0.3,
    repairs="alo/theorem-3.1/four-terms",
    controls=[control("no B_i", sign=0)],
    conditions=[POINTWISE, WHITE, SMALL],
    uses=["alo/theorem-3.1/stein-sum"],
    latex=SPLIT % "-",
)
def four_terms_repaired(X: Any, D: Any, H: Any, right: Any, left: Any, *, sign: int = -1) -> Relation:
    """Rem_i has the conditional mean of A_i - B_i + C_i + E_i."""
    case = conditioned(X, D, H, right, left)
    A_i, B_i, C_i, E_i = map(np.diag, case.four_matrices())
    remainder, noise = _remainder_and_noise(case)
    return equal(remainder, noise + A_i + sign * B_i + C_i + E_i, informative=B_i.any())


finding(
    "The term B_i has the wrong sign in the proof of (3.4)",
    severity="slip",
    shown_by=[four_terms],
    repair="Write A_i - B_i + C_i + E_i. The next step squares B_i, so nothing else changes.",
)

"""The proof of (3.3): the reduction to Σ = I, and a tail for each of the two terms of Rem_i."""

from typing import Any

import numpy as np

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, shrunk
from verify.linalg import norm
from verify.statistical import mean_claim, tail_claim

from ..support import formulas
from ..support.conditioned_families import ConditionedDraw, ConditionedFamily
from ..support.derivatives import jacobian
from ..support.matrix_cases import settings
from ..support.readings import AVERAGED_EVENT
from ..support.setting import (
    ROOT,
    SMALL,
    WHITE,
    complement,
    conditioned,
    covariance,
    moving_resolvent,
    oblique_complement,
    quadratic_forms,
    reach,
    resolvent,
    row,
)
from ..support.small_cases import between, small_settings

T = 3
_CONDITIONED = ("X", "D", "H", "right", "left", "i")
FLAT_SQUARE = ConditionedFamily(d_P=1, d_Q=1, ratio=1, mu=2, flat=True)


@claim(
    "alo/theorem-3.1/whitening",
    given=settings("X", "D", "H", "root", "right"),
    effort=0.3,
    role="step",
    controls=[control("Ã = A", transformed=False)],
    conditions=[ROOT, SMALL],
    latex=r"\Sigma^{1/2}A\Sigma^{1/2}=(\tilde X^TD\tilde X+H)^{-1},\quad\tilde X=X\Sigma^{-1/2}",
)
def whitening(X: Any, D: Any, H: Any, root: Any, right: Any, *, transformed: bool = True) -> Conclusion:
    """With X̃ = XΣ^{-1/2} and P̃ = Σ^{1/2} P Σ^{-1/2}, the matrix Σ^{1/2} A Σ^{1/2} is the A of the isotropic
    problem, Rem_i is unchanged, and fixing X(I - P) is fixing X̃(I - P̃).
    """
    Sigma, inverse_root = covariance(root, X.shape[1]), linalg.inverse(root)
    white, A = X @ inverse_root, resolvent(X, D, root @ H @ root)
    isotropic, P = resolvent(white, D, H), oblique_complement(right, root)
    trace, informative = np.trace(A @ Sigma), not (Sigma == linalg.identity(len(H))).all()
    # Rem_i can vanish, so the same trace is added to both sides.
    before = formulas.remainder(quadratic_forms(X, A), trace, D) + trace
    after = formulas.remainder(quadratic_forms(white, isotropic), np.trace(isotropic), D) + trace
    sides = {
        "A": (root @ A @ root if transformed else A, isotropic),
        "Rem": (before, after),
        "event": (X + X @ P, (white + white @ root @ P @ inverse_root) @ root),
    }
    return {name: equal(lhs, rhs, informative=informative) for name, (lhs, rhs) in sides.items()}


@claim(
    "alo/theorem-3.1/eq-a.4",
    given=settings("X", "root", "right", "left"),
    effort=0.5,
    role="step",
    controls=[control("Ū in place of QŪ", projected=False)],
    conditions=["Ū and V̄ come from one X, so that the event is not empty.", ROOT, SMALL],
    latex=r"X=QX+\bar V=QXP+Q\bar U+\bar V",
)
def eq_a_4(X: Any, root: Any, right: Any, left: Any, *, projected: bool = True) -> Conclusion:
    """On the event X(I - P) = Ū, (I - Q)X = V̄, the design is X = QX + V̄ = QXP + QŪ + V̄."""
    covariance(root, X.shape[1])
    P, Q = oblique_complement(right, root), complement(left, len(X))
    U, V = X - X @ P, X - Q @ X
    whole = Q @ X @ P + (Q @ U if projected else U) + V
    return equal([X, X], [Q @ X + V, whole], informative=right.size or left.size)


@tail_claim(
    "alo/theorem-3.1/lipschitz-tail",
    probability=2 * np.exp(-(T**2) / 2),
    n=4,
    given=FLAT_SQUARE,
    replicates=500,
    role="step",
    controls=[shrunk(0.022)],
    conditions=[
        AVERAGED_EVENT,
        f"t = {T}. The conditional mean is unknown, so the same Gaussian concentration is applied to the "
        "difference of two draws given one event, which has mean 0 and is √2K-Lipschitz.",
    ],
    uses=["alo/proposition-a.1/eq-a.1", "alo/theorem-3.1/eq-a.4"],
    latex=r"\mathbb P\bigl(|F(1-f)-\mathbb E[F(1-f)\mid E]|>tK\bigr)\le2e^{-t^2/2}",
)
def lipschitz_tail(draws: list[ConditionedDraw]) -> Relation:
    """Given the event (3.1), tr[AΣ](1 - D_ii x_i'Ax_i) strays more than tK from its mean with probability at
    most 2exp(-t²/2).

    The bound is loose by a large factor, as the control shows, so this check is a weak one.
    """
    n, p = draws[0].X.shape
    first, second = (draw.trace * (1 - draw.setting.D[0] * draw.h[0]) for draw in draws)
    return at_most(abs(first - second), T * np.sqrt(2) * formulas.K(p, 1 / (n * FLAT_SQUARE.mu)))


@mean_claim(
    "alo/theorem-3.1/interpolation",
    n=24,
    within=0.4,
    given=ConditionedFamily(d_P=1, d_Q=1, correlation=0),
    replicates=800,
    role="step",
    controls=[shrunk(0.5)],
    conditions=[
        AVERAGED_EVENT,
        WHITE,
        "One convex function is tried, φ(u) = |u|, with an average over i. The factor K' cancels.",
        "Both arguments of φ have symmetric laws, so the nondecreasing 2 max(u, 0) gives the same means.",
        "The conditional mean of h is unknown, so a second draw given the event stands for it. By Jensen's "
        "inequality that is the stronger form, and it is the one that the cited theorem's proof gives.",
        "The right side exceeds the left by less than 0.4 on every draw, which is checked.",
    ],
    uses=["alo/proposition-a.1/eq-a.2/repaired", "alo/theorem-3.1/eq-a.4"],
    latex=r"\mathbb E\,\phi\bigl(h(X)-\mathbb E[h(X)\mid E]\bigr)"
    r"\le\mathbb E\,\phi\Bigl(\frac\pi2\frac d{dt}h(X+t\dot X)\Big|_{t=0}\Bigr)",
)
def interpolation(draws: list[ConditionedDraw]) -> Relation:
    """Given the event (3.1), x_i'Ax_i differs between two draws by no more, on average, than π/2 times the
    size of its derivative in the direction Ẋ, an independent copy of QXP.
    """
    first, second = draws
    XA, X_dot = first.XA, second.free
    # Entry (i, l) of each is x_i'Ax_l and x_i'Aẋ_l.
    forms, moved = XA @ first.X.T, XA @ X_dot.T
    slopes = 2 * moved.diagonal() - 2 * (forms * moved) @ first.setting.D
    return at_most(np.abs(first.h - second.h).mean(), np.pi / 2 * np.abs(slopes).mean())


@claim(
    "alo/theorem-3.1/gradient-norm",
    given=settings(*_CONDITIONED) | small_settings(*_CONDITIONED, entries=between(0, 1)),
    effort=0.4,
    role="step",
    controls=[shrunk(0.52)],
    conditions=[WHITE, SMALL],
    uses=["alo/proposition-a.1/slope-of-h"],
    latex=r"N=\|Q\nabla h(X)P\|_F\le1+3\|x_i\|_2^2/p",
)
def gradient_norm(X: Any, D: Any, H: Any, right: Any, left: Any, i: Any) -> Relation:
    """For Ẋ = QGP with G standard normal, the derivative of h = x_i'Ax_i / K' in the direction Ẋ is a normal
    variable whose standard deviation N = ‖Q∇h P‖_F is at most 1 + 3‖x_i‖²/p.
    """
    case, i, p = conditioned(X, D, H, right, left), row(i, X), len(H)
    gradient = jacobian(lambda X: X[i] @ moving_resolvent(X, D, H) @ X[i], X) / formulas.K_prime(p, reach(H))
    N = norm(case.Q @ gradient @ case.P)
    return at_most(N, formulas.h_slope_simplified(norm(X[i]), p), informative=N > 0)

"""Theorem 3.1: the identities in its proof, and the count that follows it. The bounds on S are apart."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, sqrt

from . import formulas
from .derivatives import jacobian
from .matrix_cases import halves, seeds, settings
from .setting import (
    ROOT,
    SMALL,
    WHITE,
    complement,
    conditioned,
    covariance,
    moving_resolvent,
    oblique_complement,
    quadratic_forms,
    resolvent,
    row,
)

CONDITIONED = settings("X", "D", "H", "right", "left")
SPLIT = r"\tilde{\mathbb E}[\operatorname{Rem}_i]=\tilde{\mathbb E}[A_i%sB_i+C_i+E_i]"
POINTWISE = "It is checked at each X, after removing the term to which Stein's formula gives mean zero."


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
    "alo/theorem-3.1/entrywise-derivative",
    given=settings("X", "D", "H", "i"),
    effort=0.3,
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


def divergence(X: Any, D: Any, H: Any, P: Any, Q: Any, i: int) -> Any:
    """Σ_jlk Q_il P_jk ∂(e_j'Ax_i)/∂x_lk."""
    slopes = jacobian(lambda X: moving_resolvent(X, D, H) @ X[i], X)
    return (slopes * P[:, None, :] * Q[i][:, None]).sum()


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


@claim(
    "alo/theorem-3.1/four-terms/repaired",
    given=CONDITIONED,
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
    centred = np.diag(case.free @ case.A @ X.T) - case.stein_sum()
    remainder = formulas.remainder(quadratic_forms(X, case.A), np.trace(case.A), D)
    return equal(remainder, centred + A_i + sign * B_i + C_i + E_i, informative=B_i.any())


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
    return four_terms_repaired(X, D, H, right, X[:, :0], sign=1)


def _means(n: int, large: int, level: int, rng: np.random.Generator) -> np.ndarray:
    """A few equal entries, and the others at a lower level that may be zero."""
    return np.where(np.arange(n) < large, 1.0, halves(rng, n) * level / 16) + 0.0


MEANS = {"means": st.builds(_means, st.integers(1, 40), st.integers(0, 7), st.integers(0, 3), seeds)}
COUNT = r"\bigl|\{i:\mathbb E[\operatorname{Rem}_i\mid E]^2%s S/\sqrt n\}\bigr|\ge n-\sqrt n"


# The count follows from the theorem and is no part of its proof, so it has an id of its own.
@claim("alo/section-3/counting", given=MEANS, effort=5, role="step", expect="refuted", latex=COUNT % "<")
def counting(means: Any) -> Relation:
    """If S is the sum of the n numbers E[Rem_i | E]², at least n - √n of them are below S/√n.

    This display after Theorem 3.1 needs S > 0, or a weak inequality. S does vanish: with D = 0, P = I and
    Q = I, each Rem_i has mean zero. Also, it is the squared means that it makes of order n^{-1/2}; for the
    means themselves, of which the next line speaks, it gives n^{-1/4}. No later result rests on it.
    """
    n, squares = len(means), means * means
    return at_most(n - sqrt(n), (squares * sqrt(n) < squares.sum()).sum())


@claim(
    "alo/section-3/counting/repaired",
    given=MEANS,
    effort=0.9,
    repairs="alo/section-3/counting",
    controls=[control("n - 0.75√n", share=0.75)],
    latex=COUNT % r"\le",
)
def counting_repaired(means: Any, *, share: Any = 1) -> Relation:
    """At most √n of the n squared conditional means exceed S/√n."""
    n, squares = len(means), means * means
    assume(n >= 1)
    large = (squares * sqrt(n) > squares.sum()).sum()
    return at_most(large, share * sqrt(n), informative=large > 0)

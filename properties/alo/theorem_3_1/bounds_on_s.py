"""The proof of (3.4), second half: the bounds on S = Σ_i (A_i² + B_i² + C_i² + E_i²).

A norm without a subscript is the operator norm.
"""

from typing import Any

import numpy as np

from verify import Conclusion, Relation, at_most, claim, control, finding, shrunk
from verify.linalg import eigenvalues, operator_norm, rank, squared_norm, squared_operator_norm
from verify.statistical import faster, rate_claim

from ..support.matrix_cases import settings
from ..support.setting import SMALL, WHITE, ConditionedDesign, conditioned
from ..support.small_cases import between, small_settings

CASES = settings("X", "D", "H", "right", "left")
# With nothing to condition on only B_i is left, and its bound is tight where the leverage is near 1.
LONG_ROW = small_settings("X", "D", "H", "right", "left", entries=between(0, 16))
CONDITIONS = ["S, A_i, B_i, C_i and E_i are those of the proof of Theorem 3.1.", WHITE, SMALL]
A_5 = (
    r"S\le\|X-QXP\|_F^2\|XA\|_{op}^2+\|XA\|_{%s}^2\|A\|_{op}"
    r"+\|\operatorname{tr}[AP]Q-\operatorname{tr}[A]I_n\|_F^2(1+\|A^{1/2}X^T\|_{op}^2)"
)
FINAL = (
    r"S\le4(d_P+d_Q)\|X\|_{op}^2\|XA\|_{op}^2+%s"
    r"+(2n\|A\|_{op}^2d_P^2+2\operatorname{tr}[A]^2d_Q)(1+\|A^{1/2}X^T\|_{op}^2)"
)


def _rank_bound(case: ConditionedDesign, right: Any, left: Any) -> Any:
    return 4 * (rank(right) + rank(left)) * squared_operator_norm(case.X)


def _trace_bound(case: ConditionedDesign, right: Any, left: Any) -> Any:
    n, A = len(case.X), case.A
    return 2 * n * squared_operator_norm(A) * rank(right) ** 2 + 2 * np.trace(A) ** 2 * rank(left)


def _bound_on_S(case: ConditionedDesign, fixed: Any, middle: Any, gap: Any) -> Relation:
    """`fixed` and `gap` stand for ‖X - QXP‖_F² and ‖tr[A] I - tr[AP] Q‖_F²."""
    XA = case.X @ case.A
    bound = fixed * squared_operator_norm(XA) + middle + gap * (1 + eigenvalues(XA @ case.X.T)[-1])
    return at_most(case.S(), bound)


@claim(
    "alo/theorem-3.1/frobenius",
    given=CASES,
    effort=0.3,
    role="step",
    controls=[shrunk(0.95, only="first"), shrunk(0.95, only="second")],
    conditions=CONDITIONS,
    latex=r"S\le\|(X-QXP)AX^T\|_F^2+\|XAPAX^TD\|_F^2"
    r"+\|\operatorname{tr}[AP]Q-\operatorname{tr}[A]I_n\|_F^2(1+\|DXAX^T\|_{op}^2)",
)
def frobenius(X: Any, D: Any, H: Any, right: Any, left: Any) -> Conclusion:
    """S is at most the sum of the squared Frobenius norms of the four matrices whose diagonals it squares,
    and that is at most ‖(X - QXP)AX'‖_F² + ‖XAPAX'D‖_F² + ‖tr[AP] Q - tr[A] I‖_F² (1 + ‖DXAX'‖²).
    """
    case = conditioned(X, D, H, right, left)
    _, D, A, P, _ = case
    norms = [squared_norm(M) for M in case.four_matrices()]
    last = norms[2] * (1 + squared_operator_norm(D @ X @ A @ X.T))
    second = norms[0] + squared_norm(X @ A @ P @ A @ X.T @ D) + last
    return {"first": at_most(case.S(), sum(norms)), "second": at_most(sum(norms), second)}


@claim(
    "alo/theorem-3.1/eq-a.5",
    given=CASES,
    effort=5,  # At 1, about one fresh search in ten misses the flat spectrum.
    role="step",
    expect="refuted",
    conditions=CONDITIONS,
    uses=["alo/theorem-3.1/frobenius", "alo/proposition-a.1/eq-a.3"],
    latex=A_5 % "op",
)
def eq_a_5(X: Any, D: Any, H: Any, right: Any, left: Any) -> Relation:
    """S = Σ_i (A_i² + B_i² + C_i² + E_i²) is at most
    ‖X - QXP‖_F² ‖XA‖² + ‖XA‖² ‖A‖ + ‖tr[AP] Q - tr[A] I‖_F² (1 + ‖A^{1/2}X'‖²), in the operator norm where
    none is named.

    The middle term of (A.5), in the proof of Theorem 3.1, bounds the Frobenius norm of XAPAX'D by operator
    norms alone, which loses a factor as large as the rank when the spectrum of X is flat. One factor has to
    keep its Frobenius norm. The term then has order 1/n, which gives (3.4) with 1/(nμ) in place of 1/(nμ)².
    Corollaries 4.1 and 5.1 are not affected.
    """
    case = conditioned(X, D, H, right, left)
    middle = squared_operator_norm(X @ case.A) * operator_norm(case.A)
    return _bound_on_S(case, squared_norm(X - case.free), middle, squared_norm(case.trace_gap))


@claim(
    "alo/theorem-3.1/eq-a.5/repaired",
    given=CASES,
    effort=0.6,
    repairs="alo/theorem-3.1/eq-a.5",
    controls=[shrunk(0.95)],
    conditions=CONDITIONS,
    uses=["alo/theorem-3.1/frobenius", "alo/proposition-a.1/eq-a.3"],
    latex=A_5 % "F",
)
def eq_a_5_repaired(X: Any, D: Any, H: Any, right: Any, left: Any) -> Relation:
    """(A.5) holds with ‖XA‖_F² ‖A‖ as its middle term."""
    case = conditioned(X, D, H, right, left)
    middle = squared_norm(X @ case.A) * operator_norm(case.A)
    return _bound_on_S(case, squared_norm(X - case.free), middle, squared_norm(case.trace_gap))


@claim(
    "alo/theorem-3.1/rank-and-trace",
    given=CASES,
    effort=0.4,
    role="step",
    controls=[shrunk(0.24, only="rank"), shrunk(0.48, only="trace")],
    conditions=CONDITIONS,
    latex=r"\|X-QXP\|_F^2\le4(d_P+d_Q)\|X\|_{op}^2,\quad\|\operatorname{tr}[A]I_n-\operatorname{tr}[AP]Q\|_F^2"
    r"\le2n\|A\|_{op}^2d_P^2+2\operatorname{tr}[A]^2d_Q",
)
def rank_and_trace(X: Any, D: Any, H: Any, right: Any, left: Any) -> Conclusion:
    """‖X - QXP‖_F² <= 4 (d_P + d_Q) ‖X‖², and ‖tr[A] I - tr[AP] Q‖_F² <= 2n ‖A‖² d_P² + 2 tr[A]² d_Q."""
    case, some = conditioned(X, D, H, right, left), right.any() or left.any()
    return {
        "rank": at_most(squared_norm(X - case.free), _rank_bound(case, right, left), informative=some),
        "trace": at_most(squared_norm(case.trace_gap), _trace_bound(case, right, left), informative=some),
    }


@claim(
    "alo/theorem-3.1/last-bound-on-s",
    given=CASES,
    role="step",
    expect="refuted",
    conditions=CONDITIONS,
    uses=["alo/theorem-3.1/eq-a.5", "alo/theorem-3.1/rank-and-trace"],
    latex=FINAL % r"\|A\|_{op}^2\|XA\|_{op}^2",
)
def last_bound(X: Any, D: Any, H: Any, right: Any, left: Any) -> Relation:
    """S = Σ_i (A_i² + B_i² + C_i² + E_i²) is at most
    (4 (d_P + d_Q) ‖X‖² + ‖A‖²) ‖XA‖² + (2n ‖A‖² d_P² + 2 tr[A]² d_Q) (1 + ‖A^{1/2}X'‖²), in operator norms.

    This last display on S in Appendix A has ‖A‖² where (A.5) has ‖A‖, so it fails even for n = p = 1. It also
    inherits the operator norm from (A.5). The square is the source of the term 1/(nμ)² in (3.4), which holds
    with 1/(nμ) there. Corollaries 4.1 and 5.1 are not affected.
    """
    case = conditioned(X, D, H, right, left)
    middle = squared_operator_norm(case.A) * squared_operator_norm(X @ case.A)
    return _bound_on_S(case, _rank_bound(case, right, left), middle, _trace_bound(case, right, left))


@claim(
    "alo/theorem-3.1/last-bound-on-s/repaired",
    given=CASES | LONG_ROW,
    effort=0.6,
    repairs="alo/theorem-3.1/last-bound-on-s",
    controls=[shrunk(0.9), control("‖A‖² in place of ‖A‖", power=2)],
    conditions=CONDITIONS,
    uses=["alo/theorem-3.1/eq-a.5/repaired", "alo/theorem-3.1/rank-and-trace"],
    latex=FINAL % r"\|A\|_{op}\|XA\|_F^2",
)
def last_bound_repaired(X: Any, D: Any, H: Any, right: Any, left: Any, *, power: int = 1) -> Relation:
    """The last bound on S holds with ‖A‖ ‖XA‖_F² in place of ‖A‖² ‖XA‖²."""
    case = conditioned(X, D, H, right, left)
    middle = operator_norm(case.A) ** power * squared_norm(X @ case.A)
    return _bound_on_S(case, _rank_bound(case, right, left), middle, _trace_bound(case, right, left))


finding(
    "(A.5) and the last bound on S take too small a norm for one term",
    severity="gap",
    minor=True,
    shown_by=[eq_a_5, last_bound],
    affects=["alo/theorem-3.1", "alo/appendix-b"],
    repair="Write ‖XA‖_F² ‖A‖_op for that term in both. It has order 1/n, so the mean of S stays bounded.",
)


@rate_claim(
    "alo/theorem-3.1/fourth-moment",
    exponent=2,
    replicates=32,
    family="standard normal matrices with p = n/2",
    role="step",
    controls=[faster(1 / 2)],
    latex=r"\mathbb E\|X\|_{op}^4\le c(n^2+p^2)",
)
def fourth_moment(rng: np.random.Generator, n: int) -> float:
    """For an n × p standard normal matrix, E‖X‖⁴_op ≤ c(n² + p²)."""
    return squared_operator_norm(rng.standard_normal((n, n // 2))) ** 2

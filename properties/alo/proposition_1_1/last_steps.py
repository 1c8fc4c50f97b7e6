"""The end of the proof of Proposition 1.1: from B_i to the terms C_i of (1.12), and on to (1.13)."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, linalg, shrunk, sqrt
from verify.linalg import norm, operator_norm, squared_operator_norm
from verify.statistical import mean_claim
from verify.strategies import vectors

from ..support.literal_fit import LIPSCHITZ, REGRESSIONS, REGULAR, LiteralFit, Regression, both_fits
from ..support.model_cases import LIPSCHITZ_LOSSES, models, weakly_penalised
from ..support.penalty import PENALTIES
from ..support.readings import TEST_FUNCTION
from ..support.scoring import CONDITION, FAMILY, Scoring, scored
from ..support.setting import ROOT, SMALL, WHITE, covariance
from ..support.small_cases import between, small_models

UNIT = "w is scaled to length 1, unless it is 0."
# Under a weak penalty the triangle inequality needs its last term if w = 0, and its term in U_i if w = 1.
WEAK_PENALTY = small_models(
    "huber",
    rows=2,
    X=between(2, 4),
    y=between(0.5, 1),
    l2=1 / 16,
    w=vectors(1, entries=st.sampled_from([0, 0, 1])),
)


def _split(fit: LiteralFit, slopes: Any, left_out: Any, i: int, w: Any) -> list[Any]:
    """C_i, B_i and the three terms of their difference, the last without its sign."""
    x, change, A, ww = fit.model.X[i], fit.b - left_out, fit.A, linalg.projection(w[:, None])
    P = linalg.identity(len(w)) - ww
    C = x @ change + np.trace(A) * fit.score[i]
    B = x @ P @ change - np.trace(P @ slopes[:, i])
    return [C, B, x @ ww @ change, np.trace(ww @ A) * fit.score[i], (fit.b @ P @ A @ x) * fit.D[i]]


@claim(
    "alo/proposition-1.1/remainder",
    given=models("i", "w"),
    effort=0.2,
    role="step",
    controls=[control("a plus sign on the last term", sign=1)],
    conditions=[UNIT, WHITE, REGULAR, *REGRESSIONS],
    uses=["alo/proposition-1.1/derivative"],
    latex=r"C_i-B_i=U_iw^T(\hat b-b^i)+\operatorname{tr}[ww^T\hat A]L_i'-\hat b^TP\hat Ax_iL_i''",
)
def remainder(model: Regression, i: Any, w: Any, *, sign: int = -1) -> Relation:
    """Let P = I - ww', C_i = x_i'(b̂ - b^i) + tr[Â] L'_i and B_i = x_i'P(b̂ - b^i) - Σ_j e_j'P ∂b̂/∂x_ij.
    Then C_i - B_i = x_i'ww'(b̂ - b^i) + tr[ww'Â] L'_i - b̂'PÂx_i L''_i.
    """
    assume(w.shape == model.X.shape[1:])
    fit, left_out, i = both_fits(model, i)
    C, B, index, trace, curvature = _split(fit, fit.slopes("X"), left_out.b, i, w)
    # C_i can vanish, so one of its two terms is added to both sides.
    moved = model.X[i] @ (fit.b - left_out.b)
    return equal(C + moved, B + index + trace + sign * curvature + moved, informative=fit.A.any())


@claim(
    "alo/proposition-1.1/triangle",
    given=models("w") | weakly_penalised("w") | WEAK_PENALTY,
    role="step",
    controls=[
        shrunk(0.9),
        control("no term in U_i", index_term=0),
        control("no last term", last_term=0),
    ],
    conditions=[
        "Stated for each data set. The printed display, with a mean under each root, follows by Minkowski.",
        UNIT,
        WHITE,
        REGULAR,
        *REGRESSIONS,
    ],
    uses=["alo/proposition-1.1/remainder"],
    latex=r"\|C\|_2\le\|B\|_2+\Bigl(\sum_i(U_iw^T(\hat b-b^i))^2\Bigr)^{1/2}"
    r"+\|\hat A\|_{op}\Bigl(\sum_iL_i'^2\Bigr)^{1/2}+\|\hat b^TP\hat AX^TD\|_F",
)
def triangle(model: Regression, w: Any, *, index_term: int = 1, last_term: int = 1) -> Relation:
    """As vectors over the rows, ‖C‖ <= ‖B‖ + ‖(x_i'ww'(b̂ - b^i))_i‖ + ‖Â‖_op ‖L'‖ + ‖b̂'PÂX'D‖."""
    assume(w.shape == model.X.shape[1:])
    fit = LiteralFit(model)
    slopes = fit.slopes("X")
    rows = [_split(fit, slopes, LiteralFit(model.without(i)).b, i, w) for i in range(len(model.X))]
    C, B, index, _, curvature = map(norm, np.array(rows).T)
    bound = B + index_term * index + operator_norm(fit.A) * norm(fit.score) + last_term * curvature
    return at_most(C, bound, informative=fit.A.any() and C > 2.0**-20)


@mean_claim(
    "alo/proposition-1.1/operator-norm-moment",
    n=64,
    replicates=300,
    family="standard normal matrices with p = n/2",
    role="step",
    controls=[shrunk(0.8)],
    latex=r"\mathbb E\|X\|_{op}^2\le(\sqrt n+\sqrt p)^2+1",
)
def operator_norm_moment(rng: np.random.Generator, n: int) -> Relation:
    """For an n × p standard normal matrix, E‖X‖²_op ≤ (√n + √p)² + 1."""
    p = n // 2
    return at_most(squared_operator_norm(rng.standard_normal((n, p))), (np.sqrt(n) + np.sqrt(p)) ** 2 + 1)


@mean_claim(
    "alo/proposition-1.1/index-moment",
    n=50,
    replicates=400,
    family="standard normal rows with p = 3",
    role="step",
    controls=[shrunk(0.8)],  # As if E U⁴ were 2.
    latex=r"\mathbb E\sum_{i=1}^nU_i^2\|x_i\|^2\le n(p-1)+3n",
)
def index_moment(rng: np.random.Generator, n: int) -> Relation:
    """For standard normal x_i, a unit vector w and U_i = x_i'w, E Σ_i U_i²‖x_i‖² ≤ n(p - 1) + 3n."""
    p = 3
    X, w = rng.standard_normal((n, p)), np.full(p, 1 / np.sqrt(p))
    return at_most((X @ w) ** 2 @ (X**2).sum(1), n * (p - 1) + 3 * n)


@claim(
    "alo/proposition-1.1/test-function",
    given=scored(models("root", "i", losses=LIPSCHITZ_LOSSES), regular=False),
    role="reading",
    expect="refuted",
    conditions=[FAMILY, LIPSCHITZ, PENALTIES, ROOT],
    latex=r"|g(x_i^Tb^i+C_i,y_i)-g(x_i^Tb^i,y_i)|\le|C_i|(1+|x_i^Tb^i|+|C_i+x_i^Tb^i|)",
)
def increment(model: Regression, root: Any, i: Any, g: Scoring) -> Relation:
    """If sup_y |g(x, y) - g(x, y)| <= |x - x'| (1 + |x| + |x'|), the term of row i in (1.13) is at most
    |C_i| (1 + |x_i'b^i| + |C_i + x_i'b^i|), where C_i = x_i'(b̂ - b^i) + tr[ΣÂ] L'_i.

    This is the last step in the proof of Proposition 1.1. Read literally, the condition before (1.13)
    subtracts g(x, y) from itself, so every g meets it, however steep. The second term should be g(x', y).
    With that, the step holds and (1.13) survives.
    """
    assume(model.loss in LIPSCHITZ_LOSSES)
    Sigma = covariance(root, model.X.shape[1])
    fit, left_out, i = both_fits(model, i)
    corrected = fit.predictions + fit.score * np.trace(Sigma @ fit.A)
    return g.increments(corrected[[i]], (model.X @ left_out.b)[[i]], model.y[[i]])


@claim(
    "alo/proposition-1.1/test-function/repaired",
    given=scored(models("root", "i", losses=LIPSCHITZ_LOSSES), regular=True),
    effort=0.3,
    repairs="alo/proposition-1.1/test-function",
    controls=[shrunk(0.9)],
    conditions=[FAMILY, LIPSCHITZ, PENALTIES, ROOT, SMALL],
    latex=CONDITION,
)
def increment_repaired(model: Regression, root: Any, i: Any, g: Scoring) -> Relation:
    """The bound on the term of row i holds if sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
    assume(g.is_regular)
    return increment(model, root, i, g)


@claim(
    "alo/proposition-1.1/cauchy-schwarz",
    given=scored(models("root", losses=LIPSCHITZ_LOSSES), regular=True),
    effort=0.35,
    role="step",
    controls=[shrunk(0.9, only="increments"), shrunk(0.95, only="Cauchy-Schwarz")],
    conditions=[
        "Stated for each data set. In the mean, the same step takes (1.12) and (1.16) to (1.13).",
        TEST_FUNCTION,
        FAMILY,
        LIPSCHITZ,
        PENALTIES,
        ROOT,
        SMALL,
    ],
    uses=["alo/proposition-1.1/test-function/repaired"],
    latex=r"\frac1n\sum_i|C_i|(1+|a_i|+|C_i+a_i|)\le\frac{\|C\|_2}{\sqrt n}"
    r"\Bigl(1+\frac{2\|a\|_2+\|C\|_2}{\sqrt n}\Bigr),\quad a_i=x_i^Tb^i",
)
def cauchy_schwarz(model: Regression, root: Any, g: Scoring) -> Conclusion:
    """With a_i = x_i'b^i, the difference in (1.13) is at most the mean of |C_i| (1 + |a_i| + |C_i + a_i|).
    That is at most c (1 + 2s + c), where c and s are the root mean squares of the C_i and of the a_i.
    """
    assume(model.loss in LIPSCHITZ_LOSSES and g.is_regular)
    X, y, n = model.X, model.y, len(model.X)
    Sigma, fit = covariance(root, X.shape[1]), LiteralFit(model)
    a = np.array([X[i] @ LiteralFit(model.without(i)).b for i in range(n)])
    C = fit.predictions + np.trace(Sigma @ fit.A) * fit.score - a
    middle = (abs(C) * (1 + abs(a) + abs(C + a))).mean()
    c, s = norm(C) / sqrt(n), norm(a) / sqrt(n)
    # With one row the second bound is an equality, which would refute any shrunk bound.
    assume(n >= 2 and c > 2.0**-20)
    return {
        "increments": at_most(abs((g(a, y) - g(C + a, y)).mean()), middle),
        "Cauchy-Schwarz": at_most(middle, c * (1 + 2 * s + c)),
    }

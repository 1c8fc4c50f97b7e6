"""Theorem B.1: the transductive Vovk-Azoury-Warmuth predictor, in exact arithmetic.

β̂ = A⁺ Σ_j x_j y_j, and β̂_{-i} drops term i from that sum but keeps A. The leverage h_i is x_i' A⁺ x_i.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, guess, shrunk, statement, vaw_predict
from verify.reference.vaw import VawFit, pseudoinverse, vaw_fit
from verify.symbolic import assuming, matrices, reals, symbolic_claim

from .support.agreement import IN_FLOATS, Pair, agree, side_by_side
from .support.arithmetic import FULL_RANK, gram_inverse
from .support.regression_cases import DESIGNS, REGRESSIONS, Matrix, float_regressions, rational

statement(
    "mlsa/theorem-b.1",
    name="Vovk-Azoury-Warmuth variant",
    title="For |y_i| ≤ m, shrunk least squares has n LOO ≤ 2 RSS + 2 m² rank(A)",
)


def fitted(X: Matrix, y: list[Any], m: Any) -> tuple[Any, Any, VawFit]:
    """The responses, the x_i'β̂_{-i}, and the least-squares fit."""
    assume(len(X) == len(y) and all(label**2 <= m**2 for label in y))
    design, responses = rational(X, 2), rational(y, 1)
    return responses, vaw_predict(design, responses), vaw_fit(design, responses)


def printed_bound(residual_sum: Any, m: Any, rank: int) -> Any:
    return 2 * residual_sum + 2 * m**2 * rank


@claim(
    "mlsa/theorem-b.1",
    given=REGRESSIONS,
    effort=0.4,
    controls=[
        control("1.5 times the residuals", bound=lambda rss, m, rank: 3 * rss / 2 + 2 * m**2 * rank),
        control("1.5 m² rank(A)", bound=lambda rss, m, rank: 2 * rss + Fraction(3, 2) * m**2 * rank),
    ],
    conditions=["A = Σ x_i x_i', of any rank."],
    uses=["mlsa/theorem-b.1/each-point", "mlsa/theorem-b.1/trace"],
    latex=r"\sum_i (y_i - x_i^\top \hat\beta_{-i})^2"
    r" \le 2 \sum_i (y_i - x_i^\top \hat\beta)^2 + 2 m^2 \operatorname{rank}(A)",
)
def theorem_b_1(X: Matrix, y: list[Any], m: Any, *, bound: Any = printed_bound) -> Conclusion:
    """If every y_i² ≤ m², then Σ (y_i - x_i'β̂_{-i})² ≤ 2 Σ (y_i - x_i'β̂)² + 2 m² rank(A)."""
    responses, left_out, fit = fitted(X, y, m)
    most = bound(sum((responses - fit.fitted) ** 2), m, fit.rank)
    return at_most(sum((responses - left_out) ** 2), most, informative=fit.rank > 0 and any(y))


def _beside_definitions(X: Matrix, y: list[int], powers: list[int]) -> list[Pair]:
    """On floats and on exact numbers. Column j is scaled by 2^powers[j], which floats do exactly."""
    design, responses = rational(X, 2), rational(y, 1)
    hat = design @ pseudoinverse(design.T @ design) @ design.T
    left_out = [np.delete(row, i) @ np.delete(responses, i) for i, row in enumerate(hat)]
    forms = np.ldexp(design.astype(float), powers), design
    fits = [vaw_fit(form, y) for form in forms]
    return [
        side_by_side([vaw_predict(form, y) for form in forms], left_out),
        side_by_side([fit.fitted for fit in fits], hat @ responses),
        side_by_side([fit.leverages for fit in fits], hat.diagonal()),
        side_by_side([fit.rank for fit in fits], hat.trace()),
    ]


_RETURNED = "vaw_predict", "fitted values", "leverages", "rank"


@claim(
    "mlsa/theorem-b.1/predictor",
    role="ours",
    given=float_regressions(),
    controls=[shrunk(0.9999, only=label) for label in _RETURNED],
    conditions=[IN_FLOATS, "Columns are dependent, or far enough from it that floats keep six decimals."],
    uses=["mlsa/lemma-b.2/projector", "mlsa/lemma-b.2/eq-6"],
)
def predictor(X: Matrix, y: list[int], powers: list[int]) -> Conclusion:
    """`vaw_predict` returns x_i' A⁺ Σ_{j≠i} x_j y_j. `vaw_fit` adds x_i'β̂, the leverages and the rank."""
    pairs = guess(_beside_definitions, X, y, powers)
    return {label: agree(pair, error=1e-6) for label, pair in zip(_RETURNED, pairs, strict=True)}


@claim(
    "mlsa/theorem-b.1/residual",
    role="step",
    given=REGRESSIONS,
    effort=0.2,
    controls=[control("the leverage is subtracted", sign=-1)],
)
def residual(X: Matrix, y: list[Any], m: Any, *, sign: int = 1) -> Conclusion:
    """y_i - x_i'β̂_{-i} = y_i - x_i'β̂ + h_i y_i."""
    responses, left_out, fit = fitted(X, y, m)
    shift = fit.leverages * responses
    return equal(responses - left_out, responses - fit.fitted + sign * shift, informative=any(shift))


@symbolic_claim(
    "mlsa/theorem-b.1/squares",
    given={"a": reals(), "b": reals(), "h": reals(0, 1)},
    role="step",
    controls=[shrunk(0.99), control("a leverage up to 1.01", given={"h": reals(0, 1.01)})],
    latex=r"(a+b)^2\le2a^2+2b^2,\quad h^2\le h",
)
def squares(a: Any, b: Any, h: Any) -> Conclusion:
    """(a + b)² ≤ 2a² + 2b², and h² ≤ h for a leverage h in [0, 1]."""
    return {"sum": at_most((a + b) ** 2, 2 * a**2 + 2 * b**2), "leverage": at_most(h**2, h)}


@symbolic_claim(
    "mlsa/theorem-b.1/constant-2",
    given={"residual": reals(), "y": reals(), "m": reals(0), "h": reals(0, 1)},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/theorem-b.1/squares"],
    latex=r"(e_i+h_iy_i)^2\le2e_i^2+2m^2h_i",
)
def constant_2(residual: Any, y: Any, m: Any, h: Any) -> Relation:
    """If y² ≤ m² and 0 ≤ h ≤ 1, then (e + h y)² ≤ 2e² + 2m²h for every residual e."""
    assuming(y**2 <= m**2)
    return at_most((residual + h * y) ** 2, 2 * residual**2 + 2 * m**2 * h)


@claim(
    "mlsa/theorem-b.1/each-point",
    role="step",
    given=REGRESSIONS,
    effort=0.4,
    controls=[shrunk(0.9)],
    uses=["mlsa/theorem-b.1/residual", "mlsa/lemma-b.2"],
)
def each_point(X: Matrix, y: list[Any], m: Any) -> Conclusion:
    """(y_i - x_i'β̂_{-i})² ≤ 2 (y_i - x_i'β̂)² + 2 m² h_i."""
    responses, left_out, fit = fitted(X, y, m)
    bound = 2 * (responses - fit.fitted) ** 2 + 2 * m**2 * fit.leverages
    return at_most((responses - left_out) ** 2, bound, informative=fit.rank > 0 and any(y))


@claim(
    "mlsa/theorem-b.1/trace",
    role="step",
    given={"X": DESIGNS},
    effort=0.3,
    controls=[control("min(n, d) for the rank", full=True)],
)
def trace(X: Matrix, *, full: bool = False) -> Conclusion:
    """Σ h_i = rank(A)."""
    fit = vaw_fit(rational(X, 2), [0] * len(X))
    return equal(sum(fit.leverages), min(len(X), len(X[0])) if full else fit.rank, informative=fit.rank > 0)


@symbolic_claim(
    "mlsa/theorem-b.1/identities",
    given={"X": matrices(3, 2), "y": matrices(3, 1)},
    role="step",
    controls=[control("h_i y_i is subtracted", sign=-1)],
    conditions=[FULL_RANK],
    latex=r"y_i-x_i^\top\hat\beta_{-i}=y_i-x_i^\top\hat\beta+h_iy_i,\quad\sum_ih_i=\operatorname{rank}A",
)
def identities(X: Any, y: Any, *, sign: int = 1) -> Conclusion:
    """For every 3 × 2 design of full rank, y_i - x_i'β̂_{-i} = y_i - x_i'β̂ + h_i y_i, and Σ h_i = 2."""
    weights = gram_inverse(X) * X.T
    hat, rows = X * weights, list(range(X.rows))
    others = [[j for j in rows if j != i] for i in rows]
    left_out = [y[i] - X[i, :].dot(weights[:, others[i]] * y[others[i], :]) for i in rows]
    shifted = [y[i] - X[i, :].dot(weights * y) + sign * hat[i, i] * y[i] for i in rows]
    return {
        "residual": equal(left_out, shifted),
        "trace": equal(hat.trace(), X.cols),
    }

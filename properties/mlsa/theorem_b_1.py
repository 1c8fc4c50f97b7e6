"""Theorem B.1: the transductive Vovk-Azoury-Warmuth predictor, in exact arithmetic.

β̂ = A⁺ Σ_j x_j y_j, and β̂_{-i} drops term i from that sum but keeps A. The leverage h_i is x_i' A⁺ x_i.
"""

from fractions import Fraction
from typing import Any

from hypothesis import assume

from verify import Conclusion, Relation, at_most, claim, control, equal, shrunk, statement
from verify.reference.vaw import VawFit, vaw_fit
from verify.symbolic import assuming, matrices, reals, symbolic_claim

from .support.arithmetic import FULL_RANK, gram_inverse
from .support.regression_cases import DESIGNS, Matrix, rational, regressions

statement(
    "mlsa/theorem-b.1",
    name="Vovk-Azoury-Warmuth bound",
    title="The shrunk least-squares predictor has n LOO ≤ 2 RSS + 2 m² rank(A)",
)


def fitted(X: Matrix, y: list[Any], m: Any) -> tuple[Any, VawFit]:
    assume(len(X) == len(y) and all(label**2 <= m**2 for label in y))
    responses = rational(y, 1)
    return responses, vaw_fit(rational(X, 2), responses)


@claim(
    "mlsa/theorem-b.1",
    given=regressions(),
    controls=[
        control("1.5 times the residuals", first=Fraction(3, 2)),
        control("1.5 m² rank(A)", second=Fraction(3, 2)),
    ],
    conditions=["A = Σ x_i x_i', of any rank."],
    uses=["mlsa/theorem-b.1/each-point", "mlsa/theorem-b.1/trace"],
    latex=r"\sum_i (y_i - x_i^\top \hat\beta_{-i})^2"
    r" \le 2 \sum_i (y_i - x_i^\top \hat\beta)^2 + 2 m^2 \operatorname{rank}(A)",
)
def theorem_b_1(X: Matrix, y: list[Any], m: Any, *, first: Any = 2, second: Any = 2) -> Conclusion:
    """If every y_i² ≤ m², then Σ (y_i - x_i'β̂_{-i})² ≤ 2 Σ (y_i - x_i'β̂)² + 2 m² rank(A)."""
    responses, fit = fitted(X, y, m)
    bound = first * sum((responses - fit.fitted) ** 2) + second * m**2 * fit.rank
    return at_most(sum((responses - fit.predictions) ** 2), bound, informative=fit.rank > 0 and any(y))


@claim(
    "mlsa/theorem-b.1/residual",
    role="step",
    given=regressions(),
    effort=0.2,
    controls=[control("the leverage is subtracted", sign=-1)],
)
def residual(X: Matrix, y: list[Any], m: Any, *, sign: int = 1) -> Conclusion:
    """y_i - x_i'β̂_{-i} = y_i - x_i'β̂ + h_i y_i."""
    responses, fit = fitted(X, y, m)
    shift = fit.leverages * responses
    return equal(responses - fit.predictions, responses - fit.fitted + sign * shift, informative=any(shift))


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
    given=regressions(),
    controls=[shrunk(0.9)],
    uses=["mlsa/theorem-b.1/residual", "mlsa/lemma-b.2"],
)
def each_point(X: Matrix, y: list[Any], m: Any) -> Conclusion:
    """(y_i - x_i'β̂_{-i})² ≤ 2 (y_i - x_i'β̂)² + 2 m² h_i."""
    responses, fit = fitted(X, y, m)
    bound = 2 * (responses - fit.fitted) ** 2 + 2 * m**2 * fit.leverages
    return at_most((responses - fit.predictions) ** 2, bound, informative=fit.rank > 0 and any(y))


@claim(
    "mlsa/theorem-b.1/trace",
    role="step",
    given={"X": DESIGNS},
    effort=0.4,
    controls=[control("min(n, d) for the rank", full=True)],
)
def trace(X: Matrix, *, full: bool = False) -> Conclusion:
    """Σ h_i = rank(A)."""
    _, fit = fitted(X, [0] * len(X), 0)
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

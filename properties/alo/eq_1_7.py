"""(1.7): the ALO estimate, whose weights come from the Newton step (1.6) by the Sherman-Morrison identity."""

from typing import Any

from hypothesis import assume

from verify import Relation, claim, control, equal, linalg, statement
from verify.symbolic import assuming, symbolic_claim, unequal

from .support import formulas
from .support.literal_fit import REGRESSIONS, LiteralFit, Regression
from .support.model_cases import models
from .support.setting import SMALL, row
from .support.symbols import ANY_TWO_BY_TWO, TWO_BY_TWO, inverse

statement(
    "alo/eq-1.7",
    name="ALO estimate",
    title="ALO corrects each fitted value by L'_i times a weight W_i, from one fit",
)


@claim(
    "alo/eq-1.7",
    given=models("i"),
    effort=0.25,
    role="step",
    controls=[control("1 + L''x'Âx in the denominator", sign=1)],
    conditions=[
        "Reading: the sum in the display before (1.7) is of x_k L''_k x_k', as in (1.6).",
        "For Examples 1.2 and 1.3, the matrices are those on the support.",
        *REGRESSIONS,
    ],
    uses=["alo/eq-1.6"],
    latex=r"x_i^T\Bigl(\sum_{k\ne i}x_kL_k''x_k^T+\nabla^2R(\hat b)\Bigr)^{-1}x_i"
    r"=\frac{x_i^T\hat Ax_i}{1-L_i''x_i^T\hat Ax_i}",
)
def sherman_morrison(model: Regression, i: Any, *, sign: int = -1) -> Relation:
    """x_i'(Σ_{k≠i} x_k L''_k x_k' + ∇²R(b̂))⁻¹ x_i equals W_i = x_i'Âx_i / (1 - L''_i x_i'Âx_i). So the
    Newton step predicts x_i'b̂ + L'_i W_i, as in (1.7).
    """
    fit, i = LiteralFit(model), row(i, model.X)
    x, others = model.X[i, fit.support], model.without(i).X[:, fit.support]
    form = x @ linalg.solve((others.T * fit.D) @ others + model.penalty.hessian(fit.b), x)
    return equal(form, fit.h[i] / (1 + sign * fit.D[i] * fit.h[i]), informative=fit.D[i] * fit.h[i] > 0)


@symbolic_claim(
    "alo/eq-1.7/two-by-two",
    given=TWO_BY_TWO,
    role="step",
    controls=[control("1 + D_ii h_i in the denominator", sign=-1)],
    conditions=[ANY_TWO_BY_TWO, "Reading: the display's sum lacks a factor x_k', which is restored."],
    latex=r"x_i^\top\bigl(\textstyle\sum_{k\ne i}D_{kk}x_kx_k^\top+H\bigr)^{-1}x_i=\frac{h_i}{1-D_{ii}h_i}",
)
def two_by_two(X: Any, D: Any, H: Any, *, sign: int = 1) -> Relation:
    """For n = p = 2, x_i'(Σ_{k≠i} D_kk x_k x_k' + H)⁻¹ x_i = h_i/(1 - D_ii h_i), where h_i = x_i'Ax_i."""
    x, other = X[0, :], X[1, :]
    h = x.dot(inverse(X.T * D * X + H) * x.T)
    assuming(unequal(1 - sign * D[0, 0] * h, 0))
    left_out = x.dot(inverse(other.T * D[1, 1] * other + H) * x.T)
    return equal(left_out, formulas.alo_weight(h, sign * D[0, 0]))


@claim(
    "alo/eq-1.7/ridge",
    given=models("i", losses=["square"], penalties=["ridge", "quadratic"]),
    effort=0.2,
    role="ours",
    controls=[
        control(
            "the logistic loss", given=models("i", losses=["logistic"], penalties=["ridge"]), loss="logistic"
        )
    ],
    conditions=[SMALL],
    uses=["alo/eq-1.7"],
    latex=r"x_i^Tb^i=x_i^T\hat b+L_i'W_i",
)
def ridge(model: Regression, i: Any, *, loss: str = "square") -> Relation:
    """With the square loss and a positive definite quadratic penalty, ALO is exactly leave-one-out."""
    assume(model.loss == loss and model.penalty.is_smooth and model.penalty.quartic == 0)
    fit, i = LiteralFit(model), row(i, model.X)
    change = model.X[i] @ LiteralFit(model.without(i)).b - fit.predictions[i]
    return equal(change, fit.score[i] * fit.W[i], informative=model.X[i].any())

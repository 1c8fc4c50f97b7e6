"""(1.7): the ALO estimate, whose weights come from the Newton step (1.6) by the Sherman-Morrison identity."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume

from verify import (
    Conclusion,
    Relation,
    UndefinedError,
    alo_predict,
    claim,
    control,
    enumerated,
    equal,
    linalg,
    loo_predict,
    shrunk,
    statement,
)
from verify.reference import alo
from verify.reference.alo import literal
from verify.symbolic import assuming, symbolic_claim, unequal

from .support import formulas
from .support.literal_fit import REGRESSIONS, LiteralFit, Regression
from .support.model_cases import models
from .support.public_calls import Call, Formulas, lopsided_error, must_answer
from .support.public_cases import (
    EVERY_OPTION,
    IN_FLOATS,
    Recipe,
    fit_calls,
    predictor_calls,
    ridge_calls,
    undetermined_calls,
)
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


@enumerated(
    "alo/eq-1.7/alo-predict",
    cases=predictor_calls,
    role="ours",
    controls=[shrunk(0.9999)],
    conditions=[EVERY_OPTION, IN_FLOATS],
    uses=["alo/eq-1.1"],
    latex=r"x_i^T\hat b+L_i'\frac{x_i^T\hat Ax_i}{1-L_i''x_i^T\hat Ax_i}",
)
@must_answer
def public_predictor(recipe: Recipe) -> Relation:
    """`alo_predict` returns x_i'b̂ + L'_i W_i, the first argument of g in (1.7)."""
    call = recipe.call()
    fit = call.fit()
    options = {name: value for name, value in call.options.items() if name != "intercept"}
    b0 = fit.intercept if call.has_intercept else None
    printed = literal.alo_predictions(call.X, call.y, fit.coefficients, b0=b0, **options)
    return call.agrees(alo_predict(call.X, call.y, **call.options), printed)


@enumerated(
    "alo/eq-1.7/fit",
    cases=fit_calls,
    role="ours",
    controls=[shrunk(0.9999, only=label) for label in ("Â", "W", "(1.7)")],
    conditions=[EVERY_OPTION, IN_FLOATS],
    uses=["alo/eq-1.1"],
    latex=r"\operatorname{ALO}=\frac1n\sum_ig(x_i^T\hat b+L_i'W_i,y_i),\quad W_i=\frac{h_i}{1-D_{ii}h_i}",
)
@must_answer
def parts_of_a_fit(recipe: Recipe) -> Conclusion:
    """A `Fit` holds the paper's L', D, Â, x_i'Âx_i and W_i, and its `alo_risk` is the estimate (1.7). Without
    an intercept, `a_hat` gives the same Â on the support.
    """
    call = recipe.call()
    fit = call.fit()
    printed = Formulas(call, fit.coefficients, fit.intercept)
    predictions, S = printed.t + printed.score * printed.W, printed.support
    sides = {
        "L'": (fit.first_derivatives, printed.score),
        "D": (fit.second_derivatives, printed.D),
        "Â": (fit.A, printed.A),
        "x'Âx": (fit.quadratic_forms, printed.h),
        "W": (fit.alo_weights, printed.W),
        "predictions": (fit.alo_predictions, predictions),
        "(1.7)": (fit.alo_risk(lopsided_error), lopsided_error(predictions, call.y).mean()),
    }
    if not call.has_intercept:
        A = alo.a_hat(call.X[:, S], printed.D, call.penalty_hessian(fit.coefficients))
        sides["a_hat"] = (A, printed.A[np.ix_(S, S)])
    return {label: call.agrees(answer, formula) for label, (answer, formula) in sides.items()}


@enumerated(
    "alo/eq-1.7/ridge/predictors",
    cases=ridge_calls,
    role="ours",
    controls=[shrunk(0.9999)],
    conditions=["The cases are those of alo/eq-1.7/alo-predict with this loss and penalty.", IN_FLOATS],
    uses=["alo/eq-1.7/ridge"],
    latex=r"x_i^Tb^i=x_i^T\hat b+L_i'W_i",
)
@must_answer
def predictors_agree(recipe: Recipe) -> Relation:
    """For ridge regression, `alo_predict` and `loo_predict` return the same predictions."""
    call = recipe.call()
    return call.agrees(
        alo_predict(call.X, call.y, **call.options), loo_predict(call.X, call.y, **call.options)
    )


def _refuses(predict: Callable[..., Any], call: Call) -> bool:
    try:
        predict(call.X, call.y, **call.options)
    except UndefinedError:
        return True
    return False


@enumerated(
    "alo/eq-1.7/undefined",
    cases=undetermined_calls,
    role="ours",
    controls=[control("with a ridge term", given=lambda: undetermined_calls("ridge"))],
    conditions=["There is no penalty, and p > n, or one row has a column to itself, or the labels separate."],
    latex=r"D_{ii}x_i^T\hat Ax_i=1\implies W_i\text{ is undefined}",
)
def refusal(recipe: Recipe) -> Conclusion:
    """Where the other rows leave a row's prediction open, or (1.1) has no minimiser, `alo_predict` and
    `loo_predict` raise `UndefinedError`. They return no number, since (1.7) and (1.4) define none.

    A leverage of 1 alone rules out only (1.7). A lasso with n columns in its support still has its refits.
    """
    call = recipe.call()
    return {
        "alo_predict refuses": equal(int(_refuses(alo_predict, call)), 1),
        "loo_predict refuses": equal(int(_refuses(loo_predict, call)), 1),
    }

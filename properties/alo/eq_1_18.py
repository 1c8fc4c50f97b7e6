"""(1.18): an estimate of the mean-field weight that needs no Σ. The paper quotes it for comparison."""

import numpy as np
from hypothesis import assume

from verify import (
    Conclusion,
    Relation,
    claim,
    control,
    enumerated,
    equal,
    finding,
    less_than,
    shrunk,
    statement,
)
from verify.statistical import rate_claim

from .support.literal_fit import REGRESSIONS, LiteralFit, Regression
from .support.model_cases import models
from .support.public_calls import Formulas, lopsided_error, must_answer
from .support.public_cases import EVERY_OPTION, IN_FLOATS, Recipe, fit_calls
from .support.readings import IN_MEAN, ONE_FAMILY, ROOT_N
from .support.regression_families import LOGISTIC, ROBUST, FittedData

statement(
    "alo/eq-1.18",
    name="Observable mean-field weight",
    title="tr[ΣÂ] is close to a ratio of two traces that does not involve Σ",
)

for part, model, neighbour in [
    ("", ROBUST, control("the denominator is tr D", share=0)),
    ("/logistic", LOGISTIC, control("the numerator lacks D", power=0)),
]:

    @rate_claim(
        f"alo/eq-1.18{part}",
        exponent=-1 / 2,
        given=model,
        replicates=56,
        controls=[neighbour],
        conditions=[ROOT_N, IN_MEAN, "Where D = 0 the right side is 0/0, and is taken to be 0.", ONE_FAMILY],
        latex=r"\operatorname{tr}[\Sigma\hat A]\approx"
        r"\frac{\operatorname{tr}[X\hat AX^TD]}{\operatorname{tr}[D-DX\hat AX^TD]}",
    )
    def observable_weight(sample: FittedData, *, share: float = 1, power: float = 1) -> float:
        """tr[ΣÂ] is close to tr[XÂX'D] / tr[D - DXÂX'D], which needs no knowledge of Σ."""
        D, h = sample.fit.second_derivatives, sample.fit.quadratic_forms
        estimate = float(D**power @ h / (D @ (1 - share * D * h))) if D.any() else 0.0
        return abs(sample.gamma - estimate)


@claim(
    "alo/eq-1.18/defined",
    given=models(),
    role="reading",
    expect="refuted",
    conditions=REGRESSIONS,
    latex=r"\operatorname{tr}[D-DX\hat AX^TD]>0",
)
def defined(model: Regression) -> Relation:
    """The denominator tr[D - DXÂX'D] of (1.18) is positive.

    With the Huber loss, every residual can be beyond the threshold. Then D = 0, and the right side of (1.18)
    in Section 1.5 is 0/0. It needs tr D > 0. The display is quoted for comparison, and no result rests on it.
    """
    fit = LiteralFit(model)
    fit.assume_regular()
    return less_than(0, fit.D @ (1 - fit.D * fit.h))


@claim(
    "alo/eq-1.18/defined/repaired",
    given=models(),
    effort=0.2,
    repairs="alo/eq-1.18/defined",
    controls=[control("no D on the right", power=0)],
    conditions=REGRESSIONS,
    uses=["alo/eq-3.6"],
    latex=r"\operatorname{tr}[D-DX\hat AX^TD]=\sum_i(1-L_i''x_i^T\hat Ax_i)L_i''>0",
)
def defined_repaired(model: Regression, *, power: int = 1) -> Conclusion:
    """If tr D > 0, the denominator of (1.18) is positive, and its two fractions agree term by term."""
    fit = LiteralFit(model)
    assume(fit.D.any())
    D, hat = np.diag(fit.D), model.X @ fit.A @ model.X.T
    sums = [fit.h @ fit.D, (1 - fit.h * fit.D) @ fit.D**power]
    traces = [np.trace(hat @ D), np.trace(D - D @ hat @ D)]
    return [equal(traces, sums), less_than(0, sums[1], informative=False)]


finding(
    "The right side of (1.18) is 0/0 when no row has curvature",
    severity="remark",
    shown_by=[defined],
    repair="Ask for tr D > 0. The display is quoted for comparison, and no result rests on it.",
)


@enumerated(
    "alo/eq-1.18/fit",
    cases=fit_calls,
    role="ours",
    controls=[shrunk(0.9999, only=label) for label in ("tr[ΣÂ]", "(1.17)", "(1.18)")],
    conditions=[EVERY_OPTION, IN_FLOATS],
    uses=["alo/eq-1.1"],
    latex=r"\operatorname{tr}[\Sigma\hat A],\quad\frac{\sum_iD_{ii}h_i}{\sum_iD_{ii}(1-D_{ii}h_i)}",
)
@must_answer
def weights_of_a_fit(recipe: Recipe) -> Conclusion:
    """A `Fit` gives both sides of (1.18), and the estimate (1.17) that has the single weight tr[ΣÂ]."""
    call = recipe.call()
    fit, Sigma = call.fit(), np.eye(recipe.shape[1]) + 0.5
    printed = Formulas(call, fit.coefficients, fit.intercept)
    D, h, weight = printed.D, printed.h, np.vdot(Sigma, printed.A)
    predictions = printed.t + printed.score * weight
    sides = {
        "tr Â": (fit.mean_field_weight(), np.trace(printed.A)),
        "tr[ΣÂ]": (fit.mean_field_weight(Sigma), weight),
        "predictions": (fit.mean_field_predictions(Sigma), predictions),
        "(1.17)": (fit.mean_field_risk(lopsided_error, Sigma), lopsided_error(predictions, call.y).mean()),
        "(1.18)": (fit.estimated_mean_field_weight, D @ h / (D @ (1 - D * h))),
    }
    return {label: call.agrees(answer, formula) for label, (answer, formula) in sides.items()}

"""(2.1): penalised least squares, and its hat matrix H = ∂(Xb̂)/∂y."""

from dataclasses import replace
from typing import Any

import numpy as np

from verify import Conclusion, Relation, at_most, claim, control, equal, finding, linalg, shrunk, statement

from .support import formulas
from .support.hat_matrix import HALF, HAT_CONDITIONS, SQUARE, hat, least_squares
from .support.literal_fit import REGULAR, LiteralFit, Regression
from .support.model_cases import models
from .support.penalty import PENALTIES
from .support.setting import SMALL

statement(
    "alo/eq-2.1",
    name="Hat matrix",
    title="For least squares the hat matrix is XÂX', and W_i = H_ii/(1 - H_ii)",
)


def _hat_matrix_and_weights(fit: LiteralFit) -> Conclusion:
    H, some = hat(fit), fit.A.any()
    return {
        "H": equal(H, fit.X @ fit.A @ fit.X.T, informative=some),
        "W": equal(formulas.alo_weight(np.diag(H), 1), fit.W, informative=some),
    }


@claim(
    "alo/eq-2.1",
    given=SQUARE,
    role="reading",
    expect="refuted",
    conditions=["Â is that of Examples 1.1-1.3 with D = I, as for L(t) = (y - t)²/2.", PENALTIES, REGULAR],
    latex=r"\hat b=\operatorname{argmin}_b\|y-Xb\|_2^2+R(b)\implies H=X\hat AX^T",
)
def eq_2_1(model: Regression) -> Conclusion:
    """If b̂ minimises ‖y - Xb‖² + R(b), then H = ∂(Xb̂)/∂y equals XÂX', and W_i = H_ii / (1 - H_ii).

    Section 2 takes the loss (y - t)²/2, but (2.1) leaves out the 1/2. Read literally, it makes H differ from
    XÂX', and the bound on ‖H‖ in the proof of Proposition 2.1 fails too. With the 1/2, both hold, and
    Proposition 2.1 survives.
    """
    return _hat_matrix_and_weights(least_squares(model, weight=2))


@claim(
    "alo/eq-2.1/repaired",
    given=SQUARE,
    effort=0.2,
    repairs="alo/eq-2.1",
    controls=[control("no 1/2", weight=2)],
    conditions=HAT_CONDITIONS[1:],
    latex=r"\hat b=\operatorname{argmin}_b\tfrac12\|y-Xb\|_2^2+R(b)\implies H=X\hat AX^T",
)
def eq_2_1_repaired(model: Regression, *, weight: int = 1) -> Conclusion:
    """If b̂ minimises ‖y - Xb‖²/2 + R(b), then H = ∂(Xb̂)/∂y equals XÂX', and W_i = H_ii / (1 - H_ii)."""
    return _hat_matrix_and_weights(least_squares(model, weight))


finding(
    "The squared norm in (2.1) lacks its factor 1/2",
    severity="slip",
    shown_by=[eq_2_1],
    affects=["alo/eq-2.1", "alo/eq-2.2", "alo/proposition-2.1"],
    repair="Insert the 1/2, which the loss defined in the same sentence has.",
)


@claim(
    "alo/eq-2.1/lipschitz",
    given=models("y", losses=["square"]),
    effort=0.4,
    role="step",
    controls=[shrunk(0.9)],
    conditions=[HALF, PENALTIES, SMALL],
    latex=r"\|X\hat b(y)-X\hat b(y')\|_2\le\|y-y'\|_2",
)
def lipschitz(model: Regression, y: Any) -> Relation:
    """For the square loss, the map from y to Xb̂ is 1-Lipschitz."""
    change = least_squares(model).predictions - least_squares(replace(model, y=y)).predictions
    return at_most(linalg.norm(change), linalg.norm(model.y - y), informative=change.any())

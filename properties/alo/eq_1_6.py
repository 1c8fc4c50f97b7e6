"""(1.6): the Newton step from which ALO starts."""

from typing import Any

import numpy as np
from hypothesis import assume

from verify import Relation, claim, control, equal, linalg, statement

from .support.derivatives import jacobian
from .support.literal_fit import REGRESSIONS, LiteralFit, Regression
from .support.model_cases import models
from .support.setting import row

statement(
    "alo/eq-1.6",
    name="Newton step",
    title="One Newton step from the full fit approximates the fit without row i",
)


@claim(
    "alo/eq-1.6",
    given=models("i", penalties=["ridge", "smooth"]),
    effort=0.2,
    role="step",
    controls=[control("row i stays in the Hessian", kept=1)],
    conditions=["R is twice differentiable, and no residual is at a kink of L'.", *REGRESSIONS],
    latex=r"\tilde b^i=\hat b+\Bigl(\sum_{k\ne i}x_kL_k''x_k^T+\nabla^2R(\hat b)\Bigr)^{-1}x_iL_i'",
)
def newton_step(model: Regression, i: Any, *, kept: int = 0) -> Relation:
    """One Newton step from b̂ on the objective without row i leads to
    b̂ + (Σ_{k≠i} x_k L''_k x_k' + ∇²R(b̂))⁻¹ x_i L'_i.
    """
    assume(model.penalty.is_smooth)
    fit, X, i = LiteralFit(model), model.X, row(i, model.X)
    fit.assume_regular()
    gradient = model.without(i).gradient
    step = linalg.solve(jacobian(gradient, fit.b), gradient(fit.b))
    D = fit.D * np.where(np.arange(len(X)) == i, kept, 1)
    printed = linalg.solve((X.T * D) @ X + model.penalty.hessian(fit.b), X[i] * fit.score[i])
    # The step can end at 0, so b̂ is moved across.
    return equal(-step, printed, informative=X[i].any())

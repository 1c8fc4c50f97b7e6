"""(4.3) and (4.4): the event on which robust regression is conditioned."""

from typing import Any

from hypothesis import assume

from verify import Relation, claim, control, equal, statement
from verify.reference.alo import literal

from .support.corollaries import RESIDUAL_LOSSES
from .support.literal_fit import LiteralFit, Regression
from .support.model_cases import solutions
from .support.penalty import PENALTIES
from .support.setting import SMALL

statement(
    "alo/eq-4.4",
    name="Event for robust regression",
    title="Two linear conditions on X determine the fit of a robust regression",
)


@claim(
    "alo/eq-4.4",
    given=solutions("beta"),
    effort=0.2,
    role="step",
    controls=[control("X'v̄ = -w̄", given=solutions("beta", sign=1), sign=-1)],
    conditions=["h̄ is b - β*, and ε is y - Xβ*.", RESIDUAL_LOSSES, PENALTIES, SMALL],
    latex=r"X\bar h=\bar u,\ X^T\bar v=\bar w\in\partial R(\bar h+\beta^*)\implies\hat b=\bar h+\beta^*",
)
def event(model: Regression, b: Any, beta: Any, *, sign: int = 1) -> Relation:
    """Let v̄_i = ρ'(ε_i - ū_i) and let w̄ be in ∂R(h̄ + β*). If Xh̄ = ū and X'v̄ = w̄, then b̂ = h̄ + β*."""
    X, fit = model.X, LiteralFit(model)
    assume(model.loss != "logistic" and b.shape == beta.shape == fit.b.shape)
    h, noise = b - beta, model.y - X @ beta
    v = literal.first_derivatives(noise - X @ h, 0 * noise, model.loss)
    assume(model.penalty.has_subgradient(h + beta, sign * X.T @ v))
    return equal(fit.b, h + beta, informative=b.any())

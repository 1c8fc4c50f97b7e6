"""Example 1.2: the matrix Â for the elastic net."""

from dataclasses import replace

from hypothesis import assume

from verify import Relation, claim, control, statement

from .support.examples import EXAMPLE_CONDITIONS, IGNORES_SUPPORT, derivative_formula
from .support.literal_fit import LiteralFit, Regression
from .support.model_cases import models

statement(
    "alo/example-1.2",
    name="Â for the elastic net",
    title="For the elastic net, Â is a ridge inverse on the support and zero elsewhere",
)


@claim(
    "alo/example-1.2",
    given=models(penalties=["elastic net"]),
    effort=0.2,
    controls=[IGNORES_SUPPORT, control("2nν in place of nν", ridge=2)],
    conditions=EXAMPLE_CONDITIONS,
    latex=r"\hat A_{\hat S,\hat S}=(X_{\hat S}^TDX_{\hat S}+n\nu I)^{-1}",
)
def elastic_net(model: Regression, *, everywhere: bool = False, ridge: int = 1) -> Relation:
    """For R = λ‖b‖₁ + nν‖b‖²/2, the derivative formula of Proposition 1.1 holds with the Â that is
    (X_S'DX_S + nνI)⁻¹ on the support S of b̂, and zero elsewhere.
    """
    R = model.penalty
    assume(R.B is None and not R.groups)
    return derivative_formula(LiteralFit(model), replace(R, l2=ridge * R.l2), everywhere)

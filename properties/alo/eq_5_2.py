"""(5.2): the event on which a single-index model is conditioned."""

from typing import Any

from hypothesis import assume

from verify import Relation, claim, control, equal, finding, statement

from .support.corollaries import RESIDUAL_LOSSES
from .support.literal_fit import LiteralFit, Regression
from .support.model_cases import solutions
from .support.penalty import PENALTIES
from .support.setting import SMALL

statement(
    "alo/eq-5.2",
    name="Event for single-index models",
    title="Three linear conditions on X determine the responses and the fit",
)

CONDITIONS = [
    "The responses are taken as given, since Xw = ū' fixes them.",
    RESIDUAL_LOSSES,
    PENALTIES,
]
EVENT = r"X\bar b=\bar u,\ X^T\bar v=%s\bar h,\ \bar h\in\partial R(\bar b)\implies\hat b=\bar b"


@claim(
    "alo/eq-5.2",
    given=solutions(sign=1),
    role="step",
    expect="refuted",
    conditions=CONDITIONS,
    latex=EVENT % "",
)
def event(model: Regression, b: Any) -> Relation:
    """Let v̄_i = L'(ū_i) and let h̄ be in ∂R(b̄). If Xb̄ = ū and X'v̄ = h̄, then b̂ = b̄.

    The KKT conditions of (1.1) are X'v̄ = -h̄, so (5.2) needs a minus sign. Section 4 has none because there
    v̄ is ρ' = -L'. The corrected event is still linear in X, so Corollary 5.1 is not affected.
    """
    fit = LiteralFit(model)
    assume(b.shape == fit.b.shape and model.penalty.has_subgradient(b, model.X.T @ model.score(b)))
    return equal(fit.b, b, informative=b.any())


@claim(
    "alo/eq-5.2/repaired",
    given=solutions(),
    effort=0.2,
    repairs="alo/eq-5.2",
    controls=[control("X'v̄ = h̄", given=solutions(sign=1), sign=1)],
    conditions=[*CONDITIONS, SMALL],
    latex=EVENT % "-",
)
def event_repaired(model: Regression, b: Any, *, sign: int = -1) -> Relation:
    """Let v̄_i = L'(ū_i) and let h̄ be in ∂R(b̄). If Xb̄ = ū and X'v̄ = -h̄, then b̂ = b̄."""
    fit = LiteralFit(model)
    assume(b.shape == fit.b.shape and model.penalty.has_subgradient(b, sign * model.X.T @ model.score(b)))
    return equal(fit.b, b, informative=b.any())


finding(
    "The event (5.2) has the wrong sign in its KKT condition",
    severity="slip",
    shown_by=[event],
    affects=["alo/eq-5.2", "alo/corollary-5.1"],
    repair="Write X'v̄ = -h̄. The event is still linear in X, which is all that Corollary 5.1 needs of it.",
)

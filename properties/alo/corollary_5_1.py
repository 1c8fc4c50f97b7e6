"""Section 5: the conditioning event of a single-index model, and the hypotheses of Corollary 5.1."""

from typing import Any

from hypothesis import assume

from verify import Relation, claim, control, equal, shrunk

from . import corollary_4_1 as robust
from .fitted import Fit, Model
from .model_cases import models, solutions
from .penalty import PENALTIES, Penalty
from .scoring import CONDITION, Scoring, scored
from .setting import SMALL

CONDITIONS = [
    "The responses are taken as given, since Xw = ū' fixes them.",
    robust.RESIDUAL_LOSSES,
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
def event(model: Model, b: Any, *, sign: int = 1) -> Relation:
    """Let v̄_i = L'(ū_i) and let h̄ be in ∂R(b̄). If Xb̄ = ū and X'v̄ = h̄, then b̂ = b̄.

    The KKT conditions of (1.1) are X'v̄ = -h̄, so (5.2) needs a minus sign. Section 4 has none because there
    v̄ is ρ' = -L'. The corrected event is still linear in X, so Corollary 5.1 is not affected.
    """
    fit = Fit(model)
    assume(b.shape == fit.b.shape and model.penalty.has_subgradient(b, sign * model.X.T @ model.score(b)))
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
def event_repaired(model: Model, b: Any, *, sign: int = -1) -> Relation:
    """Let v̄_i = L'(ū_i) and let h̄ be in ∂R(b̄). If Xb̄ = ū and X'v̄ = -h̄, then b̂ = b̄."""
    return event(model, b, sign=sign)


@claim(
    "alo/corollary-5.1/strong-convexity",
    given=robust.PAIRS,
    expect="refuted",
    conditions=robust.PAIR_CONDITIONS,
    latex=robust.STRONG_CONVEXITY % robust.AS_PRINTED,
)
def strong_convexity(R: Penalty, root: Any, b: Any, c: Any) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν‖Σ‖_op >= μ implies the strong convexity (1.10).

    The statement of Corollary 5.1 repeats this hypothesis from Corollary 4.1. The ridge term gives nν‖b‖²,
    and this is at least nμ‖Σ^{1/2}b‖² when ν >= μ‖Σ‖_op. Under the printed condition (5.3) can fail too.
    Under the corrected one, (5.3) and (5.4) survive.
    """
    return robust.strong_convexity(R, root, b, c)


@claim(
    "alo/corollary-5.1/strong-convexity/repaired",
    given=robust.PAIRS,
    effort=0.2,
    repairs="alo/corollary-5.1/strong-convexity",
    controls=[shrunk(0.99)],
    conditions=robust.PAIR_CONDITIONS,
    uses=["alo/eq-1.10"],
    latex=robust.STRONG_CONVEXITY % robust.AS_REPAIRED,
)
def strong_convexity_repaired(R: Penalty, root: Any, b: Any, c: Any) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν >= μ‖Σ‖_op implies the strong convexity (1.10)."""
    return robust.strong_convexity_repaired(R, root, b, c)


@claim(
    "alo/corollary-5.1/test-function",
    given=scored(models("root", losses=["logistic"]), regular=False),
    role="reading",
    expect="refuted",
    conditions=[
        "At x = x' the printed condition says that g ignores y, so κ = 0.",
        *robust.SCORED_CONDITIONS,
    ],
    latex=robust.INCREMENTS,
)
def increments(model: Model, root: Any, g: Scoring) -> Relation:
    """If sup_y |g(x, y) - g(x, y')| <= |x - x'| (1 + |x| + |x'|), then between the ALO prediction a and the
    mean-field prediction m of a row, g changes by at most |a - m| (1 + |a| + |m|).

    The condition before (5.4) in Corollary 5.1, like that of Corollary 4.1, varies y where it should vary x.
    Read literally, it admits every g that ignores y, however steep. Its left side should be
    |g(x, y) - g(x', y)|. With that, this step of the proof holds and (5.4) survives.
    """
    return robust.increments(model, root, g)


@claim(
    "alo/corollary-5.1/test-function/repaired",
    given=scored(models("root", losses=["logistic"]), regular=True),
    effort=0.2,
    repairs="alo/corollary-5.1/test-function",
    controls=[shrunk(0.8)],
    conditions=robust.SCORED_CONDITIONS,
    latex=CONDITION,
)
def increments_repaired(model: Model, root: Any, g: Scoring) -> Relation:
    """The bound on the change in g holds if sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
    return robust.increments_repaired(model, root, g)

"""The proof of Corollary 5.1 is that of Corollary 4.1. These are its steps that depend on the model."""

from typing import Any

from hypothesis import assume

from verify import Relation, at_most, claim, control, finding, shrunk
from verify.linalg import squared_norm
from verify.statistical import mean_claim

from .. import proposition_1_1
from ..corollary_4_1 import conditioning, risk
from ..proposition_1_1 import last_steps
from ..support.conditional_law import (
    GAUSSIAN_MOMENT,
    ONE_MOMENT,
    ONE_SWAP,
    WEIGHTED_LAW,
    RidgeFamily,
    SplitDesign,
    balanced_swaps,
)
from ..support.corollaries import INCREMENTS, SCORED_CONDITIONS, two_predictions
from ..support.literal_fit import Regression
from ..support.model_cases import models
from ..support.scoring import CONDITION, Scoring, scored


@mean_claim(
    "alo/corollary-5.1/conditional-law",
    n=3,
    within=4,  # rank Q · rank P at n = 3, and a squared norm is not negative.
    given=RidgeFamily(single_index=True),
    replicates=1000,
    role="step",
    expect="refuted",
    conditions=[ONE_MOMENT],
    latex=GAUSSIAN_MOMENT,
)
def gaussian_given_the_fit(split: SplitDesign) -> Relation:
    """Given the fitted vectors, X has the Gaussian law that it has given the linear event (5.2) with those
    vectors held fixed. In particular, for Σ = I the part QXP that the event leaves free has
    E‖QXP‖²_F = rank Q · rank P.

    This is the gap in the proof of Corollary 4.1, which Corollary 5.1 shares: the fitted vectors depend on X,
    and conditioning on them weights the Gaussian law by det(X'DX + ∇²R). It is not a false result: with
    ν ≥ μ‖Σ‖_op, (5.3) survives every check here.
    """
    return at_most(squared_norm(split.free), split.dimension)


@mean_claim(
    "alo/corollary-5.1/conditional-law/repaired",
    repairs="alo/corollary-5.1/conditional-law",
    n=3,
    within=1,
    given=RidgeFamily(single_index=True),
    replicates=1500,
    controls=[control("no determinant", power=0)],
    conditions=[ONE_SWAP],
    latex=WEIGHTED_LAW,
)
def weighted_by_the_jacobian(split: SplitDesign, *, power: float = 1) -> Relation:
    """Given the fitted vectors, X has the Gaussian law on the event (5.2), weighted by det(X'DX + ∇²R).

    Under this law, a random swap of QXP with a Gaussian copy, at odds set by the determinant, makes it larger
    exactly as often as smaller.
    """
    return balanced_swaps(split, power)


finding(
    "The proofs of Corollaries 4.1 and 5.1 take X given the fit to be Gaussian, and it is not",
    severity="gap",
    shown_by=[conditioning.gaussian_given_the_fit, gaussian_given_the_fit],
    affects=["alo/corollary-4.1", "alo/corollary-5.1", "alo/appendix-b"],
    repair="Weight the Gaussian law by the Jacobian det(X'DX + ∇²R), which passes our test on ridge "
    "regression with n = 3. With ν ≥ μ‖Σ‖ the conclusions hold in every simulation, but we have not proved "
    "that Theorem 3.1 carries over to the weighted law.",
)


@claim(
    "alo/corollary-5.1/test-function",
    given=scored(models("root", losses=["logistic"]), regular=False),
    role="reading",
    expect="refuted",
    conditions=[
        "At x = x' the printed condition says that g ignores y, so κ = 0.",
        *SCORED_CONDITIONS,
    ],
    latex=INCREMENTS,
)
def increments(model: Regression, root: Any, g: Scoring) -> Relation:
    """If sup_y |g(x, y) - g(x, y')| <= |x - x'| (1 + |x| + |x'|), then between the ALO prediction a and the
    mean-field prediction m of a row, g changes by at most |a - m| (1 + |a| + |m|).

    The condition before (5.4) in Corollary 5.1, like that of Corollary 4.1, varies y where it should vary x.
    Read literally, it admits every g that ignores y, however steep. Its left side should be
    |g(x, y) - g(x', y)|. With that, this step of the proof holds and (5.4) survives.
    """
    assume(g.kappa == 0)
    return g.increments(*two_predictions(model, root)[:2], model.y)


@claim(
    "alo/corollary-5.1/test-function/repaired",
    given=scored(models("root", losses=["logistic"]), regular=True),
    effort=0.3,
    repairs="alo/corollary-5.1/test-function",
    controls=[shrunk(0.9)],
    conditions=SCORED_CONDITIONS,
    latex=CONDITION,
)
def increments_repaired(model: Regression, root: Any, g: Scoring) -> Relation:
    """The bound on the change in g holds if sup_y |g(x, y) - g(x', y)| <= |x - x'| (1 + |x| + |x'|)."""
    assume(g.is_regular)
    return g.increments(*two_predictions(model, root)[:2], model.y)


finding(
    "The condition on the test function g is misprinted, and does not limit its slope",
    severity="slip",
    shown_by=[proposition_1_1.any_test_function, last_steps.increment, risk.increments, increments],
    repair="Write |g(x, y) - g(x', y)| on its left side, before (1.13), (4.6) and (5.4). That is how the "
    "proofs use it.",
)

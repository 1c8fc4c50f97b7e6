"""Corollary 5.1: in single-index models, the ALO weights are close to tr[ΣÂ], and ALO to leave-one-out."""

from typing import Any

import numpy as np

from verify import Relation, claim, control, finding, shrunk, statement
from verify.reference import alo
from verify.statistical import faster, rate_claim

from .. import corollary_4_1
from ..support.corollaries import (
    ALO_AND_LOO,
    AS_PRINTED,
    AS_REPAIRED,
    GROWTH,
    LARGE_COVARIANCE,
    LOG_CUBED,
    PAIR_CONDITIONS,
    PAIRS,
    STEPS_TO_RISK,
    STEPS_TO_WEIGHTS,
    STRONG_CONVEXITY,
    WEIGHTS,
    covariance_spectrum,
    large_covariance,
    strongly_convex,
    weight_error,
    weight_error_at_large_covariance,
)
from ..support.penalty import Penalty
from ..support.readings import IN_MEAN, NO_LOGARITHM, ONE_FAMILY, STRONGLY_CONVEX, TEST_FUNCTION
from ..support.regression_families import LOGISTIC, PROBIT, FittedData

statement(
    "alo/corollary-5.1",
    name="ALO in single-index models",
    title="In single-index models, ALO is within polylog(n)/√n of leave-one-out",
    main=True,
    files=["proof.py"],
)

_STEPS = [*STEPS_TO_WEIGHTS, "alo/eq-5.2/repaired", "alo/corollary-5.1/conditional-law"]


@rate_claim(
    "alo/corollary-5.1/eq-5.4",
    exponent=-1 / 2,
    given=LOGISTIC,
    replicates=56,
    controls=[control("half of each weight", share=0.5)],
    conditions=[STRONGLY_CONVEX, TEST_FUNCTION, NO_LOGARITHM, IN_MEAN, ONE_FAMILY],
    uses=["alo/corollary-5.1/eq-5.3/repaired", *STEPS_TO_RISK],
    latex=ALO_AND_LOO,
)
def eq_5_4(sample: FittedData, *, share: float = 1) -> float:
    """In a single-index model with Gaussian rows in the proportional regime, a 1-Lipschitz loss with a
    1-Lipschitz derivative, and a penalty of Examples 1.1-1.3 that is minimised at 0 and strongly convex as in
    (1.10), ALO is within polylog(n)/√n of leave-one-out, with probability approaching one.

    The g that is tried is the logistic loss.
    """
    return abs(sample.loo_risk - sample.alo_risk(share))


@rate_claim(
    "alo/corollary-5.1/eq-5.3",
    exponent=-1,
    log_power=3,
    analytic=GROWTH,
    expect="refuted",
    given=large_covariance,
    replicates=16,
    family=LARGE_COVARIANCE,
    conditions=[LOG_CUBED],
    uses=["alo/corollary-5.1/strong-convexity", *_STEPS],
    latex=WEIGHTS,
)
def eq_5_3(fit: alo.Fit) -> float:
    """In a single-index model with Gaussian rows in the proportional regime, a loss with a 1-Lipschitz
    derivative and a penalty of Examples 1.1-1.3 with ν‖Σ‖_op ≥ μ, (1/n) Σ_i (W_i - tr[ÂΣ])² ≤ polylog(n)/n
    with probability approaching one, where the polylog depends on μ and δ only.

    Corollary 5.1 repeats this hypothesis from Corollary 4.1, and the family that breaks (4.5) breaks (5.3):
    with square loss, ridge, p = 2n, Σ = nI, ν = 1/n and μ = 1, the left side grows like 2n³. That family
    needs ‖Σ‖_op to grow, and breaks the strong convexity (1.10) that the same sentence names. With
    ν ≥ μ‖Σ‖_op the conclusion survives.
    """
    return weight_error_at_large_covariance(fit)


@rate_claim(
    "alo/corollary-5.1/eq-5.3/repaired",
    repairs="alo/corollary-5.1/eq-5.3",
    exponent=-1,
    given=PROBIT,
    replicates=24,
    controls=[control("x_i'Âx_i in place of W_i", share=0)],
    conditions=[STRONGLY_CONVEX, NO_LOGARITHM, IN_MEAN, ONE_FAMILY],
    uses=["alo/corollary-5.1/strong-convexity/repaired", *_STEPS],
    latex=WEIGHTS,
)
def eq_5_3_repaired(sample: FittedData, *, share: float = 1) -> float:
    """In a single-index model with Gaussian rows in the proportional regime and a penalty of Examples 1.1-1.3
    with ν ≥ μ‖Σ‖_op, (1/n) Σ_i (W_i - tr[ÂΣ])² ≤ polylog(n)/n with probability approaching one.
    """
    return weight_error(sample, share)


@rate_claim(
    "alo/corollary-5.1/eq-5.3/repaired/logistic",
    repairs="alo/corollary-5.1/eq-5.3",
    exponent=-1 / 2,
    given=LOGISTIC,
    replicates=56,
    controls=[faster(1 / 2)],
    conditions=[STRONGLY_CONVEX, NO_LOGARITHM, IN_MEAN, ONE_FAMILY],
    uses=["alo/corollary-5.1/eq-5.3/repaired"],
    latex=WEIGHTS,
)
def root_of_weights(sample: FittedData) -> float:
    """With ν ≥ μ‖Σ‖_op, the square root of (1/n) Σ_i (W_i - tr[ÂΣ])² is at most polylog(n)/√n with
    probability approaching one.

    In probability this is the same statement as (5.3). The root is tested because, under so light a ridge
    term, one long row at small n can dominate the mean of the square.
    """
    return np.sqrt(weight_error(sample))


@claim(
    "alo/corollary-5.1/strong-convexity",
    given=PAIRS,
    expect="refuted",
    conditions=PAIR_CONDITIONS,
    latex=STRONG_CONVEXITY % AS_PRINTED,
)
def strong_convexity(R: Penalty, root: Any, b: Any, c: Any) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν‖Σ‖_op >= μ implies the strong convexity (1.10).

    The statement of Corollary 5.1 repeats this hypothesis from Corollary 4.1. The ridge term gives nν‖b‖²,
    and this is at least nμ‖Σ^{1/2}b‖² when ν >= μ‖Σ‖_op. Under the printed condition (5.3) can fail too.
    Under the corrected one, (5.3) and (5.4) survive.
    """
    return strongly_convex(R, root, b, c, n_mu=R.l2 * covariance_spectrum(root, b)[-1])


@claim(
    "alo/corollary-5.1/strong-convexity/repaired",
    given=PAIRS,
    effort=0.2,
    repairs="alo/corollary-5.1/strong-convexity",
    controls=[shrunk(0.99)],
    conditions=PAIR_CONDITIONS,
    uses=["alo/eq-1.10"],
    latex=STRONG_CONVEXITY % AS_REPAIRED,
)
def strong_convexity_repaired(R: Penalty, root: Any, b: Any, c: Any) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν >= μ‖Σ‖_op implies the strong convexity (1.10)."""
    return strongly_convex(R, root, b, c, n_mu=R.l2 / covariance_spectrum(root, b)[-1])


finding(
    "The condition on ν in Corollaries 4.1 and 5.1 has ‖Σ‖ on the wrong side",
    severity="false",
    minor=True,
    shown_by=[corollary_4_1.strong_convexity, corollary_4_1.eq_4_5, strong_convexity, eq_5_3],
    repair="Write ν ≥ μ‖Σ‖, which gives the strong convexity (1.10) that the same sentence names. The "
    "counterexample to (4.5) and (5.3) breaks (1.10) and needs ‖Σ‖ → ∞: for a bounded Σ, only the "
    "constants change.",
)

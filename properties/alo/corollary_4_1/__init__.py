"""Corollary 4.1: in robust regression, the ALO weights are close to tr[ΣÂ], and ALO to leave-one-out.

The findings that it shares with Corollary 5.1 are declared there.
"""

from typing import Any

from verify import Relation, claim, control, shrunk, statement
from verify.reference import alo
from verify.statistical import rate_claim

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
from ..support.regression_families import ROBUST, FittedData

statement(
    "alo/corollary-4.1",
    name="ALO in robust regression",
    title="In robust regression, ALO is within polylog(n)/√n of leave-one-out",
    main=True,
    files=["conditioning.py", "chi_square_tail.py", "risk.py"],
)

_STEPS = [*STEPS_TO_WEIGHTS, "alo/eq-4.4", "alo/corollary-4.1/conditional-law"]


@rate_claim(
    "alo/corollary-4.1/eq-4.6",
    exponent=-1 / 2,
    given=ROBUST,
    replicates=56,
    controls=[control("half of each weight", share=0.5)],
    conditions=[STRONGLY_CONVEX, TEST_FUNCTION, NO_LOGARITHM, IN_MEAN, ONE_FAMILY],
    uses=["alo/corollary-4.1/eq-4.5/repaired", *STEPS_TO_RISK],
    latex=ALO_AND_LOO,
)
def eq_4_6(sample: FittedData, *, share: float = 1) -> float:
    """In robust regression with Gaussian rows in the proportional regime, a 1-Lipschitz loss with a
    1-Lipschitz derivative, and a penalty of Examples 1.1-1.3 that is minimised at 0 and strongly convex as in
    (1.10), ALO is within polylog(n)/√n of leave-one-out, with probability approaching one.

    The g that is tried is the absolute error.
    """
    return abs(sample.loo_risk - sample.alo_risk(share))


@rate_claim(
    "alo/corollary-4.1/eq-4.5",
    exponent=-1,
    log_power=3,
    analytic=GROWTH,
    expect="refuted",
    given=large_covariance,
    replicates=16,
    family=LARGE_COVARIANCE,
    conditions=[LOG_CUBED],
    uses=["alo/corollary-4.1/strong-convexity", *_STEPS],
    latex=WEIGHTS,
)
def eq_4_5(fit: alo.Fit) -> float:
    """In robust regression with Gaussian rows in the proportional regime, a loss with a 1-Lipschitz
    derivative and a penalty of Examples 1.1-1.3 with ν‖Σ‖_op ≥ μ, (1/n) Σ_i (W_i - tr[ÂΣ])² ≤ polylog(n)/n
    with probability approaching one, where the polylog depends on μ and δ only.

    The hypothesis ν‖Σ‖_op ≥ μ does not give the strong convexity (1.10); the condition that does is
    ν ≥ μ‖Σ‖_op. As printed, it admits square loss and ridge with p = 2n, Σ = nI, ν = 1/n and μ = 1. There W_i
    is, to leading order, n times a χ² variable with n + 1 degrees of freedom, so the mean of the left side
    grows like 2n³. Its second moment is O(n⁶), so it is of order n³ with a chance that stays away from 0.

    This is a slip in one hypothesis. The family breaks (1.10), which the same sentence of the corollary names
    as the purpose of the hypothesis. It also needs ‖Σ‖_op to grow: if ‖Σ‖_op ≤ K, the printed condition gives
    (1.10) with μ/K² for μ, and only the constants change. With ν ≥ μ‖Σ‖_op the conclusion survives.
    """
    return weight_error_at_large_covariance(fit)


@rate_claim(
    "alo/corollary-4.1/eq-4.5/repaired",
    repairs="alo/corollary-4.1/eq-4.5",
    exponent=-1,
    given=ROBUST,
    replicates=80,
    controls=[control("x_i'Âx_i in place of W_i", share=0)],
    conditions=[STRONGLY_CONVEX, NO_LOGARITHM, IN_MEAN, ONE_FAMILY],
    uses=["alo/corollary-4.1/strong-convexity/repaired", *_STEPS],
    latex=WEIGHTS,
)
def eq_4_5_repaired(sample: FittedData, *, share: float = 1) -> float:
    """In robust regression with Gaussian rows in the proportional regime and a penalty of Examples 1.1-1.3
    with ν ≥ μ‖Σ‖_op, (1/n) Σ_i (W_i - tr[ÂΣ])² ≤ polylog(n)/n with probability approaching one.
    """
    return weight_error(sample, share)


@claim(
    "alo/corollary-4.1/strong-convexity",
    given=PAIRS,
    expect="refuted",
    conditions=PAIR_CONDITIONS,
    latex=STRONG_CONVEXITY % AS_PRINTED,
)
def strong_convexity(R: Penalty, root: Any, b: Any, c: Any) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν‖Σ‖_op >= μ implies the strong convexity (1.10).

    In the statement of Corollary 4.1 the norm is on the wrong side. The ridge term gives nν‖b‖², and this is
    at least nμ‖Σ^{1/2}b‖² when ν >= μ‖Σ‖_op. The two conditions agree when ‖Σ‖_op = 1. Under the printed one
    (4.5) can fail too. Under the corrected one, (4.5) and (4.6) survive.
    """
    return strongly_convex(R, root, b, c, n_mu=R.l2 * covariance_spectrum(root, b)[-1])


@claim(
    "alo/corollary-4.1/strong-convexity/repaired",
    given=PAIRS,
    effort=0.3,
    repairs="alo/corollary-4.1/strong-convexity",
    controls=[shrunk(0.99), control("the least eigenvalue of Σ in place of its norm", end=0)],
    conditions=PAIR_CONDITIONS,
    uses=["alo/eq-1.10"],
    latex=STRONG_CONVEXITY % AS_REPAIRED,
)
def strong_convexity_repaired(R: Penalty, root: Any, b: Any, c: Any, *, end: int = -1) -> Relation:
    """For the penalties of Examples 1.1-1.3, ν >= μ‖Σ‖_op implies the strong convexity (1.10)."""
    return strongly_convex(R, root, b, c, n_mu=R.l2 / covariance_spectrum(root, b)[end])

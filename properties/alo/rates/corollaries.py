"""Corollaries 4.1 (robust regression) and 5.1 (single-index models), which have the same conclusions."""

from typing import TYPE_CHECKING

import numpy as np

from verify import control
from verify.statistical import Asymptote, faster, rate_claim

from .. import formulas
from .models import LOGISTIC, PROBIT, ROBUST, Sample
from .readings import IN_MEAN, NO_LOGARITHM, STRONGLY_CONVEX, TEST_FUNCTION

if TYPE_CHECKING:
    from verify.reference.alo import Fit

EQ_4_5, EQ_5_3 = "alo/corollary-4.1/eq-4.5", "alo/corollary-5.1/eq-5.3"
_WEIGHTS = (
    r"\frac1n\sum_{i=1}^n\bigl|W_i-\operatorname{tr}[\hat A\Sigma]\bigr|^2"
    r"\le\frac{\operatorname{polylog}_{\mu,\delta}(n)}n"
)
_COROLLARY_3_2 = ["alo/corollary-3.2/eq-3.3", "alo/corollary-3.2/eq-3.4/conditioned", "alo/eq-3.6"]
_PROOF = {
    EQ_4_5: [*_COROLLARY_3_2, "alo/eq-4.4", "alo/corollary-4.1/conditional-law"],
    EQ_5_3: [*_COROLLARY_3_2, "alo/eq-5.2", "alo/corollary-5.1/conditional-law"],
}
_TAIL = "alo/corollary-4.1/chi-square-tail"


def large_covariance(rng: np.random.Generator, n: int) -> "Fit":
    """Ridge with Σ = nI and ν = 1/n. Under square loss the weights do not depend on y, so on its model."""
    from verify.reference.alo import fit

    return fit(np.sqrt(n) * rng.standard_normal((n, 2 * n)), rng.standard_normal(n), l2=1)


for id in (EQ_4_5, EQ_5_3):

    @rate_claim(
        id,
        exponent=-1,
        log_power=3,
        analytic=Asymptote(2, 3, "the variance of n times a χ² with n + 1 degrees of freedom"),
        expect="refuted",
        given=large_covariance,
        replicates=16,
        family="square loss, ridge, p = 2n, Σ = nI, ν = 1/n, μ = 1",
        conditions=["The polylog is given log power 3, as in the proof. No log power would do."],
        uses=[*_PROOF[id], _TAIL],
        latex=_WEIGHTS,
    )
    def as_printed(fit: "Fit") -> float:
        """For Gaussian rows in the proportional regime, a loss with a 1-Lipschitz derivative and a penalty of
        Examples 1.1-1.3 with ν‖Σ‖_op ≥ μ, (1/n) Σ_i (W_i - tr[ÂΣ])² ≤ polylog(n)/n with probability
        approaching one, where the polylog depends on μ and δ only.

        This is (4.5) in Corollary 4.1 and (5.3) in Corollary 5.1. Their hypothesis ν‖Σ‖_op ≥ μ does not give
        the strong convexity (1.10); the condition that does is ν ≥ μ‖Σ‖_op. As printed, it admits square loss
        and ridge with p = 2n, Σ = nI, ν = 1/n and μ = 1. There W_i is, to leading order, n times a χ²
        variable with n + 1 degrees of freedom, so the mean of the left side grows like 2n³. Its second moment
        is O(n⁶), so it is of order n³ with a probability that stays away from 0.

        This is a slip in one hypothesis. With ν ≥ μ‖Σ‖_op the conclusions survive.
        """
        n = len(fit.y)
        return float(np.mean((fit.alo_weights - n * fit.mean_field_weight()) ** 2))


def _weight_error(sample: Sample, share: float = 1) -> float:
    """The left side of (4.5) and (5.3). `share` scales the D_ii in W_i."""
    W = formulas.alo_weight(sample.fit.quadratic_forms, share * sample.fit.second_derivatives)
    return float(np.mean((W - sample.gamma) ** 2))


for id, model, replicates in [(EQ_4_5, ROBUST, 80), (EQ_5_3, PROBIT, 24)]:

    @rate_claim(
        f"{id}/repaired",
        repairs=id,
        exponent=-1,
        given=model,
        replicates=replicates,
        controls=[control("x_i'Âx_i in place of W_i", share=0)],
        conditions=[STRONGLY_CONVEX, NO_LOGARITHM, IN_MEAN],
        uses=[*_PROOF[id], f"{_TAIL}/repaired"],
        latex=_WEIGHTS,
    )
    def weights(sample: Sample, *, share: float = 1) -> float:
        """For Gaussian rows in the proportional regime and a penalty of Examples 1.1-1.3 with ν ≥ μ‖Σ‖_op,
        (1/n) Σ_i (W_i - tr[ÂΣ])² ≤ polylog(n)/n with probability approaching one.
        """
        return _weight_error(sample, share)


@rate_claim(
    f"{EQ_5_3}/repaired/logistic",
    repairs=EQ_5_3,
    exponent=-1 / 2,
    given=LOGISTIC,
    replicates=56,
    controls=[faster(1 / 2)],
    conditions=[STRONGLY_CONVEX, NO_LOGARITHM, IN_MEAN],
    uses=[f"{EQ_5_3}/repaired"],
    latex=_WEIGHTS,
)
def root_of_weights(sample: Sample) -> float:
    """With ν ≥ μ‖Σ‖_op, the square root of (1/n) Σ_i (W_i - tr[ÂΣ])² is at most polylog(n)/√n with
    probability approaching one.

    In probability this is the same statement as (5.3). The root is tested because, under so light a ridge
    term, one long row at small n can dominate the mean of the square.
    """
    return np.sqrt(_weight_error(sample))


for id, first, model in [
    ("alo/corollary-4.1/eq-4.6", EQ_4_5, ROBUST),
    ("alo/corollary-5.1/eq-5.4", EQ_5_3, LOGISTIC),
]:

    @rate_claim(
        id,
        repairs=f"{id.rpartition('/')[0]}/strong-convexity",
        exponent=-1 / 2,
        given=model,
        replicates=56,
        controls=[control("half of each weight", share=0.5)],
        conditions=[STRONGLY_CONVEX, TEST_FUNCTION, NO_LOGARITHM, IN_MEAN],
        uses=[f"{first}/repaired", "alo/proposition-1.1/eq-1.13"],
        latex=r"|\operatorname{LOO}-\operatorname{ALO}|"
        r"\le\frac{\operatorname{polylog}_{\mu,\delta}(n)}{\sqrt n}",
    )
    def alo_is_close_to_loo(sample: Sample, *, share: float = 1) -> float:
        """For Gaussian rows in the proportional regime, a 1-Lipschitz loss with a 1-Lipschitz derivative, and
        a penalty of Examples 1.1-1.3 that is minimised at 0 and has ν ≥ μ‖Σ‖_op, ALO is within polylog(n)/√n
        of the leave-one-out estimate from true refits, with probability approaching one, for any g with
        |g(x, y) - g(x', y)| ≤ |x - x'|(1 + |x| + |x'|).
        """
        return abs(sample.loo - sample.risk(share * sample.fit.alo_weights))

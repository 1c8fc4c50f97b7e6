"""Appendix B: the second moment of Rem_i from the second-order Stein formula, without logarithms."""

from dataclasses import replace

import numpy as np

from verify import control, statement
from verify.linalg import squared_norm
from verify.statistical import faster, rate_claim

from ..support.conditioned_families import ConditionedDraw, ConditionedFamily
from ..support.readings import AVERAGED_EVENT, ONE_FAMILY, STRONGLY_CONVEX
from ..support.regression_families import ROBUST, FittedData

statement(
    "alo/appendix-b",
    name="Second moment of Rem_i",
    title="E Σ_i Rem_i² is bounded, which gives (4.5) in the mean and without logarithms",
    files=["stein.py", "chain.py", "truncation.py"],
)

ISOTROPIC = ConditionedFamily(d_P=1, d_Q=1, correlation=0, draws=1)
WIDE = replace(ISOTROPIC, ratio=2, mu=16, flat=True)


@rate_claim(
    "alo/appendix-b",
    exponent=0,
    given=ISOTROPIC,
    replicates=32,
    controls=[control("rows are randomly scaled", given=replace(ISOTROPIC, gaussian=False))],
    conditions=[AVERAGED_EVENT, ONE_FAMILY],
    uses=[
        "alo/appendix-b/stein-inequality",
        "alo/appendix-b/chain",
        "alo/appendix-b/mean-of-bound",
        "alo/theorem-3.1/eq-a.5/repaired",
    ],
    latex=r"\mathbb E\sum_{i=1}^n\operatorname{Rem}_i^2\le C(\delta,\mu)",
)
def second_moment(draws: list[ConditionedDraw]) -> float:
    """In the setting of Theorem 3.1, with Σ = I and d_P and d_Q fixed, E Σ_i Rem_i² is bounded in n."""
    return squared_norm(draws[0].remainder)


@rate_claim(
    "alo/appendix-b/no-logarithm",
    exponent=-1,
    given=ROBUST,
    replicates=80,
    controls=[faster(3 / 4)],
    conditions=[STRONGLY_CONVEX, ONE_FAMILY],
    uses=[
        "alo/appendix-b",
        "alo/appendix-b/truncation",
        "alo/appendix-b/truncation/long-rows",
        "alo/corollary-4.1/conditional-law",
    ],
    latex=r"\mathbb E\frac1n\sum_{i=1}^n\bigl|W_i-\operatorname{tr}[\hat A\Sigma]\bigr|^2\le C(\delta,\mu)/n",
)
def no_logarithm(sample: FittedData) -> float:
    """In the robust regression of Corollary 4.1, the expectation of (1/n) Σ_i (W_i - tr[ÂΣ])² is O(1/n), with
    no logarithm.

    The argument in Appendix B multiplies Rem_i² by the square of the unbounded factor in (3.6), so it also
    needs a truncation, which is checked as a claim of its own. It shares the conditioning of Corollary 4.1.
    """
    return float(np.mean((sample.fit.alo_weights - sample.gamma) ** 2))

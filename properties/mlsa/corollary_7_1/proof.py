"""The proof of Corollary 7.1: Theorem 3.1 carries over to Section 7, and gives the constants 8 and 136."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, log, number, ratio, shrunk
from verify import mlsa_bounds as bounds
from verify.symbolic import symbolic_claim

from ..support.arithmetic import LOGISTIC, POSITIVE, RISK, from_theorem, readings
from ..support.logistic_cases import SMALL, LogisticSample, Vector, samples, with_points
from ..support.logistic_setting import SETTING, in_unit_ball, loss, setting_of, sigma
from . import total_loss

GIVEN = {"best": RISK, **LOGISTIC, "least_eigenvalue": POSITIVE}


@claim(
    "mlsa/corollary-7.1/jensen",
    role="step",
    given=with_points(SMALL, "u", "v", share=st.fractions(0, 1, max_denominator=20)),
    effort=0.2,
    controls=[shrunk(0.99), control("the lesser probability", least=True)],
    conditions=["Attacked on measures with two atoms, from which induction and a limit give the rest."],
)
def jensen(sample: LogisticSample, u: Vector, v: Vector, share: Any, *, least: bool = False) -> Conclusion:
    """Averaging probabilities, as (4) does, meets Assumption 3.1 for the log loss."""
    S = setting_of(sample)
    assume(0 <= share <= 1)
    margins = S.r * np.array([in_unit_ball(u, S.d), in_unit_ball(v, S.d)]) @ S.signed[0]
    weights = number(np.array([share, 1 - share]))
    p = min(sigma(margins)) if least else weights @ sigma(margins)
    return at_most(-log(p), weights @ loss(margins), informative=u != v, error=S.rounding / 1000)


@claim(
    "mlsa/corollary-7.1/single-level",
    role="step",
    given={"sample": samples(digits=(1, 6)), "level": st.integers(2, 60)},
    effort=0.25,
    controls=[shrunk(0.91)],
    conditions=[*SETTING, "C_g is the level's own growth ratio, and Δ is that of the corollary."],
    uses=["mlsa/lemma-7.3/sandwich", "mlsa/corollary-7.1/jensen"],
)
def single_level(sample: LogisticSample, level: int) -> Conclusion:
    """Proposition 3.1 carries over to the sets (3): at t = level · Δ, n LOO ≤ C_g (L_S(θ*) + t + Δ).

    The proposition, and so Theorem 3.1, is stated for level sets inside the class that gives the baseline.
    Section 7 applies it to level sets in H_A with the baseline of H.
    """
    S = setting_of(sample)
    assume(level > 1)
    gap = 1 + S.reach
    t = level * gap
    (lower, upper), errors = S.volumes([t - gap, t + gap])
    (lhs,), doubt = total_loss(S, *S.averages([t]))
    bound = bounds.proposition_3_1(S.best, t, gap, upper / lower)
    error = doubt + bound * errors.sum() / lower if errors.any() else 0
    return at_most(lhs, bound, error=error, informative=upper > lower * (1 + ratio(1, 10**9)))


@symbolic_claim(
    "mlsa/corollary-7.1/constant-136",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.995)],
    latex=r"8(L^*+16\Delta D+\Delta D)=8L^*+136\Delta D",
)
def constant_136(best: Any, d: Any, n: Any, r: Any, R: Any, least_eigenvalue: Any) -> Relation:
    """Theorem 3.1 on the corollary's grid, with Δ D in place of its "+ Δ", is 8 L* + 136 Δ D, where
    D = d log(8 ∨ 2nrR) and Δ = 1 + rR + R √(rR/λ_min(A)).
    """
    gap = 1 + bounds.logistic_reach(r, R, least_eigenvalue)
    derived = from_theorem(best, bounds.corollary_7_1_levels(d, n, r, R), gap, bounds.lemma_7_2(d, n, r, R))
    return equal(derived, bounds.corollary_7_1(best, d, n, r, R, least_eigenvalue))


@symbolic_claim(
    "mlsa/corollary-7.1/plus-one",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.99)],
    latex=r"8(L^*+\lceil16D\rceil\Delta+\Delta)\le8L^*+136\Delta D",
)
def plus_one(best: Any, d: Any, n: Any, r: Any, R: Any, least_eigenvalue: Any) -> Conclusion:
    """8 (L* + 16 Δ D + Δ) ≤ 8 L* + 136 Δ D: as printed, and with the length 16 D rounded down or up."""
    gap, length = 1 + bounds.logistic_reach(r, R, least_eigenvalue), bounds.corollary_7_1_levels(d, n, r, R)
    printed = bounds.corollary_7_1(best, d, n, r, R, least_eigenvalue)
    return {name: at_most(from_theorem(best, K, gap), printed) for name, K in readings(length).items()}

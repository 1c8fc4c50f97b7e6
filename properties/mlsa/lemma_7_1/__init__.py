"""Lemma 7.1: the level set H_{rR} holds half of an ellipsoid about θ*.

E_t = {θ: ‖θ - θ*‖²_A ≤ t}, and E_t^< is its part on which ∇L_S(θ*)'(θ - θ*) ≤ 0.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, at_most, claim, control, finding, number, ratio, shrunk, sqrt, statement

from ..support.logistic_cases import (
    SMALL,
    LogisticSample,
    Vector,
    samples,
    scales,
    with_both_labels,
    with_points,
)
from ..support.logistic_setting import SETTING, LogisticSetting, setting_of

statement(
    "mlsa/lemma-7.1",
    name="Half an ellipsoid",
    title="The logistic level set H_{rR} holds at least half of an ellipsoid about θ*",
    files=["proof.py"],
)


POINTS = with_points(SMALL | SMALL.map(with_both_labels), "u")


def in_half_ellipsoid(S: LogisticSetting, u: Vector, t: Any, side: int = 1) -> Any:
    """Of the two opposite points of E_t that u names, one that lies in E_t^<."""
    offset = sqrt(t) * S.whiten(u)
    return S.optimum + side * (offset if S.slope_at_optimum @ offset <= 0 else -offset)


def in_level_set(S: LogisticSetting, theta: Any, t: Any, *, informative: bool) -> Conclusion:
    return {
        "excess risk": at_most(S.risk(theta) - S.best, t, informative=informative, error=S.rounding * S.best),
        "distance to H": at_most(S.distance(theta), sqrt(S.rR), informative=False, error=S.rounding * S.R_B),
    }


@claim(
    "mlsa/lemma-7.1",
    given=POINTS,
    effort=0.2,
    controls=[shrunk(0.115, only="excess risk"), control("the other half", side=-1)],
    conditions=SETTING,
    uses=["mlsa/lemma-7.1/eighth", "mlsa/lemma-7.1/half-volume"],
    latex=r"\mathcal{E}_{rR}^{<} \subseteq \mathcal{H}_{rR}",
)
def lemma_7_1(sample: LogisticSample, u: Vector, *, side: int = 1) -> Conclusion:
    """E_{rR}^< ⊆ H_{rR}: every θ with ‖θ - θ*‖²_A ≤ rR and ∇L_S(θ*)'(θ - θ*) ≤ 0 lies in H_A and has excess
    risk at most rR.
    """
    S = setting_of(sample)
    return in_level_set(S, in_half_ellipsoid(S, u, S.rR, side), S.rR, informative=any(u))


@claim(
    "mlsa/lemma-7.1/half-volume",
    role="step",
    given={"sample": SMALL},
    effort=0.2,
    controls=[
        shrunk(0.95, only="share"),
        control("the cut misses θ*", shift=Fraction(1, 100)),
        control("the cut is along another vector", normal=lambda S: S.X[0]),
    ],
    conditions=[*SETTING, "Attacked for d ≤ 3."],
    uses=["mlsa/lemma-7.1/exactly-half"],
    latex=r"\operatorname{vol}(\mathcal{E}_{rR}^{<}) \ge \tfrac12 \operatorname{vol}(\mathcal{E}_{rR})",
)
def half_volume(
    sample: LogisticSample, *, normal: Any = lambda S: S.slope_at_optimum, shift: Any = 0
) -> Conclusion:
    """Of a lattice that fills E_{rR} and is symmetric about θ*, at least half lies in E_{rR}^<, and that half
    has excess risk at most rR.

    No volume is measured here. Reflection in θ* preserves volume as it does the lattice, and that symmetry is
    the proof's whole argument for the lemma's "half". Any cut through θ* keeps half, but only the gradient's
    keeps the risk low. The volume that the paper goes on to use is measured in mlsa/lemma-7.2/volume-ratio.
    """
    S = setting_of(sample)
    assume(S.d <= 3)  # the lattice grows as 9^d
    axes = np.array([S.whiten(tuple(axis)) for axis in np.eye(S.d, dtype=int).tolist()])
    slope, radius = axes @ normal(S), 4 ** max(1, 4 - S.d)
    cube = np.indices([2 * radius + 1] * S.d).reshape(S.d, -1).T - radius
    lattice = cube[(cube**2).sum(axis=1) <= radius**2]
    kept = lattice[lattice @ slope <= -number(shift) * radius * sqrt(slope @ slope)]
    excess = S.risk((S.optimum + sqrt(S.rR) / radius * kept @ axes).T) - S.best
    return {
        "share": at_most(ratio(1, 2), ratio(len(kept), len(lattice)), informative=not S.interior),
        "excess risk": at_most(excess, S.rR, informative=False, error=S.rounding * S.best),
    }


@claim(
    "mlsa/lemma-7.1/every-level",
    role="reading",
    given=with_points(samples(digits=(0, 2)), "u", multiple=scales(-1, 2)),
    expect="refuted",
    conditions=[*SETTING, 'The lemma\'s "corresponding empirical-risk level set" is H_t.'],
    latex=r"\mathcal{E}_t^{<} \subseteq \mathcal{H}_t",
)
def every_level(sample: LogisticSample, u: Vector, multiple: Any) -> Conclusion:
    """For any t ≥ 0, the truncated ellipsoid E_t^< = {θ: ‖θ - θ*‖²_A ≤ t, ∇L_S(θ*)'(θ - θ*) ≤ 0} lies in the
    level set H_t of (3).

    Lemma 7.1 says so in words, just before its last display. The excess risk on E_t^< is indeed at most t.
    But (3) puts every level set inside H_A, and once t exceeds rR the ellipsoid can leave H_A. Only this
    sentence is affected: the display, and the rest of the paper, need t = rR alone, and stand.

    In a counterexample, t is `multiple` times rR, and the point is θ* ± √t A^(-1/2) u. Its distance to H in
    the A-norm is compared with the √(rR) that H_A allows.
    """
    S = setting_of(sample)
    assume(multiple >= 0)
    t = number(multiple) * S.rR
    return in_level_set(S, in_half_ellipsoid(S, u, t), t, informative=any(u))


finding(
    "A sentence in Lemma 7.1 puts the half ellipsoid in H_t for every t; it can leave H_A",
    severity="slip",
    shown_by=[every_level],
    repair="Limit the sentence to t ≤ rR. The lemma's display, and the rest of the paper, use only t = rR.",
)


@claim(
    "mlsa/lemma-7.1/every-level/repaired",
    repairs="mlsa/lemma-7.1/every-level",
    given=with_points(SMALL, "u", multiple=scales(-2, 0)),
    effort=0.2,
    controls=[
        control(
            "t up to 1.1 rR",
            most=Fraction(11, 10),
            given=with_points(SMALL, "u", multiple=scales(0.02, 0.04)),
        )
    ],
    conditions=SETTING,
)
def low_levels(sample: LogisticSample, u: Vector, multiple: Any, *, most: Any = 1) -> Conclusion:
    """For 0 ≤ t ≤ rR, E_t^< lies in H_t."""
    assume(multiple <= most)
    return every_level(sample, u, multiple)

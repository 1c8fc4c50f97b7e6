"""Lemma 7.1: the level set H_{rR} holds half of an ellipsoid about θ*.

E_t = {θ: ‖θ - θ*‖²_A ≤ t}, and E_t^< is its part on which ∇L_S(θ*)'(θ - θ*) ≤ 0.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, at_most, claim, control, equal, number, ratio, shrunk, sqrt

from .logistic_cases import SMALL, Sample, Vector, samples, scales, with_both_labels, with_points
from .logistic_model import SETTING, Model, in_unit_ball, model, sigma

POINTS = with_points(SMALL | SMALL.map(with_both_labels), "u")


def in_half_ellipsoid(S: Model, u: Vector, t: Any, side: int = 1) -> Any:
    """Of the two opposite points of E_t that u names, one that lies in E_t^<."""
    offset = sqrt(t) * S.whiten(u)
    return S.optimum + side * (offset if S.slope_at_optimum @ offset <= 0 else -offset)


def in_level_set(S: Model, theta: Any, t: Any, *, informative: bool) -> Conclusion:
    return {
        "excess risk": at_most(S.risk(theta) - S.best, t, informative=informative, error=S.rounding * S.best),
        "distance to H": at_most(S.distance(theta), sqrt(S.rR), informative=False, error=S.rounding * S.R_B),
    }


@claim(
    "mlsa/lemma-7.1",
    given=POINTS,
    effort=0.4,
    controls=[control("the level rR/9", level=Fraction(1, 9)), control("the other half", side=-1)],
    conditions=SETTING,
    uses=["mlsa/lemma-7.1/eighth"],
    latex=r"\mathcal{E}_{rR}^{<} \subseteq \mathcal{H}_{rR}",
)
def lemma_7_1(sample: Sample, u: Vector, *, level: Any = 1, side: int = 1) -> Conclusion:
    """E_{rR}^< ⊆ H_{rR}: every θ with ‖θ - θ*‖²_A ≤ rR and ∇L_S(θ*)'(θ - θ*) ≤ 0 lies in H_A and has excess
    risk at most rR.
    """
    S = model(sample)
    return in_level_set(S, in_half_ellipsoid(S, u, S.rR, side), number(level) * S.rR, informative=any(u))


@claim(
    "mlsa/lemma-7.1/half-volume",
    given={"sample": SMALL},
    effort=0.2,
    controls=[shrunk(0.95), control("the cut misses θ*", shift=Fraction(1, 100))],
    conditions=[
        *SETTING,
        "The share is that of a lattice about θ*: the whole points of a ball, mapped onto E_{rR}.",
        "Attacked for d ≤ 3.",
    ],
    uses=["mlsa/lemma-7.1/exactly-half"],
    latex=r"\operatorname{vol}(\mathcal{E}_{rR}^{<}) \ge \tfrac12 \operatorname{vol}(\mathcal{E}_{rR})",
)
def half_volume(sample: Sample, *, shift: Any = 0) -> Conclusion:
    """E_{rR}^< has at least half the volume of E_{rR}."""
    S = model(sample)
    assume(S.d <= 3)  # the lattice grows as 9^d
    axes = np.array([S.whiten(tuple(axis)) for axis in np.eye(S.d, dtype=int).tolist()])
    normal, radius = axes @ S.slope_at_optimum, 4 ** max(1, 4 - S.d)
    cube = np.indices([2 * radius + 1] * S.d).reshape(S.d, -1).T - radius
    lattice = cube[(cube**2).sum(axis=1) <= radius**2]
    kept = lattice @ normal <= -number(shift) * radius * sqrt(normal @ normal)
    return at_most(ratio(1, 2), ratio(kept.sum(), len(kept)), informative=not S.interior)


@claim(
    "mlsa/lemma-7.1/hessian",
    role="step",
    given=with_points(SMALL, "u", "v"),
    effort=0.3,
    controls=[shrunk(0.99)],
    latex=r"\nabla^2 L_S(\theta) \preceq A/4",
)
def hessian(sample: Sample, u: Vector, v: Vector) -> Conclusion:
    """The Hessian Σ σ(z_i) σ(-z_i) x_i x_i' of L_S is at most A/4."""
    S = model(sample)
    z, direction = S.signed @ (2 * S.r * in_unit_ball(u, S.d)), in_unit_ball(v, S.d)
    curvature = (S.counts * sigma(z) * sigma(-z)) @ (S.X @ direction) ** 2
    return at_most(curvature, direction @ S.A @ direction / 4, informative=any(v))


@claim(
    "mlsa/lemma-7.1/taylor",
    role="step",
    given=with_points(SMALL, "u", "v"),
    effort=0.2,
    controls=[shrunk(0.99)],
    conditions=["The proof expands about θ*. The step holds about any point, and is attacked so."],
    uses=["mlsa/lemma-7.1/hessian"],
)
def taylor(sample: Sample, u: Vector, v: Vector) -> Conclusion:
    """L_S(θ + δ) - L_S(θ) - ∇L_S(θ)'δ ≤ ‖δ‖²_A / 8."""
    S = model(sample)
    theta, delta = S.r * in_unit_ball(u, S.d), 2 * S.r * in_unit_ball(v, S.d)
    remainder = S.risk(theta + delta) - S.risk(theta) - S.gradient(theta) @ delta
    return at_most(remainder, delta @ S.A @ delta / 8, informative=any(v), error=S.rounding * S.n / 1000)


@claim(
    "mlsa/lemma-7.1/eighth",
    role="step",
    given=POINTS,
    effort=0.25,
    controls=[control("a ninth", divisor=9), control("E_{1.1 rR}", size=Fraction(11, 10))],
    conditions=SETTING,
    uses=["mlsa/lemma-7.1/taylor"],
)
def eighth(sample: Sample, u: Vector, *, divisor: int = 8, size: Any = 1) -> Conclusion:
    """E_{rR}^< lies in H_A, and the excess risk on it is at most rR/8."""
    S = model(sample)
    theta = in_half_ellipsoid(S, u, number(size) * S.rR)
    return in_level_set(S, theta, S.rR / divisor, informative=any(u))


@claim(
    "mlsa/lemma-7.1/every-level",
    given=with_points(samples(digits=(0, 2)), "u", multiple=scales(-1, 2)),
    expect="refuted",
    conditions=[*SETTING, 'The lemma\'s "corresponding empirical-risk level set" is H_t.'],
    latex=r"\mathcal{E}_t^{<} \subseteq \mathcal{H}_t",
)
def every_level(sample: Sample, u: Vector, multiple: Any) -> Conclusion:
    """For any t ≥ 0, the truncated ellipsoid E_t^< = {θ: ‖θ - θ*‖²_A ≤ t, ∇L_S(θ*)'(θ - θ*) ≤ 0} lies in the
    level set H_t of (3).

    Lemma 7.1 says so in words, just before its last display. The excess risk on E_t^< is indeed at most t.
    But (3) puts every level set inside H_A, and once t exceeds rR the ellipsoid can leave H_A. Only this
    sentence is affected: the display, and the rest of the paper, need t = rR alone, and stand.

    In a counterexample, t is `multiple` times rR, and the point is θ* ± √t A^(-1/2) u. Its distance to H in
    the A-norm is compared with the √(rR) that H_A allows.
    """
    S = model(sample)
    assume(multiple >= 0)
    t = number(multiple) * S.rR
    return in_level_set(S, in_half_ellipsoid(S, u, t), t, informative=any(u))


@claim(
    "mlsa/lemma-7.1/every-level/repaired",
    repairs="mlsa/lemma-7.1/every-level",
    given=with_points(SMALL, "u", multiple=scales(-2, 0)),
    effort=0.3,
    controls=[
        control(
            "t up to 1.1 rR",
            most=Fraction(11, 10),
            given=with_points(SMALL, "u", multiple=scales(0.02, 0.04)),
        )
    ],
    conditions=SETTING,
)
def low_levels(sample: Sample, u: Vector, multiple: Any, *, most: Any = 1) -> Conclusion:
    """For 0 ≤ t ≤ rR, E_t^< lies in H_t."""
    assume(multiple <= most)
    return every_level(sample, u, multiple)


ON_A_LINE = {
    "positives": st.integers(1, 12),
    "negatives": st.integers(0, 4),
    "odds": st.builds(lambda a, b: 1 + Fraction(a, b), st.integers(1, 4), st.integers(1, 2)),
}
LOG_ODDS = "d = 1, every x_i is 1, and r is the logarithm of `odds`, which makes the gradient at r rational."


def slope_at_boundary(positives: int, negatives: int, odds: Any) -> Any:
    """Assumes that θ* = r, and gives ∇L_S there."""
    assume(positives == int(positives) > 0 and negatives == int(negatives) >= 0 and odds > 1)
    slope = (negatives * odds - positives) / (1 + odds)
    assume(slope <= 0)
    return slope


@claim(
    "mlsa/lemma-7.1/exactly-half",
    role="step",
    given=ON_A_LINE,
    expect="refuted",
    conditions=[LOG_ODDS],
    latex=r"\operatorname{vol}(\mathcal{E}_t^{<}) = \tfrac12 \operatorname{vol}(\mathcal{E}_t)",
)
def exactly_half(positives: int, negatives: int, odds: Any) -> Conclusion:
    """For t > 0, if θ* lies on the boundary of H, then E_t^<, the part of the ellipsoid E_t on which
    ∇L_S(θ*)'(θ - θ*) ≤ 0, has exactly half the volume of E_t.

    The proof of Lemma 7.1 in Appendix G ends with this equality. But the gradient can vanish on the boundary
    too, and then nothing is cut off. The lemma's "at least half" survives, and it is all that Lemma 7.2 uses.

    In a counterexample d = 1, every x_i is 1, `positives` and `negatives` count the labels, and r is the
    logarithm of `odds`. The unconstrained optimum is exactly r when `odds` is the ratio of the two counts.
    """
    slope = slope_at_boundary(positives, negatives, odds)
    return equal(ratio(sum(slope * half <= 0 for half in (-1, 1)), 2), ratio(1, 2))


@claim(
    "mlsa/lemma-7.1/exactly-half/repaired",
    repairs="mlsa/lemma-7.1/exactly-half",
    given=ON_A_LINE,
    effort=0.6,
    controls=[control("the gradient may vanish", may_vanish=True)],
    conditions=[LOG_ODDS],
)
def exactly_half_if_cut(positives: int, negatives: int, odds: Any, *, may_vanish: bool = False) -> Conclusion:
    """If ∇L_S(θ*) ≠ 0, then E_t^< has exactly half the volume of E_t."""
    assume(may_vanish or slope_at_boundary(positives, negatives, odds) != 0)
    return exactly_half(positives, negatives, odds)

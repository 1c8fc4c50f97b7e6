"""Steps in the proof of Lemma 7.3: the bound on the loss, the inclusions, and the doubling.

Δ₀ = rR + R √(rR/λ_min(A)) is the Δ of the lemma's statement. Its proof uses 1 + Δ₀.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, pairwise
from typing import Any

from hypothesis import assume

from verify import (
    Conclusion,
    at_most,
    claim,
    control,
    enumerated,
    equal,
    finding,
    less_than,
    log,
    maximum,
    ratio,
    shrunk,
    sqrt,
)
from verify import mlsa_bounds as bounds
from verify.symbolic import assuming, reals, symbolic_claim

from ..lemma_7_1.proof import log_loss
from ..support.logistic_cases import SMALL, LogisticSample, Vector, samples, with_points
from ..support.logistic_setting import GRID, SETTING, loss, setting_of
from . import NULL_IS_BAD, ON_A_LINE, few_bad_levels


@symbolic_claim(
    "mlsa/lemma-7.3/loss-range",
    given={"z": reals(), "reach": reals(0, name="Δ₀")},
    role="step",
    controls=[control("2/3 in place of the 1", most=lambda reach: ratio(2, 3) + reach)],
    latex=r"|z|\le\Delta_0\implies-\log\sigma(z)\le1+\Delta_0",
)
def loss_range(z: Any, reach: Any, *, most: Any = lambda reach: 1 + reach) -> Conclusion:
    """For a margin |z| ≤ Δ₀ the logistic loss is at most 1 + Δ₀, and ℓ(-z) - ℓ(z) = z."""
    assuming(abs(z) <= reach)
    return {
        "bound": at_most(log_loss(z), most(reach)),
        "range": equal(log_loss(-z) - log_loss(z), z),
    }


@claim(
    "mlsa/lemma-7.3/loss-bound",
    role="step",
    given=with_points(SMALL, "u", "v"),
    effort=0.3,
    controls=[
        control("Δ₀ without the 1", most=lambda S: S.reach),
        control("the norm is at most r", radius=lambda S: S.r),
        shrunk(0.91, only="norm"),
    ],
    conditions=[*SETTING, "The proof's O(1 + Δ₀) is read with constant 1, as it is then used."],
)
def loss_bound(
    sample: LogisticSample,
    u: Vector,
    v: Vector,
    *,
    most: Any = lambda S: 1 + S.reach,
    radius: Any = lambda S: S.r + sqrt(S.rR / S.least_eigenvalue),
) -> Conclusion:
    """On H_A, ‖θ‖ ≤ r + √(rR/λ_min(A)) and every loss is at most 1 + Δ₀."""
    S = setting_of(sample)
    theta = S.in_enlarged_class(u, v)
    return {
        "norm": at_most(theta @ theta, radius(S) ** 2, informative=False),
        "loss": at_most(loss(S.signed @ theta), most(S)),
    }


@claim(
    "mlsa/lemma-7.3/loss-below-gap",
    role="reading",
    given=with_points(samples(digits=(0, 1)), "u", "v"),
    expect="refuted",
    conditions=SETTING,
)
def loss_below_gap(sample: LogisticSample, u: Vector, v: Vector) -> Conclusion:
    """The loss -log σ(y_i x_i'θ) of every θ in H_A is at most Δ₀ = rR + R √(rR/λ_min(A)), so that Lemma D.1
    applies with that Δ.

    Lemma 7.3 is stated with Δ₀ in Section 7, and proved with 1 + Δ₀ in Appendix G. The paper does not assert
    this bound, but its proof would need it to reach the statement's Δ, and it fails: at θ = 0 the loss is
    log 2, however small Δ₀ is. The inclusions between level sets survive with Δ₀, because they need only the
    range of a point's loss, which is at most Δ₀.

    In a counterexample, θ is ru + √(rR) A^(-1/2) v.
    """
    return loss_bound(sample, u, v, most=lambda S: S.reach)


@claim(
    "mlsa/lemma-7.3/sandwich",
    repairs="mlsa/lemma-7.3/loss-below-gap",
    given=with_points(SMALL, "u", "v"),
    effort=0.6,
    controls=[shrunk(0.91), control("Δ = rR", gap=lambda S: S.rR)],
    conditions=SETTING,
    latex=r"\mathcal{H}_{t-\Delta_0} \subseteq \mathcal{H}_{t,i} \subseteq \mathcal{H}_{t+\Delta_0}",
)
def sandwich(sample: LogisticSample, u: Vector, v: Vector, *, gap: Any = lambda S: S.reach) -> Conclusion:
    """With Δ₀ = rR + R √(rR/λ_min(A)), the level sets (3) obey H_{t-Δ₀} ⊆ H_{t,i} ⊆ H_{t+Δ₀} for all t and i:
    leaving out i moves an excess risk by at most Δ₀.

    So the "1 +" that the statement's Δ lacks is harmless. What matters is the range of a point's loss, and
    ℓ(-z) - ℓ(z) = z ≤ Δ₀. Lemma D.1 does not cover these sets as it stands, because they lie in H_A while
    their baseline is the optimum over H. This claim takes them as (3) defines them.
    """
    S = setting_of(sample)
    moved = loss(S.signed @ S.in_enlarged_class(u, v)) - (S.best - S.best_without())
    return at_most(abs(moved), gap(S), error=S.rounding * (10 + S.best))


finding(
    "Lemma 7.3 is stated with one Δ, and proved with a Δ that is larger by 1",
    severity="slip",
    shown_by=[loss_below_gap],
    affects=["mlsa/lemma-7.3", "mlsa/corollary-7.1"],
    repair='Add the "1 +" to the statement, as Corollary 7.1 does. The smaller Δ would do too, since only '
    "the range of a point's loss matters.",
)


NULL_LEVELS = {"sample": samples(digits=(0, 2))}


@claim(
    "mlsa/lemma-7.3/first-ratio",
    role="reading",
    given=NULL_LEVELS,
    expect="refuted",
    conditions=[*SETTING, "Attacked for d = 1."],
    latex=r"0 < \mu_B(\mathcal{H}_0)",
)
def first_ratio(sample: LogisticSample) -> Conclusion:
    """μ_B(H_0) > 0, so that the growth ratio μ_B(H_{t+Δ})/μ_B(H_{t-Δ}) is defined at the first level, t = Δ.

    The paper does not assert this, but the proof of Lemma 7.3 in Appendix G writes the ratio for every level
    of the grid. When θ* is inside H, the set H_0 is that single point and has no volume. The proof survives
    as it is, because its set of bad levels is defined without a division and holds this level. It would be
    enough to say that a level with μ_B(H_{t-Δ}) = 0 counts as bad.
    """
    S = setting_of(sample)
    # An error bar cannot tell a small volume from none. Only balls can, and they need d = 1.
    assume(S.d == 1)
    (volume,), (error,) = S.volumes([0])
    return less_than(0, volume - 2 * error)


@claim(
    "mlsa/lemma-7.3/first-ratio/repaired",
    repairs="mlsa/lemma-7.3/first-ratio",
    given=NULL_LEVELS,
    effort=0.2,
    controls=[control("θ* may be interior", interior=True)],
    conditions=[*SETTING, "Attacked for d = 1."],
)
def first_ratio_at_boundary(sample: LogisticSample, *, interior: bool = False) -> Conclusion:
    """μ_B(H_0) > 0 if ∇L_S(θ*) ≠ 0."""
    assume(interior or any(setting_of(sample).slope_at_optimum))
    return first_ratio(sample)


finding(
    "The growth ratio in Lemma 7.3 can have a zero denominator at the first level",
    severity="remark",
    shown_by=[first_ratio],
    repair="Say that such a level counts as bad, as it already does in the proof.",
)


@claim(
    "mlsa/lemma-7.3/bad-levels",
    role="step",
    given=ON_A_LINE,
    effort=0.25,
    controls=[shrunk(0.22)],
    conditions=[*SETTING, GRID, NULL_IS_BAD, "The grid is the longer one of Corollary 7.1."],
)
def announced_count(sample: LogisticSample) -> Conclusion:
    """With Δ = 1 + Δ₀, at most 4 d log(8 ∨ nrR) levels are bad.

    The proof announces this count, and then derives the weaker one with 2nrR.
    """
    S = setting_of(sample)
    allowed = 4 * S.d * log(maximum(8, S.n * S.rR))
    return few_bad_levels(S, 1 + S.reach, bounds.corollary_7_1_levels(S.d, S.n, S.r, S.R), allowed)


def volume_sequences() -> Iterator[dict[str, Any]]:
    return ({"volumes": volumes} for volumes in combinations_with_replacement((1, 2, 3, 5, 7, 15), 6))


SEQUENCES = "Entry k of `volumes` stands for μ_B(H_{kΔ}), up to a common factor."


def doubled(volumes: tuple[int, ...], base: Any = 2) -> tuple[Any, Any]:
    """2^(ℓ-1) μ_B(H_{t_1+Δ}) and μ_B(H_{t_{2ℓ-1}+Δ}), for ℓ = 1, ..., ⌈s/2⌉."""
    assume(all(0 <= lower <= upper for lower, upper in pairwise(volumes)))
    above = [upper for lower, upper in zip(volumes, volumes[2:], strict=False) if upper > 2 * lower][::2]
    assume(above)
    return [base**k * above[0] for k in range(len(above))], above


@enumerated(
    "mlsa/lemma-7.3/doubling", role="step", cases=volume_sequences, expect="refuted", conditions=[SEQUENCES]
)
def doubling(volumes: tuple[int, ...]) -> Conclusion:
    """Let t_1 < ... < t_s be the levels with μ_B(H_{t+Δ}) > 2 μ_B(H_{t-Δ}). Then
    μ_B(H_{t_{2ℓ-1}+Δ}) > 2^(ℓ-1) μ_B(H_{t_1+Δ}) for ℓ = 1, ..., ⌈s/2⌉.

    In this display of the proof of Lemma 7.3 in Appendix G, both sides are the same number at ℓ = 1. With ≥
    in place of >, here and in the two strict inequalities that follow from it, the count of bad levels
    survives.

    In a counterexample, `volumes` lists μ_B(H_0), μ_B(H_Δ), ..., up to a common factor.
    """
    return less_than(*doubled(volumes))


@enumerated(
    "mlsa/lemma-7.3/doubling/repaired",
    repairs="mlsa/lemma-7.3/doubling",
    cases=volume_sequences,
    controls=[control("base 2.2", base=Fraction(11, 5))],
    conditions=[SEQUENCES],
)
def weak_doubling(volumes: tuple[int, ...], *, base: Any = 2) -> Conclusion:
    """μ_B(H_{t_{2ℓ-1}+Δ}) ≥ 2^(ℓ-1) μ_B(H_{t_1+Δ}) for ℓ = 1, ..., ⌈s/2⌉, which is all the proof needs."""
    lhs, rhs = doubled(volumes, base)
    return at_most(lhs, rhs, informative=len(rhs) > 1)


finding(
    "A strict inequality in the proof of Lemma 7.3 is an equality in its first case",
    severity="slip",
    shown_by=[doubling],
    repair="Write ≥ for >. The count of bad levels is unchanged.",
)

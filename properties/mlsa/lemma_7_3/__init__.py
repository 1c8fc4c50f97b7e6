"""Lemma 7.3: three quarters of the levels of a grid meet the growth condition with C_g = 2.

Δ₀ = rR + R √(rR/λ_min(A)) is the Δ of the lemma's statement. Its proof, and Corollary 7.1, use 1 + Δ₀.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume

from verify import Conclusion, Relation, at_most, ceil, claim, control, floor, number, shrunk, statement
from verify import mlsa_bounds as bounds

from ..support.logistic_cases import LogisticSample, on_the_axes, samples
from ..support.logistic_setting import GRID, SETTING, LogisticSetting, setting_of

statement(
    "mlsa/lemma-7.3",
    name="Grid growth for logistic loss",
    title="Under μ_B, 3/4 of the levels Δ, ..., 16 Δ d log(2nrR) at most double",
    files=["proof.py", "constants.py", "volumes.py"],
)


NULL_IS_BAD = "A level with μ_B(H_{t-Δ}) = 0 has no growth ratio, and counts as bad."
GROWTH_ONLY = (
    "Only the growth ratio is counted here. The inclusions hold at every level, as a claim of their own."
)
BAD_SHARE = 1 - bounds.GOOD_SHARE
REPAIRED_PROOF = [
    "mlsa/lemma-7.2",
    "mlsa/lemma-7.3/sandwich",
    *(f"mlsa/lemma-7.3/{step}/repaired" for step in ("doubling", "count", "good-share")),
]

FEW_POINTS = samples(digits=(0, 1), margins=(-0.3, 0.1), over_n=True)
# Bad levels are densest where the grid is shortest.
ON_A_LINE = {"sample": samples() | on_the_axes((8, 40))}


def bad_levels(S: LogisticSetting, gap: Any, size: int) -> Any:
    """Which of Δ, ..., size · Δ have μ_B(H_{t+Δ}) > 2 μ_B(H_{t-Δ}): one row for certain, one possibly."""
    volume, error = S.volumes(gap * number(np.arange(size + 2)))
    excess, doubt = volume[2:] - bounds.GROWTH * volume[:-2], error[2:] + bounds.GROWTH * error[:-2]
    return np.array([excess > doubt, excess > -doubt], dtype=bool)


def at_most_so_many(levels: Any, allowed: Any) -> Relation:
    certain, possible = levels.sum(axis=1).tolist()
    middle, doubt = Fraction(certain + possible, 2), Fraction(possible - certain, 2)
    return at_most(number(middle), allowed, error=doubt, informative=certain > 0)


def few_bad_levels(S: LogisticSetting, gap: Any, length: Any, allowed: Any = None) -> Relation:
    size = floor(length)
    assume(size >= 1)
    return at_most_so_many(bad_levels(S, gap, size), BAD_SHARE * size if allowed is None else allowed)


@claim(
    "mlsa/lemma-7.3",
    given={"sample": samples() | samples(digits=(0, 3), margins=(-0.3, 3), over_n=True)},
    expect="refuted",
    conditions=[*SETTING, GRID, NULL_IS_BAD, "The grid is not empty.", "Δ = Δ₀, as in the statement."],
    uses=[
        "mlsa/lemma-d.1",
        "mlsa/lemma-7.2",
        *(f"mlsa/lemma-7.3/{step}" for step in ("loss-bound", "doubling", "count", "plus-two", "good-share")),
    ],
    latex=r"\#\{t \in \mathcal{T}: \mu_B(\mathcal{H}_{t+\Delta}) > 2\mu_B(\mathcal{H}_{t-\Delta})\}"
    r" \le |\mathcal{T}|/4",
)
def lemma_7_3(sample: LogisticSample) -> Conclusion:
    """With Δ = rR + R √(rR/λ_min(A)), at least three quarters of the levels t = Δ, 2Δ, ..., 16 Δ d log(2nrR)
    meet the growth condition μ_B(H_{t+Δ}) ≤ 2 μ_B(H_{t-Δ}).

    This is Lemma 7.3, in Section 7. Its proof in Appendix G bounds the number of bad levels by
    4 d log(8 ∨ 2nrR), but the lemma's grid lacks the "8 ∨". When 2nrR is a little above 1, the grid has so
    few levels that one bad level is too many; when 2nrR ≤ 1 it has none. The bound of Corollary 7.1 survives,
    because that corollary's own grid has the "8 ∨".

    For example, take n = d = 1, x = y = R = 1 and r = 3/5. The grid has two levels, or three if rounded up.
    H_0 is [3/5, Δ] and H_{2Δ} is [-Δ, Δ], so the first level grows by a factor 3.55. A counterexample
    compares the number of bad levels with a quarter of the grid.
    """
    S = setting_of(sample)
    return few_bad_levels(S, S.reach, bounds.lemma_7_3_levels(S.d, S.n, S.r, S.R))


@claim(
    "mlsa/lemma-7.3/repaired",
    repairs="mlsa/lemma-7.3",
    given={"sample": samples() | FEW_POINTS},
    effort=0.7,
    controls=[
        shrunk(0.12),  # one bad level of 33, the most known for Δ₀; with 1 + Δ₀ there can be two
        control("the printed grid", levels=bounds.lemma_7_3_levels, given={"sample": FEW_POINTS}),
    ],
    conditions=[*SETTING, GRID, NULL_IS_BAD, GROWTH_ONLY, "Attacked for d = 1."],
    uses=REPAIRED_PROOF,
)
def repaired(sample: LogisticSample, *, levels: Any = bounds.corollary_7_1_levels) -> Conclusion:
    """With Δ = rR + R √(rR/λ_min(A)), at least three quarters of the levels t = Δ, 2Δ, ...,
    16 Δ d log(8 ∨ 2nrR) have μ_B(H_{t+Δ}) ≤ 2 μ_B(H_{t-Δ}).

    This is the number of levels that Corollary 7.1 uses. The lemma's own Δ can stay.
    """
    S = setting_of(sample)
    return few_bad_levels(S, S.reach, levels(S.d, S.n, S.r, S.R))


@claim(
    "mlsa/lemma-7.3/repaired/higher-dimensions",
    repairs="mlsa/lemma-7.3",
    given={"sample": samples((2, 2, 3, 4), digits=(0, 4)) | on_the_axes((3, 8), (3, 8))},
    effort=0.3,
    controls=[shrunk(0.11)],
    conditions=[*SETTING, GRID, NULL_IS_BAD, GROWTH_ONLY, "Δ = Δ₀."],
)
def higher_dimensions(sample: LogisticSample) -> Conclusion:
    """The repaired Lemma 7.3 for d = 2 by quadrature, and for d = 3 and 4 by sampling."""
    return repaired(sample)


def every_reading(S: LogisticSetting, length: Any) -> dict[str, Relation]:
    """The lemma's inequality for both values of Δ, with the number of levels rounded either way."""
    assume(length >= 1)
    found = {}
    for name, gap in ("Δ₀", S.reach), ("1 + Δ₀", 1 + S.reach):
        levels = bad_levels(S, gap, ceil(length))
        for size in floor(length), ceil(length):
            found[f"{name}, {size} levels"] = at_most_so_many(levels[:, :size], BAD_SHARE * size)
    return found


@claim(
    "mlsa/lemma-7.3/any-reading",
    role="reading",
    given={"sample": FEW_POINTS},
    expect="refuted",
    conditions=[*SETTING, "The search keeps to short grids, where mlsa/lemma-7.3 was found to fail."],
)
def any_reading(sample: LogisticSample) -> Conclusion:
    """Lemma 7.3 holds in at least one of four readings: with Δ = rR + R √(rR/λ_min(A)) as in its statement or
    with 1 more as in its proof, and with its 16 d log(2nrR) levels rounded down or up. Samples with
    μ_B(H_0) = 0 are set aside.

    This is the same failure as that of the lemma as printed in Section 7, and needs no further change. One
    sample has more than a quarter of its levels bad in all four readings, so the failure rests on none of
    these choices. The bound of Corollary 7.1 survives.
    """
    S = setting_of(sample)
    (volume,), (error,) = S.volumes([0])
    assume(volume > error)
    readings = every_reading(S, bounds.lemma_7_3_levels(S.d, S.n, S.r, S.R)).values()
    return min(readings, key=lambda reading: (reading.lhs - reading.error) / reading.rhs)


@claim(
    "mlsa/lemma-7.3/any-reading/repaired",
    repairs="mlsa/lemma-7.3/any-reading",
    given=ON_A_LINE,
    effort=0.3,
    controls=[shrunk(0.22)],
    conditions=[*SETTING, NULL_IS_BAD, GROWTH_ONLY, "Attacked for d = 1."],
    uses=REPAIRED_PROOF,
)
def every_reading_repaired(sample: LogisticSample) -> Conclusion:
    """With 16 d log(8 ∨ 2nrR) levels, rounded down or up, Lemma 7.3 holds for the Δ of its statement and for
    that of its proof.
    """
    S = setting_of(sample)
    return every_reading(S, bounds.corollary_7_1_levels(S.d, S.n, S.r, S.R))

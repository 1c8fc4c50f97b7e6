"""The proof of Theorem 3.1, in Appendix C."""

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, equal, number, ratio, shrunk
from verify import mlsa_bounds as bounds
from verify.reference import mlsa
from verify.symbolic import assuming, integers, reals, symbolic_claim

from ..support.arithmetic import COUNT, POSITIVE, RISK
from ..support.finite_cases import medians
from ..support.finite_sample import FiniteSample
from ..support.growth import least_growth
from . import MEANS, growth_parameters

SHARE = reals(above=Fraction(1, 2), high=1, name="ρ")
TERMS = {"best": RISK, "t_max": reals(0), "gap": POSITIVE, "growth": reals(1)}


def _minimisers(levels: list[int]) -> list[Any]:
    """The medians of Section 2, among the multiples of 1/2 from below the values to above them."""
    candidates = [Fraction(k, 2) for k in range(2 * min(levels) - 2, 2 * max(levels) + 3)]
    costs = [sum(abs(level - y) for level in levels) for y in candidates]
    return [y for y, cost in zip(candidates, costs, strict=True) if cost == min(costs)]


@claim(
    "mlsa/theorem-3.1/median-halves",
    given={"levels": st.lists(st.integers(0, 6), min_size=1, max_size=9)},
    role="step",
    controls=[
        shrunk(0.99, only="at or below"),
        shrunk(0.99, only="at or above"),
        control("the mean in place of the median", centres=lambda levels: [ratio(sum(levels), len(levels))]),
    ],
    conditions=["Reading: a value that equals the median counts on both sides."],
    latex=r"|\mathcal T|/2\le|\{t:\hat y_{t,i}\le\hat y_i\}|,"
    r"\quad|\mathcal T|/2\le|\{t:\hat y_{t,i}\ge\hat y_i\}|",
)
def median_halves(levels: list[int], *, centres: Any = _minimisers) -> Conclusion:
    """Every minimiser of Σ_t |ŷ_t - y| has at least half of the values on each side of it."""
    half, differ = ratio(len(levels), 2), len(set(levels)) > 1
    below = [sum(level <= y for level in levels) for y in centres(levels)]
    above = [sum(level >= y for level in levels) for y in centres(levels)]
    return {
        "at or below": at_most(half, below, informative=differ),
        "at or above": at_most(half, above, informative=differ),
    }


@claim(
    "mlsa/theorem-3.1/half-the-levels",
    given={
        "levels": st.lists(st.integers(1, 8).map(lambda k: k / 8), min_size=1, max_size=8),
        "label": st.integers(0, 8).map(lambda k: k / 8),
        "loss": st.sampled_from(["absolute", "square", "log"]),
        "median": medians,
    },
    role="step",
    effort=0.3,
    controls=[shrunk(0.99), control("the mean in place of the median", mean=True)],
    conditions=["Reading: the halves lie on either side of the median, which the proof calls ŷ_{t,i}."],
    uses=["mlsa/theorem-3.1/median-halves"],
    latex=r"|\mathcal T|/2\le|\{t:\ell(\hat y_{t,i},y_i)\ge\ell(\hat y_i,y_i)\}|",
)
def half_the_levels(levels: list[Any], label: Any, loss: str, median: str, *, mean: bool = False) -> Relation:
    """For a monotone loss, at least half of the levels lose at least as much as their median does."""
    assume(loss != "zero_one" and np.ndim(label) == 0 and np.ndim(levels) == 1)
    values, y = np.array(levels), None if loss == "log" else label
    centre = values.mean() if mean else mlsa.median_of_levels(values, median)
    *each, central = mlsa.losses(np.append(values, centre), y, loss=loss)
    as_bad = sum(bool(lost >= central) for lost in each)
    return at_most(len(levels), 2 * as_bad, informative=len(set(levels)) > 1)


@symbolic_claim(
    "mlsa/theorem-3.1/levels-left",
    given={"K": integers(1), "s": COUNT, "rho": SHARE},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"(\rho-\tfrac12)|\mathcal T|\le|\mathcal T|/2-|B|",
)
def levels_left(K: Any, s: Any, rho: Any) -> Relation:
    """If a share ρ of the K levels is good and s are bad, then K/2 - s ≥ (ρ - 1/2) K."""
    assuming(K - s >= rho * K)
    return at_most((rho - ratio(1, 2)) * K, K / 2 - s)


@symbolic_claim(
    "mlsa/theorem-3.1/sum-over-levels",
    given={"K": integers(1), "good": COUNT, "t": reals(0), **TERMS},
    role="step",
    controls=[shrunk(0.99), control("a negative least risk", given={"best": reals()})],
    latex=r"|G|\,C_g(L^*+t+\Delta)\le|\mathcal T|\,C_g(L^*+t_{\max}+\Delta)",
)
def sum_over_levels(K: Any, good: Any, t: Any, best: Any, t_max: Any, gap: Any, growth: Any) -> Relation:
    """At most K good levels, each within Proposition 3.1's bound, lose at most K C_g (L* + t_max + Δ).

    Rounding the number of good levels up to K costs a factor ρ, which mlsa/theorem-3.1/factor-rho recovers.
    """
    assuming(good <= K, t <= t_max)
    each, largest = (bounds.proposition_3_1(best, level, gap, growth) for level in (t, t_max))
    return at_most(good * each, K * largest)


@claim(
    "mlsa/theorem-3.1/good-levels",
    given=MEANS,
    role="step",
    controls=[shrunk(0.91)],
    latex=r"(\rho-\tfrac12)|\mathcal T|\sum_i\epsilon_i\le\sum_i\sum_{t\in G}\ell(\hat y_{t,i},y_i)"
    r"\le|\mathcal T|C_g(\min_h L_S(h)+t_{\max}+\Delta)",
)
def good_levels(sample: FiniteSample, grid: list[Any], gap: Any, median: str) -> Conclusion:
    """The total loss over the good levels lies between the two bounds that the proof compares."""
    assume(sample.loss in ("absolute", "square"))
    growth, _ = growth_parameters(sample, grid, gap)[0]
    good = [bool(sizes and ratio(*sizes) <= growth) for sizes in least_growth(sample, grid, gap)]
    levels = sample.level_predictions(grid)
    middle = sample.error(levels[good]).sum()
    lower = (sum(good) - number(len(grid)) / 2) * sample.error(mlsa.median_of_levels(levels, median))
    upper = len(grid) * bounds.proposition_3_1(sample.best, max(grid) * sample.M, gap * sample.M, growth)
    matter = sample.level_sets_matter(levels)
    return {
        "lower": at_most(lower, middle, informative=matter),
        "upper": at_most(middle, upper, informative=matter),
    }


@symbolic_claim(
    "mlsa/theorem-3.1/constant",
    given={"K": integers(1), "rho": SHARE, **TERMS},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/theorem-3.1/levels-left", "mlsa/theorem-3.1/sum-over-levels"],
    latex=r"\frac{|\mathcal T|\,C_g}{(\rho-1/2)|\mathcal T|}=\frac{2C_g}{2\rho-1}",
)
def constant(K: Any, rho: Any, best: Any, t_max: Any, gap: Any, growth: Any) -> Relation:
    """Dividing the proof's upper bound by (ρ - 1/2) K gives the printed 2 C_g/(2ρ - 1) (L* + t_max + Δ)."""
    derived = K * bounds.proposition_3_1(best, t_max, gap, growth) / ((rho - ratio(1, 2)) * K)
    return equal(derived, bounds.theorem_3_1(best, t_max, gap, growth, rho))

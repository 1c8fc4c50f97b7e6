"""Theorem 3.1: the median over a grid on which most levels are good."""

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, claim, control, number, ratio, shrunk
from verify.reference import mlsa

from . import bounds
from .cases import convex_losses, medians, on_any_grid
from .density_cases import densities_on_any_grid
from .growth import least_growth
from .oracle import IGNORES_LABELS, MEDIAN_READING
from .proposition_3_1 import CONDITIONS, NOT_NEGATIVE
from .sample import Sample

LATEX = r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac{%sC_g}{(2\rho-1)n}\bigl(\min_h L_S(h)+t_{\max}+\Delta\bigr)"
MEANS, VOTES = on_any_grid(convex_losses), on_any_grid(st.just("zero_one"))


def growth_parameters(sample: Sample, grid: list[Any], gap: Any) -> list[tuple[Any, Any]]:
    """Every least pair (C_g, ρ) with which Assumption 3.3 holds. There must be one."""
    sample.assume_bounded()
    assume(grid and list(grid) == sorted(set(grid)))
    growths = sorted(ratio(*sizes) for sizes in least_growth(sample, grid, gap) if sizes)
    pairs = [(C, ratio(good, len(grid))) for good, C in enumerate(growths, 1) if 2 * good > len(grid)]
    assume(pairs)
    return pairs


def conclusion(
    sample: Sample, grid: list[Any], gap: Any, median: str, bound: Callable[..., Any], blind: bool = False
) -> Relation:
    """`bound` takes the arguments of `bounds.theorem_3_1`, and is tried at its best C_g and ρ."""
    pairs = growth_parameters(sample, grid, gap)
    least = min(bound(sample.best, max(grid) * sample.M, gap * sample.M, *pair) for pair in pairs)
    predictions = sample.whole_class if blind else sample.predict(grid, median)
    informative = least < sample.trivial and (blind or sample.level_sets_matter(predictions))
    return at_most(sample.error(predictions), least, informative=informative)


@claim(
    "mlsa/theorem-3.1",
    given=MEANS,
    effort=4,
    controls=[shrunk(0.9), IGNORES_LABELS],
    conditions=[*CONDITIONS, MEDIAN_READING],
    uses=["mlsa/proposition-3.1", "mlsa/theorem-3.1/half-the-levels", "mlsa/theorem-3.1/good-levels"],
    latex=LATEX % "2",
)
def theorem(sample: Sample, grid: list[Any], gap: Any, median: str, *, blind: bool = False) -> Relation:
    """Under Assumptions 3.1 and 3.3 and for a loss that is monotone in distance, MLSA loses at most
    2 C_g/(2ρ - 1) times (L* + t_max + Δ) in all, where L* is the least empirical risk.
    """
    assume(sample.loss in ("absolute", "square"))
    return conclusion(sample, grid, gap, median, bounds.theorem_3_1, blind)


@claim(
    "mlsa/theorem-3.1/log-loss",
    given=densities_on_any_grid(),
    effort=2.5,
    controls=[shrunk(0.6), IGNORES_LABELS],
    conditions=[
        NOT_NEGATIVE,
        "Tried with the counting measure, and the mean of mass functions.",
        MEDIAN_READING,
    ],
    uses=["mlsa/proposition-3.1", "mlsa/theorem-3.1/half-the-levels"],
    latex=LATEX % "2",
)
def for_log_loss(sample: Sample, grid: list[Any], gap: Any, median: str, *, blind: bool = False) -> Relation:
    """Theorem 3.1 holds in its other case, a loss that is monotone in the prediction: here, the log loss."""
    sample.assume_mass_functions()
    return conclusion(sample, grid, gap, median, bounds.theorem_3_1, blind)


@claim(
    "mlsa/theorem-3.1/half-the-levels",
    given={
        "levels": st.lists(st.integers(1, 8).map(lambda k: k / 8), min_size=1, max_size=8),
        "label": st.integers(0, 8).map(lambda k: k / 8),
        "loss": st.sampled_from(["absolute", "square", "log"]),
        "median": medians,
    },
    role="step",
    controls=[shrunk(0.99), control("the mean in place of the median", mean=True)],
    conditions=["Reading: the halves lie on either side of the median, which the proof calls ŷ_{t,i}."],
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


@claim(
    "mlsa/theorem-3.1/good-levels",
    given=MEANS,
    role="step",
    controls=[shrunk(0.9)],
    latex=r"(\rho-\tfrac12)|\mathcal T|\sum_i\epsilon_i\le\sum_i\sum_{t\in G}\ell(\hat y_{t,i},y_i)"
    r"\le|\mathcal T|C_g(\min_h L_S(h)+t_{\max}+\Delta)",
)
def good_levels(sample: Sample, grid: list[Any], gap: Any, median: str) -> Conclusion:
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


@claim(
    "mlsa/theorem-3.1/majority-vote",
    given=VOTES,
    effort=2,
    role="reading",
    expect="refuted",
    uses=["mlsa/proposition-3.1/majority-vote"],
    latex=LATEX % "2",
)
def for_the_vote(sample: Sample, grid: list[Any], gap: Any, median: str, *, factor: int = 1) -> Relation:
    """The conclusion of Theorem 3.1 holds for the majority vote under the 0-1 loss: given Assumption 3.3,
    MLSA makes at most 2 C_g/(2ρ - 1) times (L* + t_max + Δ) errors, where L* is the least empirical risk.

    The proof of Corollary 4.1 in Appendix D applies the theorem in this form. The theorem itself stands: the
    vote does not meet its Assumption 3.1. The vote can lose a factor 2 at each level, and the median another,
    so with C_g = ρ = 1 the error approaches 4 L* where the bound approaches 2 L*.

    For example, let 37 labels be 0. One hypothesis is wrong on 13 points. The other 24 points form three
    blocks of 8, and three more hypotheses are each wrong on a different pair of blocks. On the grid {1, 4},
    with Δ = C_g = ρ = 1 and the upper of the two medians that Section 2 allows, all 37 predictions are wrong
    and the bound is 36.
    """
    assume(sample.loss == "zero_one")
    return conclusion(sample, grid, gap, median, lambda *terms: factor * bounds.theorem_3_1(*terms))


@claim(
    "mlsa/theorem-3.1/majority-vote/repaired",
    given=VOTES,
    effort=3.5,
    repairs="mlsa/theorem-3.1/majority-vote",
    controls=[shrunk(0.6), control("no factor 2", factor=1)],
    uses=["mlsa/proposition-3.1/majority-vote/repaired"],
    latex=LATEX % "4",
)
def for_the_vote_repaired(
    sample: Sample, grid: list[Any], gap: Any, median: str, *, factor: int = 2
) -> Relation:
    """Under Assumption 3.3, MLSA with the majority vote makes at most 4 C_g/(2ρ - 1) times (L* + t_max + Δ)
    errors, which is twice the printed bound.
    """
    return for_the_vote(sample, grid, gap, median, factor=factor)

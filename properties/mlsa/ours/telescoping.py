"""A telescoping bound, which restores Corollary 4.1 for the majority vote with the constants 6 and 162."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Relation, at_most, ceil, claim, control, floor, log, number, shrunk

from .. import bounds, corollary_4_1
from ..cases import bounded, convex_losses, medians, middle_level
from ..growth import neighbours
from ..oracle import FAMILY_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality
from ..patterns import Pattern, ladders, tiers
from ..sample import Sample
from .formulas import NOT_IN_THE_PAPER, VOTE_FACTOR, doublings, telescoping, vote_bound

STEPS = [
    "mlsa/theorem-3.1/half-the-levels",
    "mlsa/telescoping-bound/product",
    "mlsa/telescoping-bound/arithmetic",
]
LATEX = r"n\,\mathrm{LOO}_S(\{\hat y_i\})\le%s\Bigl(1+\frac b{K-2b}\Bigr)\bigl(L^*+(K+1)\Delta\bigr)"


def on_whole_grids(losses: st.SearchStrategy[str], copy_bits: int, widest: int) -> st.SearchStrategy[Any]:
    def with_levels(levels: int) -> st.SearchStrategy[dict[str, Any]]:
        def middle(_: Pattern) -> int:
            return middle_level(levels)

        sample = bounded(losses, tiers(middle, copy_bits, widest))
        return st.fixed_dictionaries({"sample": sample, "levels": st.just(levels), "median": medians})

    return st.one_of([with_levels(2**k + odd) for k in (4, 6, 8, 9) for odd in (0, 1)])


def _inequality(sample: Sample, levels: int, median: str, kappa: int, blind: bool) -> Relation:
    sample.assume_bounded()
    assume((sample.copies >= 1).all() and levels == floor(levels))
    b = doublings(sample.size)
    assume(levels > 2 * b)
    return oracle_inequality(
        sample, levels, median, telescoping(sample.best, levels, sample.M, b, kappa), blind
    )


@claim(
    "mlsa/telescoping-bound",
    given=on_whole_grids(convex_losses, copy_bits=12, widest=2),
    effort=2,
    role="ours",
    controls=[shrunk(0.7), IGNORES_LABELS],
    conditions=[NOT_IN_THE_PAPER, "Square and absolute loss are tried.", MEDIAN_READING, FAMILY_READING],
    uses=["mlsa/lemma-d.1", "mlsa/proposition-3.1", *STEPS],
    latex=LATEX % "2",
)
def for_means(sample: Sample, levels: int, median: str, *, blind: bool = False) -> Relation:
    """For a finite class, a monotone convex loss in [0, Δ] and b = 2 log₂|H| < K/2, MLSA with the mean and
    the grid Δ, ..., KΔ loses at most 2 (1 + b/(K - 2b)) (L* + (K + 1) Δ) in all.

    Let r_t be the growth ratio of level t. The product of the r_t telescopes to at most |H|², so their binary
    logarithms sum to at most b. Each of the s bad levels takes more than 1 of that sum, so s ≤ b. On a good
    level r_t ≤ 1 + log₂ r_t, so the good ratios sum to at most (K - s) + (b - s). By Proposition 3.1, level t
    loses at most r_t (L* + (K + 1) Δ). At each point, at least K/2 - s good levels lose as much as the median
    does. Dividing, and using s ≤ b, gives the bound.
    """
    assume(sample.loss in ("absolute", "square"))
    return _inequality(sample, levels, median, 1, blind)


@claim(
    "mlsa/telescoping-bound/majority-vote",
    given=on_whole_grids(st.just("zero_one"), copy_bits=6, widest=6),
    effort=2.5,
    role="ours",
    controls=[shrunk(0.6), control("no factor 2 for the vote", kappa=1)],
    conditions=[NOT_IN_THE_PAPER, MEDIAN_READING, FAMILY_READING],
    uses=["mlsa/lemma-d.1", "mlsa/proposition-3.1/majority-vote/repaired", *STEPS],
    latex=LATEX % "4",
)
def for_the_vote(sample: Sample, levels: int, median: str, *, kappa: int = VOTE_FACTOR) -> Relation:
    """With the majority vote and the 0-1 loss, the telescoping bound holds with a further factor 2."""
    assume(sample.loss == "zero_one")
    return _inequality(sample, levels, median, kappa, blind=False)


@claim(
    "mlsa/telescoping-bound/product",
    given={"sample": bounded(convex_losses, ladders(), count_bits=1), "levels": st.integers(1, 80)},
    role="ours",
    controls=[shrunk(0.95)],
    conditions=[NOT_IN_THE_PAPER, FAMILY_READING],
    latex=r"\sum_{k=1}^K\log_2\frac{\mu(\mathcal H_{(k+1)\Delta})}{\mu(\mathcal H_{(k-1)\Delta})}"
    r"\le2\log_2|\mathcal H|",
)
def product(sample: Sample, levels: int) -> Relation:
    """On the grid Δ, ..., KΔ, the binary logarithms of the growth ratios sum to at most b = 2 log₂|H|."""
    sample.assume_bounded()
    assume((sample.copies >= 1).all() and levels >= 1)
    inner, outer = (number(sample.measure(sets)) for sets in neighbours(sample, range(1, levels + 1)))
    total = np.sum(log(outer / inner)) / log(2)
    return at_most(total, doublings(sample.size), informative=total > 0)


@claim(
    "mlsa/telescoping-bound/corollary-4.1",
    given=st.builds(lambda case, up: {**case, "rounded_up": up}, corollary_4_1.CASES, st.booleans()),
    effort=3,
    role="ours",
    controls=[shrunk(0.4), IGNORES_LABELS],
    conditions=[NOT_IN_THE_PAPER, "The vote is among the distinct patterns on the sample.", MEDIAN_READING],
    uses=["mlsa/telescoping-bound/majority-vote", "mlsa/telescoping-bound/constants-6-and-162"],
    latex=r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac6n\min_h L_S(h)+\frac{162}n d\log n",
)
def for_vc_classes(sample: Sample, d: int, median: str, rounded_up: bool, *, blind: bool = False) -> Relation:
    """For VC dimension d and n ≥ 2, MLSA with the majority vote and the grid 1, ..., 24 d log n, rounded down
    or up, makes at most 6 L* + 162 d log n errors.

    This is below the 8 L* + 200 d log n of Corollary 4.1. So that corollary survives, although its printed
    proof applies Theorem 3.1 to a rule that does not meet Assumption 3.1. The arithmetic of this route is
    proved. The counting argument of mlsa/telescoping-bound is written out and attacked, not machine-proved.
    """
    sample.assume_vc_dimension(d)
    sample.assume_bounded()
    assume((sample.copies == 1).all())
    levels = (ceil if rounded_up else floor)(bounds.vc_levels(d, sample.n))
    return oracle_inequality(sample, levels, median, vote_bound(sample.best, d, sample.n), blind)

"""A telescoping bound, which restores Corollary 4.1 for the majority vote with the constants 6 and 162."""

from typing import Any

import numpy as np
from hypothesis import assume
from hypothesis import strategies as st

from verify import Conclusion, Relation, at_most, ceil, claim, control, floor, log, number, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.symbolic import assuming, integers, reals, symbolic_claim

from . import corollary_4_1
from .support.arithmetic import COUNT, POSITIVE, RISK, VC
from .support.finite_cases import CONVEX, ZERO_ONE, Cases, bounded, contested, either, medians, middle_level
from .support.finite_sample import FiniteSample
from .support.growth import neighbours
from .support.oracle import FAMILY_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality
from .support.our_formulas import NOT_IN_THE_PAPER, VOTE_FACTOR, doublings, telescoping, vote_bound
from .support.patterns import ladders

statement(
    "mlsa/telescoping-bound",
    name="Telescoping bound (ours)",
    title="Not in the paper: the growth ratios telescope, which restores Corollary 4.1",
)


STEPS = [
    "mlsa/theorem-3.1/half-the-levels",
    "mlsa/telescoping-bound/product",
    "mlsa/telescoping-bound/arithmetic",
]
LATEX = r"n\,\mathrm{LOO}_S(\{\hat y_i\})\le%s\Bigl(1+\frac b{K-2b}\Bigr)\bigl(L^*+(K+1)\Delta\bigr)"


def on_whole_grids(losses: tuple[str, ...], heavy_bits: int) -> Cases:
    def with_levels(levels: int) -> Cases:
        sample = either(*contested(losses, lambda _: middle_level(levels), heavy_bits))
        return st.fixed_dictionaries({"sample": sample, "levels": st.just(levels), "median": medians})

    return st.one_of([with_levels(2**k + odd) for k in (4, 6, 8, 9) for odd in (0, 1)])


def _inequality(sample: FiniteSample, levels: int, median: str, kappa: int, blind: bool) -> Relation:
    sample.assume_bounded()
    assume((sample.copies >= 1).all() and levels == floor(levels))
    b = doublings(sample.size)
    assume(levels > 2 * b)
    return oracle_inequality(
        sample, levels, median, telescoping(sample.best, levels, sample.M, b, kappa), blind
    )


@claim(
    "mlsa/telescoping-bound",
    given=on_whole_grids(CONVEX, heavy_bits=7),
    role="ours",
    controls=[shrunk(0.9), IGNORES_LABELS],
    conditions=[NOT_IN_THE_PAPER, "Square and absolute loss are tried.", MEDIAN_READING, FAMILY_READING],
    uses=["mlsa/lemma-d.1", "mlsa/proposition-3.1", *STEPS],
    latex=LATEX % "2",
)
def for_means(sample: FiniteSample, levels: int, median: str, *, blind: bool = False) -> Relation:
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
    given=on_whole_grids(ZERO_ONE, heavy_bits=2),
    role="ours",
    controls=[shrunk(0.85), control("no factor 2 for the vote", kappa=1)],
    conditions=[NOT_IN_THE_PAPER, MEDIAN_READING, FAMILY_READING],
    uses=["mlsa/lemma-d.1", "mlsa/proposition-3.1/majority-vote/repaired", *STEPS],
    latex=LATEX % "4",
)
def for_the_vote(sample: FiniteSample, levels: int, median: str, *, kappa: int = VOTE_FACTOR) -> Relation:
    """With the majority vote and the 0-1 loss, the telescoping bound holds with a further factor 2."""
    assume(sample.loss == "zero_one")
    return _inequality(sample, levels, median, kappa, blind=False)


@claim(
    "mlsa/telescoping-bound/corollary-4.1",
    given=st.builds(lambda case, up: {**case, "rounded_up": up}, corollary_4_1.CASES, st.booleans()),
    role="ours",
    controls=[shrunk(0.58), IGNORES_LABELS],
    conditions=[NOT_IN_THE_PAPER, "The vote is among the distinct patterns on the sample.", MEDIAN_READING],
    uses=["mlsa/telescoping-bound/majority-vote", "mlsa/telescoping-bound/constants-6-and-162"],
    latex=r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac6n\min_h L_S(h)+\frac{162}n d\log n",
)
def for_vc_classes(
    sample: FiniteSample, d: int, median: str, rounded_up: bool, *, blind: bool = False
) -> Relation:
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


@claim(
    "mlsa/telescoping-bound/product",
    given={"sample": bounded(CONVEX, ladders(), count_bits=1), "levels": st.integers(1, 80)},
    role="ours",
    controls=[shrunk(0.95)],
    conditions=[NOT_IN_THE_PAPER, FAMILY_READING],
    latex=r"\sum_{k=1}^K\log_2\frac{\mu(\mathcal H_{(k+1)\Delta})}{\mu(\mathcal H_{(k-1)\Delta})}"
    r"\le2\log_2|\mathcal H|",
)
def product(sample: FiniteSample, levels: int) -> Relation:
    """On the grid Δ, ..., KΔ, the binary logarithms of the growth ratios sum to at most b = 2 log₂|H|."""
    sample.assume_bounded()
    assume((sample.copies >= 1).all() and levels >= 1)
    inner, outer = (number(sample.measure(sets)) for sets in neighbours(sample, range(1, levels + 1)))
    total = np.sum(log(outer / inner)) / log(2)
    return at_most(total, doublings(sample.size), informative=total > 0)


@symbolic_claim(
    "mlsa/telescoping-bound/chord",
    given={"r": reals(1, 2)},
    role="ours",
    controls=[shrunk(0.999), control("r up to 2.01", given={"r": reals(1, 2.01)})],
    conditions=[NOT_IN_THE_PAPER],
    latex=r"1\le r\le2\implies r\le1+\log_2r",
)
def chord(r: Any) -> Relation:
    """A growth ratio r between 1 and 2 is at most 1 + log₂ r."""
    return at_most(r, 1 + log(r) / log(2))


@symbolic_claim(
    "mlsa/telescoping-bound/arithmetic",
    given={"K": integers(1), "s": COUNT, "b": reals(0), "best": RISK, "gap": POSITIVE, "kappa": reals(1)},
    role="ours",
    controls=[shrunk(0.99)],
    conditions=[NOT_IN_THE_PAPER],
    uses=["mlsa/telescoping-bound/chord"],
    latex=r"s\le b<K/2\implies\frac{(K-s)+(b-s)}{K/2-s}\le2\Bigl(1+\frac b{K-2b}\Bigr)",
)
def arithmetic(K: Any, s: Any, b: Any, best: Any, gap: Any, kappa: Any) -> Relation:
    """With s ≤ b < K/2 bad levels, and good ratios that sum to (K - s) + (b - s), the total loss of the good
    levels divided by K/2 - s is at most the telescoping bound.
    """
    assuming(s <= b, 2 * b < K)
    good_levels = kappa * bounds.proposition_3_1(best, K * gap, gap, growth=(K - s) + (b - s))
    return at_most(good_levels / (K / 2 - s), telescoping(best, K, gap, b, kappa))


@symbolic_claim(
    "mlsa/telescoping-bound/quarter-of-the-grid",
    given=VC,
    role="ours",
    controls=[shrunk(0.79)],
    conditions=[NOT_IN_THE_PAPER],
    uses=["mlsa/sauer"],
    latex=r"2\log_2(n+1)^d\le\lfloor24d\log n\rfloor/4",
)
def quarter_of_the_grid(d: Any, n: Any) -> Relation:
    """For n ≥ 2 and at most (n + 1)^d patterns, b = 2 log₂|H| is at most a quarter of ⌊24 d log n⌋."""
    return at_most(doublings((n + 1) ** d), floor(bounds.vc_levels(d, n)) / 4)


@symbolic_claim(
    "mlsa/telescoping-bound/constants-6-and-162",
    given={"best": RISK, "b": reals(0), "K": integers(1), **VC},
    role="ours",
    controls=[shrunk(0.99)],
    conditions=[NOT_IN_THE_PAPER],
    uses=["mlsa/telescoping-bound/quarter-of-the-grid"],
    latex=r"4\Bigl(1+\frac b{K-2b}\Bigr)(L^*+K+1)\le6L^*+162d\log n\le8L^*+200d\log n",
)
def constants(best: Any, b: Any, K: Any, d: Any, n: Any) -> Conclusion:
    """If b ≤ K/4 and K is at most 24 d log n rounded up, the vote's telescoping bound is at most
    6 L* + 162 d log n, which is at most the bound of Corollary 4.1.
    """
    assuming(4 * b <= K, ceil(bounds.vc_levels(d, n)) >= K)
    return {
        "6 and 162": at_most(telescoping(best, K, 1, b, VOTE_FACTOR), vote_bound(best, d, n)),
        "8 and 200": at_most(vote_bound(best, d, n), bounds.corollary_4_1(best, d, n)),
    }

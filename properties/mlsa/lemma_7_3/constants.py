"""Lemma 7.3: from the doubling of the level sets to 4 D bad levels, where D = d log(8 ∨ 2nrR).

These steps see n, r and R only through their product.
"""

from typing import Any

from verify import (
    Conclusion,
    Relation,
    at_most,
    ceil,
    control,
    equal,
    exp,
    finding,
    less_than,
    log,
    number,
    shrunk,
)
from verify import mlsa_bounds as bounds
from verify.symbolic import all_of, assuming, integers, reals, symbolic_claim

from ..support.arithmetic import COUNT, mostly_good
from . import any_reading, lemma_7_3

GIVEN = {"d": integers(1), "nrR": reals(above=0)}


def complexity(d: Any, nrR: Any) -> Any:
    return bounds.lemma_7_2(d, nrR, 1, 1)


def most_bad(d: Any, nrR: Any) -> Any:
    return 4 * complexity(d, nrR)


@symbolic_claim(
    "mlsa/lemma-7.3/count",
    given=GIVEN,
    role="step",
    expect="refuted",
    region=lambda d, nrR: all_of(equal(d, 1), nrR <= 4),
    uses=["mlsa/lemma-7.2"],
    latex=r"2^{\lceil s/2\rceil-1}<e^D\implies\lceil s/2\rceil-1\le D",
)
def count(d: Any, nrR: Any) -> Relation:
    """The largest whole k with 2^k < (8 ∨ 2nrR)^d is at most D = d log(8 ∨ 2nrR).

    The proof of Lemma 7.3 in Appendix G passes from 2^k < 1/μ_B(H_{rR}) to k ≤ D, for k = ⌈s/2⌉ - 1 and s bad
    levels. That is right in base 2, but the sketch in Section 7 inverts this logarithm with exp. With natural
    logarithms the step loses a factor 1/log 2: only k < D/log 2 follows. The bound s < 4 D survives, because
    2 D/log 2 + 2 is below 4 D whenever D ≥ log 8.
    """
    D = complexity(d, nrR)
    return at_most(ceil(D / log(2)) - 1, D)


@symbolic_claim(
    "mlsa/lemma-7.3/count/repaired",
    given={"s": COUNT, **GIVEN},
    repairs="mlsa/lemma-7.3/count",
    controls=[shrunk(0.96)],
    latex=r"2^{\lceil s/2\rceil-1}\le e^D\implies s\le\frac{2D}{\log2}+2<4D",
)
def count_repaired(s: Any, d: Any, nrR: Any) -> Conclusion:
    """For D = d log(8 ∨ 2nrR), 2^(⌈s/2⌉ - 1) ≤ e^D gives s ≤ 2 D/log 2 + 2 < 4 D."""
    D = complexity(d, nrR)
    assuming(2 ** (ceil(s / 2) - 1) <= exp(D))
    solved = 2 * D / log(2) + 2
    return {"taking logarithms": at_most(s, solved), "4 D": less_than(solved, most_bad(d, nrR))}


finding(
    "The count of bad levels in the proof of Lemma 7.3 drops a factor 1/log 2",
    severity="gap",
    minor=True,
    shown_by=[count],
    repair="Keep the factor. The count is still below the 4 d log(8 ∨ 2nrR) that the proof needs, and this "
    "is proved.",
)


@symbolic_claim(
    "mlsa/lemma-7.3/plus-two",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.74)],
    latex=r"2d\log(8\vee2nrR)+2<4d\log(8\vee2nrR)",
)
def plus_two(d: Any, nrR: Any) -> Relation:
    """2 D + 2 < 4 D, for D = d log(8 ∨ 2nrR)."""
    return less_than(2 * complexity(d, nrR) + 2, most_bad(d, nrR))


@symbolic_claim(
    "mlsa/lemma-7.3/good-share",
    given=GIVEN,
    role="step",
    expect="refuted",
    region=lambda nrR: nrR >= 4,
    conditions=["The grid is not empty."],
    latex=r"\tfrac34|\mathcal T|\le|\mathcal T|-4d\log(8\vee2nrR),\quad|\mathcal T|=16d\log(2nrR)",
)
def good_share(d: Any, nrR: Any) -> Relation:
    """Removing 4 d log(8 ∨ 2nrR) levels from a grid of 16 d log(2nrR) leaves at least 3/4 of it.

    This is the last step of the proof of Lemma 7.3 in Appendix G. The count of bad levels has an "8 ∨" that
    the grid lacks. The lemma as printed does not survive. It holds with the grid of Corollary 7.1, so that
    corollary's bound survives.
    """
    length = bounds.lemma_7_3_levels(d, nrR, 1, 1)
    assuming(length >= 1)
    return at_most(number(bounds.GOOD_SHARE) * length, length - most_bad(d, nrR))


@symbolic_claim(
    "mlsa/lemma-7.3/good-share/repaired",
    given={"s": COUNT, **GIVEN},
    repairs="mlsa/lemma-7.3/good-share",
    controls=[shrunk(0.98), control("the printed grid", levels=bounds.lemma_7_3_levels)],
    latex=r"s\le4D\implies\tfrac34|\mathcal T|\le|\mathcal T|-s,\quad|\mathcal T|=16D",
)
def good_share_repaired(s: Any, d: Any, nrR: Any, *, levels: Any = bounds.corollary_7_1_levels) -> Conclusion:
    """With at most 4 D bad levels, 3/4 of 16 D levels are good, for D = d log(8 ∨ 2nrR): as printed, and with
    the grid's length rounded down or up.
    """
    return mostly_good(s, most_bad(d, nrR), levels(d, nrR, 1, 1))


finding(
    'Lemma 7.3 fails when 2nrR is near 1, because an "8 ∨" is missing from its grid',
    severity="false",
    minor=True,
    shown_by=[lemma_7_3, any_reading, good_share],
    affects=["mlsa/lemma-7.3", "mlsa/corollary-7.1"],
    repair="End the grid at 16 Δ d log(8 ∨ 2nrR). Corollary 7.1 already does, so its bound is unchanged.",
)

"""Lemma 5.1: from the doubling of the level sets to 3 log|H| bad levels."""

from typing import Any

from verify import Conclusion, at_most, ceil, control, log, ratio, shrunk
from verify.symbolic import assuming, symbolic_claim

from .. import bounds
from .shared import CLASS_SIZE, COUNT, mostly_good

GIVEN = {"s": COUNT, "size": CLASS_SIZE}


def most_bad(size: Any) -> Any:
    return 3 * log(size)


@symbolic_claim(
    "mlsa/lemma-5.1/count",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.99)],
    conditions=["Logarithms are natural."],
    latex=r"2^{\lceil s/2\rceil}\le|\mathcal H|"
    r"\implies s\le\frac{2\log|\mathcal H|}{\log2}\le3\log|\mathcal H|",
)
def count(s: Any, size: Any) -> Conclusion:
    """2^⌈s/2⌉ ≤ |H| gives s ≤ 2 log|H|/log 2 ≤ 3 log|H|."""
    assuming(2 ** ceil(s / 2) <= size)
    solved = 2 * log(size) / log(2)
    return {"taking logarithms": at_most(s, solved), "3 log|H|": at_most(solved, most_bad(size))}


@symbolic_claim(
    "mlsa/lemma-5.1/good-share",
    given=GIVEN,
    role="step",
    controls=[control("a grid of 11 log|H| levels", shorter=11)],
    latex=r"s\le3\log|\mathcal H|\implies\tfrac34|\mathcal T|\le|\mathcal T|-s",
)
def good_share(s: Any, size: Any, *, shorter: int = 12) -> Conclusion:
    """With at most 3 log|H| bad levels, 3/4 of 12 log|H| levels are good: as printed, and with the grid's
    length rounded down or up.
    """
    return mostly_good(s, most_bad(size), bounds.finite_levels(size) * ratio(shorter, 12))

"""Lemma 6.1: its count of the bad levels is that of Lemma 5.1, with P for H."""

from typing import Any

from verify import Conclusion, shrunk
from verify.symbolic import symbolic_claim

from .. import bounds
from . import lemma_5_1
from .shared import COUNT, DENSITIES, enough_good


@symbolic_claim(
    "mlsa/lemma-6.1/count",
    given={"s": COUNT, "size": DENSITIES},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/lemma-5.1/count", "mlsa/lemma-5.1/good-share"],
    latex=r"2^{\lceil s/2\rceil}\le|\mathcal P|\implies s\le3\log|\mathcal P|",
)
def count(s: Any, size: Any) -> Conclusion:
    """2^⌈s/2⌉ ≤ |P| gives s ≤ 3 log|P|, so 3/4 of 12 log|P| levels are good under either rounding."""
    return {**lemma_5_1.count(s, size), **enough_good(s, bounds.finite_levels(size))}

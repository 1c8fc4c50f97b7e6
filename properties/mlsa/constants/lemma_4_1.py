"""Lemma 4.1: from the doubling of the level sets to 6 d log n bad levels."""

from typing import Any

from verify import Conclusion, Relation, at_most, control, exp, log, ratio, shrunk
from verify.symbolic import assuming, integers, symbolic_claim

from .. import bounds
from .shared import COUNT, VC, mostly_good

FROM_THREE = {"d": integers(1), "n": integers(3)}


def most_bad(d: Any, n: Any) -> Any:
    return 6 * d * log(n)


@symbolic_claim(
    "mlsa/lemma-4.1/log-step",
    given=FROM_THREE,
    role="step",
    controls=[shrunk(0.95), control("n = 2 is allowed", given=VC)],
    latex=r"\log(en/d)\le2\log n",
)
def log_step(d: Any, n: Any) -> Relation:
    """log(en/d) ≤ 2 log n for n ≥ 3 and d ≥ 1."""
    return at_most(log(exp(1) * n / d), 2 * log(n))


@symbolic_claim(
    "mlsa/lemma-4.1/count",
    given={"s": COUNT, **FROM_THREE},
    role="step",
    controls=[shrunk(0.9), control("n = 2 is allowed", given=VC)],
    uses=["mlsa/lemma-4.1/log-step"],
    latex=r"2^{s/2}\le(en/d)^d\implies s\le\frac{2d\log(en/d)}{\log2}\le6d\log n",
)
def count(s: Any, d: Any, n: Any) -> Conclusion:
    """For n ≥ 3, 2^(s/2) ≤ (en/d)^d gives s ≤ 2 d log(en/d)/log 2 ≤ 6 d log n."""
    assuming(2 ** (s / 2) <= (exp(1) * n / d) ** d)
    solved = 2 * d * log(exp(1) * n / d) / log(2)
    return {"taking logarithms": at_most(s, solved), "6 d log n": at_most(solved, most_bad(d, n))}


@symbolic_claim(
    "mlsa/lemma-4.1/count-for-any-d",
    given={"s": COUNT, **VC},
    repairs="mlsa/lemma-4.1/sauer-for-any-d",
    controls=[shrunk(0.7)],
    uses=["mlsa/lemma-4.1/sauer-for-any-d/repaired"],
    latex=r"2^{s/2}\le(n+1)^d\implies s\le6d\log n",
)
def count_for_any_d(s: Any, d: Any, n: Any) -> Relation:
    """For n ≥ 2, 2^(s/2) ≤ (n + 1)^d gives s ≤ 6 d log n. This covers n = 2 and d > n too."""
    assuming(2 ** (s / 2) <= (n + 1) ** d)
    return at_most(s, most_bad(d, n))


@symbolic_claim(
    "mlsa/lemma-4.1/good-share",
    given={"s": COUNT, **VC},
    role="step",
    controls=[control("a grid of 23 d log n levels", shorter=23)],
    latex=r"s\le6d\log n\implies\tfrac34|\mathcal T|\le|\mathcal T|-s",
)
def good_share(s: Any, d: Any, n: Any, *, shorter: int = 24) -> Conclusion:
    """With at most 6 d log n bad levels, 3/4 of 24 d log n levels are good: as printed, and with the grid's
    length rounded down or up.
    """
    return mostly_good(s, most_bad(d, n), bounds.vc_levels(d, n) * ratio(shorter, 24))

"""The arithmetic of the telescoping bound, for every value of its variables."""

from typing import Any

from verify import Conclusion, Relation, at_most, ceil, control, floor, log, shrunk
from verify.symbolic import assuming, integers, reals, symbolic_claim

from .. import bounds
from ..constants.shared import COUNT, POSITIVE, RISK, VC
from .formulas import NOT_IN_THE_PAPER, VOTE_FACTOR, doublings, telescoping, vote_bound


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

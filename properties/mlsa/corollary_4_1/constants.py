"""Corollary 4.1: the constants 8 and 200, from Theorem 3.1 and Lemma 4.1."""

from typing import Any

from verify import Relation, at_most, ceil, control, equal, floor, log, shrunk
from verify import mlsa_bounds as bounds
from verify.symbolic import all_of, any_of, symbolic_claim, unequal

from ..support.arithmetic import RISK, VC, from_theorem, unrounded
from ..support.our_formulas import VOTE_FACTOR, telescoping

GIVEN = {"best": RISK, **VC}
VOTE = "Only the arithmetic is claimed: the majority vote does not meet Theorem 3.1's Assumption 3.1."


def _absorbed(best: Any, d: Any, n: Any, rounded: Any) -> Relation:
    derived = from_theorem(best, rounded(bounds.vc_levels(d, n)), 1)
    return at_most(derived, bounds.corollary_4_1(best, d, n))


@symbolic_claim(
    "mlsa/corollary-4.1/constant-8",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.99)],
    conditions=[VOTE],
    latex=r"\frac{2C_g}{2\rho-1}=8",
)
def constant_8(best: Any, d: Any, n: Any) -> Relation:
    """At C_g = 2 and ρ = 3/4, Theorem 3.1 multiplies the least risk by the printed 8."""
    derived = from_theorem(best, bounds.vc_levels(d, n), 1)
    return equal(derived.diff(best), bounds.corollary_4_1(best, d, n).diff(best))


@symbolic_claim(
    "mlsa/corollary-4.1/constant-200",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.995)],
    conditions=[VOTE],
    latex=r"8(L^*+24d\log n+d\log n)=8L^*+200d\log n",
)
def constant_200(best: Any, d: Any, n: Any) -> Relation:
    """Theorem 3.1 on Lemma 4.1's grid, with d log n in place of its "+ 1", is 8 L* + 200 d log n."""
    derived = from_theorem(best, bounds.vc_levels(d, n), 1, last=d * log(n))
    return equal(derived, bounds.corollary_4_1(best, d, n))


@symbolic_claim(
    "mlsa/corollary-4.1/plus-one",
    given=GIVEN,
    role="step",
    expect="refuted",
    region=lambda d, n: any_of(n >= 3, d >= 2),
    latex=r"8(L^*+24d\log n+1)\le8(L^*+25d\log n)",
)
def plus_one(best: Any, d: Any, n: Any) -> Relation:
    """8 (L* + 24 d log n + 1) ≤ 8 (L* + 25 d log n) for n ≥ 2 and d ≥ 1, where L* is the least empirical
    risk.

    This is the last line of the proof of Corollary 4.1 in Appendix D. It needs d log n ≥ 1, which fails only
    at n = 2, d = 1. The conclusion survives this slip: the grid ends at a whole number, and with 24 d log n
    rounded down the step holds in every case.
    """
    return _absorbed(best, d, n, unrounded)


@symbolic_claim(
    "mlsa/corollary-4.1/plus-one/repaired",
    given=GIVEN,
    repairs="mlsa/corollary-4.1/plus-one",
    controls=[shrunk(0.99), control("the grid is rounded up", rounded=ceil)],
    latex=r"8(L^*+\lfloor24d\log n\rfloor+1)\le8L^*+200d\log n",
)
def plus_one_repaired(best: Any, d: Any, n: Any, *, rounded: Any = floor) -> Relation:
    """With the grid's length rounded down, Theorem 3.1 gives 8 L* + 200 d log n for all n ≥ 2 and d ≥ 1."""
    return _absorbed(best, d, n, rounded)


@symbolic_claim(
    "mlsa/corollary-4.1/rounded-up",
    given=GIVEN,
    role="reading",
    expect="refuted",
    region=lambda d, n: any_of(d >= 3, all_of(d >= 2, n >= 3), all_of(n >= 5, unequal(n, 6))),
    latex=r"8(L^*+\lceil24d\log n\rceil+1)\le8L^*+200d\log n",
)
def rounded_up(best: Any, d: Any, n: Any) -> Relation:
    """With the grid's length rounded up, Theorem 3.1 gives the bound of Corollary 4.1:
    8 (L* + ⌈24 d log n⌉ + 1) ≤ 8 L* + 200 d log n for all n ≥ 2 and d ≥ 1, where L* is the least empirical
    risk.

    The paper does not say how 24 d log n is rounded. Rounded up, the last line of the proof in Appendix D
    fails at d = 1 with n = 2, 3, 4 or 6, and at d = n = 2. The conclusion survives: a telescoping argument of
    ours (mlsa/telescoping-bound) gives 6 L* + 162 d log n under either rounding.
    """
    return _absorbed(best, d, n, ceil)


@symbolic_claim(
    "mlsa/corollary-4.1/rounded-up/repaired",
    given=GIVEN,
    repairs="mlsa/corollary-4.1/rounded-up",
    controls=[shrunk(0.77)],
    uses=["mlsa/telescoping-bound/majority-vote", "mlsa/telescoping-bound/quarter-of-the-grid"],
    latex=r"6(L^*+\lceil24d\log n\rceil+1)\le8L^*+200d\log n",
)
def rounded_up_repaired(best: Any, d: Any, n: Any) -> Relation:
    """On the grid that is rounded up, the telescoping bound is 6 (L* + ⌈24 d log n⌉ + 1), which is at most
    8 L* + 200 d log n for all n ≥ 2 and d ≥ 1.
    """
    K = ceil(bounds.vc_levels(d, n))
    return at_most(telescoping(best, K, 1, K / 4, VOTE_FACTOR), bounds.corollary_4_1(best, d, n))

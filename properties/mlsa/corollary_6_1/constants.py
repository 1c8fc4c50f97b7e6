"""Corollary 6.1: its arithmetic is that of Corollary 5.1, with P for H."""

from typing import Any

from verify import Relation, finding, floor, shrunk
from verify.symbolic import reals, symbolic_claim

from .. import corollary_5_1
from ..corollary_4_1 import constants as vc_constants
from ..support.arithmetic import DENSITIES, POSITIVE, unrounded

# Densities above 1 make the risk negative.
GIVEN = {"best": reals(name="L*"), "M": POSITIVE, "size": DENSITIES}
ARITHMETIC = "Only the arithmetic is claimed: Theorem 3.1 applies if no density exceeds 1 on the sample."


@symbolic_claim(
    "mlsa/corollary-6.1/constant-104",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.995)],
    conditions=[ARITHMETIC],
    latex=r"8(L^*+12M\log|\mathcal P|+M\log|\mathcal P|)=8L^*+104M\log|\mathcal P|",
)
def constant_104(best: Any, M: Any, size: Any) -> Relation:
    """Theorem 3.1 on Lemma 6.1's grid, with M log|P| in place of its "+ M", is 8 L* + 104 M log|P|."""
    return corollary_5_1.constant_104(best, M, size)


@symbolic_claim(
    "mlsa/corollary-6.1/plus-one",
    given=GIVEN,
    role="step",
    expect="refuted",
    region=lambda size: size >= 3,
    latex=r"8(L^*+12M\log|\mathcal P|+M)\le8(L^*+13M\log|\mathcal P|)",
)
def plus_one(best: Any, M: Any, size: Any) -> Relation:
    """8 (L* + 12 M log|P| + M) ≤ 8 (L* + 13 M log|P|) for |P| ≥ 2, where L* is the least empirical risk.

    This is the last line of the proof of Corollary 6.1 in Appendix F, and the proof of Lemma 6.2 takes its 13
    from it. It fails for two densities. Both conclusions survive this slip: with 12 log|P| rounded down, the
    step holds in every case.
    """
    return corollary_5_1.absorbed(best, M, size, unrounded)


@symbolic_claim(
    "mlsa/corollary-6.1/plus-one/repaired",
    given=GIVEN,
    repairs="mlsa/corollary-6.1/plus-one",
    controls=[shrunk(0.998)],
    conditions=[ARITHMETIC],
    latex=r"8(L^*+\lfloor12\log|\mathcal P|\rfloor M+M)\le8L^*+104M\log|\mathcal P|",
)
def plus_one_repaired(best: Any, M: Any, size: Any) -> Relation:
    """With the grid's length rounded down, Theorem 3.1 gives 8 L* + 104 M log|P| for all |P| ≥ 2."""
    return corollary_5_1.absorbed(best, M, size, floor)


finding(
    "The last step to the constants 200 and 104 fails for two points or two hypotheses",
    severity="slip",
    shown_by=[vc_constants.plus_one, corollary_5_1.plus_one, plus_one],
    affects=["mlsa/corollary-4.1", "mlsa/corollary-5.1", "mlsa/corollary-6.1", "mlsa/lemma-6.2"],
    repair="Round the grid's length down. The step is then proved for every grid that is not empty.",
)

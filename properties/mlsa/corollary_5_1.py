"""Corollary 5.1: the oracle inequality for a finite class and a bounded convex loss."""

from typing import Any

from hypothesis import assume

from verify import Relation, at_most, ceil, claim, control, equal, finding, floor, log, shrunk, statement
from verify import mlsa_bounds as bounds
from verify.symbolic import any_of, symbolic_claim

from .corollary_4_1 import constants as vc_constants
from .support.arithmetic import CLASS_SIZE, POSITIVE, RISK, from_theorem, unrounded
from .support.finite_cases import CONVEX, contested, either, finite_middle, medians
from .support.finite_sample import FiniteSample
from .support.oracle import FAMILY_READING, GRID_READING, IGNORES_LABELS, MEDIAN_READING, oracle_inequality
from .support.our_formulas import with_factor_rho

statement(
    "mlsa/corollary-5.1",
    name="Bound for convex losses",
    title="For a finite class and a convex loss of at most M, n LOO ≤ 8 L* + 104 M log|H|",
    main=True,
)


CASES = {"sample": either(*contested(CONVEX, finite_middle)), "median": medians}

GIVEN = {"best": RISK, "M": POSITIVE, "size": CLASS_SIZE}


@claim(
    "mlsa/corollary-5.1",
    given=CASES,
    controls=[shrunk(0.23), IGNORES_LABELS],
    conditions=[
        "Reading: Y is a bounded interval, since a bounded convex loss on the whole line is constant.",
        GRID_READING,
        MEDIAN_READING,
        FAMILY_READING,
        "Square and absolute loss are tried.",
    ],
    uses=["mlsa/assumption-3.1/mean", "mlsa/lemma-5.1", "mlsa/theorem-3.1"],
    latex=r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac8n\min_h L_S(h)+\frac{104}n M\log|\mathcal H|",
)
def corollary(sample: FiniteSample, median: str, *, blind: bool = False) -> Relation:
    """For a finite class and a convex loss that is monotone in distance and at most M, MLSA with the mean and
    the grid M, ..., 12 M log|H| loses at most 8 L* + 104 M log|H| in all.
    """
    assume(sample.loss in ("absolute", "square"))
    sample.assume_bounded()
    bound = bounds.corollary_5_1(sample.best, sample.M, sample.size)
    return oracle_inequality(sample, bounds.finite_levels(sample.size), median, bound, blind)


def absorbed(best: Any, M: Any, size: Any, rounded: Any) -> Relation:
    derived = from_theorem(best, rounded(bounds.finite_levels(size)), M)
    return at_most(derived, bounds.corollary_5_1(best, M, size))


@symbolic_claim(
    "mlsa/corollary-5.1/constant-104",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.995)],
    latex=r"8(L^*+12M\log|\mathcal H|+M\log|\mathcal H|)=8L^*+104M\log|\mathcal H|",
)
def constant_104(best: Any, M: Any, size: Any) -> Relation:
    """Theorem 3.1 on Lemma 5.1's grid, with M log|H| in place of its "+ M", is 8 L* + 104 M log|H|."""
    derived = from_theorem(best, bounds.finite_levels(size), M, last=log(size))
    return equal(derived, bounds.corollary_5_1(best, M, size))


@symbolic_claim(
    "mlsa/corollary-5.1/plus-one",
    given=GIVEN,
    role="step",
    expect="refuted",
    region=lambda size: size >= 3,
    latex=r"8(L^*+12M\log|\mathcal H|+M)\le8(L^*+13M\log|\mathcal H|)",
)
def plus_one(best: Any, M: Any, size: Any) -> Relation:
    """8 (L* + 12 M log|H| + M) ≤ 8 (L* + 13 M log|H|) for |H| ≥ 2, where L* is the least empirical risk.

    This is the last line of the proof of Corollary 5.1 in Appendix E. It needs log|H| ≥ 1, which fails for
    two hypotheses. The conclusion survives: the grid ends at a whole multiple of M, and with 12 log|H|
    rounded down the step holds in every case, narrowly so at |H| = 2.
    """
    return absorbed(best, M, size, unrounded)


@symbolic_claim(
    "mlsa/corollary-5.1/plus-one/repaired",
    given=GIVEN,
    repairs="mlsa/corollary-5.1/plus-one",
    controls=[shrunk(0.998), control("the grid is rounded up", rounded=ceil)],
    latex=r"8(L^*+\lfloor12\log|\mathcal H|\rfloor M+M)\le8L^*+104M\log|\mathcal H|",
)
def plus_one_repaired(best: Any, M: Any, size: Any, *, rounded: Any = floor) -> Relation:
    """With the grid's length rounded down, Theorem 3.1 gives 8 L* + 104 M log|H| for all |H| ≥ 2."""
    return absorbed(best, M, size, rounded)


@symbolic_claim(
    "mlsa/corollary-5.1/rounded-up",
    given=GIVEN,
    role="reading",
    expect="refuted",
    region=lambda size: any_of(equal(size, 4), size >= 6),
    latex=r"8(L^*+\lceil12\log|\mathcal H|\rceil M+M)\le8L^*+104M\log|\mathcal H|",
)
def rounded_up(best: Any, M: Any, size: Any) -> Relation:
    """With the grid's length rounded up, Theorem 3.1 gives the bound of Corollary 5.1:
    8 (L* + ⌈12 log|H|⌉ M + M) ≤ 8 L* + 104 M log|H| for all |H| ≥ 2, where L* is the least empirical risk.

    The paper does not say how 12 log|H| is rounded. Rounded up, the last line of the proof in Appendix E
    fails for 2, 3 and 5 hypotheses, as does that of Corollary 6.1 in Appendix F. The conclusion survives,
    because the proof of Theorem 3.1 has a factor ρ to spare, which turns its 8 into 6: its upper bound sums
    over the good levels only, but counts every level.
    """
    return absorbed(best, M, size, ceil)


@symbolic_claim(
    "mlsa/corollary-5.1/rounded-up/repaired",
    given=GIVEN,
    repairs="mlsa/corollary-5.1/rounded-up",
    controls=[shrunk(0.83), control("Theorem 3.1 as printed", bound=bounds.theorem_3_1)],
    uses=["mlsa/theorem-3.1/factor-rho"],
    latex=r"6(L^*+\lceil12\log|\mathcal H|\rceil M+M)\le8L^*+104M\log|\mathcal H|",
)
def rounded_up_repaired(best: Any, M: Any, size: Any, *, bound: Any = with_factor_rho) -> Relation:
    """With the factor ρ, Theorem 3.1 gives 8 L* + 104 M log|H| on the grid that is rounded up."""
    derived = from_theorem(best, ceil(bounds.finite_levels(size)), M, bound=bound)
    return at_most(derived, bounds.corollary_5_1(best, M, size))


finding(
    "With the grids' lengths rounded up, the last step to the constants fails at small sizes",
    severity="remark",
    shown_by=[vc_constants.rounded_up, rounded_up],
    affects=["mlsa/corollary-4.1", "mlsa/corollary-5.1", "mlsa/corollary-6.1", "mlsa/lemma-6.2"],
    repair="Round the lengths down. Rounded up, the constants follow from two refinements of ours, which "
    "are tested but not machine-proved (mlsa/theorem-3.1/factor-rho and mlsa/telescoping-bound).",
)

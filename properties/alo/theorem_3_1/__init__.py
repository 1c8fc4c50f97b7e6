"""Theorem 3.1: given a linear event, Rem_i = x_i'Ax_i - tr[AΣ](1 - D_ii x_i'Ax_i) is small."""

import numpy as np

from verify import control, finding, statement
from verify.statistical import faster, rate_claim

from .. import corollary_3_2
from ..support.conditioned_families import ConditionedDraw, ConditionedFamily
from ..support.readings import AVERAGED_EVENT, ONE_FAMILY
from ..support.remainder_rates import (
    EQ_3_3,
    LEFT_OF_3_4,
    LIMIT,
    SCALE_ONLY,
    STEIN_FORM,
    UNCONDITIONED,
    estimated_left_side,
)

statement(
    "alo/theorem-3.1",
    name="Remainder bound",
    title="Given a linear event, x_i'Ax_i is close to tr[AΣ](1 - D_ii x_i'Ax_i)",
    main=True,
    files=["constants.py", "tail.py", "tail_constants.py", "conditional_means.py", "bounds_on_s.py"],
)

ONE_EACH = ConditionedFamily(d_P=1, d_Q=1)
_STEPS_TO_3_3 = [
    "alo/theorem-3.1/whitening",
    "alo/theorem-3.1/lipschitz-tail",
    "alo/theorem-3.1/interpolation",
    "alo/theorem-3.1/gradient-norm",
    "alo/theorem-3.1/three-terms",
    "alo/theorem-3.1/phi-convex/repaired",
    "alo/theorem-3.1/max-step",
    "alo/theorem-3.1/jensen/repaired",
]
_STEPS_TO_3_4 = [
    "alo/theorem-3.1/whitening",
    "alo/theorem-3.1/stein-expectation",
    "alo/theorem-3.1/four-terms/repaired",
    "alo/theorem-3.1/last-bound-on-s/repaired",
    "alo/theorem-3.1/fourth-moment",
]


@rate_claim(
    "alo/theorem-3.1/eq-3.3",
    exponent=-1 / 2,
    given=ONE_EACH,
    replicates=32,
    controls=[faster(1 / 2)],
    conditions=[AVERAGED_EVENT, SCALE_ONLY, ONE_FAMILY],
    uses=_STEPS_TO_3_3,
    latex=EQ_3_3,
)
def fluctuation(draws: list[ConditionedDraw]) -> float:
    """On average, Rem_i = x_i'Ax_i - tr[AΣ](1 - D_ii x_i'Ax_i) is within O(n^(-1/2)) of its mean given the
    event (3.1), as the tail bound (3.3) implies.

    Two draws given one event differ by at least as much, on average, as one differs from its conditional
    mean, and by at most twice that.
    """
    return np.abs(draws[0].remainder - draws[1].remainder).mean()


@rate_claim(
    "alo/theorem-3.1/eq-3.3/maximum",
    exponent=-1 / 2,
    log_power=3 / 2,
    given=ONE_EACH,
    replicates=32,
    controls=[faster(3 / 4)],
    conditions=[
        AVERAGED_EVENT,
        "The mean is tested, on the difference of two draws given one event.",
        ONE_FAMILY,
    ],
    uses=["alo/theorem-3.1/eq-3.3"],
    latex=r"\max_i|\operatorname{Rem}_i-\mathbb E[\operatorname{Rem}_i\mid E]|\le c(K+K')\log(n)^{3/2}",
)
def largest_fluctuation(draws: list[ConditionedDraw]) -> float:
    """On average, the largest distance of a Rem_i from its conditional mean is O(n^(-1/2) log(n)^(3/2)).

    This check is a weak one: on these sizes n^(-1/2) log(n)^(3/2) hardly decays, so a statistic that does not
    decay at all can pass.
    """
    return np.abs(draws[0].remainder - draws[1].remainder).max()


@rate_claim(
    "alo/theorem-3.1/eq-3.4/conditioned",
    exponent=0,
    given=ONE_EACH,
    replicates=32,
    controls=[control("Rem_i without the factor 1 - D_ii x_i'Ax_i", share=0)],
    conditions=[AVERAGED_EVENT, "d_P + d_Q ≥ 1, as in Sections 4 and 5.", STEIN_FORM, ONE_FAMILY],
    uses=_STEPS_TO_3_4,
    latex=LEFT_OF_3_4 + r"C(\delta,\mu,d_P,d_Q)",
)
def conditional_means_are_bounded(draws: list[ConditionedDraw], *, share: float = 1) -> float:
    """When the event fixes at least one direction, E Σ_i E[Rem_i | E]² is bounded in n, as (3.4) implies.

    This is all that Sections 4 and 5 take from (3.4). On this family the sum in fact decays like 1/n, so only
    an error that adds more than a factor n would show.
    """
    return estimated_left_side(draws, share)


@rate_claim(
    "alo/theorem-3.1/eq-3.4",
    exponent=-2,
    analytic=LIMIT,
    expect="refuted",
    given=UNCONDITIONED,
    replicates=16,
    conditions=[AVERAGED_EVENT, STEIN_FORM],
    uses=["alo/theorem-3.1/stein-expectation", "alo/theorem-3.1/last-bound-on-s"],
    latex=LEFT_OF_3_4 + r"c\Bigl(\frac{d_P+d_Q}\delta+\frac1{n^2\mu^2}\Bigr)\frac1{\delta\mu^2}"
    r"+c\Bigl(\frac{d_P^2}{\mu^2n}+\frac{d_Q}{\delta^2\mu^2}\Bigr)\Bigl(1+\frac1{\delta\mu}\Bigr)",
)
def eq_3_4(draws: list[ConditionedDraw]) -> float:
    """In the setting of Theorem 3.1, with Rem_i = x_i'Ax_i - tr[AΣ](1 - D_ii x_i'Ax_i), E Σ_i E[Rem_i | E]²
    obeys the bound (3.4) for an absolute constant c. For d_P = d_Q = 0 that bound is c/(δμ⁴n²).

    The term 1/(n²μ²) in (3.4) is too small when d_P = d_Q = 0. Take Σ = I, D = I, H = nI and p = n/2. Stein's
    formula gives E Rem_i = -E x_i'A²x_i, and by the Marchenko-Pastur law the left side is asymptotic to
    0.011308/n, so no absolute constant c will do. The slip comes from (A.5) and the bound on S after it.

    With 1/(nμ) in place of 1/(n²μ²) the bound has the right order. The printed bound survives whenever
    d_P + d_Q ≥ 1, so Corollaries 4.1 and 5.1, which fix two or three directions, are not affected.
    """
    return estimated_left_side(draws)


@rate_claim(
    "alo/theorem-3.1/eq-3.4/repaired",
    repairs="alo/theorem-3.1/eq-3.4",
    exponent=-1,
    given=UNCONDITIONED,
    replicates=16,
    controls=[faster(1 / 2)],
    conditions=[AVERAGED_EVENT, STEIN_FORM, ONE_FAMILY],
    uses=_STEPS_TO_3_4,
    latex=LEFT_OF_3_4 + r"\frac c{\delta\mu^3n}",
)
def eq_3_4_repaired(draws: list[ConditionedDraw]) -> float:
    """For d_P = d_Q = 0, Σ_i E[Rem_i]² is O(1/n), as (3.4) says with 1/(nμ) in place of 1/(n²μ²)."""
    return estimated_left_side(draws)


finding(
    "The bound (3.4) is too small, by a factor of order n, when nothing is conditioned on",
    severity="false",
    minor=True,
    shown_by=[eq_3_4, corollary_3_2.restricted_as_printed],
    repair="Replace 1/(n²μ²) by 1/(nμ), as the corrected (A.5) gives. With any direction conditioned on, "
    "as in Corollaries 4.1 and 5.1, the other terms absorb the change.",
)

"""A factor ρ in Theorem 3.1. Its proof rounds the number of good levels up to |T|, and need not."""

from fractions import Fraction
from typing import Any

from hypothesis import assume

from verify import Relation, at_most, claim, control, equal, shrunk
from verify import mlsa_bounds as bounds
from verify.symbolic import assuming, integers, reals, symbolic_claim

from ..support.arithmetic import COUNT, POSITIVE, RISK, from_theorem
from ..support.finite_sample import FiniteSample
from ..support.oracle import IGNORES_LABELS, MEDIAN_READING
from ..support.our_formulas import NOT_IN_THE_PAPER, VOTE_FACTOR, with_factor_rho
from . import DENSITIES, MEANS, VOTES, conclusion

LATEX = r"\mathrm{LOO}_S(\{\hat y_i\})\le\frac{%s\rho\,C_g}{(2\rho-1)n}\bigl(L^*+t_{\max}+\Delta\bigr)"


@claim(
    "mlsa/theorem-3.1/factor-rho",
    given=MEANS,
    role="ours",
    controls=[shrunk(0.99), IGNORES_LABELS],
    conditions=[NOT_IN_THE_PAPER, "The mean under square or absolute loss stands for Agg.", MEDIAN_READING],
    uses=[
        "mlsa/proposition-3.1",
        "mlsa/theorem-3.1/half-the-levels",
        "mlsa/theorem-3.1/factor-rho/arithmetic",
    ],
    latex=LATEX % "2",
)
def factor_rho(
    sample: FiniteSample, grid: list[Any], gap: Any, median: str, *, blind: bool = False
) -> Relation:
    """Under the hypotheses of Theorem 3.1, MLSA loses at most ρ times the theorem's bound.

    Let g ≥ ρK of the K levels be good. At each point, at least g - K/2 good levels lose as much as the median
    does. Each good level loses at most C_g (L* + t_max + Δ) in all, so the median loses at most g/(g - K/2)
    times that. This falls as g grows, and at g = ρK it is 2ρ/(2ρ - 1).
    """
    assume(sample.loss in ("absolute", "square"))
    return conclusion(sample, grid, gap, median, with_factor_rho, blind)


def _with_a_bad_level(case: dict[str, Any]) -> dict[str, Any]:
    """The tolerance 0 is always bad. One more at the top keeps the median where it was."""
    return {**case, "grid": [0, *case["grid"], case["grid"][-1] + 1]}


@claim(
    "mlsa/theorem-3.1/factor-rho/some-levels-bad",
    given=MEANS | MEANS.map(_with_a_bad_level),
    role="ours",
    controls=[shrunk(0.79)],
    conditions=[NOT_IN_THE_PAPER, MEDIAN_READING],
    latex=LATEX % "2",
)
def some_levels_bad(sample: FiniteSample, grid: list[Any], gap: Any, median: str) -> Relation:
    """The bound with the factor ρ holds on the cases where it is strictly below that of Theorem 3.1.

    The tightest cases have ρ = 1, where the two bounds agree. This claim keeps the search away from them.
    """
    ours = factor_rho(sample, grid, gap, median)
    assume(ours.rhs < conclusion(sample, grid, gap, median, bounds.theorem_3_1).rhs)
    return ours


@claim(
    "mlsa/theorem-3.1/factor-rho/log-loss",
    given=DENSITIES,
    role="ours",
    controls=[shrunk(0.79), IGNORES_LABELS],
    conditions=[NOT_IN_THE_PAPER, "Tried with the mean of mass functions.", MEDIAN_READING],
    uses=["mlsa/theorem-3.1/log-loss", "mlsa/theorem-3.1/factor-rho/arithmetic"],
    latex=LATEX % "2",
)
def for_log_loss(
    sample: FiniteSample, grid: list[Any], gap: Any, median: str, *, blind: bool = False
) -> Relation:
    """The factor ρ holds for the log loss too, where it repairs the constant 112 of Lemma 6.2."""
    sample.assume_mass_functions()
    return conclusion(sample, grid, gap, median, with_factor_rho, blind)


@claim(
    "mlsa/theorem-3.1/factor-rho/majority-vote",
    given=VOTES,
    role="ours",
    controls=[shrunk(0.87), control("no factor 2", kappa=1)],
    conditions=[NOT_IN_THE_PAPER, MEDIAN_READING],
    uses=[
        "mlsa/proposition-3.1/majority-vote/repaired",
        "mlsa/theorem-3.1/half-the-levels",
        "mlsa/theorem-3.1/factor-rho/arithmetic",
    ],
    latex=LATEX % "4",
)
def for_the_vote(
    sample: FiniteSample, grid: list[Any], gap: Any, median: str, *, kappa: int = VOTE_FACTOR
) -> Relation:
    """With the majority vote, MLSA makes at most 2ρ times the bound of Theorem 3.1 in errors."""
    assume(sample.loss == "zero_one")
    return conclusion(sample, grid, gap, median, lambda *terms: kappa * with_factor_rho(*terms))


@symbolic_claim(
    "mlsa/theorem-3.1/factor-rho/arithmetic",
    given={
        "K": integers(1),
        "good": COUNT,
        "rho": reals(above=Fraction(1, 2), high=1),
        "best": RISK,
        "t_max": reals(0),
        "gap": POSITIVE,
        "growth": reals(1),
    },
    role="ours",
    controls=[shrunk(0.99)],
    conditions=[NOT_IN_THE_PAPER],
    latex=r"g\ge\rho K\implies\frac g{g-K/2}\le\frac{2\rho}{2\rho-1}",
)
def arithmetic(K: Any, good: Any, rho: Any, best: Any, t_max: Any, gap: Any, growth: Any) -> Relation:
    """With g ≥ ρK good levels, g/(g - K/2) times Proposition 3.1's bound is at most ρ times Theorem 3.1's."""
    assuming(good >= rho * K)
    derived = good * bounds.proposition_3_1(best, t_max, gap, growth) / (good - K / 2)
    return at_most(derived, with_factor_rho(best, t_max, gap, growth, rho))


@symbolic_claim(
    "mlsa/theorem-3.1/factor-rho/constant-6",
    given={"best": RISK, "K": integers(1), "gap": POSITIVE},
    role="ours",
    controls=[shrunk(0.99)],
    conditions=[NOT_IN_THE_PAPER],
    latex=r"\frac{2\rho\,C_g}{2\rho-1}=6",
)
def constant_6(best: Any, K: Any, gap: Any) -> Relation:
    """At the lemmas' C_g = 2 and ρ = 3/4, the factor ρ turns the corollaries' 8 into 6."""
    return equal(from_theorem(best, K, gap, bound=with_factor_rho), 6 * (best + (K + 1) * gap))

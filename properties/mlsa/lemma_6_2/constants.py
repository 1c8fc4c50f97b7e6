"""Lemma 6.2: the constants 13, 16 and 112."""

from typing import Any

from verify import Relation, at_most, ceil, control, equal, finding, log, shrunk
from verify import mlsa_bounds as bounds
from verify.symbolic import all_of, any_of, integers, symbolic_claim

from ..support.arithmetic import DENSITIES, RISK, from_theorem
from ..support.our_formulas import with_factor_rho
from .proof import EPSILON, point_cost

SIZES = {"best": RISK, "size": DENSITIES, "symbols": integers(2, name="|X|"), "n": integers(3)}
ONE_OVER_N = ["n ≥ 3, so that ε = 1/n is below 1/2.", "|P| ≥ 2 and |X| ≥ 2."]


def _derived(best: Any, epsilon: Any, size: Any, symbols: Any, n: Any) -> Any:
    gap = bounds.smoothed_gap(epsilon, size, symbols)
    return from_theorem(best + n * point_cost(epsilon), bounds.finite_levels(size), gap, last=log(size))


@symbolic_claim(
    "mlsa/lemma-6.2/constant-13",
    given={**SIZES, "n": integers(1), "epsilon": EPSILON},
    role="step",
    controls=[shrunk(0.995)],
    uses=["mlsa/corollary-6.1/plus-one"],
    latex=r"8(L^*+2n\varepsilon+(12+1)M_\varepsilon\log|\mathcal P|)"
    r"=8(L^*+13M_\varepsilon\log|\mathcal P|)+16n\varepsilon",
)
def constant_13(best: Any, size: Any, symbols: Any, n: Any, epsilon: Any) -> Relation:
    """Theorem 3.1 for the smoothed class, with M_ε log|P| in place of its "+ M_ε", is the printed
    8 (L* + 13 M_ε log|P|) + 16 n ε.
    """
    terms = best, epsilon, size, symbols, n
    return equal(_derived(*terms), bounds.lemma_6_2_first(*terms))


@symbolic_claim(
    "mlsa/lemma-6.2/constant-16",
    given={**SIZES, "n": integers(1), "epsilon": EPSILON},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/lemma-6.2/point-cost"],
    latex=r"\frac{2C_g}{2\rho-1}\cdot2\varepsilon=16\varepsilon",
)
def constant_16(best: Any, size: Any, symbols: Any, n: Any, epsilon: Any) -> Relation:
    """Passed through Theorem 3.1, the 2ε that smoothing costs at each point becomes the printed 16ε."""
    terms = best, epsilon, size, symbols, n
    return equal(_derived(*terms).diff(n), bounds.lemma_6_2_first(*terms).diff(n))


@symbolic_claim(
    "mlsa/lemma-6.2/constant-112",
    given=SIZES,
    role="step",
    expect="refuted",
    region=lambda size, symbols, n: any_of(
        n >= 9, size >= 4, all_of(size >= 3, any_of(symbols >= 3, n >= 4))
    ),
    conditions=ONE_OVER_N,
    latex=r"104M_{1/n}\log|\mathcal P|+16\le112M_{1/n}\log|\mathcal P|",
)
def constant_112(best: Any, size: Any, symbols: Any, n: Any) -> Relation:
    """At ε = 1/n, the first bound of Lemma 6.2 is at most the second: 104 x + 16 ≤ 112 x, where
    x = log|P| (min(log|P|, log|X|) + log n).

    The proof in Appendix F takes this step in both of its cases. It needs x ≥ 2, which fails for two
    densities and n ≤ 8, and at |P| = 3, |X| = 2, n = 3. The conclusion survives, because the proof of
    Theorem 3.1 has a factor ρ to spare, which turns its 8 into 6: its upper bound sums over the good levels
    only, but counts every level.
    """
    first = bounds.lemma_6_2_first(best, 1 / n, size, symbols, n)
    return at_most(first, bounds.lemma_6_2_second(best, size, symbols, n))


@symbolic_claim(
    "mlsa/lemma-6.2/constant-112/repaired",
    given=SIZES,
    repairs="mlsa/lemma-6.2/constant-112",
    controls=[shrunk(0.85), control("Theorem 3.1 as printed", bound=bounds.theorem_3_1)],
    conditions=[*ONE_OVER_N, "The grid is rounded up, which bounds the other readings too."],
    uses=["mlsa/theorem-3.1/factor-rho/log-loss", "mlsa/lemma-6.2/point-cost"],
    latex=r"6(L^*+2+(\lceil12\log|\mathcal P|\rceil+1)M_{1/n})\le8L^*+112M_{1/n}\log|\mathcal P|",
)
def constant_112_repaired(
    best: Any, size: Any, symbols: Any, n: Any, *, bound: Any = with_factor_rho
) -> Relation:
    """With the factor ρ, Theorem 3.1 gives the second bound of Lemma 6.2, with its 112, in every case."""
    gap, levels = bounds.smoothed_gap(1 / n, size, symbols), ceil(bounds.finite_levels(size))
    derived = from_theorem(best + n * point_cost(1 / n), levels, gap, bound=bound)
    return at_most(derived, bounds.lemma_6_2_second(best, size, symbols, n))


finding(
    "The step to Lemma 6.2's constant 112 fails for the smallest classes and samples",
    severity="slip",
    shown_by=[constant_112],
    repair="Keep the factor ρ that the proof of Theorem 3.1 gives away, a refinement of ours that is tested "
    "but not machine-proved (mlsa/theorem-3.1/factor-rho). It turns 8 into 6, and the 112 then follows.",
)

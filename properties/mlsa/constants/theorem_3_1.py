"""Theorem 3.1: the arithmetic of its proof in Appendix C."""

from fractions import Fraction
from typing import Any

from verify import Relation, at_most, control, equal, ratio, shrunk
from verify.symbolic import assuming, integers, reals, symbolic_claim

from .. import bounds
from .shared import COUNT, POSITIVE, RISK

SHARE = reals(above=Fraction(1, 2), high=1, name="ρ")
TERMS = {"best": RISK, "t_max": reals(0), "gap": POSITIVE, "growth": reals(1)}


@symbolic_claim(
    "mlsa/theorem-3.1/levels-left",
    given={"K": integers(1), "s": COUNT, "rho": SHARE},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"(\rho-\tfrac12)|\mathcal T|\le|\mathcal T|/2-|B|",
)
def levels_left(K: Any, s: Any, rho: Any) -> Relation:
    """If a share ρ of the K levels is good and s are bad, then K/2 - s ≥ (ρ - 1/2) K."""
    assuming(K - s >= rho * K)
    return at_most((rho - ratio(1, 2)) * K, K / 2 - s)


@symbolic_claim(
    "mlsa/theorem-3.1/sum-over-levels",
    given={"K": integers(1), "good": COUNT, "t": reals(0), **TERMS},
    role="step",
    controls=[shrunk(0.99), control("a negative least risk", given={"best": reals()})],
    latex=r"|G|\,C_g(L^*+t+\Delta)\le|\mathcal T|\,C_g(L^*+t_{\max}+\Delta)",
)
def sum_over_levels(K: Any, good: Any, t: Any, best: Any, t_max: Any, gap: Any, growth: Any) -> Relation:
    """At most K good levels, each within Proposition 3.1's bound, lose at most K C_g (L* + t_max + Δ).

    Rounding the number of good levels up to K costs a factor ρ, which mlsa/theorem-3.1/factor-rho recovers.
    """
    assuming(good <= K, t <= t_max)
    each, largest = (bounds.proposition_3_1(best, level, gap, growth) for level in (t, t_max))
    return at_most(good * each, K * largest)


@symbolic_claim(
    "mlsa/theorem-3.1/constant",
    given={"K": integers(1), "rho": SHARE, **TERMS},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/theorem-3.1/levels-left", "mlsa/theorem-3.1/sum-over-levels"],
    latex=r"\frac{|\mathcal T|\,C_g}{(\rho-1/2)|\mathcal T|}=\frac{2C_g}{2\rho-1}",
)
def constant(K: Any, rho: Any, best: Any, t_max: Any, gap: Any, growth: Any) -> Relation:
    """Dividing the proof's upper bound by (ρ - 1/2) K gives the printed 2 C_g/(2ρ - 1) (L* + t_max + Δ)."""
    derived = K * bounds.proposition_3_1(best, t_max, gap, growth) / ((rho - ratio(1, 2)) * K)
    return equal(derived, bounds.theorem_3_1(best, t_max, gap, growth, rho))

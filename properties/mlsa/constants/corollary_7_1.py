"""Corollary 7.1: the constants 8 and 136, from Theorem 3.1 and the repaired Lemma 7.3."""

from typing import Any

from verify import Conclusion, Relation, at_most, equal, shrunk
from verify.symbolic import symbolic_claim

from .. import bounds
from .shared import LOGISTIC, POSITIVE, RISK, from_theorem, readings

GIVEN = {"best": RISK, **LOGISTIC, "least_eigenvalue": POSITIVE}


@symbolic_claim(
    "mlsa/corollary-7.1/constant-136",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.995)],
    latex=r"8(L^*+16\Delta D+\Delta D)=8L^*+136\Delta D",
)
def constant_136(best: Any, d: Any, n: Any, r: Any, R: Any, least_eigenvalue: Any) -> Relation:
    """Theorem 3.1 on the corollary's grid, with Δ D in place of its "+ Δ", is 8 L* + 136 Δ D, where
    D = d log(8 ∨ 2nrR) and Δ = 1 + rR + R √(rR/λ_min(A)).
    """
    gap = 1 + bounds.logistic_reach(r, R, least_eigenvalue)
    derived = from_theorem(best, bounds.corollary_7_1_levels(d, n, r, R), gap, bounds.lemma_7_2(d, n, r, R))
    return equal(derived, bounds.corollary_7_1(best, d, n, r, R, least_eigenvalue))


@symbolic_claim(
    "mlsa/corollary-7.1/plus-one",
    given=GIVEN,
    role="step",
    controls=[shrunk(0.99)],
    latex=r"8(L^*+\lceil16D\rceil\Delta+\Delta)\le8L^*+136\Delta D",
)
def plus_one(best: Any, d: Any, n: Any, r: Any, R: Any, least_eigenvalue: Any) -> Conclusion:
    """8 (L* + 16 Δ D + Δ) ≤ 8 L* + 136 Δ D: as printed, and with the length 16 D rounded down or up."""
    gap, length = 1 + bounds.logistic_reach(r, R, least_eigenvalue), bounds.corollary_7_1_levels(d, n, r, R)
    printed = bounds.corollary_7_1(best, d, n, r, R, least_eigenvalue)
    return {name: at_most(from_theorem(best, K, gap), printed) for name, K in readings(length).items()}

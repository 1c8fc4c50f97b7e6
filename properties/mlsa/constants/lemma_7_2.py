"""Lemma 7.2: from the ratio of two radii to d log(8 ∨ 2nrR)."""

from typing import Any

from verify import Conclusion, Relation, at_most, control, equal, log, maximum, shrunk, sqrt
from verify.symbolic import integers, reals, symbolic_claim

from .. import bounds
from .shared import POSITIVE

U = reals(0, name="nrR")


@symbolic_claim(
    "mlsa/lemma-7.2/radius",
    given={"n": integers(1), "rR": POSITIVE},
    role="step",
    controls=[shrunk(0.99)],
    conditions=["R_B = √n rR + 2√(rR), as in the proof. The text of Section 7 has a smaller one."],
    latex=r"\frac{\sqrt{rR}}{\sqrt n\,rR+2\sqrt{rR}}=\frac1{\sqrt{nrR}+2}",
)
def radius(n: Any, rR: Any) -> Conclusion:
    """The three bounds on the terms of ‖θ‖²_A sum to (√n rR + √(rR))², and √(rR)/R_B = 1/(√(nrR) + 2)."""
    centre = n * rR**2
    return {
        "square": equal(rR + 2 * sqrt(rR) * sqrt(centre) + centre, (sqrt(n) * rR + sqrt(rR)) ** 2),
        "ratio": equal(sqrt(rR) / (sqrt(n) * rR + 2 * sqrt(rR)), 1 / (sqrt(n * rR) + 2)),
    }


@symbolic_claim(
    "mlsa/lemma-7.2/root-step",
    given={"u": U},
    role="step",
    controls=[shrunk(0.999), control("3 ∨ u", least=3)],
    latex=r"\sqrt u+2\le4\vee u",
)
def root_step(u: Any, *, least: int = 4) -> Relation:
    """√u + 2 ≤ 4 ∨ u for u = nrR ≥ 0, with equality at u = 4."""
    return at_most(sqrt(u) + 2, maximum(least, u))


@symbolic_claim(
    "mlsa/lemma-7.2/half",
    given={"u": U, "d": integers(1)},
    role="step",
    controls=[shrunk(0.99), control("d = 0 is allowed", given={"d": integers(0)})],
    latex=r"(8\vee2u)^{-d}\le\tfrac12(4\vee u)^{-d}",
)
def half(u: Any, d: Any) -> Relation:
    """(8 ∨ 2u)^(-d) ≤ (4 ∨ u)^(-d)/2 for d ≥ 1."""
    return at_most(maximum(8, 2 * u) ** -d, maximum(4, u) ** -d / 2)


@symbolic_claim(
    "mlsa/lemma-7.2/constant",
    given={"u": U, "d": integers(1)},
    role="step",
    controls=[shrunk(0.99)],
    uses=["mlsa/lemma-7.2/radius", "mlsa/lemma-7.2/root-step", "mlsa/lemma-7.2/half"],
    latex=r"\log2+d\log(\sqrt{nrR}+2)\le d\log(8\vee2nrR)",
)
def constant(u: Any, d: Any) -> Relation:
    """If μ_B(H_{rR}) is at least (√(nrR) + 2)^(-d)/2, then log(1/μ_B(H_{rR})) ≤ d log(8 ∨ 2nrR)."""
    return at_most(log(2) + d * log(sqrt(u) + 2), bounds.lemma_7_2(d, u, 1, 1))

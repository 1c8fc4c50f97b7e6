"""The end of the proof of (3.3): Young's inequality, the function φ and the Gaussian moment."""

from fractions import Fraction
from typing import Any

from verify import (
    Conclusion,
    Relation,
    at_most,
    control,
    equal,
    exp,
    finding,
    log,
    maximum,
    number,
    ratio,
    shrunk,
    sqrt,
)
from verify.symbolic import assuming, integers, reals, symbolic_claim

from ..support.symbols import POSITIVE

RATE = Fraction(3, 8)
YOUNG_R, YOUNG_Q = 3, Fraction(3, 2)
SCALED = "u stands for u/c. Below the threshold φ is constant, and at the threshold it is continuous."


def moment(rate: Any = RATE) -> Any:
    """E exp(rate · Z²) for a standard normal Z."""
    return 1 / sqrt(1 - 2 * number(rate))


def rising_part(u: Any) -> Any:
    """φ above its threshold."""
    return exp(number(RATE) * u ** ratio(2, 3))


@symbolic_claim(
    "alo/theorem-3.1/young-exponents",
    given={"r": reals(above=1), "q": reals(above=1)},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"1/r+1/q=1,\ r=2q\implies q=3/2,\ r=3",
)
def young_exponents(r: Any, q: Any) -> Relation:
    """Conjugate exponents with r = 2q are q = 3/2 and r = 3."""
    assuming(equal(1 / r + 1 / q, 1), equal(r, 2 * q))
    return equal([r, q], number([YOUNG_R, YOUNG_Q]))


@symbolic_claim(
    "alo/theorem-3.1/young",
    given={"z": reals(0, name="|Z|"), "w": reals(0, name="‖x_i‖²/p")},
    role="step",
    controls=[shrunk(0.99)],
    conditions=["Reading: the display's open bracket closes at its end."],
    uses=["alo/theorem-3.1/young-exponents"],
    latex=r"|Z|(1+3w)\le|Z|+3\bigl(|Z|^r/r+w^q/q\bigr)",
)
def young(z: Any, w: Any) -> Relation:
    """|Z| (1 + 3w) ≤ |Z| + 3 (|Z|^r/r + w^q/q) for w = ‖x_i‖²/p, r = 3 and q = 3/2."""
    r, q = number(YOUNG_R), number(YOUNG_Q)
    return at_most(z * (1 + 3 * w), z + 3 * (z**r / r + w**q / q))


@symbolic_claim(
    "alo/theorem-3.1/three-terms",
    given={"z": reals(0, name="|Z|"), "w": reals(0, name="‖x_i‖²/p")},
    role="step",
    controls=[shrunk(0.875)],
    uses=["alo/theorem-3.1/young"],
    latex=r"\tfrac\pi2|Z|(1+3w)\le\tfrac13\bigl(c|Z|+c|Z|^3+c\,w^{3/2}\bigr)",
)
def three_terms(z: Any, w: Any) -> Relation:
    """φ's argument π/2 |Z| (1 + 3w) is at most the average of c |Z|, c |Z|³ and c w^(3/2), with c = 8."""
    import sympy

    return at_most(sympy.pi / 2 * z * (1 + 3 * w), 8 * (z + z**YOUNG_R + w ** number(YOUNG_Q)) / 3)


@symbolic_claim(
    "alo/theorem-3.1/phi-convex",
    given={"u": reals(above=1, name="(u/c)")},
    role="step",
    expect="refuted",
    region=lambda u: u ** ratio(2, 3) >= ratio(4, 3),
    conditions=[SCALED],
    latex=r"0\le\phi''(u),\quad\phi(u)=\exp\bigl(\tfrac38\max(1,(u/c)^{2/3})\bigr)",
)
def phi_convex(u: Any) -> Relation:
    """φ(u) = exp(3/8 max(1, (u/c)^(2/3))) has a second derivative of at least 0 for u > c.

    The proof of (3.3) in Appendix A needs a convex φ, both for the theorem that it cites and for the average
    of three terms. This φ is strictly concave for c < u < (4/3)^(3/2) c. The conclusion survives: with 4/3 in
    place of the 1, φ is convex, and only an absolute constant changes.
    """
    return at_most(0, rising_part(u).diff(u, 2))


@symbolic_claim(
    "alo/theorem-3.1/phi-convex/repaired",
    given={"u": POSITIVE},
    repairs="alo/theorem-3.1/phi-convex",
    controls=[control("1.33 in place of 4/3", threshold=Fraction(133, 100))],
    conditions=[SCALED],
    latex=r"0\le\phi',\ 0\le\phi'',\quad\phi(u)=\exp\bigl(\tfrac38\max(\tfrac43,(u/c)^{2/3})\bigr)",
)
def phi_convex_repaired(u: Any, *, threshold: Any = Fraction(4, 3)) -> Conclusion:
    """With max(4/3, ·), φ is nondecreasing and convex: from the threshold on, φ' ≥ 0 and φ'' ≥ 0."""
    assuming(u ** ratio(2, 3) >= number(threshold))
    phi = rising_part(u)
    return {"nondecreasing": at_most(0, phi.diff(u)), "convex": at_most(0, phi.diff(u, 2))}


@symbolic_claim(
    "alo/theorem-3.1/max-step",
    given={"w": reals(0, name="Z²"), "threshold": reals(1, Fraction(4, 3))},
    role="step",
    controls=[shrunk(0.99)],
    latex=r"\exp(\tfrac38\max(a,w))\le e^{3a/8}\exp(\tfrac38w)",
)
def max_step(w: Any, threshold: Any) -> Relation:
    """exp(3/8 max(a, w)) ≤ exp(3a/8) exp(3w/8) for w ≥ 0, with the printed a = 1 or any a up to 4/3."""
    rate = number(RATE)
    return at_most(exp(rate * maximum(threshold, w)), exp(rate * threshold) * exp(rate * w))


@symbolic_claim(
    "alo/theorem-3.1/gaussian-moment",
    given={"z": reals()},
    role="step",
    controls=[control("the rate 0.37", rate=Fraction(37, 100))],
    latex=r"\mathbb E\exp(\tfrac38Z^2)=2",
)
def gaussian_moment(z: Any, *, rate: Any = RATE) -> Conclusion:
    """E exp(3Z²/8) = 2 for a standard normal Z: at every z, exp(3z²/8) times the density of Z is twice
    another normal density, and so it integrates to 2.
    """

    def density(scale: Any) -> Any:
        """Without the common factor 1/√(2π)."""
        return exp(-((z / scale) ** 2) / 2) / scale

    total = moment(rate)
    return {
        "tilted density": equal(exp(number(rate) * z**2) * density(1), total * density(total)),
        "value": equal(total, 2),
    }


@symbolic_claim(
    "alo/theorem-3.1/jensen",
    given={"p": integers(1)},
    role="step",
    expect="refuted",
    region=lambda p: equal(p, 1),
    uses=["alo/theorem-3.1/gaussian-moment"],
    latex=r"\sum_{j=1}^p\mathbb E\exp(\tfrac38x_{ij}^2)=2",
)
def jensen(p: Any) -> Relation:
    """The sum of E exp(3 x_ij²/8) over the p coordinates is 2.

    The Jensen step in the proof of (3.3) in Appendix A ends with this equality. Each term is 2, so the sum is
    2p. The conclusion survives: Jensen's inequality gives the average of the terms, and the display only
    lacks the factor 1/p.
    """
    return equal(p * moment(), 2)


@symbolic_claim(
    "alo/theorem-3.1/jensen/repaired",
    given={"p": integers(1)},
    repairs="alo/theorem-3.1/jensen",
    controls=[shrunk(0.99)],
    uses=["alo/theorem-3.1/gaussian-moment"],
    latex=r"\mathbb E\exp(\tfrac38\|x_i\|^2/p)\le\frac1p\sum_{j=1}^p\mathbb E\exp(\tfrac38x_{ij}^2)=2",
)
def jensen_repaired(p: Any) -> Relation:
    """For every p, E exp(3 ‖x_i‖²/(8p)) = (1 - 3/(4p))^(-p/2) is at most 2, the average of the p terms."""
    return at_most(p * log(moment(number(RATE) / p)), log(moment()))


finding(
    "The function φ in the proof of (3.3) is not convex, though the proof needs it to be",
    severity="gap",
    minor=True,
    shown_by=[phi_convex],
    repair="Write max(4/3, ·) for max(1, ·). Then φ is proved convex, and only an absolute constant changes.",
)
finding(
    "Jensen's inequality in the proof of (3.3) lacks its factor 1/p",
    severity="slip",
    shown_by=[jensen],
    repair="Average the p terms in place of summing them. The printed bound 2 is then proved for every p.",
)

"""Theorem 3.1 and Corollary 3.2, which says the same of A restricted to a support."""

from dataclasses import replace
from math import sqrt

import numpy as np

from verify import control
from verify.statistical import Asymptote, faster, rate_claim

from .. import formulas
from .conditioned import Conditioned, Draw, squared_conditional_means
from .readings import AVERAGED_EVENT

ONE_EACH = Conditioned(d_P=1, d_Q=1)
RESTRICTED = Conditioned(d_P=2, d_Q=1, ratio=1.5, kept=0.5)
UNCONDITIONED = Conditioned(d_P=0, d_Q=0, correlation=0, flat=True)
# Half of n columns: the same A as above, padded with zeros.
UNCONDITIONED_RESTRICTED = replace(UNCONDITIONED, ratio=1, kept=0.5)

STEIN_FORM = (
    "The estimate is unbiased. It is applied to Rem_i - Rem'_i (Appendix B), which by Stein's formula has "
    "the conditional mean of Rem_i and far less noise."
)
_PROOF_OF_3_4 = [
    f"alo/theorem-3.1/{step}"
    for step in ("stein-expectation", "four-terms", "last-bound-on-s", "fourth-moment")
]
_SUM = r"\mathbb E\Bigl[\sum_{i=1}^n\mathbb E[\operatorname{Rem}_i\mid E]^2\Bigr]\le "


def marchenko_pastur_limit(c: float) -> float:
    """The limit of n Σ_i E[Rem_i]² when p = cn, D = I, H = nI and nothing is conditioned on.

    Stein's formula gives n E Rem_i = -E tr[A²X'X], which tends to -c ∫ λ/(1 + λ)² under the Marchenko-Pastur
    law. That integral is s(1) + s'(1), for s(z) = ∫ 1/(λ + z), the root of czs² + (1 - c + z)s = 1.
    """
    s = (sqrt(4 + c**2) - (2 - c)) / (2 * c)
    slope = -(c * s**2 + s) / (2 * c * s + 2 - c)
    return (c * (s + slope)) ** 2


LIMIT = Asymptote(marchenko_pastur_limit(UNCONDITIONED.ratio), -1, "Marchenko-Pastur")


def _conditional_means(draws: list[Draw], share: float = 1) -> float:
    """`share` scales the D_ii of (3.2)."""
    return squared_conditional_means(
        [formulas.remainder(d.h, d.trace, share * d.setting.D) - d.stein_remainder for d in draws]
    )


for id, family in {"alo/theorem-3.1": ONE_EACH, "alo/corollary-3.2": RESTRICTED}.items():

    @rate_claim(
        f"{id}/eq-3.3",
        exponent=-1 / 2,
        given=family,
        replicates=32,
        controls=[faster(1 / 2)],
        conditions=[
            AVERAGED_EVENT,
            "The scale K + K' = O(n^(-1/2)) is tested. The tail's exponent 2/3 is beyond any simulation.",
        ],
        uses=[
            "alo/theorem-3.1/lipschitz-tail",
            "alo/proposition-a.1/slope-of-h",
            "alo/theorem-3.1/phi-convex",
            "alo/theorem-3.1/jensen",
        ],
        latex=r"\mathbb P\bigl(|\operatorname{Rem}_i-\mathbb E[\operatorname{Rem}_i\mid E]|>t(K+K')\bigr)"
        r"\le2e^{-t^2/2}+Ce^{-t^{2/3}/C}",
    )
    def fluctuation(draws: list[Draw]) -> float:
        """Rem_i = x_i'Ax_i - tr[AΣ](1 - D_ii x_i'Ax_i) stays within O(n^(-1/2)) of its mean given the event
        (3.1), with a stretched-exponential tail. Corollary 3.2 says the same of A restricted to a support.

        Two draws given one event differ by at least as much, on average, as one differs from its conditional
        mean, and by at most twice that.
        """
        return np.abs(draws[0].remainder - draws[1].remainder).mean()

    @rate_claim(
        f"{id}/eq-3.4/conditioned",
        exponent=0,
        given=family,
        replicates=32,
        controls=[control("Rem_i without the factor 1 - D_ii x_i'Ax_i", share=0)],
        conditions=[AVERAGED_EVENT, "d_P + d_Q ≥ 1, as in Sections 4 and 5.", STEIN_FORM],
        uses=_PROOF_OF_3_4,
        latex=_SUM + r"C(\delta,\mu,d_P,d_Q)",
    )
    def conditional_means(draws: list[Draw], *, share: float = 1) -> float:
        """When the event fixes at least one direction, (3.4) holds as printed: E Σ_i E[Rem_i | E]² is bounded
        in n. Corollary 3.2 says the same of A restricted to a support.
        """
        return _conditional_means(draws, share)


@rate_claim(
    "alo/theorem-3.1/eq-3.3/maximum",
    exponent=-1 / 2,
    log_power=3 / 2,
    given=ONE_EACH,
    replicates=32,
    controls=[faster(3 / 4)],
    conditions=[AVERAGED_EVENT, "The mean is tested, on the difference of two draws given one event."],
    uses=["alo/theorem-3.1/eq-3.3"],
    latex=r"\max_i|\operatorname{Rem}_i-\mathbb E[\operatorname{Rem}_i\mid E]|\le c(K+K')\log(n)^{3/2}",
)
def largest_fluctuation(draws: list[Draw]) -> float:
    """With high probability, every Rem_i is within O(n^(-1/2) log(n)^(3/2)) of its conditional mean."""
    return np.abs(draws[0].remainder - draws[1].remainder).max()


@rate_claim(
    "alo/theorem-3.1/eq-3.4",
    exponent=-2,
    analytic=LIMIT,
    expect="refuted",
    given=UNCONDITIONED,
    replicates=16,
    conditions=[AVERAGED_EVENT, STEIN_FORM],
    uses=_PROOF_OF_3_4,
    latex=_SUM + r"c\Bigl(\frac{d_P+d_Q}\delta+\frac1{n^2\mu^2}\Bigr)\frac1{\delta\mu^2}"
    r"+c\Bigl(\frac{d_P^2}{\mu^2n}+\frac{d_Q}{\delta^2\mu^2}\Bigr)\Bigl(1+\frac1{\delta\mu}\Bigr)",
)
def as_printed(draws: list[Draw]) -> float:
    """In the setting of Theorem 3.1, with Rem_i = x_i'Ax_i - tr[AΣ](1 - D_ii x_i'Ax_i), E Σ_i E[Rem_i | E]²
    obeys the bound (3.4) for an absolute constant c. For d_P = d_Q = 0 that bound is c/(δμ⁴n²).

    The term 1/(n²μ²) in (3.4) is too small when d_P = d_Q = 0. Take Σ = I, D = I, H = nI and p = n/2. Stein's
    formula gives E Rem_i = -E x_i'A²x_i, and by the Marchenko-Pastur law the left side is asymptotic to
    0.011308/n, so no absolute constant c will do. The slip comes from (A.5) and the bound on S after it.

    With 1/(nμ) in place of 1/(n²μ²) the bound has the right order. The printed bound survives whenever
    d_P + d_Q ≥ 1, so Corollaries 4.1 and 5.1, which fix two or three directions, are not affected.
    """
    return _conditional_means(draws)


@rate_claim(
    "alo/corollary-3.2",
    exponent=-2,
    analytic=LIMIT,
    expect="refuted",
    given=UNCONDITIONED_RESTRICTED,
    replicates=16,
    conditions=[AVERAGED_EVENT, STEIN_FORM],
    uses=["alo/theorem-3.1/eq-3.3", "alo/theorem-3.1/eq-3.4"],
    latex=_SUM + r"\frac c{\delta\mu^4n^2}",
)
def restricted_as_printed(draws: list[Draw]) -> float:
    """The conclusions of Theorem 3.1 hold for A restricted to a fixed subspace, as in (3.7). Among them is
    (3.4), whose right side for d_P = d_Q = 0 is c/(δμ⁴n²).

    Corollary 3.2 inherits the slip in (3.4) at d_P = d_Q = 0; we found nothing else in it that fails. With
    p = n, Σ = I, D = I, H = nI and half of the columns kept, the left side is asymptotic to 0.011308/n. With
    1/(nμ) in place of 1/(n²μ²) the bound has the right order, and the cases that Sections 4 and 5 use survive
    as printed.
    """
    return _conditional_means(draws)


for id, family in {
    "alo/theorem-3.1/eq-3.4": UNCONDITIONED,
    "alo/corollary-3.2": UNCONDITIONED_RESTRICTED,
}.items():

    @rate_claim(
        f"{id}/repaired",
        repairs=id,
        exponent=-1,
        given=family,
        replicates=16,
        controls=[faster(1 / 2)],
        conditions=[AVERAGED_EVENT, STEIN_FORM],
        latex=_SUM + r"\frac c{\delta\mu^3n}",
    )
    def repaired(draws: list[Draw]) -> float:
        """(3.4) holds with 1/(nμ) in place of 1/(n²μ²): for d_P = d_Q = 0, Σ_i E[Rem_i]² is O(1/n)."""
        return _conditional_means(draws)

"""What Theorem 3.1 and Corollary 3.2 share: the displays (3.3) and (3.4), and an estimate of the latter."""

from verify import sqrt
from verify.statistical import Asymptote

from . import formulas
from .conditioned_families import ConditionedDraw, ConditionedFamily, squared_conditional_means

STEIN_FORM = (
    "The estimate is unbiased. It is applied to Rem_i - Rem'_i (Appendix B), which by Stein's formula has "
    "the conditional mean of Rem_i and far less noise."
)
SCALE_ONLY = "Only the scale K + K' = O(n^(-1/2)) is tested, in the mean. The shape of the tail is not."
EQ_3_3 = (
    r"\mathbb P\bigl(|\operatorname{Rem}_i-\mathbb E[\operatorname{Rem}_i\mid E]|>t(K+K')\bigr)"
    r"\le2e^{-t^2/2}+Ce^{-t^{2/3}/C}"
)
LEFT_OF_3_4 = r"\mathbb E\Bigl[\sum_{i=1}^n\mathbb E[\operatorname{Rem}_i\mid E]^2\Bigr]\le "

UNCONDITIONED = ConditionedFamily(d_P=0, d_Q=0, correlation=0, flat=True)


def marchenko_pastur_limit(c: float) -> float:
    """The limit of n Σ_i E[Rem_i]² when p = cn, D = I, H = nI and nothing is conditioned on.

    Stein's formula gives n E Rem_i = -E tr[A²X'X], which tends to -c ∫ λ/(1 + λ)² under the Marchenko-Pastur
    law. That integral is s(1) + s'(1), for s(z) = ∫ 1/(λ + z), the root of czs² + (1 - c + z)s = 1.
    """
    s = (sqrt(4 + c**2) - (2 - c)) / (2 * c)
    slope = -(c * s**2 + s) / (2 * c * s + 2 - c)
    return (c * (s + slope)) ** 2


LIMIT = Asymptote(marchenko_pastur_limit(UNCONDITIONED.ratio), -1, "Marchenko-Pastur")


def estimated_left_side(draws: list[ConditionedDraw], share: float = 1) -> float:
    """`share` scales the D_ii of (3.2)."""
    return squared_conditional_means(
        [formulas.remainder(d.h, d.trace, share * d.setting.D) - d.stein_remainder for d in draws]
    )
